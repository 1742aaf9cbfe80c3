"""The base class and the value types that all settings share."""

import re
from typing import Annotated

from msgspec import Meta, Struct

MAX_NODES = 10_000
MAX_STATES = 1_000_000
MAX_ACTIONS = 1_000
MAX_PARAMETERS = 5_000_000
MAX_REWARD = MAX_READING = 1e18
MAX_INPUTS = 10_000
MAX_ACTION_SIZE = 100  # numbers in one continuous or multi-discrete action
SUM_TOLERANCE = 2e-3  # three probabilities of 0.333 are meant to sum to 1

Probability = Annotated[float, Meta(ge=0, le=1)]
Positive = Annotated[float, Meta(gt=0, le=1e12)]
NonNegative = Annotated[float, Meta(ge=0, le=1e12)]
Reward = Annotated[float, Meta(ge=-MAX_REWARD, le=MAX_REWARD)]
Count = Annotated[int, Meta(ge=1, le=2**53)]
Index = Annotated[int, Meta(ge=0, le=2**53)]
State = Annotated[int, Meta(ge=0, lt=MAX_STATES)]
ActionNumber = Annotated[int, Meta(ge=0, lt=MAX_ACTIONS)]
Name = Annotated[str, Meta(pattern=r"^[^\x00-\x1f\x7f]{1,200}\Z", description="a name")]
_IMPORT_PATH = r"^.+:[\w.]+\Z"
ImportPath = Annotated[str, Meta(pattern=_IMPORT_PATH, description="module:name")]
# The loader makes these absolute, starting from the topology file's folder.
FilePath = Annotated[str, Meta(min_length=1, description="a path")]


def is_import_path(text: str) -> bool:
    """For a setting that may name a Python object or a file."""
    return re.match(_IMPORT_PATH, text) is not None


class Settings(Struct, frozen=True, kw_only=True, forbid_unknown_fields=True):
    """A map in a topology file. It is frozen, and refuses unknown keys."""


class Kind(Settings, frozen=True, tag_field="kind"):
    """One of several alternatives, chosen by its `kind` key."""
