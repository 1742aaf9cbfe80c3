"""The bridge as a plant: SUMO on one side, and a daemon per signal over MQTT on the other."""

import asyncio
import contextlib
import math
from collections.abc import AsyncIterator, Callable, Iterator
from typing import Any, cast

import numpy as np

from dacnode.basics import Floats
from dacnode.errors import RunError
from dacnode.plant.access import broker_of
from dacnode.plant.client import Plant
from dacnode.plant.protocol import Reply
from dacnode.testbed.local import LocalFleet
from dacnode.traffic.audit import is_gridlocked
from dacnode.traffic.bridge import Bridge
from dacnode.traffic.controllers import cyclic_chances
from dacnode.traffic.engine import sumo
from dacnode.traffic.junction import Junction
from dacnode.traffic.scenario import Scenario

_HORIZON = 30.0  # seconds in which a later loss comes to count 1/e
_REWARD_UNIT = 100.0  # person-seconds
_PATIENCE = 60
_GRIDLOCK_CHECK = 60  # seconds apart


@contextlib.asynccontextmanager
async def connected(fleet: LocalFleet) -> AsyncIterator[Plant]:
    """Starts the broker and the nodes, and waits until each has subscribed."""
    async with fleet.running():
        broker = broker_of(fleet.topology, fleet.overlay)
        async with Plant(fleet.topology.nodes, broker, patience=_PATIENCE) as plant:
            await plant.ready()
            yield plant


async def train(
    fleet: LocalFleet,
    scenario: Scenario,
    seconds: float,
    seeds: Iterator[int],
    shadow: bool,
    progress: Callable[[float], None],
) -> None:
    """Repeats the scenario, a new seed each time, for that many simulated seconds."""
    done = 0.0
    async with connected(fleet) as plant:
        while done < seconds:
            before = done
            async for elapsed in episode(plant, scenario, next(seeds), seconds - done, shadow):
                progress(done := before + elapsed)
        fleet.finish()
        await fleet.wait()
    require_success(fleet)


def require_success(fleet: LocalFleet) -> None:
    if failures := fleet.failures():
        raise RunError(f"node {', '.join(failures)} failed; see the logs in {fleet.out}")


async def episode(
    plant: Plant, scenario: Scenario, seed: int, seconds: float, shadow: bool
) -> AsyncIterator[float]:
    """Yields the time so far, now and then. A gridlock ends it: no choice matters after one."""
    random = np.random.default_rng(seed) if shadow else None
    begin, end = scenario.begin, min(scenario.end, scenario.begin + seconds)
    with scenario.running(seed):
        bridge, check_at = Bridge(sumo, scenario.layout, seed), begin + _GRIDLOCK_CHECK
        pupils = {each: _Pupil(plant, each, random) for each in bridge.junctions}
        while True:
            due = bridge.due()
            if bridge.looked_at == bridge.now:
                for pupil in pupils.values():
                    pupil.follow()
            if bridge.now >= min(end, check_at):
                check_at += _GRIDLOCK_CHECK
                await asyncio.sleep(0)  # in a quiet hour, nothing else lets a signal through
                yield bridge.now - begin
                if bridge.now >= end or is_gridlocked(sumo, scenario.layout.signals):
                    break
            for pupil, reply in [(pupils[each], pupils[each].decide()) for each in due]:
                if reply is not None:
                    pupil.act(await reply)
            bridge.show()
            sumo.simulationStep()
        for reply in [pupil.end() for pupil in pupils.values() if pupil.has_acted]:
            await reply


class _Pupil:
    """One signal's conversation with its node, which is asked only about close calls.

    With `random`, a cyclic controller drives, and the node only watches.
    """

    def __init__(
        self, plant: Plant, junction: Junction, random: np.random.Generator | None
    ) -> None:
        self._plant, self._junction, self._random = plant, junction, random
        self._asked_at, self._lost, self._discount = junction.now, 0.0, 1.0
        self._applied: dict[str, Any] = {}

    @property
    def has_acted(self) -> bool:
        return bool(self._applied)

    def follow(self) -> None:
        """Decisions come at uneven times, so the discount goes by the clock."""
        self._lost += self._discount * self._junction.history.lost
        self._discount = math.exp((self._asked_at - self._junction.now) / _HORIZON)

    def decide(self) -> asyncio.Future[Reply] | None:
        """Asks the node, unless the forecast leaves it only one green."""
        junction = self._junction
        if self._random is not None:
            return self._ask(junction.rows(), junction.allowed)
        rows, mask = junction.close_calls()
        if sum(mask) > 1:
            return self._ask(rows, mask)
        junction.choose(mask.index(True))
        return None

    def _ask(self, rows: Floats, mask: list[bool], last: bool = False) -> asyncio.Future[Reply]:
        junction = self._junction
        reward = round(-self._lost / _REWARD_UNIT, 4)
        discount = round(max(self._discount, 1e-4), 4)  # zero would end the episode
        self._asked_at, self._lost, self._discount = junction.now, 0.0, 1.0
        outcome: dict[str, Any] = {"reward": reward, "discount": discount, "truncated": last}
        told = outcome | self._applied if self._applied else {}
        return self._plant.observe(junction.signal.node, rows, mask=mask, **told)

    def act(self, reply: Reply) -> None:
        wanted, probability = cast(int | None, reply.action), None
        if self._random is not None:
            chances = cyclic_chances(self._junction)
            wanted = int(self._random.choice(len(chances), p=chances))
            probability = float(chances[wanted])
        green = self._junction.choose(wanted)
        self._applied = {"action": green, "probability": probability, "forced": green != wanted}

    def end(self) -> asyncio.Future[Reply]:
        self._junction.refresh()
        return self._ask(*self._junction.close_calls(), last=True)
