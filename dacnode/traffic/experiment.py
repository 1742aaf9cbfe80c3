"""What a run of `dacnode sumo` is asked for, whoever its learners are."""

import itertools
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from dacnode.node.journal import Record
from dacnode.traffic.launching import MAX_SEEDS, first_seed


@dataclass(frozen=True, kw_only=True)
class Experiment:
    """`settings` go over the topology, as `--set` gives them."""

    out: Path
    hours: float
    seed: int
    seeds: int
    rivals: Sequence[str]
    settings: Mapping[str, Any]
    progress: Callable[[str, float], None]
    show: Callable[[Record], None]

    @property
    def evaluation_seeds(self) -> range:
        return range(first_seed(self.seed), first_seed(self.seed) + self.seeds)

    def training_seeds(self) -> Iterator[int]:
        return itertools.count(first_seed(self.seed) + MAX_SEEDS)
