"""What Compose and Kubernetes share: a topology readdressed for containers, and its image."""

import hashlib
import re
import shutil
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import Any

import msgspec

from dacnode.basics import listed
from dacnode.errors import InputError
from dacnode.plant.access import broker_nodes, endpoint_of, mqtt_nodes, require_plain
from dacnode.testbed.dependencies import KEYS, Dependencies, files_under
from dacnode.testbed.manifest import dump
from dacnode.topology.topology import Topology

PEER_PORT, METRICS_PORT, BROKER_PORT = 7000, 7001, 1883
BROKER_IMAGE, BROKER_CONFIG = "eclipse-mosquitto:2", "/mosquitto/config/mosquitto.conf"
BROKER_SETTINGS = f"listener {BROKER_PORT}\nallow_anonymous true\nset_tcp_nodelay true\n"
USER = 10001  # as in docker/Dockerfile
TOPOLOGY, RESULTS, SECRETS = "/topology/topology.yaml", "/results", "/secrets"
_START_SECONDS = 120  # containers start further apart than processes do
_LONGEST_LABEL = 20
_PACKAGE = Path(__file__).parents[1]
_RECIPE = "pyproject.toml", "setup.py", "README.md", "docker/Dockerfile"


class Bundle:
    """A topology made ready for containers, with all that has to go with it."""

    def __init__(
        self,
        topology: Topology,
        host: Callable[[str], str],
        also: Sequence[Path] = (),
        requirements: Sequence[str] = (),
    ) -> None:
        """`host` gives the name at which the containers find a service."""
        self.warnings = topology.check()
        self.topology, self.host = topology, host
        self.dependencies = Dependencies(topology, also)
        self.services = {name: service_name(name) for name in topology.nodes}
        self.bounded = bool(topology.fleet.steps or topology.fleet.seconds)
        self.plants = broker_nodes(topology)
        self.has_broker = bool(self.plants) and _needs_broker(topology)
        self.served = [name for name, env in mqtt_nodes(topology).items() if env.plant]
        self.serves_plants = self.has_broker and bool(self.served)
        self.build_arguments = {
            "EXTRAS": ",".join(sorted(self.dependencies.extras)),
            "REQUIREMENTS": " ".join(map(_requirement, requirements)),
        }
        self.text = dump(self._document())
        if self.dependencies.foreign and not requirements:
            modules = listed(sorted(self.dependencies.foreign))
            self.warnings.append(f"the image will lack {modules}: name the packages with --pip")
        if topology.fleet.faults.crashes:
            self.warnings.append("faults.crashes is left to `up` and `simulate`: kill a container")

    def digest(self) -> str:
        """Changes with the topology and its files, so that the containers are then made anew."""
        total = hashlib.sha256(self.text.encode())
        for _, path in sorted(self.dependencies.files.items()):
            with path.open("rb") as file:
                total.update(hashlib.file_digest(file, "sha256").digest())
        return total.hexdigest()[:16]

    def node_command(self, name: str) -> list[str]:
        """Both Compose and Kubernetes read `$$` as `$`."""
        own = f"--id={name}".replace("$", "$$")
        return [own, f"--config={TOPOLOGY}", f"--out={RESULTS}", "--log-format=json"]

    def write_topology(self, folder: Path) -> None:
        _copy(self.dependencies.files, folder)
        _readable_folder(folder, folder)
        (folder / "topology.yaml").write_text(self.text, encoding="utf-8")
        (folder / "topology.yaml").chmod(0o644)

    def _document(self) -> dict[str, Any]:
        topology = self.topology
        document = msgspec.json.decode(msgspec.json.encode(topology.document))  # unshares anchors
        document = {k: v for k, v in document.items() if k != "count" and not k.startswith("x-")}
        written = document.pop("nodes", None)
        nodes = {
            name: (written.get(name) if isinstance(written, dict) else None) or {}
            for name in topology.nodes
        }
        defaults = document["defaults"] = document.get("defaults") or {}
        for settings in document, defaults, *nodes.values():
            self.dependencies.repoint(settings)
            for key in "address", "bind", "metrics":
                settings.pop(key, None)
        defaults |= {"bind": f"tcp://0.0.0.0:{PEER_PORT}", "metrics": f"0.0.0.0:{METRICS_PORT}"}
        for name, own in nodes.items():
            own["address"] = f"tcp://{self.host(self.services[name])}:{PEER_PORT}"
            if topology.endpoints[name].metrics is None:
                own["metrics"] = "off"
        (document.get("graph") or {}).pop("seeds", None)  # a testbed never joins the real fleet
        document["network"] = {"start_timeout": _START_SECONDS} | (document.get("network") or {})
        if self.has_broker:
            broker = {"host": self.host("broker"), "port": BROKER_PORT}
            document["mqtt"] = (document.get("mqtt") or {}) | broker
        return document | {"security": {"keys": KEYS}, "nodes": nodes}


def _needs_broker(topology: Topology) -> bool:
    broker = topology.fleet.mqtt
    if broker.host is None:
        require_plain(broker)
    elif endpoint_of(broker).is_loopback:
        raise InputError(
            f"{topology.source}: mqtt.host: in a container, {broker.host} is the container itself. "
            "Name the broker's host, or leave `host` out to get a broker"
        )
    return broker.host is None


def label(text: str) -> str:
    """Any text as a part of a host name. Different texts stay different."""
    plain = re.sub("[^a-z0-9]+", "-", text.lower())[:_LONGEST_LABEL].strip("-")
    if plain == text:
        return plain
    return f"{plain or 'x'}--{hashlib.sha256(text.encode()).hexdigest()[:8]}"


def service_name(node: str) -> str:
    return f"node-{label(node)}"


def write_image_source(folder: Path) -> None:
    """Lays this very dacnode out as its checkout is, so that the one Dockerfile builds it."""
    installed = (_PACKAGE / "recipe").is_dir()
    recipe = _PACKAGE / "recipe" if installed else _PACKAGE.parent
    examples = _PACKAGE / "examples" if installed else _PACKAGE.parent / "topologies"
    files = {name: recipe / name for name in _RECIPE}
    for target, source in ("dacnode", _PACKAGE), ("topologies", examples):
        for file in files_under(source):
            inner = file.relative_to(source)
            if source is examples or inner.parts[0] not in ("recipe", "examples"):
                files[f"{target}/{inner}"] = file
    if folder.exists():
        shutil.rmtree(folder)
    _copy(files, folder)


def _copy(files: Mapping[str, Path], folder: Path) -> None:
    """The containers' user is not the host's, so the copies must be readable whatever the umask."""
    for name, source in files.items():
        target = folder / name
        _readable_folder(target.parent, folder)
        if not (target.exists() and target.samefile(source)):
            shutil.copyfile(source, target)
        target.chmod(0o644)


def _readable_folder(path: Path, top: Path) -> None:
    if path != top:
        _readable_folder(path.parent, top)
    path.mkdir(exist_ok=True)
    path.chmod(0o755)


def _requirement(text: str) -> str:
    if not re.fullmatch(r"[A-Za-z0-9][\w.\[\],<>=!~*+ -]*", text):
        raise InputError(f"--pip {text}: give a package, as in `ale-py` or `ale-py>=0.10`")
    return text.replace(" ", "")
