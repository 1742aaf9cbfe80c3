"""Puts an inspector in each node's place on the broker."""

import asyncio
import contextlib
from collections.abc import Iterable

import msgspec

from dacnode.basics import Logger
from dacnode.errors import InputError
from dacnode.learning.space import Space
from dacnode.plant import protocol
from dacnode.plant.access import prefix_of
from dacnode.plant.connection import Connection
from dacnode.plant.inspector import Inspector
from dacnode.settings.plants import Broker, Mqtt

_RETAINED_SECONDS = 0.5  # for the broker to hand over what it has kept
_PROBE_SECONDS = 5.0


class Inspection:
    """Takes one node's place at the broker, so that an `Inspector` can judge its plant."""

    def __init__(
        self,
        name: str,
        env: Mqtt,
        space: Space,
        broker: Broker,
        count: int,
        log: Logger,
        may_lack: bool = False,
    ) -> None:
        self.name, self.inspector = name, Inspector(space, env.mode, count, may_lack)
        self.topics = protocol.Topics.of(prefix_of(broker), name)
        self._env, self._space, self._broker, self._log = env, space, broker, log
        self._heard = asyncio.Event()

    async def run(self, patience: float) -> None:
        """Until enough observations have come, or none for `patience` seconds."""
        if await self._node_is_online(patience):
            raise InputError(f"node {self.name} is online. Stop it first: this takes its place")
        topics = self.topics
        self._connection = connection = Connection(
            self._broker,
            [topics.observation],
            self._receive,
            lambda: self._announce("online"),
            self._log,
            will=(topics.status, self._status("lost")),
        )
        async with connection.running(lambda: self._announce("done")):
            await self._listen(patience)
        if topics.observation in await self._retained(patience):
            text = "the broker holds a retained observation: publish without the retain flag"
            self.inspector.note("error", text)
        self.inspector.conclude()

    async def _listen(self, patience: float) -> None:
        inspector = self.inspector
        while not inspector.done:
            self._heard.clear()
            probe_seconds = min(patience, _PROBE_SECONDS) + (self._env.deadline or 0)
            live = self._env.mode == "deadline"  # its next reading may be a whole period away
            try:
                async with asyncio.timeout(
                    probe_seconds if inspector.probing and not live else patience
                ):
                    await self._heard.wait()
            except TimeoutError:
                if not inspector.probing:
                    self._note_silence(patience)
                    return
                self._send(inspector.give_up_probe())

    def _note_silence(self, patience: float) -> None:
        if self.inspector.heard:
            self.inspector.note("warning", f"it then sent nothing new for {patience:g} s")
        else:
            text = f"nothing arrived on {self.topics.observation} in {patience:g} s"
            self.inspector.note("error", text)

    async def _node_is_online(self, patience: float) -> bool:
        status = (await self._retained(patience)).get(self.topics.status, b"")
        with contextlib.suppress(msgspec.DecodeError, UnicodeError, RecursionError):
            return msgspec.json.decode(status, type=protocol.Status).state == "online"
        return False

    async def _retained(self, patience: float) -> dict[str, bytes]:
        """The flag shows only on what the broker hands to a new subscriber."""
        kept: dict[str, bytes] = {}

        def keep(topic: str, payload: bytes, retained: bool) -> None:
            if retained:
                kept[topic] = payload

        topics = [self.topics.status, self.topics.observation]
        connection = Connection(self._broker, topics, keep, lambda: None, lambda *_, **__: None)
        async with connection.running():
            await connection.wait_until_joined(patience)
            await asyncio.sleep(_RETAINED_SECONDS)
        return kept

    def _receive(self, topic: str, payload: bytes, retained: bool) -> None:
        if not retained:
            before = self.inspector.heard, self.inspector.probing
            self._send(self.inspector.hear(payload))
            if before != (self.inspector.heard, self.inspector.probing):
                self._heard.set()

    def _send(self, messages: Iterable[protocol.Reply | protocol.Refusal]) -> None:
        for message in messages:
            topic = self.topics.action if isinstance(message, protocol.Reply) else self.topics.error
            self._connection.send(topic, protocol.encode(message))

    def _announce(self, state: protocol.State) -> None:
        self._connection.send(self.topics.status, self._status(state), retain=True)

    def _status(self, state: protocol.State) -> bytes:
        return protocol.status(state, self._env, self._space)
