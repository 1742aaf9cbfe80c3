"""Steps the user's own class. While it is slow or failing, the node goes on exchanging."""

import asyncio
import traceback
from typing import TYPE_CHECKING, Any

from dacnode.basics import digest
from dacnode.daemon.plants import steps_allowed, worth_logging
from dacnode.daemon.worker import Worker
from dacnode.plant.metronome import Metronome
from dacnode.settings.plants import Python
from dacnode.tasks.devices import DeviceClass, describe_failure, first_reading, next_reading
from dacnode.tasks.readings import Controller

if TYPE_CHECKING:
    from dacnode.daemon.daemon import Daemon

_FIRST_RETRY, _LONGEST_RETRY = 0.02, 5.0
_CLOSE_SECONDS = 2.0


class DeviceService:
    def __init__(self, daemon: "Daemon", settings: Python) -> None:
        self._daemon = daemon
        self._class = DeviceClass(settings, daemon.topology.folder)
        self._controller = Controller(
            daemon.node.agent, settings.mode, lambda text: daemon.log("warning", "task", text)
        )
        self._metronome = Metronome(daemon.plan.settings.rate)
        self._worker = Worker(self._class.is_async)
        self._device: Any = None

    async def run(self) -> None:
        daemon, failures, pause = self._daemon, 0, _FIRST_RETRY
        try:
            while self._wanted():
                try:
                    await self._step()
                except Exception as error:  # the class is the user's own code
                    failures += 1
                    if worth_logging(failures):
                        self._report(error, "and starts again with reset", count=failures)
                    daemon.node.agent.in_episode = False
                    await asyncio.sleep(pause)
                    pause = min(2 * pause, _LONGEST_RETRY)
                else:
                    pause = _FIRST_RETRY
                    daemon.wake()
        finally:  # the node may end while an actuator is still being made safe
            closing = asyncio.create_task(self._close())
            try:
                await asyncio.shield(closing)
            except asyncio.CancelledError:
                await closing
                raise

    def _wanted(self) -> bool:
        return self._daemon.node.experience.steps < steps_allowed(self._daemon)

    async def _step(self) -> None:
        daemon, controller, call = self._daemon, self._controller, self._worker.call
        if self._device is None:
            seed = digest(daemon.topology.fleet.seed, daemon.name, daemon.node.experience.steps)
            await call(lambda: setattr(self, "_device", self._class.make(seed)))
        if not controller.agent.in_episode:
            controller.begin(first_reading(await call(self._device.reset)))
        await self._metronome.wait()
        action, _ = controller.choose()
        seen = next_reading(await call(lambda: self._device.step(action)), controller.mode)
        if self._wanted():
            controller.learn(seen)

    async def _close(self) -> None:
        try:
            if hasattr(self._device, "close"):
                await asyncio.wait_for(self._worker.call(self._device.close), _CLOSE_SECONDS)
        except Exception as error:
            late = isinstance(error, TimeoutError)
            self._report(error, "to close" + f" within {_CLOSE_SECONDS:g} s" * late)
        finally:
            self._worker.close()

    def _report(self, error: Exception, sequel: str, **fields: object) -> None:
        text = f"{self._class.found.__name__} failed {sequel}: {describe_failure(error)}"
        where = "".join(traceback.format_tb(error.__traceback__, limit=-3))
        self._daemon.log("warning", "device_failed", text, where=where, **fields)
