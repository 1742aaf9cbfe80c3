"""Which learner a node gets, and the values of the settings that its file leaves out."""

from msgspec.structs import replace

from dacnode.errors import SettingError
from dacnode.learning.space import Space
from dacnode.settings.fleet import FleetSettings, NodeSettings
from dacnode.settings.learning import Neural
from dacnode.settings.plants import Mqtt
from dacnode.settings.tasks import Highway, Table

_PAPERS_DISCOUNT = 0.9
_LONG_DISCOUNT = 0.99
_EXPLORATION = 0.2
_FOR_BOTH_LEARNERS = "shared", "initial", "frozen", "sample"


def with_defaults(
    settings: NodeSettings, fleet: FleetSettings, space: Space, linear_initial: bool
) -> tuple[NodeSettings, tuple[str, ...]]:
    """Also returns warnings. In the result, `neural` is set if that learner is the one to use."""
    linear_key = _linear_key(settings, fleet, space, linear_initial)
    needs_network = settings.neural is not None or not isinstance(space.actions, int)
    if needs_network and linear_key:
        why = "`neural` is set" if settings.neural else "the actions are not a single choice"
        cause = f"{why}, so the node needs the neural learner, but `{linear_key}` is for the linear"
        raise SettingError(cause, "neural" if settings.neural else "env")
    if needs_network or (space.size and not linear_key):
        critic = replace(settings.critic, shared=settings.critic.shared is not False)
        return replace(settings, neural=settings.neural or Neural(), critic=critic), ()

    env = settings.env.plant if isinstance(settings.env, Mqtt) else settings.env
    as_in_paper = (
        isinstance(env, Highway | Table) or fleet.algorithm != "stabilized" or fleet.edition == 1
    )
    discount = _PAPERS_DISCOUNT if as_in_paper else _LONG_DISCOUNT
    filled = replace(
        settings,
        discount=discount if settings.discount is None else settings.discount,
        exploration=_EXPLORATION if settings.exploration is None else settings.exploration,
    )
    chosen = (
        fleet.edition == 1 or fleet.algorithm != "stabilized" or "features" in (linear_key or "")
    )
    if not space.size or chosen:
        return filled, ()
    return filled, (
        f"`{linear_key}` selects the linear learner, which needs bounded or scaled readings. "
        "Leave it out to get the neural learner, which needs neither",
    )


def _linear_key(
    settings: NodeSettings, fleet: FleetSettings, space: Space, linear_initial: bool
) -> str | None:
    """The first thing in the file that only the linear learner has."""
    asked = {
        "edition: 1": fleet.edition == 1,
        "algorithm": fleet.algorithm != "stabilized",
        "env.features": space.features is not None,
        "actor.features": settings.actor.features is not None,
        "critic.features": settings.critic.features is not None,
        "objective": fleet.objective != "behavior",
        "replay": settings.replay is not None,
        "actor.initial": linear_initial,
    }
    for name in "actor", "critic", "traces":
        part = getattr(settings, name)
        for key in part.__struct_fields__:
            value = getattr(part, key)
            if key not in _FOR_BOTH_LEARNERS and value is not None and value is not False:
                asked[f"{name}.{key}"] = key != "shared_states" or bool(value)
    return next((key for key, is_set in asked.items() if is_set), None)
