"""What a log says of its own task."""

from typing import Literal

import msgspec

from dacnode.learning.names import Names
from dacnode.learning.space import Space


class LogHeader(msgspec.Struct, omit_defaults=True):
    """A recording's first line, or what a Minari dataset declares."""

    format: Literal["dacnode-log"]
    version: Literal[1]
    space: Space
    names: Names = Names()
