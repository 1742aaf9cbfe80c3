"""Compose's one-shot service. As root, it gives each node its keys and a folder it can write."""

import os
from pathlib import Path

from dacnode.plant.access import broker_nodes
from dacnode.storage.files import write_whole
from dacnode.storage.folder import NodeFolder
from dacnode.testbed.bundle import RESULTS, SECRETS, TOPOLOGY, USER, service_name
from dacnode.testbed.dependencies import KEYS
from dacnode.topology.certificates import FLEET_PUBLIC, FLEET_SECRET, FleetKey
from dacnode.topology.keys import key_path, make_keys
from dacnode.topology.topology import Topology, load


def prepare(topology: Topology, keys: Path, secrets: Path, results: Path, user: int) -> None:
    volumes = {name: keys / service_name(name) for name in topology.nodes}
    for name, volume in volumes.items():
        make_keys(volume, [name])
        os.chown(key_path(volume, name, "secret"), user, user)
    if topology.fleet.graph.is_open:
        _admit(topology, volumes)
    for name in broker_nodes(topology):
        for secret in secrets.glob("*"):
            copy = volumes[name] / secret.name
            copy.touch(0o600)
            copy.write_bytes(secret.read_bytes())
            os.chown(copy, user, user)
    for name, volume in volumes.items():
        for other in {*topology.graph.senders[name], *topology.graph.receivers[name]}:
            public = key_path(volumes[other], other, "public").read_bytes()
            write_whole(key_path(volume, other, "public"), public)
        # The host's user owns the folder, and so can remove it. The node writes as its group.
        folder = NodeFolder(results, name).path
        folder.mkdir(exist_ok=True)
        os.chown(folder, results.stat().st_uid, user)
        folder.chmod(0o775)
        for file in folder.iterdir():  # left by a run outside Docker, which the node resumes
            os.chown(file, user, user, follow_symlinks=False)


def _admit(topology: Topology, volumes: dict[str, Path]) -> None:
    """The fleet key lies in the first node's volume, where only root can read it."""
    home = next(iter(volumes.values()))
    if not (home / FLEET_SECRET).exists():
        (home / FLEET_PUBLIC).unlink(missing_ok=True)
    fleet_key = FleetKey(home)
    for name, volume in volumes.items():
        signed = fleet_key.certify(volume, name, topology.nodes[name].weight)
        write_whole(key_path(volume, name, "certificate"), signed)
        write_whole(volume / FLEET_PUBLIC, (home / FLEET_PUBLIC).read_bytes())


if __name__ == "__main__":
    prepare(load(TOPOLOGY), Path(KEYS), Path(SECRETS), Path(RESULTS), USER)
