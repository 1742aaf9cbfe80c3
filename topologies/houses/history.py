"""Writes history.csv: two weeks of one house under its thermostat, in place of your own records."""

import csv

from heating import House, thermostat

house = House(seed=1)
state = house.reset()
names = [f"state_{k}" for k in range(5)]
with open("history.csv", "w", newline="") as file:  # noqa: PTH123
    rows = csv.writer(file)
    rows.writerow([*names, "action", "reward", *(f"next_{name}" for name in names)])
    for _ in range(14 * 1440):
        action = thermostat(state)
        following, reward = house.step(action)
        rows.writerow([*state, action, reward, *following])
        state = following
