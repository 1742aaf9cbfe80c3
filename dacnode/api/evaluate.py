"""Scoring a policy on a topology's tasks, without learning."""

import os
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from msgspec.structs import replace

from dacnode.analysis.evaluation.offline import score_on_log
from dacnode.analysis.evaluation.rollout import score_on_task
from dacnode.analysis.evaluation.score import Score
from dacnode.api.simulate import Result, TopologyLike, as_topology
from dacnode.basics import digest
from dacnode.errors import InputError, RunError
from dacnode.learning.names import Names, action_key
from dacnode.learning.policy import Policy
from dacnode.learning.space import Continuous, Space
from dacnode.settings.plants import Mqtt
from dacnode.storage.folder import NodeFolder
from dacnode.tasks.external import served_task
from dacnode.tasks.log_arrays import load_log
from dacnode.tasks.task import Task
from dacnode.topology.topology import Topology

PolicyLike = Policy | Result | str | os.PathLike[str]
EPISODES, STEPS = 100, 14_400
_FEWEST_STEPS = 20


def evaluate(
    topology: TopologyLike,
    policy: PolicyLike,
    settings: Mapping[str, Any] | None = None,
    *,
    seed: int | None = None,
    episodes: int = EPISODES,
    steps: int = STEPS,
    sample: bool = False,
) -> dict[str, Score]:
    """Each node's score, by its id. The policy acts greedily, unless it is to `sample`.

    `policy` is one policy, its file or a node's folder, which every node then takes. From a run's
    folder or a `Result`, each node takes its own. A task is run for `episodes`, or for `steps` if
    it never ends. From a log, the score is estimated.
    """
    if episodes < 2 or steps < _FEWEST_STEPS:
        raise InputError(f"an interval needs at least 2 episodes and {_FEWEST_STEPS} steps")
    topology = as_topology(topology, settings, seed)
    topology.require_nodes()
    policies = {name: _policy_of(topology, name, policy, sample) for name in topology.nodes}
    scores = {}
    for name, own in policies.items():
        plan = topology.plan(name)
        stream = digest(topology.fleet.seed, name, "evaluation")
        try:
            if plan.task.logged is not None:
                log = load_log(plan.task.logged(), own.space)
                scores[name] = score_on_log(log, own.space, plan.safeguards, own, stream)
            else:
                task = _runnable(topology, name)
                scores[name] = score_on_task(task, plan.safeguards, own, stream, episodes, steps)
        except RunError as error:
            raise RunError(f"node {name}: {error}") from error
    return scores


def _policy_of(topology: Topology, name: str, given: PolicyLike, sample: bool) -> Policy:
    if isinstance(given, Result):
        policy = given.policy(name if len(given.nodes) > 1 else next(iter(given.nodes)))
    else:
        policy = given if isinstance(given, Policy) else Policy.load(_path_for(name, Path(given)))
    task = topology.plan(name).task
    try:
        policy = policy.fitted(
            *(_widened(task, policy) if task.logged else (task.space, task.names))
        )
    except InputError as error:
        raise InputError(f"node {name}: {error}") from None
    return Policy(replace(policy.stored, actor=replace(policy.stored.actor, sample=sample)))


def _widened(log: Task, policy: Policy) -> tuple[Space, Names]:
    """A log may lack some of the policy's states and actions."""
    space, names, own = log.space, log.names, policy.space
    if space.states and own.states:
        space = replace(space, states=max(space.states, own.states))
    if names.actions and policy.names.actions:
        more = (k for k in policy.names.actions if action_key(k) not in names.keys()[1])
        names = replace(names, actions=(*names.actions, *more))
        space = replace(space, actions=len(names.actions or ()))
    elif isinstance(space.actions, int) and isinstance(own.actions, int):
        if own.actions > space.actions:
            space, names = replace(space, actions=own.actions), replace(names, actions=None)
    elif _continuous_size(space) == _continuous_size(own) > 0:
        space = replace(space, actions=own.actions)
    return space, names


def _continuous_size(space: Space) -> int:
    return len(space.actions.low) if isinstance(space.actions, Continuous) else 0


def _path_for(name: str, path: Path) -> Path:
    """A run of one node serves any node."""
    folders = list(path.glob("node-*/")) if path.is_dir() else []
    if len(folders) <= 1:
        return folders[0] if folders else path
    if not (own := NodeFolder(path, name).path).is_dir():
        raise InputError(f"{path} has no node {name}; name one node's folder, to use its policy")
    return own


def _runnable(topology: Topology, name: str) -> Task:
    plan = topology.plan(name)
    env, task = plan.settings.env, plan.task
    if isinstance(env, Mqtt) and env.plant is not None:
        return served_task(env, topology.folder, topology.fleet)
    if task.source is None or plan.watches:
        raise InputError(
            f"{topology.source}: node {name}'s plant cannot be run from here. Record it with "
            "`record: true`, and evaluate on its transitions.jsonl, as `kind: log`"
        )
    return task
