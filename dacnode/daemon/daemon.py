"""Drives one node with real sockets, a real clock and a folder."""

import asyncio
import contextlib
import math
import os
import time
from collections.abc import AsyncIterator, Callable, Coroutine
from pathlib import Path
from typing import TYPE_CHECKING, Any

from dacnode.daemon.arrivals import Arrivals
from dacnode.daemon.host import PlantHost
from dacnode.daemon.pinning import PinWatcher
from dacnode.daemon.practice import Practice
from dacnode.daemon.reloading import reloadable
from dacnode.daemon.saving import Saver
from dacnode.daemon.threads import Detached
from dacnode.daemon.transport import Transport
from dacnode.errors import InputError, RunError
from dacnode.node.journal import Journal, Record
from dacnode.node.node import Node
from dacnode.settings.devices import Devices
from dacnode.settings.plants import Mqtt, Python
from dacnode.storage.files import locked
from dacnode.storage.folder import NodeFolder
from dacnode.storage.resuming import as_begun
from dacnode.topology.topology import Topology

if TYPE_CHECKING:
    from dacnode.daemon.open_transport import OpenTransport

_SLICE_SECONDS = 0.02  # of stepping, before the sockets get their turn
_MOST_STEPS = 20_000
_TICK_SECONDS = 0.5


class Daemon:
    """Use as `async with daemon.opened(): await daemon.run()`.

    Whatever steps `node.agent` from outside does so on this loop, and then calls `wake`.
    """

    def __init__(
        self,
        topology: Topology,
        name: str,
        out: Path,
        show: Callable[[Record], None] | None = None,
        embedded: bool = False,
    ) -> None:
        """`show` gets each log event as it happens."""
        topology = topology.as_seen_by(name)
        self.topology, self.name = as_begun(topology, out, [name]), name
        self.plan = self.topology.plan(name)
        self.journal = Journal(name, time.time)
        self.folder = NodeFolder(out, name)
        self.on_start: Callable[[], None] | None = None
        self.on_tick: Callable[[], None] | None = None
        self._show, self._embedded = show, embedded
        self._timer: asyncio.TimerHandle | None = None
        self._timer_at = math.inf
        self._most_steps = 1 if self.plan.task.model is None else _MOST_STEPS

    def log(self, level: str, event: str, message: str, **fields: object) -> None:
        self.journal.log(level, event, message, **fields)
        if self._show is not None:
            self._show(self.journal.events[-1])

    @contextlib.asynccontextmanager
    async def opened(self) -> AsyncIterator[None]:
        """Takes the folder and the port. Every refusal comes here, before anything is written."""
        self.loop = asyncio.get_running_loop()
        self.loop.set_default_executor(Detached())
        self._ended: asyncio.Future[None] = self.loop.create_future()
        _ = self.topology.weighting
        self.topology.check_keys(self.name)
        with locked(self.folder.path):
            self._snapshot = self.folder.resume(self.topology, self.log)
            self._pins = PinWatcher(self.folder.versions, self.plan.task, self.log)
            with contextlib.closing(self._bind()) as self._transport:
                yield

    async def run(self, start: asyncio.Future[float] | None = None) -> None:
        """Until the node is done or stopped. It waits for `start`, the time that faults go by."""
        if start is not None:
            either: list[asyncio.Future[Any]] = [start, self._ended]
            await asyncio.wait(either, return_when=asyncio.FIRST_COMPLETED)
        if self._ended.done():
            return
        self._start(None if start is None else start.result())
        saver = Saver(self.node, self.folder, self._transport.endpoints, self.journal, self.log)
        saver.open(self.topology)
        if self.on_start is not None:
            self.on_start()
        services = [self._supervise(service) for service in self._services(saver)]
        try:
            self.wake()
            await self._ended
        except RunError as error:
            self.log("error", "failed", str(error))
            raise
        finally:
            failed = self._ended.done() and not self._ended.cancelled() and self._ended.exception()
            self.stop()
            self.practice.stop()
            if farewell := self.node.leave():
                self._transport.publish(farewell)
            for task in services:
                task.cancel()
            await asyncio.gather(*services, self._transport.disconnect(), return_exceptions=True)
            await saver.close(self.topology, self.loop.time(), bool(failed))

    def stop(self, error: BaseException | None = None) -> None:
        if not self._ended.done():
            if error is None:
                self._ended.set_result(None)
            else:
                self._ended.set_exception(error)

    def wake(self) -> None:
        """Lets the node do what is due."""
        if self._ended.done():
            return
        node = self.node
        try:
            self._work()
        except Exception as error:
            self.stop(error)
        if node.done:
            self.stop()
            return
        if node.stepped_from_outside:
            self.practice.start()
        if node.deadline < self._timer_at:  # an earlier timer is left to fire: it is cheaper
            if self._timer is not None:
                self._timer.cancel()
            self._timer_at = node.deadline
            self._timer = self.loop.call_at(node.deadline, self._on_timer)

    def reload(self, read: Callable[[], Topology]) -> None:
        """Takes up a new graph, addresses, keys, faults and limits. A bad file changes nothing."""
        if self._ended.done() or not hasattr(self, "node"):
            return
        try:
            topology = read().changed({"edition": self.topology.fleet.edition})
            if topology.fleet.graph.is_open:
                topology = topology.as_seen_by(self.name)
            if self.name not in topology.nodes:
                self.log("info", "removed", "this node is no longer in the topology, so it leaves")
                self.stop()
                return
            topology = reloadable(self.topology, topology, self.name)
            self._transport.connect(topology)
        except InputError as error:
            self.log("error", "reload_refused", f"keeping the old topology: {error}")
            return
        self.topology = topology
        self.node.join(topology.membership(self.name), self.loop.time())
        self._arrivals.follow(topology.fleet)
        size = (
            "" if topology.fleet.graph.is_open else f": the fleet has {len(topology.nodes)} nodes"
        )
        self.log("info", "reloaded", f"reloaded{size}")
        self.wake()

    def _bind(self) -> Transport | OpenTransport:
        if not self.topology.fleet.graph.is_open:
            return Transport(self.topology, self.name, self.log)
        from dacnode.daemon.open_transport import OpenTransport

        return OpenTransport(self.topology, self.name, self.folder.path, self.log)

    def _start(self, elapsed: float | None) -> None:
        now, plan = self.loop.time(), self.plan
        snapshot, self._snapshot = self._snapshot, None  # it is as large as the replay memory
        record = self.journal.transitions.append if plan.settings.record else None
        boot = int.from_bytes(os.urandom(8)) >> 1
        outside = self._embedded or plan.task.may_block
        self.node = Node(
            plan,
            self.topology.membership(self.name),
            boot,
            now,
            self.log,
            snapshot,
            record,
            embedded=outside,
        )
        began = now - ((snapshot.seconds if snapshot else 0) if elapsed is None else elapsed)
        self._arrivals = Arrivals(self.name, began)
        self._arrivals.follow(self.topology.fleet)
        self.practice = Practice(self.node, self.wake, self.stop)
        self.host = PlantHost(self.node, self.topology, self.log, self.wake, self.practice)
        self._transport.listen(self.node, self._arrivals, self.wake)
        self._transport.connect(self.topology)
        address = self._transport.endpoints.address
        self.node.announce(f", publishing on tcp://{address}", pid=os.getpid())
        self._pins.follow(self.node)

    def _services(self, saver: Saver) -> list[Coroutine[Any, Any, None]]:
        services = [self._tick(saver)]
        if (metrics := self._transport.endpoints.metrics) is not None:
            from dacnode.daemon.metrics import serve_metrics

            services.append(
                serve_metrics(self.node, saver, metrics, self.topology, self.folder.path, self.log)
            )
        env, host = self.plan.settings.env, self.host
        # Each kind of plant is imported on use, so that a node stays small.
        if isinstance(env, Mqtt) and not self._embedded:
            from dacnode.daemon.mqtt import MqttService

            services.append(MqttService(host, env).run())
        elif isinstance(env, Python) and not self._embedded:
            from dacnode.daemon.plant_class import ClassService

            services.append(ClassService(host, env).run())
        elif isinstance(env, Devices) and not self._embedded:
            from dacnode.daemon.devices import DevicesService

            services.append(DevicesService(host, env).run())
        return services

    def _supervise(self, service: Coroutine[Any, Any, None]) -> asyncio.Task[None]:
        """A service that raises ends the run with its error."""

        def ended(task: asyncio.Task[None]) -> None:
            if not task.cancelled() and task.exception() is not None:
                self.stop(task.exception())

        task = asyncio.create_task(service)
        task.add_done_callback(ended)
        return task

    async def _tick(self, saver: Saver) -> None:
        while True:
            self._pins.check()
            self.journal.follow(self.node, self.loop.time())
            saver.save_if_due(self.topology, self.loop.time())
            if self.on_tick is not None:
                self.on_tick()
            await asyncio.sleep(min(_TICK_SECONDS, self.topology.fleet.checkpoint_every))

    def _work(self) -> None:
        """Runs rounds until the node has to wait, or has had its slice of the event loop."""
        node, transport, journal, clock = self.node, self._transport, self.journal, time.monotonic
        if self.plan.task.model is not None:  # its steps may bypass the agent
            self._pins.check()
        transport.attend()
        now = clock()
        until = now + _SLICE_SECONDS
        while True:
            message = node.advance(now, self._most_steps)
            if message is not None:
                transport.publish(message)
            if node.steps >= journal.next_steps:
                journal.follow(node, now)
            if node.slow:
                self._fit_slice(clock() - now)
            if node.done or now > until:
                return
            deadline = node.deadline
            if deadline > now and not self._hear_awaited(min(deadline, until)):
                return
            now = clock()

    def _hear_awaited(self, until: float) -> bool:
        """Blocks briefly for the messages that a round lacks. Returns whether any came."""
        heard = False
        while (sender := self.node.awaited()) and self._transport.wait_for(sender):
            heard = True
            if time.monotonic() > until:
                break
        return heard

    def _on_timer(self) -> None:
        self._timer, self._timer_at = None, math.inf
        self.wake()

    def _fit_slice(self, took: float) -> None:
        """A slow environment takes a few steps at a time, so that it never stops the exchange."""
        if took < _SLICE_SECONDS / 2:
            self._most_steps = min(2 * self._most_steps, _MOST_STEPS)
        elif took > 2 * _SLICE_SECONDS:
            self._most_steps = max(1, int(self._most_steps * _SLICE_SECONDS / took))
