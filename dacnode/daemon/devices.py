"""Listens to a node's devices, and commands its actuator once a period."""

import asyncio
import time

from dacnode.basics import digest
from dacnode.daemon.host import PlantHost
from dacnode.devices.control import Control
from dacnode.devices.wiring import Wiring
from dacnode.learning.space import Action
from dacnode.plant.access import broker_of, prefix_of
from dacnode.plant.connection import Connection
from dacnode.plant.protocol import MAX_BYTES
from dacnode.settings.devices import Devices
from dacnode.tasks.task import import_reward

_LATE = 1.5  # periods
_SLACK_SECONDS = 0.1


class DevicesService:
    """The actuator's fallback is also the node's last will, which the broker sends if it dies."""

    def __init__(self, host: PlantHost, settings: Devices) -> None:
        self._host, self._period = host, settings.period
        self._wiring = wiring = Wiring(settings, host.node.name)
        reward = import_reward(settings.reward, host.topology.folder)
        self._control = Control(wiring, host.node.agent, reward, host.log)
        self._commands = commands = wiring.commands
        broker, will = broker_of(host.topology), None
        if commands.topic and commands.fallback is not None:
            will = commands.topic, commands.payload(commands.fallback)
        self._connection = Connection(
            broker,
            wiring.topics,
            self._receive,
            self._control.interrupt,
            host.log,
            # With a fixed id, the broker ends a dead predecessor, and its will, before we speak.
            f"dacnode{digest(prefix_of(broker), host.node.name, wiring.topics):016x}",
            will,
            retains_will=False,
        )

    async def run(self) -> None:
        async with self._connection.running(self._fall_back):
            host, due, last = self._host, time.monotonic(), time.monotonic()
            while not host.node.finished:
                due = max(due + self._period, time.monotonic() + self._period / 2)
                await asyncio.sleep(due - time.monotonic())
                now = time.monotonic()
                if now - last > _LATE * self._period + _SLACK_SECONDS:  # it was suspended
                    self._control.interrupt()
                last = now
                if self._connection.is_up and not host.node.finished:
                    action = self._control.decide(now)
                    if not host.node.finished:
                        self._send(action)
                    host.wake()

    def _receive(self, topic: str, payload: bytes, retained: bool) -> None:
        if len(payload) > MAX_BYTES:
            faults = [(topic, f"a message on {topic} is over {MAX_BYTES:,} bytes")]
        else:
            faults = self._wiring.hear(topic, payload, retained, time.monotonic())
        for name, cause in faults:
            self._control.warn("reading_refused", name, f"cannot read {name}: {cause}")

    def _send(self, action: Action) -> None:
        if action is not None and self._commands.topic:
            self._connection.send(self._commands.topic, self._commands.payload(action))

    def _fall_back(self) -> None:
        self._send(self._commands.fallback)
