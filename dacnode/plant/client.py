"""The plant's side of the protocol: any number of nodes over one connection."""

import asyncio
import contextlib
import logging
import secrets
from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import Any, Self

import msgspec

from dacnode.basics import Logger
from dacnode.errors import InputError, RunError
from dacnode.plant.access import prefix_of
from dacnode.plant.connection import Connection
from dacnode.plant.protocol import (
    MAX_BYTES,
    VERSION,
    Observation,
    ProtocolError,
    Refusal,
    Reply,
    Status,
    Topics,
    encode,
    place,
    reply_to,
)
from dacnode.settings.plants import Broker
from dacnode.tasks.readings import checked_position

_RESEND_SECONDS = 1.0
_DECODERS: dict[str, Callable[[bytes], Any]] = {
    leaf: msgspec.json.Decoder(kind).decode
    for leaf, kind in (("action", Reply), ("error", Refusal), ("status", Status))
}


def _to_logging(level: str, event: str, message: str, **fields: object) -> None:
    logging.getLogger("dacnode.plant").log(logging.getLevelNamesMapping()[level.upper()], message)


class _Line:
    """What the plant knows of one node."""

    def __init__(self, name: str, topics: Topics) -> None:
        self.name, self.topics = name, topics
        self.status: Status | None = None
        self.done = False
        self.sent: Observation | None = None
        self.payload = b""
        self.sent_at = 0.0
        self.waiting: asyncio.Future[Reply] | None = None
        self.timer: asyncio.TimerHandle | None = None
        self.chosen: Any = None


class Plant:
    """Use as `async with Plant(["1", "2"], Broker(host=...)) as plant`, and call `observe`.

    It numbers the episodes and steps, and outlasts restarts of the broker and of the nodes.
    """

    def __init__(
        self,
        nodes: Iterable[str | int],
        broker: Broker | None = None,
        *,
        patience: float | None = None,
        log: Logger = _to_logging,
    ) -> None:
        """After `patience` seconds with no reply, the wait ends in a RunError. None: never."""
        broker = broker or Broker()
        self.session = secrets.token_hex(6)
        names = [nodes] if isinstance(nodes, str) else map(str, nodes)
        self._lines = {name: _Line(name, Topics.of(prefix_of(broker), name)) for name in names}
        self._by_topic = {
            topic: line
            for line in self._lines.values()
            for topic in (line.topics.action, line.topics.error, line.topics.status)
        }
        self._patience, self._log = patience, log
        self._connection = Connection(
            broker, list(self._by_topic), self._receive, self._resend_all, log
        )
        self._changed = asyncio.Event()

    async def __aenter__(self) -> Self:
        self._loop = asyncio.get_running_loop()
        self._running = asyncio.create_task(self._connection.run())
        self._running.add_done_callback(self._fail_all)
        self._resender = self._loop.call_later(_RESEND_SECONDS, self._resend_overdue)
        return self

    async def __aexit__(self, *_: object) -> None:
        self._resender.cancel()
        self._running.cancel()
        await asyncio.gather(self._running, return_exceptions=True)

    def status(self, node: str | int) -> Status | None:
        """What the node last published about itself, or None if nothing yet."""
        return self._line(node).status

    async def ready(self, *nodes: str | int) -> None:
        """Waits until these nodes, or all, are online or done."""
        lines = list(map(self._line, nodes or self._lines))
        while absent := [
            line.name
            for line in lines
            if not (line.done or (line.status and line.status.state == "online"))
        ]:
            self._require_running()
            self._changed.clear()
            try:
                await asyncio.wait_for(self._changed.wait(), self._patience)
            except TimeoutError:
                raise self._silence(absent[0]) from None

    def observe(
        self,
        node: str | int,
        state: Any,
        reward: float | None = None,
        *,
        mask: Any = None,
        terminated: bool = False,
        truncated: bool = False,
        discount: float | None = None,
        action: Any = None,
        probability: float | None = None,
        forced: bool = False,
        deadline: float | None = None,
    ) -> asyncio.Future[Reply]:
        """Sends an observation at once. Await the result for the reply.

        With no `reward` it starts an episode; one that is missing is NaN. `action` is the one
        applied since the last call, if that was not the reply's. After `deadline` seconds, by
        default the node's own, the reply has no action: fall back, and report that next time.
        """
        self._require_running()
        line = self._line(node)
        episode, step = _next_place(line, starts=reward is None)
        if step and action is None:
            if line.chosen is None and not line.done:
                cause = "the last reply had no action, so pass the `action` that was applied"
                raise InputError(f"node {line.name}: {cause}")
            action = line.chosen
        seen = Observation(
            version=VERSION,
            session=self.session,
            episode=episode,
            step=step,
            state=state,
            mask=None if mask is None else list(map(bool, mask)),
            reward=reward,
            terminated=bool(terminated),
            truncated=bool(truncated),
            discount=discount,
            action=action,
            probability=probability,
            forced=bool(forced or (step and self._missed(line))),
        )
        payload = encode(seen)
        if len(payload) > MAX_BYTES:  # the node would not read enough of it to say whose it was
            cause = f"the observation has {len(payload):,} bytes, and the limit is {MAX_BYTES:,}"
            raise InputError(f"node {line.name}: {cause}")
        self._settle(line)
        line.sent, line.payload, line.chosen = seen, payload, None
        waiting = line.waiting = self._loop.create_future()
        if line.done:
            self._settle(line)
            return waiting
        self._send(line)
        if deadline is None and line.status is not None:
            deadline = line.status.deadline
        if deadline == 0:  # a reply can get in before a timer does
            self._settle(line)
        elif deadline is not None:
            line.timer = self._loop.call_later(deadline, self._settle, line)
        elif self._patience is not None:
            line.timer = self._loop.call_later(self._patience, self._give_up, line)
        return waiting

    def locate(self, node: str | int, position: Sequence[float] | Mapping[str, float]) -> None:
        """Says where a node is: in metres, or by `latitude` and `longitude`."""
        self._require_running()
        checked_position(position)
        self._connection.send(self._line(node).topics.position, encode(position))

    def _line(self, node: str | int) -> _Line:
        if str(node) not in self._lines:
            raise InputError(f"this plant has no node {node}")
        return self._lines[str(node)]

    def _missed(self, line: _Line) -> bool:
        """A fallback is not the policy's doing, even if the late reply agrees with it."""
        return line.chosen is None and line.status is not None and line.status.mode != "shadow"

    def _require_running(self) -> None:
        if self._running.done():
            raise self._ending()

    def _ending(self) -> BaseException:
        failure = None if self._running.cancelled() else self._running.exception()
        return failure or RunError("the plant's connection is closed")

    def _silence(self, name: str) -> RunError:
        where = f"the broker at {self._connection.endpoint}"
        return RunError(f"no word from node {name} in {self._patience:g} s, through {where}")

    def _give_up(self, line: _Line) -> None:
        self._settle(line, self._silence(line.name))

    def _send(self, line: _Line) -> None:
        line.sent_at = self._loop.time()
        self._connection.send(line.topics.observation, line.payload)

    def _settle(self, line: _Line, outcome: Reply | BaseException | None = None) -> None:
        """Ends the wait. With no outcome, the caller gets a reply with no action."""
        waiting, line.waiting = line.waiting, None
        if line.timer is not None:
            line.timer.cancel()
        if waiting is None or waiting.done() or line.sent is None:
            return
        if isinstance(outcome, BaseException):
            waiting.set_exception(outcome)
            return
        reply = outcome or reply_to(line.sent, done=line.done)
        line.chosen, line.done = reply.action, reply.done
        waiting.set_result(reply)

    def _receive(self, topic: str, payload: bytes, retained: bool) -> None:
        with contextlib.suppress(KeyError, msgspec.DecodeError, UnicodeError, RecursionError):
            line, message = self._by_topic[topic], _DECODERS[topic.rpartition("/")[2]](payload)
            if isinstance(message, Status):
                self._take_status(line, message, retained)
            elif line.sent is not None and place(message) == place(line.sent):
                if isinstance(message, Refusal):
                    cause = f"node {line.name} refused step {message.step}: {message.message}"
                    message = ProtocolError(message.code, cause)
                self._settle(line, message)

    def _take_status(self, line: _Line, status: Status, retained: bool) -> None:
        changed, line.status = status != line.status, status
        # A retained `done` may be left over from an earlier run.
        line.done = status.state == "done" and (not retained or status.session == self.session)
        if changed and status.state != "online" and not line.done:
            earlier = " in an earlier run" * (status.state == "done")
            text = f"waiting for node {line.name}, which was {status.state}{earlier}"
            self._log("info", "node_away", text)
        if line.done:
            self._settle(line)
        elif status.state == "online" and line.waiting is not None:
            self._send(line)
        self._changed.set()

    def _resend_all(self, older_than: float = 0) -> None:
        for line in self._lines.values():
            if line.waiting is not None and self._loop.time() - line.sent_at >= older_than:
                self._send(line)

    def _resend_overdue(self) -> None:
        self._resend_all(_RESEND_SECONDS)
        self._resender = self._loop.call_later(_RESEND_SECONDS, self._resend_overdue)

    def _fail_all(self, running: asyncio.Task[None]) -> None:
        for line in self._lines.values():
            self._settle(line, None if running.cancelled() else running.exception())
        self._changed.set()


def _next_place(line: _Line, starts: bool) -> tuple[int, int]:
    last = line.sent
    if starts:
        return 0 if last is None else last.episode + 1, 0
    if last is None or last.ends:
        raise InputError(f"node {line.name}: an episode's first observation has no reward")
    return last.episode, last.step + 1
