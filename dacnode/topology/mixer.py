"""The graph and mixing that a topology asks for, checked."""

from collections.abc import Iterator, Sequence

from dacnode.basics import listed
from dacnode.consensus.generators import generate
from dacnode.consensus.graph import Edge, Graph, hops
from dacnode.consensus.mixing import Mixer
from dacnode.errors import SettingError
from dacnode.settings.base import SUM_TOLERANCE
from dacnode.settings.fleet import FleetSettings
from dacnode.topology.convert import suggest

Key = tuple[str | int, ...]


def build_mixer(fleet: FleetSettings, names: Sequence[str]) -> Mixer:
    known = set(names)
    for name, key in _mentions(fleet):
        if name not in known and not (fleet.graph.is_open and key[1] != "crashes"):
            raise SettingError(f"there is no node {name}{suggest(name, names)}", *key)
    _check_fault_times(fleet)
    mixing = fleet.mixing
    graph = Graph(names, _edges(fleet, names))
    if mixing.matrix is not None:
        _check_matrix(fleet, graph)
    if not (fleet.graph.isolated or fleet.graph.kind in ("none", "open")):
        _check_connected(graph)
    gossip_seed = fleet.seed if mixing.gossip else None
    return Mixer(graph, mixing.influence, mixing.matrix, fleet.graph.schedule, gossip_seed)


def _mentions(fleet: FleetSettings) -> Iterator[tuple[str, Key]]:
    for number, edge in enumerate(fleet.graph.edges or ()):
        yield from ((name, ("graph", "edges", number)) for name in edge)
    for phase, edges in enumerate(fleet.graph.schedule or ()):
        for number, edge in enumerate(edges):
            yield from ((name, ("graph", "schedule", phase, number)) for name in edge)
    yield from ((name, ("mixing", "influence", name)) for name in fleet.mixing.influence or ())
    for number, link in enumerate(fleet.faults.links):
        ends = filter(None, (link.sender, link.receiver))
        yield from ((name, ("faults", "links", number)) for name in ends)
    for number, cut in enumerate(fleet.faults.partitions):
        yield from ((name, ("faults", "partitions", number, "nodes")) for name in cut.nodes)
    for number, crash in enumerate(fleet.faults.crashes):
        yield crash.node, ("faults", "crashes", number, "node")


def _check_fault_times(fleet: FleetSettings) -> None:
    for number, cut in enumerate(fleet.faults.partitions):
        if cut.until is not None and cut.until <= cut.at:
            raise SettingError("must be later than `at`", "faults", "partitions", number, "until")
    for number, crash in enumerate(fleet.faults.crashes):
        if crash.restart is not None and crash.restart <= crash.at:
            cause = "must be later than `at`: both count from the start of the run"
            raise SettingError(cause, "faults", "crashes", number, "restart")


def _edges(fleet: FleetSettings, names: Sequence[str]) -> list[Edge]:
    graph, matrix = fleet.graph, fleet.mixing.matrix
    if sum(each is not None for each in (graph.kind, graph.edges, graph.schedule)) > 1:
        raise SettingError("give only one of `kind`, `edges` and `schedule`", "graph")
    if matrix is not None and {len(matrix), *map(len, matrix)} != {len(names)}:
        cause = f"must be {len(names)} rows of {len(names)} weights, in the order of `nodes`"
        raise SettingError(cause, "mixing", "matrix")
    if graph.kind is not None:
        return [(names[s], names[r]) for s, r in generate(graph, len(names), fleet.seed)]
    if graph.schedule is not None:
        return [edge for phase in graph.schedule for edge in phase]
    if graph.edges is None and matrix is not None:
        return [
            (names[s], names[r]) for r, row in enumerate(matrix) for s, a in enumerate(row) if a
        ]
    return graph.edges or []


def _check_matrix(fleet: FleetSettings, graph: Graph) -> None:
    if fleet.mixing.influence is not None:
        raise SettingError("give only one of `matrix` and `influence`", "mixing")
    for number, row in enumerate(fleet.mixing.matrix or ()):
        name = graph.names[number]
        weighed = {graph.names[k] for k, weight in enumerate(row) if weight and k != number}
        cause = None
        if abs(sum(row) - 1) > SUM_TOLERANCE:
            cause = f"sums to {sum(row):g}, not 1"
        elif not row[number]:
            cause = f"gives node {name} no weight on itself, so the fleet may never agree"
        elif odd := weighed.symmetric_difference(graph.senders[name]):
            cause = f"differs from the graph on whether {name} listens to {listed(sorted(odd))}"
        if cause:
            raise SettingError(cause, "mixing", "matrix", number)


def _check_connected(graph: Graph) -> None:
    if len(graph.part(graph.names[0])) == len(graph.names):
        return
    main = graph.parts()[0]
    heard, reached = hops(graph.senders, main[0]), hops(graph.receivers, main[0])
    faults = []
    if unheard := [name for name in graph.names if name not in heard]:
        faults.append(f"nothing from node {listed(unheard)} reaches node {listed(main)}")
    if deaf := [name for name in graph.names if name not in reached]:
        faults.append(f"nothing from node {listed(main)} reaches node {listed(deaf)}")
    raise SettingError(
        f"not strongly connected: {', and '.join(faults)}. An edge [a, b] means that b listens to "
        "a. Add edges, or set graph.isolated: true if the parts should learn apart",
        "graph",
    )
