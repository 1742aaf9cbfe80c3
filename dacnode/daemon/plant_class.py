"""Steps the user's own class. While it is slow or failing, the node goes on exchanging."""

import asyncio
import traceback
from typing import Any

from dacnode.basics import digest, worth_logging
from dacnode.daemon.host import PlantHost
from dacnode.daemon.loan import Loan
from dacnode.daemon.worker import Call, Worker
from dacnode.errors import describe_failure
from dacnode.plant.metronome import Metronome
from dacnode.settings.plants import Python
from dacnode.tasks.plant_class import ClassSteps, PlantClass
from dacnode.tasks.readings import PlantAgent

_FIRST_RETRY, _LONGEST_RETRY = 0.02, 5.0
_CLOSE_SECONDS = 2.0


class ClassService:
    """Makes the class, steps it on a thread of its own, and starts it again when it fails."""

    def __init__(self, host: PlantHost, settings: Python) -> None:
        self._host, self._class = host, PlantClass(settings, host.topology.folder)
        self._plant_agent = PlantAgent(host.node.agent, settings.mode, host.warn)
        self._metronome = Metronome(rate := host.node.plan.settings.rate)
        self._awaits = rate is not None or self._class.is_async
        self._worker, self._loan = Worker(self._class.is_async), Loan(host)
        self._device: Any = None
        self._stopping = False

    async def run(self) -> None:
        host, failures, pause, failed_at = self._host, 0, _FIRST_RETRY, 0
        try:
            while self._wanted():
                try:
                    await self._step()
                except Exception as error:  # the class is the user's own code
                    failures += 1
                    if worth_logging(failures):
                        self._report(error, "and starts again with reset", count=failures)
                    host.node.agent.in_episode = False
                    if host.node.steps > failed_at:
                        pause, failed_at = _FIRST_RETRY, host.node.steps
                    await asyncio.sleep(pause)
                    pause = min(2 * pause, _LONGEST_RETRY)
                else:
                    host.wake()
        finally:  # the node may end while an actuator is still being made safe
            self._stopping = True
            self._loan.end()
            closing = asyncio.create_task(self._close())
            try:
                await asyncio.shield(closing)
            except asyncio.CancelledError:
                await closing
                raise

    def _wanted(self) -> bool:
        return not (self._stopping or self._host.node.finished)

    async def _step(self) -> None:
        node, worker = self._host.node, self._worker
        if self._device is None:
            seed = digest(node.fleet.seed, node.name, node.steps)
            await worker.call(lambda: setattr(self, "_device", self._class.make(seed)))
            self._steps = ClassSteps(self._device, self._plant_agent, node.plan.task.names)
        if not self._awaits:
            await worker.call(self._keep_stepping)
            return
        if node.agent.in_episode:
            await self._metronome.wait()
        returned = await worker.call(self._steps.next_call())
        if self._wanted():
            self._steps.take(returned)

    def _keep_stepping(self) -> None:
        """On the class's thread, which has nothing to wait for but the class."""
        call = self._loan.call(self._next_call)
        while call is not None:
            call = self._loan.call(self._take, call())

    def _next_call(self) -> Call | None:
        return self._steps.next_call() if self._wanted() else None

    def _take(self, returned: Any) -> Call | None:
        if self._wanted():
            self._steps.take(returned)
        return self._next_call()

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
        self._host.log("warning", "device_failed", text, where=where, **fields)
