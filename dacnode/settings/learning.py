"""How a node learns. `None` leaves a value to the algorithm and the feature layout."""

from typing import Annotated, Literal

from msgspec import Meta

from dacnode.settings.base import (
    Count,
    FilePath,
    ImportPath,
    Index,
    Kind,
    Name,
    NonNegative,
    Positive,
    Probability,
    Settings,
    State,
)


class Tabular(Kind, frozen=True, tag="tabular"):
    """One feature per state."""


class Matrix(Kind, frozen=True, tag="matrix"):
    """A row of features per state."""

    rows: list[list[float]]


class Rbf(Kind, frozen=True, tag="rbf"):
    """Gaussians at `centers`, or on a grid of `per_dimension` points over the bounds."""

    centers: list[float | list[float]] | None = None
    variance: Positive | None = None
    per_dimension: Annotated[int, Meta(ge=2, le=10_000)] = 4


class Tiles(Kind, frozen=True, tag="tiles"):
    """Offset grids over the observation's bounds, hashed into `size` features if they need more."""

    tilings: Annotated[int, Meta(ge=1, le=256)] = 8
    per_dimension: Annotated[int, Meta(ge=1, le=10_000)] = 6
    size: Count = 4096


class Linear(Kind, frozen=True, tag="linear"):
    """The observation itself."""


Features = Tabular | Matrix | Rbf | Tiles | Linear


class Taper(Settings, frozen=True):
    """Scales a step size by max(floor, (1 + steps / after) ** -power)."""

    after: Positive = 1000
    power: Probability = 0.5
    floor: Probability = 0


class Critic(Settings, frozen=True):
    """The `critic` key."""

    features: Features | None = None
    private_features: Features | None = None
    shared: bool | None = None
    step: NonNegative | None = None
    taper: Taper | Literal["off"] | None = None
    decay: Probability | None = None
    implicit: bool | None = None


class Actor(Settings, frozen=True):
    """The `actor` key."""

    features: Features | None = None
    shared_states: list[State] | None = None
    shared_features: list[Index | Name] | None = None
    correction: bool = False
    step: NonNegative | None = None
    taper: Taper | Literal["off"] | None = None
    decay: Probability | None = None
    temperature: Positive | None = None
    bound: Positive | Literal["off"] | None = None
    initial: FilePath | None = None
    frozen: bool = False
    sample: bool = False


class TraceLimits(Settings, frozen=True):
    """The `traces` key, which bounds the linear learner's traces."""

    ratio_cut: Positive | Literal["off"] | None = None
    follow_on_cap: Annotated[float, Meta(ge=1)] | Literal["off"] | None = None


class Neural(Settings, frozen=True):
    """The neural learner. With `private` off, every node has the very same policy."""

    width: Annotated[
        int, Meta(ge=4, le=1024, multiple_of=4, description="a multiple of 4, up to 1024")
    ] = 64
    step: Annotated[float, Meta(gt=0, le=1)] = 0.002
    updates: Annotated[float, Meta(gt=0, le=1000)] | None = None
    private: bool = True


class Safe(Settings, frozen=True):
    """The envelope: a limit, or none, for each input. Inputs may go by their names."""

    low: list[float | None] | dict[Name, float | None] | float | None = None
    high: list[float | None] | dict[Name, float | None] | float | None = None


class Learning(Settings, frozen=True):
    """Those of a node's settings that decide how it learns and acts."""

    baseline: ImportPath | FilePath | None = None
    safe: Safe | None = None
    hold: Annotated[int, Meta(ge=1, le=1_000_000)] = 1
    weight: NonNegative = 1
    discount: Probability | list[Probability] | None = None
    behavior: list[Probability] | list[list[Probability]] | None = None
    exploration: Probability | None = None
    replay: Annotated[float, Meta(ge=0, le=1000)] | None = None
    critic: Critic = Critic()
    actor: Actor = Actor()
    traces: TraceLimits = TraceLimits()
    neural: Neural | None = None
