"""The bridge as a plant: SUMO on one side, and a daemon per signal over MQTT on the other."""

import asyncio
import contextlib
from collections.abc import AsyncIterator, Callable, Iterator
from typing import cast

import numpy as np

from dacnode.errors import RunError
from dacnode.plant.access import broker_of
from dacnode.plant.client import Plant
from dacnode.plant.protocol import Reply
from dacnode.testbed.local import LocalFleet
from dacnode.traffic.bridge import Bridge, decisions_in
from dacnode.traffic.controllers import cyclic_chances
from dacnode.traffic.lights import Timing
from dacnode.traffic.scenario import Scenario

_PATIENCE = 60
_GRIDLOCK_CHECK = 6  # decisions apart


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
    timing: Timing,
    seeds: Iterator[int],
    shadow: bool,
    progress: Callable[[int], None],
) -> None:
    """Repeats the scenario, a new seed each time, until the nodes have taken their `steps`."""
    total, done = fleet.topology.fleet.steps or 0, 0
    async with connected(fleet) as plant:
        while done < total:
            decisions = min(total - done, decisions_in(scenario, timing))
            async for _ in episode(plant, scenario, timing, next(seeds), decisions, shadow):
                progress(done := done + 1)
        await fleet.wait()
    if failures := fleet.failures():
        raise RunError(f"node {', '.join(failures)} failed; see the logs in {fleet.out}")


async def episode(
    plant: Plant, scenario: Scenario, timing: Timing, seed: int, decisions: int, shadow: bool
) -> AsyncIterator[None]:
    """Yields after each decision. A gridlock ends it early: no choice matters after one.

    In shadow mode a cyclic controller drives, and the nodes only watch.
    """
    random = np.random.default_rng(seed)
    with scenario.running(seed):
        bridge = Bridge(scenario, timing)
        junctions = bridge.junctions
        replies: list[Reply] = await asyncio.gather(
            *(plant.observe(j.signal.node, j.rows(), mask=j.allowed()) for j in junctions)
        )
        for step in range(1, decisions + 1):
            asked = [cast(int | None, reply.action) for reply in replies]
            probabilities: list[float | None] = [None] * len(junctions)
            for k, chances in enumerate(map(cyclic_chances, junctions) if shadow else ()):
                asked[k] = phase = int(random.choice(len(chances), p=chances))
                probabilities[k] = float(chances[phase])
            bridge.drive(asked)
            last = step == decisions or (step % _GRIDLOCK_CHECK == 0 and bridge.gridlocked())
            replies = await asyncio.gather(
                *(
                    plant.observe(
                        j.signal.node,
                        j.rows(),
                        j.reward(),
                        mask=j.allowed(),
                        truncated=last,
                        action=j.lights.phase,
                        probability=probability,
                        forced=j.lights.phase != wanted,
                    )
                    for j, wanted, probability in zip(junctions, asked, probabilities, strict=True)
                )
            )
            yield
            if last:
                break
