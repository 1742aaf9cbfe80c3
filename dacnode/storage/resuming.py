"""A topology as a stored run needs it."""

import contextlib
from collections.abc import Collection
from pathlib import Path

from dacnode.errors import InputError
from dacnode.learning.policy_file import PolicyFile, policy_in, read_policy
from dacnode.storage.folder import NodeFolder
from dacnode.topology.topology import Topology


def as_begun(topology: Topology, run: Path, names: Collection[str]) -> Topology:
    """With the defaults that these nodes began with, and no need of the policy they began from."""
    stored = (NodeFolder(run, name).edition() for name in names)
    edition = next(filter(None, stored), topology.fleet.edition)
    if edition != topology.fleet.edition:
        topology = topology.changed({"edition": edition})
    stand_ins = {}
    for name in names:
        actor, folder = topology.nodes[name].actor, NodeFolder(run, name)
        gone = actor.initial is not None and not policy_in(Path(actor.initial)).exists()
        if gone and not actor.frozen and (folder.checkpoint.exists() or folder.previous.exists()):
            with contextlib.suppress(InputError):  # then the missing file is what to tell of
                stand_ins[name] = _learnt(folder)
    return topology.with_initials(stand_ins) if stand_ins else topology


def _learnt(folder: NodeFolder) -> PolicyFile:
    """It selects the learner that the lost policy did. policy.json may be a pin, which need not."""
    origins = folder.versions.origins()
    return folder.versions.load(origins[-1].number) if origins else read_policy(folder.policy)
