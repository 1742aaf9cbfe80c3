"""The nodes whose loss would split a directed graph, in nearly linear time.

They are the dominators of the graph and of its reverse, seen from any one root, and perhaps that
root itself (Italiano, Laura and Santaroni's characterisation of strong articulation points).
"""

from collections.abc import Mapping, Sequence

from dacnode.consensus.graph import Graph

Neighbours = Mapping[str, list[str]]


def splitting_nodes(graph: Graph, members: Sequence[str]) -> list[str]:
    """`members` is a strongly connected part of `graph`."""
    if len(members) < 3:
        return []
    root, inside = members[0], set(members)
    part = Graph(members, ((s, r) for r in members for s in graph.senders[r] if s in inside))
    found = _dominators(part.receivers, part.senders, root)
    found |= _dominators(part.senders, part.receivers, root)
    rest = Graph(members[1:], (edge for edge in part.edges if root not in edge))
    root_splits = len(rest.part(members[1])) < len(members) - 1
    return [name for name in members if (root_splits if name == root else name in found)]


def _dominators(onward: Neighbours, backward: Neighbours, root: str) -> set[str]:
    """The nodes that every path from `root` to some other node passes, by semi-dominators."""
    number: dict[str, int] = {}
    parent: list[int] = []
    stack = [(root, 0)]
    while stack:
        name, above = stack.pop()
        if name not in number:
            number[name] = len(parent)
            parent.append(above)
            stack += ((other, number[name]) for other in onward[name])
    names = list(number)
    semi, least, ancestor = list(range(len(names))), list(range(len(names))), parent[:]
    for node in range(len(names) - 1, 0, -1):
        for before in map(number.__getitem__, backward[names[node]]):
            path = [before]
            while ancestor[path[-1]] > node:
                path.append(ancestor[path[-1]])
            for lower in reversed(path[:-1]):
                least[lower] = min(least[lower], least[ancestor[lower]])
                ancestor[lower] = ancestor[ancestor[lower]]
            semi[node] = min(semi[node], least[before])
        least[node] = semi[node]
    for node in range(1, len(names)):  # each parent becomes the nearest dominator
        while parent[node] > semi[node]:
            parent[node] = parent[parent[node]]
    return {names[node] for node in parent}
