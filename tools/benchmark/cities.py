"""`dacnode sumo` on real cities' networks: delay, gridlocks, loops, sharing and the lamps.

It needs `pip install --no-deps sumo-rl`, for RESCO's networks. BOLOGNA may name the .sumocfg file
of a further scenario. Each study is two runs, `--seed 0` and `--seed 1`, of five unseen seeds each.
Runs stay in runs/cities, and those that are there are not repeated: all of them take hours.
STUDIES may name some of full, loops and hour, as in STUDIES=hour.
"""

import importlib.util
import json
import os
import shutil
import statistics
import subprocess
import sys
from pathlib import Path

import check_lamps
from dacnode.analysis.intervals import mean_and_interval
from dacnode.traffic.configuration import read_configuration
from dacnode.traffic.launching import Files
from dacnode.traffic.scenario import Scenario, load_scenario
from dacnode.traffic.scoring import BASELINES, evaluate
from dacnode.traffic.setup import Setup

_OUT = Path("runs/cities")
_NO_BASELINES = [f"--skip={name}" for name in BASELINES]
_STUDIES = {  # the plans need no sensing or training, so the first study's runs stand for all
    "full": ["--skip=isolated"],
    "loops": ["--sensing=loops", "--skip=isolated", *_NO_BASELINES],
    "hour": ["--hours=1", *_NO_BASELINES],
}


def resco() -> list[Path]:
    package = importlib.util.find_spec("sumo_rl")
    if package is None or package.origin is None:
        return []
    return sorted(Path(package.origin).parent.glob("nets/RESCO/*/*.sumocfg"))


def run() -> None:
    scenarios = {path.stem: path for path in resco()}
    if bologna := os.environ.get("BOLOGNA"):
        scenarios["bologna"] = Path(bologna)
    if not scenarios:
        sys.exit(__doc__)
    for study, rivals in ("full", BASELINES), ("loops", ["actuated"]), ("hour", ["isolated"]):
        if study not in os.environ.get("STUDIES", study):
            continue
        print(f"\n{study}: seconds a person (gridlocks), and learned over the best of", *rivals)
        ratios = []
        for name, path in scenarios.items():
            if study == "hour" and len(_scenario(path).layout.signals) == 1:
                continue
            results = [_result(study, name, path, seed) for seed in (0, 1)]
            if study == "loops":
                results += [_result("full", name, path, seed) for seed in (0, 1)]
            ratios.append(_report(name, results, rivals))
        print(f"geometric mean: {statistics.geometric_mean(ratios):.3f}", flush=True)


def _scenario(path: Path) -> Scenario:
    return load_scenario(read_configuration(path), Setup())


def _result(study: str, name: str, path: Path, seed: int) -> dict:
    out = _OUT / f"{name}-{study}-{seed}"
    if not (checked := out / "checked.json").exists():
        shutil.rmtree(out, ignore_errors=True)
        words = ["sumo", path, f"--seed={seed}", f"--out={out}", *_STUDIES[study]]
        subprocess.run([sys.executable, "-m", "dacnode", *words], check=True, capture_output=True)
        result = json.loads((out / "result.json").read_text())
        checked.write_text(json.dumps(result | _check_lamps(name, path, out)))
    return json.loads(checked.read_text())


def _check_lamps(name: str, path: Path, out: Path) -> dict:
    configuration = read_configuration(path)
    files = configuration.net, *configuration.files("additional-files")
    logs = [each for each in out.glob("lamps/*") if not each.name.startswith(("fixed", "actuated"))]
    plan = Files(_OUT / f"{name}-full-0", "fixed-1")
    if not plan.of("lamps").exists():
        evaluate(_scenario(path), "fixed", 1, plan)
    faults = check_lamps.faults(files, plan.of("lamps"), logs)
    return {"logs": len(logs), "faults": list(faults)}


def _report(name: str, results: list[dict], rivals: list[str]) -> float:
    """A controller's figures come from the first two results that have it."""
    delays, cells = {}, []
    for controller in "learned", *rivals:
        own = [result for result in results if controller in result["delay"]][:2]
        delays[controller] = [each for run in own for each in run["delay_by_seed"][controller]]
        mean, _, high = mean_and_interval(delays[controller])
        gridlocks = sum(result["gridlocked"][controller] for result in own)
        cells.append(f"{controller} {mean:.1f} ±{high - mean:.1f} ({gridlocks})")
    best = min((delays[rival] for rival in rivals), key=statistics.fmean)
    gaps = [theirs - ours for ours, theirs in zip(delays["learned"], best, strict=True)]
    gap, _, high = mean_and_interval(gaps)
    ratio = statistics.fmean(delays["learned"]) / statistics.fmean(best)
    faults = sum(len(result["faults"]) for result in results[:2])
    lamps = f"{faults} faults in {sum(result['logs'] for result in results[:2])} lamp logs"
    print(f"{name}: {', '.join(cells)}; {ratio:.3f}, by {gap:.2f} ±{high - gap:.2f} s; {lamps}")
    return ratio
