"""The rivals of a learnt policy, and the controller that shadow mode watches."""

from collections.abc import Mapping

import numpy as np

from dacnode.basics import Floats
from dacnode.learning.policy import Policy
from dacnode.learning.policy_file import PolicyFile
from dacnode.traffic.bridge import Controller
from dacnode.traffic.features import DEMAND_RANGE
from dacnode.traffic.junction import Junction
from dacnode.traffic.sensing.view import HALTED

_CYCLIC_GREEN = 15  # seconds
_RANDOM_SHARE = 0.2
# Left to change at every look, the rules would spend their time in clearances. So a green lasts
# at least this many times the change that led to it.
_WAVE_GREEN, _PRESSURE_GREEN = 2, 3


def wave(junction: Junction) -> int:
    """Serves the most halted and approaching road users."""
    users = (user for user in junction.users if user.distance >= 0)
    links = [user.link for user in users if user.speed < HALTED or user.distance <= DEMAND_RANGE]
    return _best(junction, _by_link(junction, links), _WAVE_GREEN)


def max_pressure(junction: Junction) -> int:
    """Serves the movements whose queues most exceed the queues that they lead to."""
    links = [user.link for user in junction.users if user.speed < HALTED and user.distance >= 0]
    beyond = [halted for halted, _ in junction.queues_beyond()]
    return _best(junction, _by_link(junction, links) - beyond, _PRESSURE_GREEN)


def frozen(stored: Mapping[str, PolicyFile]) -> Controller:
    """Each signal takes its policy's likeliest action."""
    policies = {name: Policy(each) for name, each in stored.items()}

    def likeliest(junction: Junction) -> int:
        policy = policies[junction.signal.node]
        rows, mask = junction.close_calls()
        return mask.index(True) if sum(mask) == 1 else int(policy.act(rows, mask, greedy=True))

    return likeliest


def cyclic_chances(junction: Junction) -> Floats:
    """The greens in turn, with a share of random choices."""
    allowed, lights = np.array(junction.allowed), junction.lights
    due = lights.green + (junction.now - lights.green_at >= _CYCLIC_GREEN)
    turn = (due + np.arange(len(allowed))) % len(allowed)
    chances: Floats = _RANDOM_SHARE * allowed / allowed.sum()
    chances[turn[allowed[turn]][0]] += 1 - _RANDOM_SHARE
    return np.minimum(chances, 1)


def _by_link(junction: Junction, links: list[int]) -> Floats:
    return np.bincount(np.array(links, int), minlength=len(junction.signal.links)).astype(float)


def _best(junction: Junction, by_link: Floats, least_green: float) -> int:
    """A tie keeps the current green."""
    lights = junction.lights
    scores = (junction.signal.plan.rights > 0) @ by_link
    is_young = junction.now - lights.green_at < least_green * lights.change_length
    scores[lights.green] += np.inf if is_young else 0.5
    return int(np.where(junction.allowed, scores, -np.inf).argmax())
