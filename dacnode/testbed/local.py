"""Every node of a topology as a process on this machine. None outlives its launcher."""

import asyncio
import contextlib
import resource
import signal
import socket
import subprocess
import sys
import time
from collections.abc import AsyncIterator, Callable, Sequence
from pathlib import Path
from typing import Any

import msgspec

from dacnode.analysis.summary import summarise
from dacnode.errors import InputError, RunError
from dacnode.learning.policy import Policy
from dacnode.node.journal import Journal, Record
from dacnode.settings.fleet import Crash
from dacnode.storage.files import append_lines, locked, read_json, write_json
from dacnode.storage.folder import NodeFolder
from dacnode.storage.resuming import as_begun
from dacnode.testbed.broker import broker_for
from dacnode.testbed.ports import reserve_port
from dacnode.topology.topology import Topology

_STOP_SECONDS = 10
_NO_TIME = 0.001


class Child:
    """One node's process."""

    def __init__(self, process: subprocess.Popen[bytes], line: socket.socket) -> None:
        self.process, self.line = process, line
        self.ready = asyncio.Event()
        self.crashed = False
        self.ended: asyncio.Task[None]


class LocalFleet:
    """Use as `async with fleet.running(): await fleet.wait()`, then read `summary()`."""

    def __init__(
        self,
        topology: Topology,
        out: Path,
        options: Sequence[str] = (),
        show: Callable[[Record], None] | None = None,
    ) -> None:
        """`options` are the `--seed` and `--set` that `topology` was read with."""
        self.topology, self.out = as_begun(topology, out, topology.nodes), out
        self.children: dict[str, Child] = {}
        self.steps = dict.fromkeys(topology.nodes, 0)
        self.overlay: dict[str, Any] = {}
        self._options, self._show = options, show
        self._errands: list[asyncio.Task[None]] = []
        self._restarts_due = 0
        self._overlay_path = out / "overlay.json"

    @contextlib.asynccontextmanager
    async def running(self) -> AsyncIterator[None]:
        """Returns once every node is listening, and has been told to begin."""
        self.topology.check()
        self._loop = asyncio.get_running_loop()
        _, most_files = resource.getrlimit(resource.RLIMIT_NOFILE)
        with contextlib.suppress(ValueError):
            resource.setrlimit(resource.RLIMIT_NOFILE, (most_files, most_files))
        async with contextlib.AsyncExitStack() as stack:
            stack.enter_context(locked(self.out))
            self._check_resumable()
            self.overlay = await stack.enter_async_context(broker_for(self.topology, self.out))
            self.overlay["nodes"] = {name: self._ports(name, stack) for name in self.topology.nodes}
            if self.topology.fleet.graph.seeds:  # a testbed never joins the real fleet
                self.overlay["graph"] = {"seeds": None}
            self.overlay["edition"] = self.topology.fleet.edition
            write_json(self._overlay_path, self.overlay)
            stack.push_async_callback(self._stop)
            for name in self.topology.nodes:
                self._spawn(name)
            for name, child in self.children.items():
                await child.ready.wait()
                if child.ended.done():
                    failure = InputError if child.process.returncode == 2 else RunError
                    raise failure(f"node {name} could not start")
            self._began = self._loop.time()
            for child in self.children.values():
                self._release(child)
            self._errands = [
                asyncio.create_task(self._crash(c)) for c in self.topology.fleet.faults.crashes
            ]
            yield

    def finish(self) -> None:
        """Ends every node's time now. Unlike nodes that are stopped, they go on to agree."""
        write_json(self._overlay_path, self.overlay | {"seconds": _NO_TIME})
        for child in self.children.values():
            child.process.send_signal(signal.SIGHUP)

    async def wait(self) -> None:
        """Until every node has ended, and none is due to restart."""
        while True:
            running = [child.ended for child in self.children.values() if not child.ended.done()]
            if running:
                await asyncio.wait(running)
            elif self._restarts_due:
                await asyncio.sleep(0.05)
            else:
                return

    def failures(self) -> dict[str, int]:
        """The exit status of each node that ended badly, but not by the topology's faults."""
        statuses = {
            name: c.process.returncode for name, c in self.children.items() if not c.crashed
        }
        return {name: status for name, status in statuses.items() if status}

    def summary(self) -> dict[str, Any]:
        results, policies = {}, {}
        for name, child in self.children.items():
            folder = NodeFolder(self.out, name)
            lost = child.crashed or child.process.returncode < 0
            results[name] = {"state": "crashed" if lost else "failed", "steps": self.steps[name]}
            if not lost and not child.process.returncode and folder.result.exists():
                results[name] = read_json(folder.result)["nodes"][name]
            if folder.policy.exists():
                policy = Policy.load(folder.policy)
                policies[name] = policy.stored
                if policy.space.states and isinstance(policy.space.actions, int):
                    results[name].setdefault("policy", policy.table().tolist())
        return summarise(self.topology, results, policies)

    def _check_resumable(self) -> None:
        earlier = self.out / "result.json"
        if earlier.exists():
            stored = read_json(earlier)
            if (
                not isinstance(stored, dict)
                or not stored.get("nodes", {}).keys() & self.topology.nodes.keys()
            ):
                raise InputError(
                    f"{self.out} holds the result of another run; choose another --out"
                )
        for name in self.topology.nodes:
            journal = Journal(name, lambda: 0)
            NodeFolder(self.out, name).resume(self.topology, journal.log)
            for event in journal.events if self._show else ():
                self._heard(name, event)

    def _ports(self, name: str, stack: contextlib.AsyncExitStack) -> dict[str, Any]:
        """What the file itself put on loopback stays there. The rest gets a free port."""
        settings, endpoints = self.topology.nodes[name], self.topology.endpoints[name]
        ports: dict[str, Any] = {}
        if not (settings.address and endpoints.address.is_loopback and endpoints.bind.is_loopback):
            ports |= {"address": f"tcp://{reserve_port(stack)}", "bind": None}
        if endpoints.metrics and not (settings.metrics and endpoints.metrics.is_loopback):
            ports["metrics"] = str(reserve_port(stack))
        return ports

    def _spawn(self, name: str) -> Child:
        ours, theirs = socket.socketpair()
        command = [sys.executable, "-P", "-m", "dacnode"]
        command += ["--id", name] if not name.startswith("-") else [f"--id={name}"]
        command += [f"--config={self.topology.source}", f"--out={self.out}", *self._options]
        command += [f"--overlay={self._overlay_path}", f"--launcher={theirs.fileno()}"]
        with theirs:  # its own session keeps Ctrl-C for the launcher, which then stops it in order
            process = subprocess.Popen(
                command,
                stdin=subprocess.DEVNULL,
                pass_fds=[theirs.fileno()],
                start_new_session=True,
            )
        child = self.children[name] = Child(process, ours)
        child.ended = asyncio.create_task(self._follow(name, child))
        return child

    def _release(self, child: Child) -> None:
        with contextlib.suppress(OSError):
            child.line.send(f"{self._loop.time() - self._began}".encode())

    async def _follow(self, name: str, child: Child) -> None:
        reader, writer = await asyncio.open_connection(sock=child.line, limit=1 << 20)
        with contextlib.closing(writer), contextlib.suppress(ConnectionError):
            async for line in reader:
                with contextlib.suppress(msgspec.DecodeError):  # cut short by a full buffer
                    record = msgspec.json.decode(line)
                    child.ready.set() if record["event"] == "ready" else self._heard(name, record)
        while child.process.poll() is None:
            await asyncio.sleep(0.01)
        child.ready.set()

    def _heard(self, name: str, record: Record) -> None:
        if record["event"] == "progress":
            self.steps[name] = record["steps"]
        elif self._show is not None:
            self._show(record)

    async def _crash(self, crash: Crash) -> None:
        await asyncio.sleep(self._began + crash.at - self._loop.time())
        child, folder = self.children[crash.node], NodeFolder(self.out, crash.node)
        if child.ended.done():
            return
        self._restarts_due += crash.restart is not None
        child.crashed = True
        child.process.kill()
        await asyncio.wait([child.ended])
        journal = Journal(crash.node, time.time)
        journal.log("warning", "crashed", "crashed, as the topology's faults ask")
        self._heard(crash.node, journal.events[0])
        append_lines(folder.log, msgspec.json.encode(journal.events[0]) + b"\n")
        if crash.restart is not None:
            await asyncio.sleep(self._began + crash.restart - self._loop.time())
            if crash.wipe:
                folder.wipe()
            child = self._spawn(crash.node)
            self._restarts_due -= 1
            await child.ready.wait()
            self._release(child)

    async def _stop(self) -> None:
        for errand in self._errands:
            errand.cancel()
        for end in subprocess.Popen.terminate, subprocess.Popen.kill:
            running = [child for child in self.children.values() if not child.ended.done()]
            for child in running:
                end(child.process)
            if running:
                await asyncio.wait(
                    [c.ended for c in running], timeout=_STOP_SECONDS + len(running) / 10
                )
