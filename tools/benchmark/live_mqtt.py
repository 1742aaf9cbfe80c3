"""The houses of `live` again, with a real daemon each, in lock-step over MQTT."""

import asyncio

from benchmark.live import GRAPHS, HOUSES, Metered, declared, outcome, show
from benchmark.processes import daemons
from dacnode import Plant
from dacnode.plant.access import broker_of

SEEDS = range(1, 11)


async def serve(plant, name, meter, steps):
    reply = await plant.observe(name, meter.reset())
    while not reply.done and len(meter.rewards) < steps:
        reply = await plant.observe(name, *meter.step(reply.action))


async def over_mqtt(seed, settings):
    plain = HOUSES.topology(settings)
    meters = {
        name: Metered("heating:House", plain.folder, f"{seed} {name}", **node.env.options)
        for name, node in plain.nodes.items()
    }
    served = plain.document | {"seed": seed, "nodes": list(meters)}
    served["defaults"] = served["defaults"] | {"env": {"kind": "mqtt"} | declared(plain)}
    async with daemons(served, beside=[plain.folder / "heating.py"]) as (fleet, _):
        async with Plant(meters, broker_of(fleet.topology, fleet.overlay)) as plant:
            await asyncio.gather(
                *(serve(plant, *each, plain.fleet.steps) for each in meters.items())
            )
        await fleet.wait()
        return outcome(HOUSES, list(meters.values()), fleet.out, seed)


def run():
    for label, settings in GRAPHS.items():
        outcomes = [asyncio.run(over_mqtt(seed, settings)) for seed in SEEDS]
        show(f"houses, {label}, over MQTT", outcomes)
