"""A node inside the user's own control loop."""

import asyncio
import contextlib
import os
import threading
from collections.abc import Callable, Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any

from dacnode.api.simulate import TopologyLike, as_topology
from dacnode.daemon.daemon import Daemon
from dacnode.daemon.loan import Loan
from dacnode.learning.observations import Mask
from dacnode.learning.policy import Policy
from dacnode.learning.space import Action, Observation
from dacnode.node import status
from dacnode.storage.files import RUNS
from dacnode.tasks.readings import checked_position


class EmbeddedNode:
    """Call `begin`, then `act` and `learn` in turn. The exchange goes on between the calls."""

    def __init__(self, daemon: Daemon, failures: list[Exception]) -> None:
        self._daemon, self._node, self._agent = daemon, daemon.node, daemon.node.agent
        self._encoding, self._failures = daemon.plan.task.encoding, failures
        self._loan = Loan(daemon.host)

    @property
    def finished(self) -> bool:
        """Whether `steps` or `seconds` are used up. The node then acts, but learns no more."""
        return self._node.finished

    def begin(self, observation: Observation, mask: Mask = None) -> None:
        """Starts an episode at this observation."""
        self._call(self._agent.begin, self._plain(observation), mask)

    def act(self) -> Action:
        """The action to apply now. It may be a trial, or the baseline's."""
        action = self._call(self._agent.act)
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
        agent, seen = self._agent, self._plain(observation)
        if action is not None and self._encoding is not None:
            action = self._encoding.action(action)

        def step() -> None:
            if self._node.finished:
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

        self._call(step)

    def locate(self, position: Sequence[float] | Mapping[str, float]) -> None:
        """Says where the node is: in metres, or by `latitude` and `longitude`."""
        self._call(setattr, self._agent, "position", checked_position(position))

    def status(self) -> dict[str, Any]:
        """The node's state and figures, with the keys of its entry in `result.json`."""
        return self._call(lambda: status.status(self._node, self._daemon.loop.time()))

    def policy(self) -> Policy:
        """A frozen copy of the policy that is in charge."""
        return Policy(self._call(status.policy, self._node))

    def _plain(self, observation: Observation) -> Observation:
        return observation if self._encoding is None else self._encoding.observation(observation)

    def _call[Answer](self, work: Callable[..., Answer], *arguments: Any) -> Answer:
        if self._failures:
            raise self._failures[0]
        return self._loan.call(work, *arguments)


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
    started = threading.Event()
    nodes: list[EmbeddedNode] = []
    failures: list[Exception] = []

    async def serve() -> None:
        daemon.on_start = lambda: nodes.append(EmbeddedNode(daemon, failures))
        daemon.on_tick = started.set
        try:
            async with daemon.opened():
                await daemon.run()
        except Exception as error:
            failures.append(error)
        finally:
            for each in nodes:
                each._loan.end()
            started.set()

    thread = threading.Thread(target=asyncio.run, args=(serve(),), name="dacnode", daemon=True)
    thread.start()
    started.wait()
    if failures:
        raise failures[0]
    try:
        yield nodes[0]
        if nodes[0].finished:
            thread.join()
    finally:
        with contextlib.suppress(RuntimeError):  # it has ended, and its loop is closed
            daemon.loop.call_soon_threadsafe(daemon.stop)
        thread.join()
    if failures:
        raise failures[0]
