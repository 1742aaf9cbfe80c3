"""Keeps a running node's folder up to date. A failing disk is reported, and never stops control."""

import asyncio
import contextlib
import time
from collections.abc import Callable, Iterator

from dacnode.basics import Logger
from dacnode.errors import RunError
from dacnode.learning.policy_file import Origin
from dacnode.node import status
from dacnode.node.journal import Journal
from dacnode.node.node import Node
from dacnode.storage.folder import NodeFolder
from dacnode.topology.topology import Topology


class Saver:
    """Call `open`, then `save_if_due` now and then, and at last `close`."""

    def __init__(self, node: Node, folder: NodeFolder, journal: Journal, log: Logger) -> None:
        self._node, self._folder, self._journal, self._log = node, folder, journal, log
        self._saving: asyncio.Task[None] | None = None
        self._saved_at = float("-inf")
        self._saved_progress: tuple[object, ...] | None = None
        self._saved_pin = node.fixed_policy
        self._failing: set[str] = set()

    def open(self, topology: Topology, driver: str) -> None:
        with self._tolerated("settings"):
            self._folder.open(topology, driver)

    def save_if_due(self, now: float) -> None:
        node = self._node
        with self._tolerated("log"):
            self._folder.drain(self._journal, node.plan.task.space)
        progress = node.steps, node.rounds.inbox.fleet_steps, node.fixed_policy
        repinned = node.fixed_policy is not self._saved_pin
        due = repinned or now >= self._saved_at + node.fleet.checkpoint_every
        idle = self._saving is None or self._saving.done()
        # A fleet at rest does not wear its flash out.
        if due and idle and progress != self._saved_progress and node.learner.finite():
            self._saved_at, self._saved_pin = now, node.fixed_policy
            self._saving = asyncio.create_task(self._save(self._writer(now, False), progress))

    async def close(self, now: float, failed: bool) -> None:
        node, folder = self._node, self._folder
        if self._saving is not None:
            await self._saving
        try:
            if node.learner.finite():
                self._writer(now, True)()
                state = "failed" if failed else "done" if node.settled else "stopped"
                folder.write_result(status.result(node, now) | {"state": state})
                self._journal.follow(node, now, force=True)
                self._log("info", state, f"{state} after {node.steps} steps")
        except OSError as error:
            raise RunError(f"cannot write to {folder.path}: {error.strerror}") from None
        finally:
            with self._tolerated("log"):
                folder.drain(self._journal, node.plan.task.space)

    def _writer(self, now: float, stopping: bool) -> Callable[[], None]:
        """Copies the node's state now, and returns what writes it, from any thread."""
        node, folder, figures = self._node, self._folder, status.status(self._node, now)
        snapshot, policy = node.snapshot(now), status.policy(node)
        origin = Origin(0, time.time(), node.steps, figures["return"], figures["return_per"])

        def write() -> None:
            folder.save(snapshot, policy)
            if not figures["pinned"]:  # a pin must not push the versions before it out
                folder.versions.add_if_due(policy, origin, stopping)

        return write

    async def _save(self, write: Callable[[], None], progress: tuple[object, ...]) -> None:
        with self._tolerated("checkpoint"):
            await asyncio.to_thread(write)  # fsync can take seconds
            self._saved_progress = progress
            self._failing.discard("checkpoint")

    @contextlib.contextmanager
    def _tolerated(self, what: str) -> Iterator[None]:
        try:
            yield
        except OSError as error:
            if what not in self._failing:
                self._failing.add(what)
                text = f"cannot write the {what} in {self._folder.path}: {error.strerror}. Going on"
                self._log("error", "disk", text)
