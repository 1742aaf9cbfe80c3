"""Keeps a running node's folder up to date. A failing disk is reported, and never stops control."""

import asyncio
import contextlib
from collections.abc import Iterator

from dacnode.basics import Logger
from dacnode.errors import RunError
from dacnode.learning.policy_file import PolicyFile
from dacnode.node import status
from dacnode.node.journal import Journal
from dacnode.node.node import Node
from dacnode.node.snapshot import Snapshot
from dacnode.storage.folder import NodeFolder
from dacnode.topology.topology import Topology


class Saver:
    """Call `open`, then `save_if_due` now and then, and at last `close`."""

    def __init__(self, node: Node, folder: NodeFolder, journal: Journal, log: Logger) -> None:
        self._node, self._folder, self._journal, self._log = node, folder, journal, log
        self._saving: asyncio.Task[None] | None = None
        self._saved_at = float("-inf")
        self._saved_progress: tuple[int, int] | None = None
        self._failing: set[str] = set()

    def open(self, topology: Topology, driver: str) -> None:
        with self._tolerated("settings"):
            self._folder.open(topology, driver)

    def save_if_due(self, now: float) -> None:
        node = self._node
        with self._tolerated("log"):
            self._folder.drain(self._journal, node.plan.task.space)
        progress = node.steps, node.rounds.inbox.fleet_steps
        due = now >= self._saved_at + node.fleet.checkpoint_every
        idle = self._saving is None or self._saving.done()
        # A fleet at rest does not wear its flash out.
        if due and idle and progress != self._saved_progress and node.learner.finite():
            self._saved_at = now
            self._saving = asyncio.create_task(
                self._save(node.snapshot(now), status.policy(node), progress)
            )

    async def close(self, now: float, failed: bool) -> None:
        node, folder = self._node, self._folder
        if self._saving is not None:
            await self._saving
        try:
            if node.learner.finite():
                folder.save(node.snapshot(now), status.policy(node))
                state = "failed" if failed else "done" if node.settled else "stopped"
                folder.write_result(status.result(node, now) | {"state": state})
                self._journal.follow(node, now, force=True)
                self._log("info", state, f"{state} after {node.steps} steps")
        except OSError as error:
            raise RunError(f"cannot write to {folder.path}: {error.strerror}") from None
        finally:
            with self._tolerated("log"):
                folder.drain(self._journal, node.plan.task.space)

    async def _save(
        self, snapshot: Snapshot, policy: PolicyFile, progress: tuple[int, int]
    ) -> None:
        with self._tolerated("checkpoint"):
            await asyncio.to_thread(self._folder.save, snapshot, policy)  # fsync can take seconds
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
