"""A Docker Compose testbed: a container for each node."""

import os
from pathlib import Path
from typing import Any

from dacnode.plant.access import endpoint_of
from dacnode.settings.tasks import Highway, Log, Table
from dacnode.testbed.bundle import (
    BROKER_CONFIG,
    BROKER_IMAGE,
    BROKER_PORT,
    BROKER_SETTINGS,
    METRICS_PORT,
    RESULTS,
    SECRETS,
    TOPOLOGY,
    USER,
    Bundle,
    write_image_source,
)
from dacnode.testbed.dependencies import KEYS
from dacnode.testbed.manifest import MERGE, claim, dump
from dacnode.topology.addresses import LOOPBACK
from dacnode.topology.keys import file_name

_TOPOLOGY_MOUNT = "./topology:/topology:ro"


def write_compose(bundle: Bundle, out: Path, project: str, checkout: Path | None) -> None:
    """The image is built from `checkout`, or else from a copy of this dacnode in `out`."""
    context = "./image" if checkout is None else os.path.relpath(checkout.resolve(), out.resolve())
    text = dump(_testbed(bundle, project, context))
    claim(out / "compose.yaml", "topology", "image", "broker.conf")
    (out / "compose.yaml").write_text(text, encoding="utf-8")
    bundle.write_topology(out / "topology")
    if bundle.has_broker:
        (out / "broker.conf").write_text(BROKER_SETTINGS)
        (out / "broker.conf").chmod(0o644)
    if checkout is None:
        write_image_source(out / "image")


def _testbed(bundle: Bundle, project: str, context: str) -> dict[str, Any]:
    common = {
        "image": project,
        "pull_policy": "never",
        "depends_on": {"prepare": {"condition": "service_completed_successfully"}},
        "labels": {"dacnode.topology": bundle.digest()},
        "working_dir": "/topology",
        "restart": "on-failure" if bundle.bounded else "unless-stopped",
        "init": True,
        "read_only": True,
        "tmpfs": ["/tmp"],
        "cap_drop": ["ALL"],
        "security_opt": ["no-new-privileges:true"],
        "logging": {"driver": "json-file", "options": {"max-size": "4m", "max-file": "2"}},
    }
    services = {"prepare": _prepare(bundle, project, context)}
    for name, service in bundle.services.items():
        services[service] = {MERGE: common} | _node(bundle, name)
    if bundle.has_broker:
        services["broker"] = _broker(bundle, common)
    if bundle.serves_plants:
        services["plants"] = {
            MERGE: common,
            "command": ["serve", TOPOLOGY],
            "volumes": [_TOPOLOGY_MOUNT],
            "healthcheck": {"disable": True},
        }
    volumes: dict[str, Any] = {f"keys-{service}": {} for service in bundle.services.values()}
    return {"name": project, "x-node": common, "services": services, "volumes": volumes}


def _prepare(bundle: Bundle, image: str, context: str) -> dict[str, Any]:
    return {
        "image": image,
        "pull_policy": "build",
        "build": {
            "context": context.replace("$", "$$"),
            "dockerfile": "docker/Dockerfile",
            "args": bundle.build_arguments,
        },
        "entrypoint": ["python", "-I", "-m", "dacnode.testbed.prepare"],
        "user": "0:0",
        "network_mode": "none",
        "cap_drop": ["ALL"],
        "cap_add": ["CHOWN", "DAC_OVERRIDE", "FOWNER"],
        "healthcheck": {"disable": True},
        "volumes": [
            _TOPOLOGY_MOUNT,
            f".:{RESULTS}",
            *(f"keys-{service}:{KEYS}/{service}" for service in bundle.services.values()),
            *(
                {
                    "type": "bind",
                    "source": str(path).replace("$", "$$"),
                    "target": f"{SECRETS}/{name}",
                    "read_only": True,
                }
                for name, path in bundle.dependencies.secrets.items()
            ),
        ],
    }


def _broker(bundle: Bundle, common: dict[str, Any]) -> dict[str, Any]:
    confined = {key: common[key] for key in ("read_only", "cap_drop", "security_opt", "logging")}
    service = {
        "image": BROKER_IMAGE,
        "user": f"{USER}:{USER}",
        "restart": "unless-stopped",
        "volumes": [f"./broker.conf:{BROKER_CONFIG}:ro"],
    }
    if bundle.served != bundle.plants:  # for the user's own plants
        port = endpoint_of(bundle.topology.fleet.mqtt).port
        service["ports"] = [f"{LOOPBACK}:{port}:{BROKER_PORT}"]
    return service | confined


def _node(bundle: Bundle, name: str) -> dict[str, Any]:
    folder, metrics = file_name(name), bundle.topology.endpoints[name].metrics
    service: dict[str, Any] = {
        "command": bundle.node_command(name),
        "volumes": [
            _TOPOLOGY_MOUNT,
            f"keys-{bundle.services[name]}:{KEYS}:ro",
            f"./{folder}:{RESULTS}/{folder}",
        ],
    }
    if name in bundle.plants and (variable := bundle.topology.fleet.mqtt.password_env):
        service["environment"] = {variable: None}  # passed on from the shell, and never written
    env = bundle.topology.nodes[name].env
    if isinstance(env, Highway | Table | Log) or (name in bundle.plants and bundle.has_broker):
        # It needs no outside name. Docker would ask outside for a stopped neighbour's, and on a
        # host that is offline `docker stop` waits seconds for the answer.
        service["dns"] = LOOPBACK
    if metrics is None:
        return service | {"healthcheck": {"disable": True}}
    # As under `up`: a port that the file put on loopback stays, and the rest get a free one.
    address = bundle.topology.endpoints[name].address
    chosen = bundle.topology.nodes[name].metrics and metrics.is_loopback and address.is_loopback
    return service | {"ports": [f"{LOOPBACK}:{metrics.port if chosen else ''}:{METRICS_PORT}"]}
