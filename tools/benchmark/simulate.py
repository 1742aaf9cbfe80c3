"""`dacnode simulate` as a whole command, in CPU time, against Algorithm 1 in plain NumPy.

The NumPy loop runs in full, which takes minutes, at the small critic step that keeps it finite.
"""

import json
import time

import dacnode
from benchmark.processes import DACNODE, scratch, whole_command
from benchmark.scenarios import EXPERIMENT_2
from benchmark.transcription import run_highway
from dacnode.analysis.exact import Exact, gap

STEPS = 1_000_000


def run():
    with scratch() as folder:
        ours = whole_command(
            *DACNODE, "simulate", EXPERIMENT_2, f"--set=steps={STEPS}", "--out", folder / "a"
        )
        our_gap = json.loads((folder / "a/result.json").read_bytes())["gap"]
        print(f"ten nodes, a million steps each: {ours.cpu:.2f} s, gap {our_gap:.2f}%", flush=True)

    topology = dacnode.load(EXPERIMENT_2)
    exact = Exact(topology.plan("3").task.model, 0.9)
    began = time.process_time()
    policy = run_highway(topology, STEPS, alpha=0.0005)
    spent = time.process_time() - began
    print(
        f"NumPy: {spent:.0f} s, gap {gap(exact.score(policy), exact.optimum()):.2f}%: "
        f"{spent / ours.cpu:.0f}× as long"
    )
