"""Small SUMO scenarios for the tests of traffic signals, and ways to run them."""

import subprocess
from pathlib import Path
from xml.etree import ElementTree

import sumo as programs

from dacnode.traffic.bridge import Bridge
from dacnode.traffic.configuration import read_configuration
from dacnode.traffic.engine import sumo
from dacnode.traffic.launching import Files
from dacnode.traffic.scenario import load_scenario
from dacnode.traffic.scoring import evaluate
from dacnode.traffic.setup import Sensing, Setup, Timing

SIDEWALKS = ["--sidewalks.guess", "--crossings.guess"]
TURN_LANES = ["--default.lanenumber=2"]


def program(name):
    return str(Path(programs.SUMO_HOME, "bin", name))


def flow(source, target, rate, extra=""):
    """Poisson arrivals, a second. Arms are `xw`, `xe`, `xn` and `xs`."""
    way = f'from="{source}" to="-{target}" departLane="best" departSpeed="max"'
    return f'<flow id="{source}{target}" {way} begin="0" end="9000" period="exp({rate})" {extra}/>'


def logic(phases, kind="static", name="mine", offset=0, signal="x"):
    """`phases` is as "30:GGrr 3:yyrr". A range may follow a duration, as in "30(8-50)"."""
    elements = []
    for phase in phases.split():
        times, state = phase.split(":")
        duration, _, limits = times.rstrip(")").partition("(")
        least, _, most = limits.partition("-")
        stated = f'minDur="{least}" maxDur="{most}"' if limits else ""
        elements.append(f'<phase duration="{duration}" state="{state}" {stated}/>')
    heading = f'id="{signal}" type="{kind}" programID="{name}" offset="{offset}"'
    return f"<tlLogic {heading}>{''.join(elements)}</tlLogic>"


def crossings(
    routes,
    ids=("x",),
    arm=150,
    options=(),
    kind="traffic_light",
    extra=None,
    added="",
    arms="wens",
    west="",
):
    """Writes a scenario of junctions that no road joins. `west` goes into that arm's edge."""
    nodes, edges = [], []
    places = {"w": (-arm, 0), "e": (arm, 0), "n": (0, arm), "s": (0, -arm)}
    for number, name in enumerate(ids):
        short, x = name[0], 1000 * number
        nodes.append(f'<node id="{short}" x="{x}" y="0" type="{kind}" tl="{name}"/>')
        for side in arms:
            end, (dx, dy) = short + side, places[side]
            nodes.append(f'<node id="{end}" x="{x + dx}" y="{dy}"/>')
            edges.append(
                f'<edge id="{end}" from="{end}" to="{short}">{west * (side == "w")}</edge>'
            )
            edges.append(f'<edge id="-{end}" from="{short}" to="{end}"/>')
    Path("c.nod.xml").write_text(f"<nodes>{''.join(nodes)}</nodes>")
    Path("c.edg.xml").write_text(f"<edges>{''.join(edges)}</edges>")
    words = ["-n", "c.nod.xml", "-e", "c.edg.xml", "-o", "c.net.xml", "--no-turnarounds"]
    subprocess.run([program("netconvert"), *words, *options], check=True, capture_output=True)
    Path("c.rou.xml").write_text(f"<routes>{routes}</routes>")
    Path("c.add.xml").write_text(f"<additional>{added}</additional>")
    Path("c.sumocfg").write_text(
        '<configuration><net-file value="c.net.xml"/><route-files value="c.rou.xml"/>'
        + ('<additional-files value="c.add.xml"/>' if added else "")
        + ('<end value="300"/>' if extra is None else extra)
        + "</configuration>"
    )
    return Path("c.sumocfg")


def scenario_of(path, sensing=("full",), end=None, **timing):
    setup = Setup(Timing(**timing), Sensing(*sensing))
    return load_scenario(read_configuration(path), setup, end=end)


def score(scenario, controller, seed=1):
    return evaluate(scenario, controller, seed, Files(Path(), f"{controller}-{seed}"))


def drive(scenario, controller, label="driven"):
    """Yields the bridge after each step."""
    with scenario.running(1, files=Files(Path(), label)):
        bridge = Bridge(sumo, scenario.layout, 1)
        while sumo.simulation.getTime() < scenario.end:
            bridge.control(controller)
            yield bridge
            sumo.simulationStep()


def vehicle_delays(path):
    trips = ElementTree.parse(path).iterfind("tripinfo")
    return {t.get("id"): float(t.get("timeLoss")) + float(t.get("departDelay")) for t in trips}


def plain_sumo(path, *words):
    """The delays that SUMO's own program gives."""
    words += "--seed=1", "--tripinfo-output=plain.xml", "--tripinfo-output.write-unfinished"
    words += ("--tripinfo-output.write-undeparted",)
    subprocess.run([program("sumo"), "-c", path, *words], check=True, capture_output=True)
    return vehicle_delays("plain.xml")
