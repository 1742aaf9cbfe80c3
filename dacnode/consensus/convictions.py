"""Which nodes the fleet leaves out, from the accusations that go round in its reports."""

from collections import Counter
from collections.abc import Mapping

from dacnode.consensus.graph import Graph
from dacnode.consensus.mixing import Part


def convictions(part: Part, accusations: Mapping[str, list[str]]) -> list[str]:
    """Those that most of their listeners accuse, and at least two: up to a third of the fleet.

    A node that the rest need to hear each other stays in. Otherwise the nodes between two honest
    camps could be left out together, and the camps would never come to agree.
    """
    senders = part.weights
    counts = Counter(
        name for accuser, names in accusations.items() if accuser in senders for name in names
    )
    convicted: list[str] = []
    for name in sorted(name for name, count in counts.items() if count > 1 and name in senders):
        if 3 * (len(convicted) + 1) > len(senders):
            break
        if 2 * counts[name] > sum(name in each for each in senders.values()):
            rest = [each for each in part.members if each != name and each not in convicted]
            kept = set(rest)
            edges = ((sender, each) for each in rest for sender in senders[each] if sender in kept)
            if len(Graph(rest, edges).part(rest[0])) == len(rest):
                convicted.append(name)
    return convicted
