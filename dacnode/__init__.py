"""Learn a control policy on each device, and agree on its shared part with neighbours."""

from importlib import import_module
from typing import TYPE_CHECKING

from dacnode.errors import InputError, RunError
from dacnode.version import VERSION

if TYPE_CHECKING:
    from dacnode.analysis.evaluation.score import Score
    from dacnode.analysis.metrics import read_metrics
    from dacnode.analysis.report.write import write_report
    from dacnode.analysis.theory.analyze import analyze
    from dacnode.api.embed import EmbeddedNode, embed
    from dacnode.api.evaluate import evaluate
    from dacnode.api.simulate import Result, simulate
    from dacnode.api.sweep import Sweep, sweep
    from dacnode.export.write import export_policy
    from dacnode.learning.policy import Policy
    from dacnode.plant.client import Plant
    from dacnode.settings.plants import Broker
    from dacnode.topology.topology import Topology, load
    from dacnode.traffic.control import SignalControl

__all__ = [
    "Broker",
    "EmbeddedNode",
    "InputError",
    "Plant",
    "Policy",
    "Result",
    "RunError",
    "Score",
    "SignalControl",
    "Sweep",
    "Topology",
    "analyze",
    "embed",
    "evaluate",
    "export_policy",
    "load",
    "read_metrics",
    "simulate",
    "sweep",
    "write_report",
]
__version__ = VERSION

# Loaded on first use, so that a node imports only what it runs.
_HOMES = {
    "analysis.evaluation.score": ("Score",),
    "analysis.metrics": ("read_metrics",),
    "analysis.report.write": ("write_report",),
    "analysis.theory.analyze": ("analyze",),
    "api.embed": ("EmbeddedNode", "embed"),
    "api.evaluate": ("evaluate",),
    "api.simulate": ("Result", "simulate"),
    "api.sweep": ("Sweep", "sweep"),
    "export.write": ("export_policy",),
    "learning.policy": ("Policy",),
    "plant.client": ("Plant",),
    "settings.plants": ("Broker",),
    "topology.topology": ("Topology", "load"),
    "traffic.control": ("SignalControl",),
}


def __getattr__(name: str) -> object:
    for module, names in _HOMES.items():
        if name in names:
            return getattr(import_module(f"dacnode.{module}"), name)
    raise AttributeError(f"module 'dacnode' has no attribute {name!r}")
