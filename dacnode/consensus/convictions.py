"""Which nodes the fleet leaves out, from the charges that go round in its reports."""

from collections import Counter, defaultdict
from collections.abc import Mapping

from dacnode.consensus.graph import Graph
from dacnode.consensus.mixing import Part
from dacnode.consensus.wire import Accusations, Case


def convictions(part: Part, accusations: Mapping[str, Accusations]) -> list[str]:
    """Those that most of their listeners see on one side of them: up to a third of the fleet.

    A node that the rest need to hear each other stays in. Otherwise the nodes between two honest
    camps could be left out together, and the camps would never come to agree.
    """
    senders = part.weights
    cases: dict[str, dict[str, Case]] = defaultdict(dict)
    for accuser in accusations.keys() & senders.keys():
        for name, case in accusations[accuser]:
            if name in senders:
                cases[name][accuser] = case
    majority = {
        name: max(2, 1 + sum(name in each for each in senders.values()) // 2)
        for name, case in cases.items()
        if len(case) > 1
    }
    doubted = {k for k in majority if _votes(cases[k], set(cases[k])) >= max(3, majority[k])}
    convicted: list[str] = []
    for name in sorted(majority):
        if 3 * (len(convicted) + 1) > len(senders):
            break
        if _votes(cases[name], doubted) >= majority[name]:
            rest = [each for each in part.members if each != name and each not in convicted]
            kept = set(rest)
            edges = ((sender, each) for each in rest for sender in senders[each] if sender in kept)
            if len(Graph(rest, edges).part(rest[0])) == len(rest):
                convicted.append(name)
    return convicted


def _votes(cases: Mapping[str, Case], doubted: set[str]) -> int:
    """The most listeners that make one charge, less those that see the node on their other side.

    It then lies between its listeners, as an honest one does. The `doubted` cannot speak for it.
    """
    votes: Counter[int] = Counter()
    for accuser, (is_open, charges) in cases.items():
        votes.update(set(charges) if is_open else ())
        if accuser not in doubted:
            votes.subtract(-charge for charge in set(charges) if charge)
    return max(votes.values(), default=0)
