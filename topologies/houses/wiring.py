"""Connects one house to its node. Whenever no action comes in time, the thermostat acts."""

import argparse
import asyncio

from heating import House, thermostat

from dacnode import Broker, Plant


async def main(minutes, port):
    house, cost, fallbacks = House(), 0.0, 0
    async with Plant(["home"], Broker(host="127.0.0.1", port=port)) as plant:
        state = house.reset()
        reply = await plant.observe("home", state, deadline=1)
        for _ in range(minutes):  # a real house would wait for the next minute here
            action = reply.action
            if action is None:  # the node is in shadow mode, late, or down
                action, fallbacks = thermostat(state), fallbacks + 1
            state, reward = house.step(action)
            cost -= reward
            reply = await plant.observe("home", state, reward, action=action, deadline=1)
    print(f"€{cost * 1440 / minutes:.2f} a day; the thermostat acted in {fallbacks} minutes")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("minutes", type=int)
    parser.add_argument("--port", type=int, default=18831)
    asyncio.run(main(**vars(parser.parse_args())))
