"""A checked topology: everything a run needs, from one file."""

import contextlib
import itertools
import os
from collections.abc import Iterator, Mapping, Sequence
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any

import msgspec

from dacnode.basics import digest, listed
from dacnode.errors import InputError, SettingError
from dacnode.learning import fairness
from dacnode.learning.fairness import Weighting
from dacnode.learning.names import as_yaml
from dacnode.learning.policy_file import PolicyFile
from dacnode.settings.base import MAX_NODES, Name
from dacnode.settings.devices import Devices
from dacnode.settings.fleet import FleetSettings, NodeSettings
from dacnode.topology.addresses import LOOPBACK, Endpoint, assign_endpoints
from dacnode.topology.convert import Converter, suggest, unknown_key
from dacnode.topology.document import MAX_BYTES, Map, parse, place
from dacnode.topology.keys import Keys, file_name, read_keys
from dacnode.topology.membership import Membership
from dacnode.topology.merge import assign, from_python, merge
from dacnode.topology.mixer import build_mixer
from dacnode.topology.openness import check_budget, check_openness, first_addresses
from dacnode.topology.plan import Plan
from dacnode.topology.planner import Planner

if TYPE_CHECKING:
    from dacnode.topology.certificates import Credentials

_NODE_KEYS = "defaults", "nodes", "count"
_LONGEST_FILE_NAME = 240


class Topology:
    """A checked topology file, as `load` returns it.

    The nodes' tasks are checked only when they are needed, or by `check`.
    """

    def __init__(
        self,
        document: Any,
        source: str,
        folder: Path,
        initials: Mapping[str, PolicyFile] | None = None,
        guest: str | None = None,
    ) -> None:
        """`guest` is a node of an open fleet that the file does not list."""
        if not isinstance(document, Map):
            raise InputError(
                f"{source}:1: a topology is a map with keys such as `graph` and `nodes`"
            )
        self.document, self.source, self.folder = document, source, folder
        self._initials, self.guest = dict(initials or {}), guest
        self._plans: dict[tuple[int, int], Plan] = {}
        convert = Converter(folder)
        with self._located():
            self.fleet = self._fleet(convert)
            self._written = self._nodes_as_written(convert)
        self.nodes: dict[str, NodeSettings] = {}
        for name, written in self._written.items():
            with self._located(name):
                self.nodes[name] = convert(written, NodeSettings)
        with self._located():
            self.mixer = build_mixer(self.fleet, list(self.nodes))
            self.graph = self.mixer.graph
            check_openness(self.fleet, self.nodes)
            check_budget(self.fleet, self.graph)
            self.identity = self._identity()
            self.endpoints = assign_endpoints(self.nodes, self.identity)
        self.own_seeds = first_addresses({k: v for k, v in self.endpoints.items() if k != guest})
        """What an open fleet starts from in a testbed, or if the file gives no `seeds`."""
        self.seeds = self.own_seeds if self.fleet.graph.seeds is None else self.fleet.graph.seeds
        self._planner = Planner(self.fleet, folder)

    def __reduce__(self) -> tuple[Any, ...]:
        return _rebuilt, (msgspec.json.encode(self.document), self.source, self.folder)

    def changed(self, settings: Mapping[str, Any]) -> Topology:
        """A copy with other values at dotted paths, as `--set` gives them."""
        document = _assigned(self.document, settings)
        return Topology(document, self.source, self.folder, self._initials, self.guest)

    def with_initials(self, policies: Mapping[str, PolicyFile]) -> Topology:
        """A copy in which these nodes have a policy in place of their `actor.initial` file."""
        initials = {**self._initials, **policies}
        return Topology(self.document, self.source, self.folder, initials, self.guest)

    def as_seen_by(self, name: str) -> Topology:
        """An open fleet takes any id. That node has `defaults`, and its certificate's weight."""
        if name in self.nodes or not self.fleet.graph.is_open:
            self.require(name)
            return self
        certificate = self._signed(name).certificate if self.fleet.security.keys else None
        own = {"weight": certificate.weight} if certificate else {}
        return self.with_nodes({name: own}, name)

    def with_nodes(self, nodes: Mapping[str, Any], guest: str | None = None) -> Topology:
        """A copy that also has these nodes, or these settings of theirs."""
        listing = _with_node_map(self.document)
        document = merge(listing, from_python({"nodes": nodes}, "--id"))
        return Topology(document, self.source, self.folder, self._initials, guest)

    def require(self, name: str) -> None:
        if name not in self.nodes:
            known = suggest(name, self.nodes) or f"; it has {listed(list(self.nodes))}"
            raise InputError(f"{self.source} has no node {name}{known}")

    def require_nodes(self) -> None:
        if not self.nodes:
            cure = "list some under `nodes`, or give a count, as with --set nodes=10"
            raise InputError(f"{self.source} is an open fleet with no nodes of its own: {cure}")

    def plan(self, name: str) -> Plan:
        self.require(name)
        settings, initial = self.nodes[name], self._initials.get(name)
        key = id(settings), id(initial)
        if key not in self._plans:
            with self._located(name):
                self._plans[key] = self._planner.plan(settings, initial)
        return self._plans[key]

    def membership(self, name: str) -> Membership:
        size = MAX_NODES if self.fleet.graph.is_open else len(self.nodes)
        leeway = fairness.most_factor(size) if self.fleet.fairness else 1
        weights = {k: self.nodes[k].weight for k in (name, *self.graph.senders[name])}
        identity = self.identity, self.plan(name).shared_identity
        return Membership(name, identity, self.fleet, self.mixer, self.weighting, weights, leeway)

    @cached_property
    def weighting(self) -> Weighting | None:
        with self._located():
            return self._planner.weighting()

    def check(self) -> list[str]:
        """Checks every node's task, and that neighbours share alike. Returns the warnings."""
        self.require_nodes()
        plans = {name: self.plan(name) for name in self.nodes}
        _ = self.weighting
        is_open = self.fleet.graph.is_open
        for sender, receiver in itertools.pairwise(plans) if is_open else self.graph.edges:
            with self._located(receiver):
                _check_alike(plans[receiver], plans[sender], sender)
        self._check_actuators()
        return list(dict.fromkeys(text for plan in plans.values() for text in plan.warnings))

    def keys(self, name: str) -> Keys | None:
        """A node's keys. Without any, it may only use loopback, unless the file opts out."""
        security = self.fleet.security
        neighbours = self.graph.senders[name] + self.graph.receivers[name]
        if security.keys is not None:
            with self._located():
                try:
                    return read_keys(Path(security.keys), name, neighbours)
                except InputError as error:
                    raise SettingError(str(error), "security", "keys") from None
        self._require_loopback(name)
        return None

    def credentials(self, name: str) -> Credentials | None:
        """The same for a node of an open fleet."""
        if self.fleet.security.keys is None:
            self._require_loopback(name)
            return None
        credentials = self._signed(name)
        if self.nodes[name].weight > (signed := credentials.certificate.weight):
            with self._located(name):
                cause = f"its certificate allows {signed:g}; `dacnode keygen` signs another"
                raise SettingError(cause, "weight")
        return credentials

    def check_keys(self, name: str) -> None:
        _ = self.credentials(name) if self.fleet.graph.is_open else self.keys(name)

    def _signed(self, name: str) -> Credentials:
        from dacnode.topology.certificates import read_credentials

        with self._located():
            try:
                return read_credentials(Path(self.fleet.security.keys or ""), name)
            except InputError as error:
                raise SettingError(str(error), "security", "keys") from None

    def _require_loopback(self, name: str) -> None:
        heard = self.graph.senders[name]
        if self.fleet.graph.is_open and self.fleet.graph.seeds is None:
            heard = [k for k, v in self.endpoints.items() if f"tcp://{v.address}" in self.seeds]
        owned = [(name, "address"), (name, "bind")] + [(each, "address") for each in heard]
        used: dict[tuple[str | int, ...], Endpoint] = {
            ("nodes", owner, key): getattr(self.endpoints[owner], key) for owner, key in owned
        }
        for number, seed in enumerate(self.fleet.graph.seeds or ()):
            used["graph", "seeds", number] = Endpoint.parse(seed)
        for key, endpoint in used.items():
            if not (endpoint.is_loopback or self.fleet.security.insecure):
                with self._located():
                    raise SettingError(
                        f"{endpoint} is not loopback, so it needs keys: run `dacnode keygen` and "
                        "set security.keys, or opt out with security.insecure: true",
                        *key,
                    )

    def _check_actuators(self) -> None:
        """Two nodes must not command one. Each host has its own broker, if that is on loopback."""
        is_local = Endpoint(self.fleet.mqtt.host or LOOPBACK, 0).is_loopback
        owners: dict[tuple[object, ...], str] = {}
        for name, node in self.nodes.items():
            if isinstance(node.env, Devices):
                from dacnode.devices.task import claim_actuator

                with self._located(name):
                    host = self.endpoints[name].address.host if is_local else ""
                    claim_actuator(node.env, name, host, owners)

    def _fleet(self, convert: Converter) -> FleetSettings:
        known = *FleetSettings.__struct_fields__, *_NODE_KEYS
        for key in self.document:
            if key in NodeSettings.__struct_fields__:
                raise SettingError("this is a node's setting; put it under `defaults`", key)
            if key not in known and not key.startswith("x-"):
                raise unknown_key(key, known)
        own = {k: v for k, v in self.document.items() if k in FleetSettings.__struct_fields__}
        return convert(own, FleetSettings)

    def _nodes_as_written(self, convert: Converter) -> dict[str, Any]:
        defaults = self.document.get("defaults") or Map()
        nodes, count = self.document.get("nodes"), self.document.get("count")
        counted_at = "count"
        if isinstance(nodes, int | float):
            nodes, count, counted_at = None, nodes, "nodes"
        if count is not None and (isinstance(count, bool) or count not in range(1, MAX_NODES + 1)):
            raise SettingError(f"must be a whole number from 1 to {MAX_NODES:,}", counted_at)
        if isinstance(nodes, list):
            if len(set(map(str, nodes))) < len(nodes):
                raise SettingError("an id appears twice", "nodes")
            nodes = dict.fromkeys(map(str, nodes))
        if not isinstance(nodes or {}, dict) or not (nodes or count or self.fleet.graph.is_open):
            raise SettingError(
                "must be a map from ids to settings, a list of ids, or a count", "nodes"
            )
        overrides = dict.fromkeys(map(str, range(1, int(count or 0) + 1))) | (nodes or {})
        if len(overrides) > MAX_NODES:
            raise SettingError(f"there may be at most {MAX_NODES:,} nodes", "nodes")
        for name, own in {**overrides, None: defaults}.items():
            key = ("defaults",) if name is None else ("nodes", name)
            if not isinstance(own, Map | None):
                raise SettingError("must be a map of keys and values", *key)
            for unknown in (own or {}).keys() - NodeSettings.__struct_fields__:
                raise unknown_key(unknown, NodeSettings.__struct_fields__).under(*key)
        for name in nodes or ():
            try:
                convert(name, Name)
                if len(file_name(name)) > _LONGEST_FILE_NAME:
                    raise SettingError("this id is too long to name a folder")
            except SettingError as error:
                raise error.under("nodes", name) from None
        return {
            name: merge(defaults, own, ("defaults",)) if own else defaults
            for name, own in overrides.items()
        }

    def _identity(self) -> int:
        """Nodes and edges are no part of it, so a fleet keeps it as they come and go."""
        fleet = self.fleet
        if fleet.fleet is not None:
            return digest(fleet.fleet)
        defaults = self.document.get("defaults") or {}
        task = [defaults.get(key) for key in ("env", "actor", "critic")]
        return digest(
            fleet.seed, fleet.algorithm, fleet.objective, msgspec.json.encode(task, order="sorted")
        )

    @contextlib.contextmanager
    def _located(self, node: str | None = None) -> Iterator[None]:
        """Gives a setting's error its file and line. `node` says whose settings the key is in."""
        try:
            yield
        except SettingError as error:
            key, whose = error.key, ""
            if (
                node is None
                and key[:1] == ("nodes",)
                and len(key) > 2
                and hasattr(self, "_written")
            ):
                node, key = str(key[1]), key[2:]
            if node is not None:
                _, inherited = place(self.document, ("defaults", *key))
                _, own = place(self.document, ("nodes", node, *key))
                if inherited - 1 > max(own - 2, 0) or not own > 1:
                    key, whose = ("defaults", *key), f" (node {node})" * (len(self._written) > 1)
                else:
                    key = "nodes", node, *key
            where = place(self.document, key)[0] or f"{self.source}:1"
            raise InputError(f"{where}: {'.'.join(map(str, key))}{whose}: {error.cause}") from None


def load(
    source: str | os.PathLike[str] | Mapping[str, Any],
    settings: Mapping[str, Any] | None = None,
    overlays: Sequence[Path] = (),
) -> Topology:
    """Reads a topology from a file or a dict. `settings` go over it, and then `overlays`."""
    if isinstance(source, Mapping):
        document, name, folder = from_python(source, "topology"), "topology", Path.cwd()
    else:
        document, name, folder = _read(Path(source)), str(source), Path(source).absolute().parent
    if isinstance(document, Map):
        document = _assigned(document, settings or {})
        for overlay in overlays:
            document = merge(_with_node_map(document), _read(overlay))
    return Topology(document, name, folder)


def _read(path: Path) -> Any:
    try:
        with path.open("rb") as file:
            return parse(file.read(MAX_BYTES + 1), str(path))
    except OSError as error:
        raise InputError(f"{path}: {error.strerror}") from None


def _assigned(document: Map, settings: Mapping[str, Any]) -> Map:
    for path, value in settings.items():
        if path.startswith("nodes."):
            document = _with_node_map(document)
        document = assign(document, path, value)
    return document


def _with_node_map(document: Map) -> Map:
    """Rewrites a count or list of nodes, so that one node's override does not replace it."""
    nodes = document.get("nodes")
    if isinstance(nodes, list):
        return assign(document, "nodes", dict.fromkeys(map(str, nodes)))
    if isinstance(nodes, int | float):
        return assign(assign(document, "count", nodes), "nodes", {})
    return document


def _rebuilt(document: bytes, source: str, folder: Path) -> Topology:
    return Topology(from_python(msgspec.json.decode(document), source), source, folder)


def _check_alike(plan: Plan, other: Plan, name: str) -> None:
    if plan.shared_identity != other.shared_identity:
        own, theirs = plan.task.names, other.task.names
        for key, a, b in zip(("inputs", "actions"), own.keys(), theirs.keys(), strict=True):
            if a != b:
                both = [getattr(names, key) or () for names in (own, theirs)]
                shown = [as_yaml(each) if each else "unnamed" for each in both]
                every = as_yaml(
                    dict.fromkeys(both[1] + both[0] if key == "actions" else both[1] or both[0])
                )
                cause = f"its {key} are {shown[0]}, and those of node {name} are {shown[1]}"
                cure = f"Neighbours need the same, in one order: give both `{key}: {every}`"
                raise SettingError(f"{cause}. {cure}", "env")
        spans = [(each.task.space.low, each.task.space.high) for each in (plan, other)]
        lows, highs = ([side or () for side in sides] for sides in zip(*spans, strict=True))
        if not plan.settings.neural and spans[0] != spans[1] and len(lows[0]) == len(lows[1]):
            low, high = map(min, *lows, strict=True), map(max, *highs, strict=True)
            cure = f"`low: {list(low)}` and `high: {list(high)}`"
            cause = f"its features span other readings than those of node {name}"
            raise SettingError(f"{cause}. Give both {cure}", "env")
        raise SettingError(
            f"it listens to node {name}, but they do not share the same parameters. Neighbours "
            "need the same observations, actions, learner, features, sharing, "
            "temperature and bound",
            "actor",
        )
    differ = plan.actor_step() != other.actor_step()
    frozen = plan.settings.actor.frozen or other.settings.actor.frozen
    if differ and plan.layout.shared_policy_size and not frozen:
        cause = f"differs from node {name}'s, and neighbours must move at one pace; use `weight`"
        raise SettingError(cause, *(("neural",) if plan.settings.neural else ("actor", "step")))
