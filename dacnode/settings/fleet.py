"""The top level of a topology file, and one node's settings."""

from typing import Annotated, Literal

from msgspec import Meta

from dacnode.settings.base import (
    MAX_NODES,
    Count,
    FilePath,
    ImportPath,
    Index,
    Name,
    NonNegative,
    Positive,
    Probability,
    Settings,
)
from dacnode.settings.devices import Devices
from dacnode.settings.learning import Learning
from dacnode.settings.plants import Broker, Mqtt, Python
from dacnode.settings.position import Position
from dacnode.settings.tasks import Gymnasium, Highway, Log, Table

MAX_SEEDS, MAX_LINKS = 32, 64

Env = Highway | Table | Gymnasium | Log | Mqtt | Python | Devices
Edge = tuple[Name, Name]
Algorithm = Literal["stabilized", "paper", "emphatic"]
GraphKind = Literal["ring", "star", "grid", "complete", "random", "geometric", "none", "open"]
Objective = Literal["behavior", "start"]
Address = Annotated[
    str, Meta(pattern=r"^tcp://(\[[\w:.%-]+\]|[\w.*-]+):\d{1,5}\Z", description="tcp://host:port")
]
HostPort = Annotated[
    str, Meta(pattern=r"^(\[[\w:.%-]+\]|[\w.-]+):\d{1,5}\Z", description="host:port")
]


class NodeSettings(Learning, frozen=True, kw_only=True):
    """One entry of `nodes`, merged over `defaults`."""

    env: Env
    rate: Positive | None = None
    address: Address | None = None
    bind: Address | None = None
    metrics: HostPort | Literal["off"] | None = None
    position: Position | None = None
    record: bool = False
    record_megabytes: Annotated[float, Meta(ge=0.1, le=1e9)] = 200


class GraphSettings(Settings, frozen=True):
    """The `graph` key: who listens to whom."""

    kind: GraphKind | None = None
    edges: list[Edge] | None = None
    schedule: list[list[Edge]] | None = None
    directed: bool = False
    degree: Annotated[int, Meta(ge=1, le=MAX_NODES)] = 3
    radius: Positive | None = None
    isolated: bool = False
    seeds: Annotated[list[Address], Meta(max_length=MAX_SEEDS)] | None = None
    links: Annotated[int, Meta(ge=3, le=MAX_LINKS)] = 6
    range: Positive | None = None

    @property
    def is_open(self) -> bool:
        return self.kind == "open"


class Mixing(Settings, frozen=True):
    """The `mixing` key: how neighbours' weights are averaged."""

    influence: dict[Name, Positive] | None = None
    matrix: list[list[Probability]] | None = None
    gossip: bool = False


class Network(Settings, frozen=True):
    """The `network` key: the timing and size of messages."""

    timeout: Annotated[float, Meta(ge=0.01, le=86_400)] = 5
    start_timeout: NonNegative = 15
    interval: Annotated[float, Meta(ge=0.001, le=3600)] = 0.05
    idle_after: Positive = 10
    round_steps: Count | None = None
    wire: Literal["float64", "float32"] | None = None
    budget: Positive | None = None


class Fairness(Settings, frozen=True):
    """The `fairness` key, which favours the worst-off task."""

    strength: Annotated[float, Meta(ge=0, le=50)] = 2
    weighting: ImportPath | None = None


class LinkFault(Settings, frozen=True, rename={"sender": "from", "receiver": "to"}):
    """Overrides the fleet's faults on the links that match. An absent end matches every node."""

    sender: Name | None = None
    receiver: Name | None = None
    loss: Probability | None = None
    burst: Annotated[float, Meta(ge=1, le=1e9)] | None = None
    delay: NonNegative | None = None
    jitter: NonNegative | None = None
    duplicate: Probability | None = None
    reorder: Probability | None = None


class Partition(Settings, frozen=True, kw_only=True):
    """From `at` until `until`, no message passes between `nodes` and the rest."""

    nodes: list[Name]
    at: NonNegative = 0
    until: NonNegative | None = None


class Crash(Settings, frozen=True):
    """A node dies at `at`, and may start again at `restart`, with no checkpoint if `wipe`."""

    node: Name
    at: NonNegative
    restart: NonNegative | None = None
    wipe: bool = False


class Faults(Settings, frozen=True):
    """The `faults` key: what is made to go wrong, for an experiment."""

    loss: Probability = 0
    burst: Annotated[float, Meta(ge=1, le=1e9)] = 1
    delay: NonNegative = 0
    jitter: NonNegative = 0
    duplicate: Probability = 0
    reorder: Probability = 0
    links: list[LinkFault] = []
    partitions: list[Partition] = []
    crashes: list[Crash] = []


class Security(Settings, frozen=True):
    """The `security` key."""

    keys: FilePath | None = None
    insecure: bool = False


class FleetSettings(Settings, frozen=True):
    """Every top-level key but `defaults`, `nodes` and `count`."""

    version: Literal[1] = 1
    edition: Literal[1, 2] = 2
    """Which release's defaults apply. A stored run keeps those that it began with."""
    fleet: Name | None = None
    seed: Index = 0
    steps: Count | None = None
    seconds: Positive | None = None
    algorithm: Algorithm = "stabilized"
    objective: Objective = "behavior"
    fairness: Fairness | None = None
    checkpoint_every: Positive = 10
    """A daemon stretches the default for large checkpoints."""
    graph: GraphSettings = GraphSettings()
    mixing: Mixing = Mixing()
    network: Network = Network()
    faults: Faults = Faults()
    security: Security = Security()
    mqtt: Broker = Broker()
