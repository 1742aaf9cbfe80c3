"""Days of driving, in which each fork is a step for the vehicle's node.

The reward is the time by which the expected arrival has come closer since the last fork. Over a
trip that sums to minus its time, and a constant, but it says at once what a choice has cost.
"""

import asyncio
from collections.abc import AsyncGenerator, Iterator, Sequence
from typing import cast

from dacnode.basics import Floats
from dacnode.learning.agent import Agent
from dacnode.traffic.vehicles.daemons import RemoteDriver
from dacnode.traffic.vehicles.journey import Fork
from dacnode.traffic.vehicles.nodes import VehicleNodes, node_of
from dacnode.traffic.vehicles.roadway import Look, Roadway, looks

_REWARD_UNIT = 60.0  # seconds


class _OwnDriver:
    """A node in this process. At the first fork there is no reward yet."""

    def __init__(self, name: str, agent: Agent) -> None:
        self.name, self._agent = name, agent

    async def choose(self, rows: Floats, mask: list[bool], reward: float | None) -> int:
        if reward is None:
            self._agent.begin(rows, mask)
        else:
            self._agent.observe(reward, rows, mask)
        return cast(int, self._agent.act())

    async def arrive(self, rows: Floats, reward: float) -> None:
        self._agent.observe(reward, rows, terminated=True)


async def train(
    nodes: VehicleNodes,
    roadway: Roadway,
    seconds: float,
    seeds: Iterator[int],
    daemons: Sequence[RemoteDriver] = (),
) -> AsyncGenerator[float]:
    """Repeats the scenario, a new seed each day. Yields the simulated seconds so far."""
    done, begin = 0.0, roadway.window.begin
    while done < seconds:
        day, seed, before = _Day(nodes, daemons), next(seeds), done
        end = min(roadway.window.end, begin + seconds - done)
        with roadway.running(seed):
            for look in looks(roadway, seed, end):
                await day.follow(look)
                yield (done := before + look.now - begin)
        day.close(end)
        done = before + end - begin  # an empty road passes in no time


class _Day:
    """A daemon that is free takes the next vehicle to set out."""

    def __init__(self, nodes: VehicleNodes, daemons: Sequence[RemoteDriver]) -> None:
        self._nodes, self._daemons, self._free = nodes, daemons, list(daemons)
        self._drivers: dict[str, _OwnDriver | RemoteDriver] = {}
        self._last_forks: dict[str, Fork] = {}

    async def follow(self, look: Look) -> None:
        nodes, now = self._nodes, look.now
        for name in look.departed:
            if self._free:
                daemon = self._drivers[name] = self._free.pop()
                nodes.on_air[daemon.name] = daemon
            else:
                node = nodes.start(node_of(name), now)
                self._drivers[name] = _OwnDriver(node.name, node.agent)
        for name, time in look.arrived.items():
            if last := self._last_forks.pop(name, None):
                await self._drivers[name].arrive(last.rows, _reward(last, time))
        for journey, fork in look.forks:
            last, self._last_forks[journey.name] = self._last_forks.get(journey.name), fork
            reward = None if last is None else _reward(last, fork.expected_at)
            way = await self._drivers[journey.name].choose(fork.rows, fork.mask, reward)
            journey.take(fork.paths[way])
        nodes.exchange(now)  # those that have arrived still pass on their last lesson
        await asyncio.gather(*(daemon.exchange(now) for daemon in self._daemons))
        for name in look.arrived:
            self._leave(name, now)
        nodes.relink(look.air, [self._drivers[name].name for name in look.air.names], now)

    def close(self, now: float) -> None:
        for name in list(self._drivers):
            self._leave(name, now)
        self._nodes.end_day()

    def _leave(self, name: str, now: float) -> None:
        driver = self._drivers.pop(name)
        if isinstance(driver, RemoteDriver):
            driver.hang_up()
            self._free.append(driver)
        self._nodes.stop(driver.name, now)


def _reward(last: Fork, expected_at: float) -> float:
    return round((last.expected_at - expected_at) / _REWARD_UNIT, 4)
