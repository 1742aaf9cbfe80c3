"""A node inside the user's own control loop."""

import asyncio
import concurrent.futures
import contextlib
import os
import threading
from collections.abc import Callable, Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any

from dacnode.api.simulate import TopologyLike, as_topology
from dacnode.daemon.daemon import Daemon
from dacnode.errors import RunError
from dacnode.learning.observations import Mask
from dacnode.learning.policy import Policy
from dacnode.learning.space import Action, Observation
from dacnode.node import status
from dacnode.storage.files import RUNS
from dacnode.tasks.readings import checked_position


class EmbeddedNode:
    """Call `begin`, then `act` and `learn` in turn. The exchange goes on between the calls."""

    def __init__(
        self, daemon: Daemon, lock: threading.Lock, ended: concurrent.futures.Future[None]
    ) -> None:
        self._daemon, self._lock, self._ended = daemon, lock, ended
        self._encoding = daemon.plan.task.encoding

    @property
    def finished(self) -> bool:
        """Whether `steps` or `seconds` are used up. The node then acts, but learns no more."""
        return self._daemon.node.finished

    def begin(self, observation: Observation, mask: Mask = None) -> None:
        """Starts an episode at this observation."""
        seen = self._plain(observation)
        self._call(lambda: self._daemon.node.agent.begin(seen, mask))

    def act(self) -> Action:
        """The action to apply now. It may be a trial, or the baseline's."""
        action = self._call(self._daemon.node.agent.act)
        return action if self._encoding is None else self._encoding.own_action(action)

    def learn(
        self,
        reward: float | None,
        observation: Observation,
        mask: Mask = None,
        *,
        terminated: bool = False,
        truncated: bool = False,
        action: Action = None,
        probability: float | None = None,
        forced: bool = False,
    ) -> None:
        """Learns from what followed the last `act`.

        If another controller acted, give its `action`, and its `probability` if that is known.
        An action applied in place of the one that `act` chose counts as forced.
        """
        agent, seen = self._daemon.node.agent, self._plain(observation)
        if action is not None and self._encoding is not None:
            action = self._encoding.action(action)

        def step() -> None:
            if self.finished:
                agent.begin(seen, None if terminated or truncated else mask, first=False)
                return
            agent.observe(
                reward,
                seen,
                mask,
                terminated=terminated,
                truncated=truncated,
                action=action,
                probability=probability,
                forced=forced,
            )
            self._daemon.wake()

        self._call(step)

    def locate(self, position: Sequence[float] | Mapping[str, float]) -> None:
        """Says where the node is: in metres, or by `latitude` and `longitude`."""
        point = checked_position(position)

        def move() -> None:
            self._daemon.node.agent.position = point
            self._daemon.wake()

        self._call(move)

    def status(self) -> dict[str, Any]:
        """The node's state and figures, with the keys of its entry in `result.json`."""
        return self._call(lambda: status.status(self._daemon.node, self._daemon.loop.time()))

    def policy(self) -> Policy:
        """A frozen copy of the policy that is in charge."""
        return Policy(self._call(lambda: status.policy(self._daemon.node)))

    def _plain(self, observation: Observation) -> Observation:
        return observation if self._encoding is None else self._encoding.observation(observation)

    def _call[Answer](self, work: Callable[[], Answer]) -> Answer:
        """Runs `work` on the daemon's thread, which owns the node for as long as it runs."""

        async def call() -> Answer:
            return work()

        with self._lock:
            if not self._ended.done():
                return asyncio.run_coroutine_threadsafe(call(), self._daemon.loop).result()
        self._ended.result()
        return work()


@contextlib.contextmanager
def embed(
    topology: TopologyLike,
    node: str | int,
    settings: Mapping[str, Any] | None = None,
    *,
    out: str | os.PathLike[str] | None = None,
) -> Iterator[EmbeddedNode]:
    """Runs one node of a topology on a thread, with its steps coming from the caller.

    Its `env` only says what observations and actions look like. Leaving the block saves it, and
    waits for the fleet to agree if the node has finished.
    """
    topology = as_topology(topology, settings)
    folder = RUNS / Path(topology.source).stem if out is None else Path(out)
    daemon = Daemon(topology, str(node), folder, embedded=True)
    started, lock = threading.Event(), threading.Lock()
    ended: concurrent.futures.Future[None] = concurrent.futures.Future()

    async def serve() -> None:
        daemon.on_tick = started.set
        failure = None
        try:
            async with daemon.opened():
                await daemon.run()
        except Exception as error:
            failure = error
        while not lock.acquire(blocking=False):  # a call is on its way, and needs this loop
            await asyncio.sleep(0)
        ended.set_exception(failure) if failure else ended.set_result(None)
        lock.release()
        started.set()

    thread = threading.Thread(target=asyncio.run, args=(serve(),), name="dacnode", daemon=True)
    thread.start()
    started.wait()
    if ended.done():
        ended.result()
    embedded = EmbeddedNode(daemon, lock, ended)
    try:
        yield embedded
        if embedded.finished:
            thread.join()
    finally:
        with contextlib.suppress(RunError):
            embedded._call(daemon.stop)
        thread.join()
    ended.result()
