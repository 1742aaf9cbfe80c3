"""Draws what the example houses pay while they learn, for the README."""

import numpy as np

from benchmark.live import HOUSES, daily_costs, metered
from benchmark.scenarios import TOPOLOGIES
from dacnode import evaluate


def run():
    from paper_figures import drawing  # it needs Matplotlib

    result, meters = metered(HOUSES, 1, {})
    paid = daily_costs(HOUSES, meters).mean(0)
    scores = evaluate(HOUSES.topology(), result, steps=10 * HOUSES.day).values()
    thermostat = -HOUSES.day * np.mean([score.baseline for score in scores])
    drawing.save(drawing.houses(paid, thermostat), TOPOLOGIES.parent / "docs/images/houses.svg")
    print(f"euros a day: {paid[-7:].mean():.2f} in the last week, against {thermostat:.2f}")
