"""Kubernetes manifests: for each node a name, a claim, a secret and one pod."""

import base64
import os
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from dacnode.errors import InputError
from dacnode.plant.access import credentials
from dacnode.testbed.bundle import (
    BROKER_CONFIG,
    BROKER_IMAGE,
    BROKER_PORT,
    BROKER_SETTINGS,
    METRICS_PORT,
    PEER_PORT,
    RESULTS,
    TOPOLOGY,
    USER,
    Bundle,
    write_image_source,
)
from dacnode.testbed.dependencies import KEYS
from dacnode.testbed.manifest import claim, dump
from dacnode.topology.certificates import FLEET_PUBLIC, FleetKey
from dacnode.topology.keys import key_path, make_keys

Object = dict[str, Any]
MOST_TOPOLOGY_BYTES = 1_000_000  # a ConfigMap holds 1 MiB
_INSTANCE, _COMPONENT = "app.kubernetes.io/instance", "app.kubernetes.io/component"
_BASE_MEGABYTES = 64
_BYTES_PER_PARAMETER = 200  # the learner's vectors, queued messages and a checkpoint being written


class Manifests:
    """Writes a fleet as Kubernetes objects."""

    def __init__(self, bundle: Bundle, fleet: str, image: str) -> None:
        if (size := len(bundle.text.encode())) > MOST_TOPOLOGY_BYTES:
            raise InputError(
                f"{bundle.topology.source} comes to {size:,} bytes, and a ConfigMap may hold "
                f"{MOST_TOPOLOGY_BYTES:,}; move its tables to files"
            )
        self._bundle, self._fleet, self._image = bundle, fleet, image
        self._digest = bundle.digest()
        self._password = credentials(bundle.topology.fleet.mqtt)[0] if bundle.plants else None

    def write(self, out: Path) -> None:
        bundle, text = self._bundle, dump(*self._objects())
        claim(out / "fleet.yaml", "keys", "image")
        (out / "fleet.yaml").write_text(text, encoding="utf-8")
        # The secrets go in a folder that only its owner reads, and that git ignores.
        keys = out / "keys"
        make_keys(keys, bundle.services)
        if bundle.topology.fleet.graph.is_open:
            fleet_key = FleetKey(keys)
            for name, node in bundle.topology.nodes.items():
                signed = fleet_key.certify(keys, name, node.weight)
                key_path(keys, name, "certificate").write_bytes(signed)
        (keys / ".gitignore").write_text("*\n")
        with open(keys / "secrets.yaml", "w", opener=lambda p, f: os.open(p, f, 0o600)) as file:
            file.write(dump(*(self._secret(name, keys) for name in bundle.services)))
        write_image_source(out / "image")
        bundle.write_topology(out / "image" / "topology")
        recipe = (out / "image" / "docker" / "Dockerfile").read_text()
        for key, value in bundle.build_arguments.items():
            recipe = recipe.replace(f'ARG {key}=""', f'ARG {key}="{value}"')
        (out / "image" / "Dockerfile").write_text(f"{recipe}COPY topology /topology\n")

    def _objects(self) -> Iterator[Object]:
        files = {"topology.yaml": self._bundle.text}
        if self._bundle.has_broker:
            files["broker.conf"] = BROKER_SETTINGS
        yield self._object("v1", "ConfigMap", data=files)
        yield self._network_policy()
        if self._bundle.has_broker:
            yield self._service("broker", {"mqtt": BROKER_PORT})
            yield self._workload("broker", self._broker_pod(), ends=False)
        if self._bundle.serves_plants:
            container = self._container("plants", ["serve", TOPOLOGY], _BASE_MEGABYTES)
            pod = {"containers": [container], "volumes": self._volumes()}
            yield self._workload("plants", pod, self._bundle.bounded)
        for name, service in self._bundle.services.items():
            ports = {"peers": PEER_PORT}
            if self._bundle.topology.endpoints[name].metrics is not None:
                ports["metrics"] = METRICS_PORT
            storage = {
                "accessModes": ["ReadWriteOnce"],
                "resources": {"requests": {"storage": "1Gi"}},
            }
            yield self._object("v1", "PersistentVolumeClaim", service, spec=storage)
            yield self._service(service, ports)
            yield self._workload(service, self._node_pod(name, ports), self._bundle.bounded)

    def _labels(self, service: str | None = None) -> dict[str, str]:
        own = {} if service is None else {_COMPONENT: service}
        return {"app.kubernetes.io/name": "dacnode", _INSTANCE: self._fleet} | own

    def _object(self, version: str, kind: str, service: str | None = None, **body: Any) -> Object:
        name = self._fleet if service is None else self._bundle.host(service)
        metadata = {"name": name, "labels": self._labels(service)}
        return {"apiVersion": version, "kind": kind, "metadata": metadata} | body

    def _network_policy(self) -> Object:
        watchers = [
            {"podSelector": {}},
            {"namespaceSelector": {"matchLabels": {"dacnode-metrics": "true"}}},
        ]
        spec = {
            "podSelector": {"matchLabels": self._labels()},
            "policyTypes": ["Ingress"],
            "ingress": [
                {"from": [{"podSelector": {"matchLabels": self._labels()}}]},
                {"from": watchers, "ports": [{"port": METRICS_PORT}]},
            ],
        }
        return self._object("networking.k8s.io/v1", "NetworkPolicy", spec=spec)

    def _service(self, service: str, ports: dict[str, int]) -> Object:
        spec = {
            "clusterIP": "None",
            "publishNotReadyAddresses": True,  # neighbours need not wait for a probe
            "selector": self._labels(service),
            "ports": [{"name": name, "port": port} for name, port in ports.items()],
        }
        return self._object("v1", "Service", service, spec=spec)

    def _workload(self, service: str, pod: Object, ends: bool) -> Object:
        """A run that ends is a Job, since a StatefulSet would restart it for ever."""
        annotations = {"dacnode/topology": self._digest}
        if any(port["name"] == "metrics" for port in pod["containers"][0].get("ports", ())):
            annotations |= {"prometheus.io/scrape": "true", "prometheus.io/port": str(METRICS_PORT)}
        pod |= {
            "restartPolicy": "OnFailure" if ends else "Always",
            "automountServiceAccountToken": False,
            "enableServiceLinks": False,
            "securityContext": {
                "runAsNonRoot": True,
                "runAsUser": USER,
                "runAsGroup": USER,
                "fsGroup": USER,
                "seccompProfile": {"type": "RuntimeDefault"},
            },
        }
        pod["containers"][0]["securityContext"] = {
            "allowPrivilegeEscalation": False,
            "readOnlyRootFilesystem": True,
            "capabilities": {"drop": ["ALL"]},
        }
        metadata = {"labels": self._labels(service), "annotations": annotations}
        spec: Object = {"template": {"metadata": metadata, "spec": pod}}
        if ends:
            return self._object("batch/v1", "Job", service, spec=spec)
        single = {
            "replicas": 1,
            "serviceName": self._bundle.host(service),
            "selector": {"matchLabels": self._labels(service)},
        }
        return self._object("apps/v1", "StatefulSet", service, spec=single | spec)

    def _node_pod(self, name: str, ports: dict[str, int]) -> Object:
        bundle = self._bundle
        own = bundle.host(bundle.services[name])
        container = self._container("node", bundle.node_command(name), self._megabytes(name))
        container["ports"] = [{"name": key, "containerPort": port} for key, port in ports.items()]
        container["volumeMounts"] += [
            {"name": "keys", "mountPath": KEYS, "readOnly": True},
            {"name": "results", "mountPath": RESULTS},
        ]
        if "metrics" in ports:
            # Reading a long log can take minutes, and only a stuck loop is worth a restart.
            # Nor does readiness ask /health: a StatefulSet does not update a pod that is not ready.
            for probe, period, failures in (
                ("startup", 2, 300),
                ("readiness", 10, 2),
                ("liveness", 10, 6),
            ):
                container[f"{probe}Probe"] = {
                    "httpGet": {"path": "/alive", "port": "metrics"},
                    "periodSeconds": period,
                    "timeoutSeconds": 5,
                    "failureThreshold": failures,
                }
        items = [{"key": key, "path": path} for key, path in self._key_files(name).items()]
        if name in bundle.plants:
            items += [{"key": key, "path": key} for key in bundle.dependencies.secrets]
            if variable := bundle.topology.fleet.mqtt.password_env:
                source = {"secretKeyRef": {"name": own, "key": "mqtt.password"}}
                container["env"] = [{"name": variable, "valueFrom": source}]
        volumes = [
            {"name": "keys", "secret": {"secretName": own, "defaultMode": 0o440, "items": items}},
            {"name": "results", "persistentVolumeClaim": {"claimName": own}},
        ]
        return {"containers": [container], "volumes": self._volumes() + volumes}

    def _broker_pod(self) -> Object:
        container = {
            "name": "broker",
            "image": BROKER_IMAGE,
            "ports": [{"name": "mqtt", "containerPort": BROKER_PORT}],
            "readinessProbe": {"tcpSocket": {"port": "mqtt"}},
            "resources": _resources(_BASE_MEGABYTES),
            "volumeMounts": [
                {"name": "topology", "mountPath": BROKER_CONFIG, "subPath": "broker.conf"}
            ],
        }
        return {"containers": [container], "volumes": self._volumes()[:1]}

    def _container(self, name: str, arguments: list[str], megabytes: int) -> Object:
        return {
            "name": name,
            "image": self._image,
            "args": arguments,
            "workingDir": "/topology",
            "resources": _resources(megabytes),
            "volumeMounts": [
                {"name": "topology", "mountPath": TOPOLOGY, "subPath": "topology.yaml"},
                {"name": "scratch", "mountPath": "/tmp"},
            ],
        }

    def _volumes(self) -> list[Object]:
        return [
            {"name": "topology", "configMap": {"name": self._fleet}},
            {"name": "scratch", "emptyDir": {}},
        ]

    def _megabytes(self, name: str) -> int:
        parameters = self._bundle.topology.plan(name).layout.size
        return _BASE_MEGABYTES + int(parameters) * _BYTES_PER_PARAMETER // 2**20

    def _key_files(self, name: str) -> dict[str, str]:
        """File names by their key in the Secret, which allows fewer characters than an id."""
        graph, services = self._bundle.topology.graph, self._bundle.services
        files = [(name, "secret")]
        files += [(each, "public") for each in (name, *graph.senders[name], *graph.receivers[name])]
        is_open = self._bundle.topology.fleet.graph.is_open
        files += [(name, "certificate")] * is_open
        named = {f"{services[k]}.{kind}": key_path(Path(), k, kind).name for k, kind in files}
        return named | ({FLEET_PUBLIC: FLEET_PUBLIC} if is_open else {})

    def _secret(self, name: str, keys: Path) -> Object:
        bundle = self._bundle
        files = {key: keys / file for key, file in self._key_files(name).items()}
        data = {}
        if name in bundle.plants:
            files |= bundle.dependencies.secrets
            if bundle.topology.fleet.mqtt.password_env:
                data["mqtt.password"] = (self._password or "").encode()
        try:
            data |= {key: path.read_bytes() for key, path in files.items()}
        except OSError as error:
            raise InputError(f"{error.filename}: {error.strerror}") from None
        encoded = {key: base64.b64encode(value).decode() for key, value in data.items()}
        return self._object("v1", "Secret", bundle.services[name], data=encoded)


def _resources(megabytes: int) -> Object:
    """No CPU limit: throttling would stall a node's control loop."""
    return {
        "requests": {"cpu": "100m", "memory": f"{megabytes}Mi"},
        "limits": {"memory": f"{max(512, 4 * megabytes)}Mi"},
    }
