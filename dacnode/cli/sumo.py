"""`dacnode sumo`: a node per traffic signal or per vehicle, and an honest comparison."""

import asyncio
import contextlib
import itertools
import math
import re
import signal
import time
from argparse import ArgumentParser, ArgumentTypeError, Namespace
from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING, Any

from msgspec.structs import replace

from dacnode.cli.closing import name_report
from dacnode.cli.console import Console
from dacnode.cli.options import add_out, out_folder
from dacnode.cli.sumo_tables import tables, trip_table
from dacnode.errors import InputError
from dacnode.topology.merge import assignment
from dacnode.traffic.setup import Sensing, Setup, Timing

if TYPE_CHECKING:
    from dacnode.traffic.configuration import Configuration
    from dacnode.traffic.study import Study
    from dacnode.traffic.vehicles.study import VehicleStudy

_RIVALS = {
    "signals": ("fixed", "actuated", "max_pressure", "wave", "isolated"),
    "vehicles": ("shortest", "rerouting", "isolated"),
}
_OPTIONS = {  # that only one kind of learner takes
    "signals": ("sensing", "shadow", "gui", *Timing.__struct_fields__),
    "vehicles": ("equipped", "range", "daemons"),
}
_RANGE = 300.0  # metres
_TIMING = {
    "interval": (1, f"seconds between looks at the traffic ({Timing().interval:g})"),
    "yellow": (0, "the shortest yellow, where the program's is shorter"),
    "all_red": (0, "the shortest red after a yellow, where the program's is shorter"),
    "min_green": (0, "the shortest green, where the program's is shorter"),
    "max_red": (1, "serve a queue after this long at red (60, or the program's longest red)"),
}
_CLOCK = re.compile(r"(?:(\d+):)?(\d+):([0-5]?\d):([0-5]?\d(?:\.\d*)?)")  # as SUMO reads times


class _Stages(Console):
    def stage(self, name: str, share: float) -> None:
        if self.due:
            self._shown_at = time.monotonic()
            self._write(f"{name} {share:.0%}", "" if self._terminal else "\n")


def _within(kind: type, low: float, high: float) -> Callable[[str], float]:
    def number(text: str) -> float:
        value = math.nan
        with contextlib.suppress(ValueError):
            value = kind(text)
        if not low <= value <= high:
            whole = "whole " if kind is int else ""
            raise ArgumentTypeError(f"must be a {whole}number from {low:,} to {high:,}")
        return value

    return number


def _time(text: str) -> float:
    if clock := _CLOCK.fullmatch(text):
        units = zip(clock.groups("0"), (86_400, 3600, 60, 1), strict=True)
        text = str(sum(float(count) * unit for count, unit in units))
    try:
        return _within(float, 0, 10**9)(text)
    except ArgumentTypeError as error:
        raise ArgumentTypeError(f"{error} seconds, or a time such as 7:30:00") from None


def _sensing(text: str) -> Sensing:
    if text in ("full", "loops"):
        return Sensing("full" if text == "full" else "loops")
    if found := re.fullmatch(r"connected[:=](\d*\.?\d+)(%?)", text):
        share = float(found[1]) / (100 if found[2] else 1)
        if 0 < share <= 1:
            return Sensing("connected", share)
    raise ArgumentTypeError("must be full, loops, or connected with a share, as in connected:0.3")


def add_arguments(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add("config", metavar="FILE.sumocfg", type=Path, help="the scenario, or its network")
    add("routes", metavar="ROUTES", nargs="*", type=Path, help="files to use as the demand")
    text = "a further file of SUMO's, as with programs or bus stops; may be repeated"
    add("--additional", action="append", default=[], type=Path, metavar="FILE", help=text)
    add("--learners", choices=_RIVALS, default="signals", help="who has a node (signals)")
    add("--hours", type=_within(float, 0, 10_000), default=5, metavar="N", help="of training (5)")
    add_out(parser)
    add("--seed", type=_within(int, 0, 2**53), default=0, metavar="N", help="seeds the whole run")
    add("--seeds", type=_within(int, 1, 100), default=5, metavar="N", help="to evaluate on (5)")
    text = "what signals see: full (the default), connected:SHARE, or loops"
    add("--sensing", type=_sensing, metavar="KIND", help=text)
    add("--shadow", action="store_true", help="only watch a randomised cyclic controller")
    add("--from", dest="source", type=Path, metavar="RUN", help="start from its policies")
    add("--gui", action="store_true", help="only show the policies of --from, in sumo-gui")
    text = "one of SUMO's outputs to keep for each controller, such as queue; may be repeated"
    add("--sumo-output", action="append", default=[], metavar="KIND", help=text)
    rivals = list(dict.fromkeys(itertools.chain(*_RIVALS.values())))
    text = f"a rival to leave out: {', '.join(rivals)}; may be repeated"
    add("--skip", action="append", default=[], choices=rivals, metavar="RIVAL", help=text)
    for name in "begin", "end":
        add(f"--{name}", type=_time, metavar="TIME", help=f"replace the scenario's {name} time")
    text = "replace path.to.key in the nodes' topology; may be repeated"
    add("--set", action="append", default=[], metavar="KEY=VALUE", help=text)
    timing = parser.add_argument_group("signal timing, for all but the fixed and actuated plans")
    for name, (least, text) in _TIMING.items():
        option = "--" + name.replace("_", "-")
        timing.add_argument(option, type=_within(float, least, 3600), metavar="S", help=text)
    text = "show the greens only in the program's order"
    timing.add_argument("--keep-order", action="store_true", default=None, help=text)
    add = parser.add_argument_group("with --learners vehicles").add_argument
    add("--equipped", type=_within(float, 0.001, 1), metavar="SHARE", help="that has a node (1)")
    text = f"of their radios ({_RANGE:g})"
    add("--range", type=_within(float, 1, 100_000), metavar="METRES", help=text)
    text = "how many are driven by real daemons, over MQTT (0)"
    add("--daemons", type=_within(int, 0, 100), metavar="N", help=text)


def run(arguments: Namespace) -> None:
    # Imported on use, so that --help works without SUMO.
    from dacnode.traffic.configuration import read_configuration

    _check_options(arguments)
    settings = dict(map(assignment, arguments.set))
    files = arguments.config, arguments.routes, arguments.additional
    configuration = read_configuration(*files, arguments.sumo_output)
    console = _Stages(None, None)
    rivals = [name for name in _RIVALS[arguments.learners] if name not in arguments.skip]
    common = {"hours": arguments.hours, "seed": arguments.seed, "seeds": arguments.seeds}
    common |= {"rivals": rivals, "settings": settings}
    common |= {"progress": console.stage, "show": console.event}
    prepare = _signals if arguments.learners == "signals" else _vehicles
    if (study := prepare(arguments, configuration, common)) is None:
        return
    try:
        result = asyncio.run(_until_stopped(study))
    finally:
        console.clear()
    if result is None:
        print(f"stopped before the comparison; what the nodes had learnt is in {study.out}")
    else:
        print((tables if prepare is _signals else trip_table)(result))
        print(f"results: {study.out / 'result.json'}")
        name_report(study.out)


def _check_options(arguments: Namespace) -> None:
    for learners, options in _OPTIONS.items():
        given = [key for key in options if getattr(arguments, key) not in (None, False)]
        if given and learners != arguments.learners:
            raise InputError(f"--{given[0].replace('_', '-')} is for --learners {learners}")
    for rival in set(arguments.skip).difference(_RIVALS[arguments.learners]):
        raise InputError(f"--skip {rival}: that is no rival of {arguments.learners}")
    if arguments.source is None and (arguments.gui or not arguments.hours):
        raise InputError(
            f"{'--gui' if arguments.gui else '--hours 0'} trains nothing, so it needs --from"
        )


def _signals(
    arguments: Namespace, configuration: Configuration, common: dict[str, Any]
) -> Study | None:
    """None if there is nothing more to do."""
    from dacnode.traffic.launching import first_seed
    from dacnode.traffic.scenario import load_scenario
    from dacnode.traffic.study import Study
    from dacnode.traffic.trained import read_trained

    initial = arguments.source and read_trained(arguments.source)
    setup = _setup(arguments, initial.setup if initial else Setup())
    scenario = load_scenario(configuration, setup, arguments.begin, arguments.end)
    if initial and not initial.fits(scenario.layout.signals):
        print(f"{arguments.source} was not trained on these signals: using its shared weights")
    if arguments.gui:
        from dacnode.traffic.viewing import view

        print(f"showed {view(scenario, initial, first_seed(arguments.seed)):g} s")
        return None
    out = out_folder(arguments)
    window = f"from {scenario.begin:g} s to {scenario.end:g} s"
    print(f"signals: {len(scenario.layout.signals)}, {window}; logs are in {out}", flush=True)
    return Study(scenario, out=out, shadow=arguments.shadow, initial=initial, **common)


def _vehicles(
    arguments: Namespace, configuration: Configuration, common: dict[str, Any]
) -> VehicleStudy:
    from dacnode.traffic.launching import find_window
    from dacnode.traffic.vehicles.roadway import Roadway
    from dacnode.traffic.vehicles.study import VehicleStudy, read_route_policy

    initial = arguments.source and read_route_policy(arguments.source)
    window = find_window(configuration, arguments.begin, arguments.end)
    roadway = Roadway(configuration, window, arguments.equipped or 1.0, arguments.range or _RANGE)
    out = out_folder(arguments)
    print(f"vehicles, from {window.begin:g} s to {window.end:g} s; results go to {out}", flush=True)
    return VehicleStudy(roadway, out=out, daemons=arguments.daemons or 0, initial=initial, **common)


def _setup(arguments: Namespace, earlier: Setup) -> Setup:
    """What the command line leaves out stays as it was in the earlier run."""
    given = {key: getattr(arguments, key) for key in Timing.__struct_fields__}
    timing = replace(earlier.timing, **{k: v for k, v in given.items() if v is not None})
    return Setup(timing, arguments.sensing or earlier.sensing)


async def _until_stopped(study: Study | VehicleStudy) -> dict[str, Any] | None:
    task = asyncio.create_task(study.run())
    for number in signal.SIGINT, signal.SIGTERM:
        asyncio.get_running_loop().add_signal_handler(
            number, lambda: task.cancelling() or task.cancel()
        )
    with contextlib.suppress(asyncio.CancelledError):
        return await task
    return None
