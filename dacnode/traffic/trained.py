"""What an earlier run has left: how it sensed and timed its signals, and their policies."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

import msgspec
from msgspec.structs import replace

from dacnode.errors import InputError
from dacnode.learning.policy import Policy
from dacnode.learning.policy_file import PolicyFile
from dacnode.storage.files import read_json
from dacnode.storage.folder import node_folders
from dacnode.traffic.features import FEATURES
from dacnode.traffic.roads import Signal
from dacnode.traffic.setup import SETUP_FILE, Setup, Timing

_FIRST_FEATURES, _FIRST_INTERVAL = 15, 10  # of release 0.1


@dataclass(frozen=True)
class Trained:
    """A run, or one node's folder or policy file."""

    setup: Setup
    policies: Mapping[str, PolicyFile]
    """By node. A policy file alone has no name."""

    def fits(self, signals: Sequence[Signal]) -> bool:
        """Whether these are the signals that it was trained on."""
        greens = {signal.node: signal.plan.greens for signal in signals}
        known = self.setup.greens or greens  # release 0.1 kept only their ids
        return self.policies.keys() == greens.keys() and known == greens

    def policies_for(self, signals: Sequence[Signal]) -> dict[str, PolicyFile]:
        """Each signal's whole policy if it fits, and otherwise the shared weights."""
        shared = Policy(next(iter(self.policies.values()))).shared_only().stored
        own, policies = self.policies if self.fits(signals) else {}, {}
        for signal in signals:
            policy = own.get(signal.node, shared)
            space = replace(policy.space, actions=len(signal.plan.greens))
            policies[signal.node] = replace(policy, space=space)
        return policies


def read_trained(source: Path) -> Trained:
    paths = {"": source}
    if source.is_dir():
        paths = {each.name: each.path for each in node_folders(source)}
    stored = {name: Policy.load(path).stored for name, path in paths.items()}
    features = {policy.space.features for policy in stored.values()}
    if not features <= {FEATURES, FEATURES[:_FIRST_FEATURES]}:
        raise InputError(f"{source} is not a policy from `dacnode sumo`: its features differ")
    # From a policy file, a run's folder is two levels up.
    files = (each / SETUP_FILE for each in (source.absolute(), *source.absolute().parents[:2]))
    file = next(filter(Path.is_file, files), None)
    if file is not None:
        try:
            setup = msgspec.convert(read_json(file), Setup)
        except msgspec.ValidationError as error:
            raise InputError(
                f"{file} is not what this version of dacnode writes: {error}"
            ) from None
    else:
        setup = Setup() if FEATURES in features else Setup(Timing(_FIRST_INTERVAL))
    return Trained(setup, {name: _widened(policy) for name, policy in stored.items()})


def _widened(policy: PolicyFile) -> PolicyFile:
    """A policy from release 0.1 gives no weight to the features that came later."""
    more = [0.0] * (len(FEATURES) - len(policy.space.features or ()))
    shared, private = (weights and weights + more for weights in (policy.shared, policy.private))
    space = replace(policy.space, features=FEATURES)
    return replace(policy, space=space, shared=shared, private=private)
