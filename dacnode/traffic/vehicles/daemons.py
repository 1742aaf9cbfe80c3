"""Vehicles that real daemons drive: their forks go over MQTT, and their values over ZeroMQ.

The bridge is a daemon's radio. It calls the daemon once in the name of each linked vehicle.
"""

import asyncio
import contextlib
import secrets
from typing import cast

from dacnode.basics import Floats
from dacnode.daemon.lines import Lines
from dacnode.peering.admission import Admission
from dacnode.peering.contact import Route
from dacnode.peering.peering import Peering
from dacnode.plant.client import Plant
from dacnode.testbed.local import LocalFleet
from dacnode.traffic.vehicles.nodes import VehicleNodes, unlogged

_PATIENCE = 0.01  # seconds that the simulation waits for a daemon's values in a round


class _Call:
    """One vehicle's link with the daemon. It is its own `Peering`'s member."""

    def __init__(self, vehicle: str, daemon: RemoteDriver, admission: Admission) -> None:
        self._vehicle, self._daemon = vehicle, daemon
        self.peering = Peering(self, admission, None, secrets.randbits(63), unlogged)

    def receive(self, sender: str, data: bytes, now: float) -> None:
        self._daemon.pass_on(self._vehicle, data)

    def meet(self, name: str, weight: float, degree: int, now: float) -> None: ...
    def part(self, name: str) -> None: ...
    def know_of(self, nodes: int) -> None: ...
    def spend(self, size: int, now: float) -> None: ...

    def has_given_up(self, name: str) -> bool:
        return False


class RemoteDriver:
    """A daemon, as a driver and as a station on the air."""

    def __init__(self, name: str, fleet: LocalFleet, plant: Plant, nodes: VehicleNodes) -> None:
        self.name, self._plant, self._nodes = name, plant, nodes
        self._membership = fleet.topology.membership(name)
        self._address = fleet.overlay["nodes"][name]["address"]
        self._clock = asyncio.get_running_loop().time
        self._calls: dict[str, _Call] = {}
        self._now, self._answered = 0.0, asyncio.Event()
        floats = fleet.topology.plan(name).layout.shared_size
        self._lines = Lines(floats, self._arrive, self._attend, only_loopback=True)

    async def choose(self, rows: Floats, mask: list[bool], reward: float | None) -> int:
        return cast(int, (await self._plant.observe(self.name, rows, reward, mask=mask)).action)

    async def arrive(self, rows: Floats, reward: float) -> None:
        await self._plant.observe(self.name, rows, reward, terminated=True)

    def meet(self, name: str, weight: float, degree: int, now: float) -> None:
        if name not in self._calls:
            admission = Admission(name, self._membership.identity, weight, None)
            call = self._calls[name] = _Call(name, self, admission)
            call.peering.set_fleet(self._membership.fleet, [self._address], self._clock() - 1)
        self._calls[name].peering.other_links = degree - 1

    def part(self, name: str) -> None:
        peering = self._calls.pop(name).peering
        peering.leave(self._clock())
        self._send(peering)

    def receive(self, sender: str, data: bytes, now: float) -> None:
        if call := self._calls.get(sender):
            call.peering.publish(data, self._clock())

    def pass_on(self, vehicle: str, data: bytes) -> None:
        self._answered.set()
        if station := self._nodes.on_air.get(vehicle):
            station.receive(self.name, data, self._now)

    async def exchange(self, now: float) -> None:
        self._now = now
        self._answered.clear()
        self._attend()
        with contextlib.suppress(TimeoutError):
            await asyncio.wait_for(self._answered.wait(), _PATIENCE * bool(self._calls))

    def hang_up(self) -> None:
        for name in list(self._calls):
            self.part(name)

    def close(self) -> None:
        self.hang_up()
        self._lines.close()

    def _arrive(self, frame: bytes, route: Route, host: str) -> None:
        """The calls share one socket, and each knows its own frames by their token."""
        for call in self._calls.values():
            call.peering.receive(frame, route, host, self._clock())

    def _attend(self) -> None:
        for call in self._calls.values():
            call.peering.advance(self._clock(), None)
            self._send(call.peering)

    def _send(self, peering: Peering) -> None:
        for route, frame in peering.take():
            self._lines.send(route, frame)
