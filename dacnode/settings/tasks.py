"""The tasks that a node steps by itself."""

from typing import Annotated, Any, Literal

from msgspec import Meta

from dacnode.settings.base import (
    MAX_ACTIONS,
    MAX_INPUTS,
    MAX_STATES,
    ActionNumber,
    Count,
    FilePath,
    ImportPath,
    Kind,
    Name,
    Positive,
    Probability,
    Reward,
    Settings,
    State,
)

Choices = Annotated[int, Meta(ge=1, le=MAX_ACTIONS)]
HighwayState = Annotated[int, Meta(ge=1, le=15)]


class Highway(Kind, frozen=True, tag="highway"):
    """The paper's task."""

    exit_stuck: Probability = 0.2
    exit_reward: Reward = -2.5
    exit_jump: Annotated[int, Meta(ge=1, le=14)] = 1
    start: HighwayState = 1
    stop: HighwayState = 15


class Columns(Settings, frozen=True):
    """The columns of a file that have other names than the usual ones."""

    state: Name | list[Name] | None = None
    action: Name | list[Name] | None = None
    reward: ImportPath | Name | None = None
    next_state: Name | list[Name] | None = None
    probability: Name | None = None
    terminated: Name | None = None
    truncated: Name | None = None
    episode: Name | None = None
    unit: Name | list[Name] | None = None
    time: Name | tuple[Name, Name] | None = None
    time_format: Name | None = None
    mask: Name | list[Name] | None = None
    next_mask: Name | list[Name] | None = None
    discount: Name | None = None
    forced: Name | None = None
    ignore: list[Name] = []


class Table(Kind, frozen=True, tag="table"):
    """Rows of state, action, next state, probability and reward: inline, or in `file`."""

    transitions: list[tuple[State, ActionNumber, State, Probability, Reward]] | None = None
    file: FilePath | None = None
    start: dict[State, Probability] | State | None = None
    terminal: list[State] | None = None
    time_limit: Count | None = None
    actions: list[Name] | None = None
    columns: Columns = Columns()
    sheet: Name | None = None
    axes: Literal["state_first", "action_first"] | None = None


class Range(Settings, frozen=True):
    """Continuous actions: a number each, or a list with an entry per actuator."""

    low: Reward | list[Reward]
    high: Reward | list[Reward]


class Wrapper(Settings, frozen=True, rename={"class_path": "class"}):
    """A Gymnasium wrapper that takes options: its name there, or `module:Class`."""

    class_path: Name
    options: dict[str, Any] = {}


class Gymnasium(Kind, frozen=True, tag="gymnasium"):
    """`id` is a registered name, `module:Name-v0`, or the `module:Class` of an environment."""

    id: Name
    options: dict[str, Any] = {}
    wrappers: list[Name | Wrapper] = []
    masks: bool = True
    low: list[float] | None = None
    high: list[float] | None = None


class Observed(Kind, frozen=True, kw_only=True):
    """A task outside dacnode, which declares what its observations look like.

    Exactly one of: `states` (a state number), `inputs`, `size` or `low` and `high` (a vector),
    `features` (a row of these named numbers per action).
    `actions` is how many there are, their names, a list of counts for several choices, or a range.
    """

    actions: Choices | list[Choices | Name] | Range | None = None
    states: Annotated[int, Meta(ge=1, le=MAX_STATES)] | None = None
    size: Annotated[int, Meta(ge=1, le=MAX_INPUTS)] | None = None
    low: list[float] | None = None
    high: list[float] | None = None
    features: list[Name] | None = None
    inputs: list[Name] | None = None


class Log(Observed, frozen=True, kw_only=True, tag="log"):
    """Recorded transitions. What is not declared is read from the file."""

    file: FilePath
    passes: Count | None = None
    columns: Columns = Columns()
    period: Positive | None = None
    sheet: Name | None = None


def action_names(actions: object) -> tuple[str, ...] | None:
    """A list is of names unless all of it could be counts."""
    named = isinstance(actions, list) and any(isinstance(each, str) for each in actions)
    return tuple(map(str, actions)) if named and isinstance(actions, list) else None
