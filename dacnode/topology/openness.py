"""What a topology must say, and what follows from it, when its fleet is open or has a budget."""

from collections.abc import Mapping
from itertools import islice

from dacnode.consensus.graph import Graph
from dacnode.consensus.wire import USUAL_OVERHEAD
from dacnode.errors import SettingError
from dacnode.settings.fleet import FleetSettings, GraphSettings, Mixing, NodeSettings
from dacnode.settings.plants import Mqtt, Python
from dacnode.topology.addresses import Endpoint, Endpoints

_DEFAULT_SEEDS = 3
_HEARTBEATS = 20  # in a timeout
_WATCHING = 3  # times as much is said where nodes move


def check_openness(fleet: FleetSettings, nodes: Mapping[str, NodeSettings]) -> None:
    graph = fleet.graph
    if not graph.is_open:
        for key in "seeds", "links", "range":
            if getattr(graph, key) != getattr(GraphSettings(), key) and graph.kind != "none":
                raise SettingError("this needs `kind: open`", "graph", key)
        return
    if fleet.algorithm != "stabilized":
        raise SettingError("it runs in lock-step, which an open fleet cannot", "algorithm")
    if fleet.mixing != Mixing():
        raise SettingError("an open fleet works out its own mixing weights", "mixing")
    if graph.directed:
        raise SettingError("an open fleet's links are two-way", "graph", "directed")
    for number, seed in enumerate(map(Endpoint.parse, graph.seeds or ())):
        if seed.is_wildcard or not 0 < seed.port < 65_536:
            raise SettingError("must be a node's own host and port", "graph", "seeds", number)
    for name, node in nodes.items():
        if graph.range and node.position is None and not isinstance(node.env, Mqtt | Python):
            cause = "`graph.range` needs it, since only Python and MQTT plants can report one"
            raise SettingError(cause, "nodes", name, "position")


def check_budget(fleet: FleetSettings, graph: Graph) -> None:
    """Heartbeats go out whatever the budget is, so they must leave half of it."""
    network = fleet.network
    if network.budget is None:
        return
    if fleet.algorithm != "stabilized":
        raise SettingError(
            f"`{fleet.algorithm}` must send every value exactly", "network", "budget"
        )
    links = max(map(len, graph.receivers.values()), default=0)
    if fleet.graph.is_open:
        links = fleet.graph.links * (_WATCHING if fleet.graph.range else 1)
    least = 2 * links * USUAL_OVERHEAD * _HEARTBEATS / network.timeout
    if network.budget < least:
        cause = f"must be at least {least:.0f} bytes a second, since heartbeats take up to half"
        raise SettingError(f"{cause} of that. A longer `timeout` needs fewer", "network", "budget")


def first_addresses(listed: Mapping[str, Endpoints]) -> list[str]:
    return [f"tcp://{each.address}" for each in islice(listed.values(), _DEFAULT_SEEDS)]
