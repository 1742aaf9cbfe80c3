"""Who listens to whom."""

from collections.abc import Collection, Iterable, Mapping, Sequence

Edge = tuple[str, str]  # sender, receiver


class Graph:
    """Nodes, and the one-way links from each sender to its receivers."""

    def __init__(self, names: Sequence[str], edges: Iterable[Edge]) -> None:
        self.names = list(names)
        self.index = {name: number for number, name in enumerate(names)}
        self.edges = [edge for edge in dict.fromkeys(edges) if edge[0] != edge[1]]
        self.senders: dict[str, list[str]] = {name: [] for name in names}
        self.receivers: dict[str, list[str]] = {name: [] for name in names}
        for sender, receiver in self.edges:
            self.senders[receiver].append(sender)
            self.receivers[sender].append(receiver)

    def without(self, edges: Collection[Edge]) -> Graph:
        return Graph(self.names, (edge for edge in self.edges if edge not in edges))

    def part(self, name: str) -> list[str]:
        """The nodes that both hear `name` and are heard by it, in the file's order."""
        both = hops(self.senders, name).keys() & hops(self.receivers, name).keys()
        return sorted(both, key=self.index.__getitem__)

    def parts(self) -> list[list[str]]:
        """The strongly connected parts, largest first."""
        found: list[list[str]] = []
        placed: set[str] = set()
        for name in self.names:
            if name not in placed:
                found.append(self.part(name))
                placed.update(found[-1])
        return sorted(found, key=len, reverse=True)

    def span(self, part: Sequence[str]) -> int:
        """No path between two nodes of a strongly connected part needs more hops than this."""
        ways = hops(self.senders, part[0]), hops(self.receivers, part[0])
        return min(len(part) - 1, sum(max(way[name] for name in part) for way in ways))


def hops(neighbours: Mapping[str, list[str]], origin: str) -> dict[str, int]:
    distance = {origin: 0}
    queue = [origin]
    for name in queue:
        for other in neighbours[name]:
            if other not in distance:
                distance[other] = distance[name] + 1
                queue.append(other)
    return distance
