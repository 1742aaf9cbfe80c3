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
from dacnode.storage.files import free_bytes
from dacnode.storage.folder import NodeFolder
from dacnode.topology.addresses import Endpoints
from dacnode.topology.topology import Topology

BYTES_PER_SECOND = 20_000  # on average, unless the topology sets `checkpoint_every`


class Saver:
    """Call `open`, then `save_if_due` now and then, and at last `close`."""

    def __init__(
        self, node: Node, folder: NodeFolder, endpoints: Endpoints, journal: Journal, log: Logger
    ) -> None:
        self._endpoints = endpoints
        self._node, self._folder, self._journal, self._log = node, folder, journal, log
        self._saving: asyncio.Task[None] | None = None
        self._saved_at = float("-inf")
        self._saved_progress: tuple[object, ...] | None = None
        self._saved_pin = node.fixed_policy
        self._written = 0.0
        self._failing: dict[str, str] = {}
        self._told_of_recording = False

    @property
    def error(self) -> str | None:
        """Why the node cannot save, for as long as it cannot."""
        return self._failing.get("checkpoint") or self._failing.get("settings")

    def open(self, topology: Topology) -> None:
        if changed := self._folder.changed_options(self._node.plan.settings):
            names = ", ".join(f"`{name}`" for name in changed)
            text = f"the class's `options` differ from the last start's in {names}; "
            text += "going on with what it has learnt. To start afresh, choose another --out"
            self._log("warning", "options_changed", text, options=changed)
        self._describe(topology)

    def save_if_due(self, topology: Topology, now: float) -> None:
        node = self._node
        if "settings" in self._failing:
            self._describe(topology)
        self._drain()
        interval = topology.fleet.checkpoint_every
        if topology.document.get("checkpoint_every") is None:
            interval = max(interval, self._written / BYTES_PER_SECOND)
        progress = node.steps, node.rounds.inbox.fleet_steps, node.fixed_policy
        due = node.fixed_policy is not self._saved_pin or now >= self._saved_at + interval
        idle = self._saving is None or self._saving.done()
        # A fleet at rest does not wear its flash out.
        if due and idle and progress != self._saved_progress and node.learner.finite():
            self._saved_at, self._saved_pin = now, node.fixed_policy
            try:
                self._saving = asyncio.create_task(self._save(self._writer(now, False), progress))
            except OSError as error:
                self._fail("checkpoint", error)

    async def close(self, topology: Topology, now: float, failed: bool) -> None:
        node, folder = self._node, self._folder
        if self._saving is not None:
            await self._saving
        try:
            if node.learner.finite():
                self._writer(now, True)()
                if "settings" in self._failing:
                    self._describe(topology)
                state = "failed" if failed else "done" if node.settled else "stopped"
                folder.write_result(status.result(node, now) | {"state": state})
                self._journal.follow(node, now, force=True)
                self._log("info", state, f"{state} after {node.steps} steps")
        except OSError as error:
            raise RunError(f"cannot write to {folder.path}: {error.strerror}") from None
        finally:
            self._drain()

    def _describe(self, topology: Topology) -> None:
        with self._tolerated("settings"):
            self._folder.open(topology, "daemon", self._endpoints)

    def _drain(self) -> None:
        journal = self._journal
        if journal.events or journal.history or journal.transitions:
            try:
                self._folder.drain(journal, self._node.plan.task)
            except OSError as error:
                self._fail("log", error)
        if self._folder.recording.gave_way and not self._told_of_recording:
            self._told_of_recording = True
            text = "the recording has lost transitions, to leave room on the disk for checkpoints"
            self._log("warning", "recording", text)

    def _writer(self, now: float, stopping: bool) -> Callable[[], None]:
        """Drafts the node's state now, and returns what makes it last, from any thread."""
        node, folder, figures = self._node, self._folder, status.status(self._node, now)
        snapshot, policy = node.snapshot(now), status.policy(node)
        origin = Origin(0, time.time(), node.steps, figures["return"], figures["return_per"])
        # A try on a full disk wears nothing out, so the next need not wait long.
        self._written = min(folder.make_room(snapshot, policy), free_bytes(folder.path))
        folder.draft(snapshot)

        def write() -> None:
            folder.save(policy)
            if not figures["pinned"]:  # a pin must not push the versions before it out
                folder.versions.add_if_due(policy, origin, stopping)

        return write

    async def _save(self, write: Callable[[], None], progress: tuple[object, ...]) -> None:
        with self._tolerated("checkpoint"):
            await asyncio.to_thread(write)  # fsync can take seconds
            self._saved_progress = progress

    @contextlib.contextmanager
    def _tolerated(self, what: str) -> Iterator[None]:
        try:
            yield
        except OSError as error:
            self._fail(what, error)
        else:
            if cause := self._failing.pop(what, None):
                self._failing.pop("log", None)
                self._log("info", "disk_recovered", f"wrote the {what}, after this: {cause}")

    def _fail(self, what: str, error: OSError) -> None:
        cause = f"cannot write the {what} in {self._folder.path}: {error.strerror}"
        if what not in self._failing:
            self._log("error", "disk", f"{cause}. Going on")
        self._failing[what] = cause
