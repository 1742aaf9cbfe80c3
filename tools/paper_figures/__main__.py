"""Redraws the paper's Figures 3 to 5 from real runs, and prints the tables of docs/paper.md."""

import argparse
import os
import sys
import tempfile
from collections.abc import Iterable, Sequence
from pathlib import Path

os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
sys.path.insert(0, str(Path(__file__).parents[1]))

import numpy as np

from paper_figures import drawing, theorems
from paper_figures.experiments import BASELINES, DEFAULTS, PRINTED, SETTINGS, Outcome, outcomes

IMAGES = Path(__file__).parents[2] / "docs" / "images"
FLEETS = {"1": [1], "4": [1] * 4, "16": [1] * 16, "4, with ȳ = 0.7, 0.1, 0.1, 0.1": [7, 1, 1, 1]}


def show(title: str, head: Sequence[str], rows: Iterable[Sequence[str]]) -> None:
    lines = ("| " + " | ".join(row) + " |" for row in (head, ["---"] * len(head), *rows))
    print(title, "", *lines, "", sep="\n", flush=True)


def cell(found: Sequence[Outcome]) -> str:
    gaps, diverged = [each.gap for each in found], sum(each.diverged for each in found)
    text = f"{np.median(gaps):.1f}" + f" ({min(gaps):.1f}–{max(gaps):.1f})" * (len(gaps) > 1)
    return text + f", {diverged} overflowed" * bool(diverged)


def experiments(runs: Path, images: Path, steps: int, seeds: int) -> None:
    for number, experiment in (5, "single"), (3, "middle"), (4, "final"):
        single = experiment == "single"
        length, count = (steps, seeds) if single else (-(-steps // 2), 1)
        results = {
            settings: {b: outcomes(runs, experiment, settings, b, length, count) for b in BASELINES}
            for settings in (SETTINGS if single else (PRINTED, DEFAULTS))
        }
        draw = drawing.learning if single else drawing.final_values
        drawing.save(draw(results), images / f"figure-{number}.svg")
        if single:
            drawing.save(drawing.cover(results), images / "learning.svg")
        show(
            f"Figure {number}: gap in % after {length:,} steps; seeds: {count}",
            ["", *BASELINES],
            ([settings, *map(cell, row.values())] for settings, row in results.items()),
        )


def predictions(images: Path, seeds: int) -> None:
    paths = {
        step: [theorems.paths(step, seed) for seed in range(1, seeds + 1)]
        for step in (0.016, 0.001, 0.0000625)
    }
    show(
        f"Theorem 3: root mean square distance from the ODE's path, mean of {seeds} seeds",
        ["β", "distance"],
        ([f"{k:g}", f"{np.mean([p.distance for p in found]):.4f}"] for k, found in paths.items()),
    )
    variances = {
        name: theorems.variance(influence, step=0.001, steps=4_000_000, round_steps=100)
        for name, influence in FLEETS.items()
    }
    show(
        f"Eq. 50: variance over β, with its {theorems.CONFIDENCE:.0%} interval",
        ["nodes", "Σȳ²", "predicted", "measured"],
        (
            [name, f"{v.factor:.4g}", f"{v.predicted:.3f}", f"{v.measured:.3f} ± {v.error:.3f}"]
            for name, v in variances.items()
        ),
    )
    picture = drawing.predictions(
        {k: found[0] for k, found in paths.items()}, [*variances.values()]
    )
    drawing.save(picture, images / "theorems.svg")


def main() -> None:
    parser = argparse.ArgumentParser("python tools/paper_figures", description=__doc__)
    parser.add_argument(
        "--steps", type=int, default=20_000, help="per node; Experiment 1 takes half"
    )
    parser.add_argument("--seeds", type=int, default=5, help="Experiment 1 is one run")
    parser.add_argument("--images", type=Path, default=IMAGES, metavar="DIR")
    parser.add_argument(
        "--runs", type=Path, metavar="DIR", help="keep the runs here, and reuse them"
    )
    parser.add_argument("--only", choices=("experiments", "theorems"))
    arguments = parser.parse_args()
    if min(arguments.steps, arguments.seeds) < 1:
        parser.error("--steps and --seeds must be at least 1")
    arguments.images.mkdir(parents=True, exist_ok=True)
    if arguments.only != "theorems":
        with tempfile.TemporaryDirectory() as scratch:
            runs = arguments.runs or Path(scratch)
            experiments(runs, arguments.images, arguments.steps, arguments.seeds)
    if arguments.only != "experiments":
        predictions(arguments.images, arguments.seeds)


main()
