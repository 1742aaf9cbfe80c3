"""Finds the command, runs it, and turns its failure into a message and an exit status.

A command is a module of this package with `add_arguments(parser)` and `run(arguments)`.
"""

import os
import signal
import sys
from importlib import import_module
from typing import TYPE_CHECKING

from dacnode.errors import InputError, RunError
from dacnode.version import VERSION

if TYPE_CHECKING:
    from argparse import Namespace

COMMANDS = {
    "up": "run every node of a topology as a local process",
    "simulate": "run the same nodes in one process, on a virtual clock",
    "check": "make every check that a run would, and start nothing",
    "examples": "write the example topologies to a folder",
    "sweep": "simulate many seeds and settings, and compare them",
    "analyze": "print what theory predicts for a topology",
    "report": "write a run's report as one HTML page",
    "status": "show a running fleet",
    "evaluate": "score a policy on a topology's tasks or logs, and learn nothing",
    "policy": "list a node's policy versions, pin one, roll back, or unpin",
    "export": "write a policy as ONNX, or as one C file",
    "keygen": "make the keys of a fleet",
    "compose": "write a Docker Compose testbed",
    "kubernetes": "write Kubernetes manifests",
    "serve": "serve a topology's tasks as plants over MQTT",
    "check-plant": "tell what a plant gets wrong about the MQTT protocol",
    "sumo": "train a node per traffic signal or vehicle in SUMO, and compare with baselines",
}
_RUN_UNTIL_STOPPED = "node", "up", "simulate", "serve", "sumo"


def _guard_signals(words: list[str]) -> None:
    """Until the command has handlers of its own. The sooner, the fewer signals find none."""
    name = words[0] if words and words[0] in COMMANDS else "node"
    if name == "node":  # it stays pending until the node can reload
        signal.pthread_sigmask(signal.SIG_BLOCK, [signal.SIGHUP])
    status = 0 if name in _RUN_UNTIL_STOPPED else 128 + signal.SIGTERM
    signal.signal(signal.SIGTERM, lambda *_: sys.exit(status))


def _parse(words: list[str]) -> Namespace:
    import argparse  # only once the signals are guarded

    if words and words[0] in COMMANDS:
        name, *words = words
        parser = argparse.ArgumentParser(f"dacnode {name}", description=COMMANDS[name])
    else:
        name = "node"
        parser = argparse.ArgumentParser(
            "dacnode",
            usage="dacnode --id ID --config FILE [options]\n       dacnode COMMAND [options]",
            description="Run one node of a topology, or a command.",
            epilog="commands:\n" + "\n".join(f"  {k:<13}{v}" for k, v in COMMANDS.items()),
            formatter_class=argparse.RawDescriptionHelpFormatter,
        )
        parser.add_argument("--version", action="version", version=f"dacnode {VERSION}")
        if words and not words[0].startswith("-"):
            parser.error(f"unknown command {words[0]!r}; choose from {', '.join(COMMANDS)}")
    command = import_module(f"dacnode.cli.{name.replace('-', '_')}")
    command.add_arguments(parser)
    parser.set_defaults(run=command.run)
    return parser.parse_args(words if words or name != "node" else ["--help"])


def main(words: list[str] | None = None) -> int:
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # before numpy loads: saves a thread a core
    if words is None:
        _guard_signals(sys.argv[1:])
    try:
        arguments = _parse(sys.argv[1:] if words is None else words)
        arguments.run(arguments)
    except BrokenPipeError:  # as under `| head`
        sys.stdout = None
        return 1
    except (InputError, RunError, OSError) as error:
        print(f"dacnode: {error}", file=sys.stderr)
        return 2 if isinstance(error, InputError) else 1
    except MemoryError:
        print("dacnode: out of memory", file=sys.stderr)
        return 1
    except KeyboardInterrupt:
        return 130
    return 0
