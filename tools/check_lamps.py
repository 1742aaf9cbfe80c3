"""Checks SUMO's lamp log against the signals' own plans. It shares no code with dacnode.

python tools/check_lamps.py NET [ADDITIONAL ...] --plan fixed-1.xml --lamps learned-1.xml ...

The plan's times are measured from the log of a run under the plan itself. Foes come from the
network's right-of-way table, and stated minimum greens from the programs.
"""

import argparse
import gzip
import itertools
import math
import sys
from bisect import bisect
from collections import defaultdict
from pathlib import Path
from xml.etree import ElementTree

GREEN = "Gg"
A_GREEN = 5  # seconds: the shortest that serves anyone
SLACK = 0.001


def parse(path):
    with (gzip.open if Path(path).suffix == ".gz" else open)(path, "rb") as file:
        return ElementTree.parse(file).getroot()


def read_log(path):
    """By signal: each state with the time that it came on."""
    log = defaultdict(list)
    for entry in parse(path).iter("tlsState"):
        states = log[entry.get("id")]
        if not states or states[-1][1] != entry.get("state"):
            states.append((float(entry.get("time")), entry.get("state")))
    return log


def read_foes(net):
    """By signal: pairs of links that cross, pairs whose first gives way, and the crossings."""
    onward = {f"{c.get('from')}_{c.get('fromLane')}": c.get("via") for c in net.iter("connection")}
    links = {}
    for connection in net.iterfind("connection[@tl]"):
        via = connection.get("via") or f"{connection.get('to')}_0"
        for lane in via, onward.get(via):
            links.setdefault(lane, (connection.get("tl"), int(connection.get("linkIndex"))))
    walked = {edge.get("id") + "_0" for edge in net.iterfind("edge[@function='crossing']")}
    foes, yields, crossings = defaultdict(set), defaultdict(set), defaultdict(set)
    for junction in net.iter("junction"):
        lanes = junction.get("intLanes", "").split()
        for request, own in zip(junction.iter("request"), lanes, strict=False):
            if own not in links:
                continue
            signal, link = links[own]
            if own in walked:
                crossings[signal].add(link)
            for pairs, key in (foes, "foes"), (yields, "response"):
                for bit, other in zip(reversed(request.get(key)), lanes, strict=False):
                    if bit == "1" and other in links and links[other][1] != link:
                        pairs[signal].add((link, links[other][1]))
    return foes, yields, crossings


def read_programs(roots):
    """By signal: its programs' states, and the minimum of each that a program lets run longer.

    Where several programs of one signal have a state, the least of their minimums holds.
    """
    programs = {}
    for program in itertools.chain.from_iterable(root.iter("tlLogic") for root in roots):
        minimums = programs.setdefault(program.get("id"), {})
        for state, run in itertools.groupby(program.iter("phase"), lambda p: p.get("state")):
            ranges = [(float(p.get("minDur", 0)), float(p.get("maxDur", 0))) for p in run]
            stated = any(least < most for least, most in ranges) and program.get("type") != "NEMA"
            least = sum(least for least, _ in ranges) if stated else 0
            minimums[state] = min(filter(None, (least, minimums.get(state))), default=0)
    return programs


def spells(states, link, letters):
    """From when to when the link showed one of `letters`. The log's own ends are infinite."""
    found, since = [], None
    for number, (time, state) in enumerate(states):
        if state[link] in letters and since is None:
            since = time if number else -math.inf
        elif state[link] not in letters and since is not None:
            found.append((since, time))
            since = None
    return found if since is None else [*found, (since, math.inf)]


class Measured:
    """The times that one signal kept in one log."""

    def __init__(self, states, foes, unseen=()):
        """`unseen` are states of the program that the log may be too short to have."""
        links = range(len(states[0][1]))
        greens = [spells(states, link, GREEN) for link in links]
        self.shortest = {}  # by what was timed: how long, and when
        for link in links:
            yellows, ambers = dict(spells(states, link, "yY")), spells(states, link, "u")
            amber_from = {end: start for start, end in ambers}
            for start, end in greens[link]:
                self._note(("green", link), end - start, end)
                self._note(("yellow", link), yellows.get(end, end) - end, end)
                self._note(("red-amber", link), start - amber_from.get(start, start), start)
        starts = {
            letter: [[start for start, _ in each] for each in lit]
            for letter, lit in (("g", greens), ("G", [spells(states, k, "G") for k in links]))
        }
        gains = sorted({math.inf}.union(*starts["g"], *starts["G"]))
        self.straight = set()  # pairs with no other green between them
        for (first, second), letter in itertools.product(foes, starts):
            key, own = (f"intergreen to {letter}", first, second), greens[first]
            ends = [end for _, end in own]
            for start in starts[letter][second]:
                over = bisect(ends, start)  # how many of the first's greens have ended
                if over and not (over < len(own) and own[over][0] < start):
                    end = ends[over - 1]
                    self._note(key, start - end, start)
                    if gains[bisect(gains, end)] > start - A_GREEN:
                        self.straight.add(key)
        self.together = {
            (first, second, state[first] == state[second] == "G")
            for state in {state for _, state in states}.union(unseen)
            for first, second in foes
            if state[first] in GREEN and state[second] in GREEN
        }

    def _note(self, key, seconds, time):
        if math.isfinite(seconds):
            self.shortest[key] = min((seconds, time), self.shortest.get(key, (math.inf,)))


def required(plan, key):
    """Between links that the plan keeps further apart, the first's shortest clearance."""
    if key not in plan.shortest and len(key) == 2:
        return 0
    if key[0] == "green":
        return min(A_GREEN, plan.shortest[key][0])
    if len(key) == 2 or key in plan.straight:
        return plan.shortest[key][0]
    return min((plan.shortest[each][0] for each in plan.straight if each[1] == key[1]), default=0)


def traps(states, foes, yields, crossings):
    for (_, before), (time, after) in itertools.pairwise(states):
        for turn, oncoming in foes if "g" in before else ():
            awaited = (turn, oncoming) in yields or before[oncoming] == "G"
            ends = before[turn] == "g" and after[turn] in "yY"
            if ends and awaited and after[oncoming] in GREEN and oncoming not in crossings:
                yield f"at {time:g} s, link {turn} has a yellow trap: {oncoming} is green"


def faults(files, plan_log, logs):
    """Yields a line for each. `files` are the network, and then the additional files."""
    roots = [parse(path) for path in files]
    foes, yields, crossings = read_foes(roots[0])
    programs = read_programs(roots)
    plans = {
        signal: Measured(states, foes[signal], programs[signal])
        for signal, states in read_log(plan_log).items()
    }
    for path in logs:
        for signal, states in read_log(path).items():
            plan, own = plans[signal], Measured(states, foes[signal])
            found = list(traps(states, foes[signal], yields[signal], crossings[signal]))
            for key, (seconds, time) in own.shortest.items():
                if seconds < (least := required(plan, key)) - SLACK:
                    found.append(f"at {time:g} s, {key} is {seconds:g} s; the plan's is {least:g}")
            for first, second, protected in own.together:
                if not {(first, second, protected), (first, second, True)} & plan.together:
                    found.append(f"foes {first} and {second} are green together")
            for (start, state), (end, _) in itertools.pairwise(states[1:]):
                if end - start < programs[signal].get(state, 0) - SLACK:
                    found.append(f"at {start:g} s, {state} is shorter than its minDur")
            yield from (f"{Path(path).name}: {signal}: {text}" for text in found)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("files", nargs="+", metavar="NET_AND_ADDITIONAL")
    parser.add_argument("--plan", required=True, help="the lamp log of the fixed plan")
    parser.add_argument("--lamps", required=True, nargs="+", help="the logs to check")
    given = parser.parse_args()
    lines = list(faults(given.files, given.plan, given.lamps))
    print(*lines, f"{len(lines)} faults in {len(given.lamps)} logs", sep="\n")
    sys.exit(bool(lines))
