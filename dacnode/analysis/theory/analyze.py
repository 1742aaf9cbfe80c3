"""The whole analysis of a topology."""

import os
from collections.abc import Mapping
from importlib.util import find_spec
from typing import Any

from dacnode.analysis.theory.findings import Analysis
from dacnode.errors import InputError
from dacnode.topology.topology import Topology, load


def analyze(topology: Topology | str | os.PathLike[str] | Mapping[str, Any]) -> Analysis:
    """What theory predicts for a topology, without running it. Print the result to read it."""
    if find_spec("scipy") is None:
        raise InputError('analyze needs SciPy: run pip install ".[analysis]"')
    from dacnode.analysis.theory.finite import analyze_finite
    from dacnode.analysis.theory.graph import analyze_network

    topology = topology if isinstance(topology, Topology) else load(topology)
    if topology.fleet.graph.is_open:
        cure = "For a fixed graph like it, add --set graph.kind=random"
        raise InputError(f"{topology.source}: an open fleet has no one graph to analyse. {cure}")
    analysis = Analysis()
    for warning in topology.check():
        analysis.say("tasks.check", "warning", warning, "Correct the task's settings.")
    analyze_finite(topology, analyze_network(topology, analysis), analysis)
    return analysis
