"""Scores that are kept with the run whose policies they are of."""

import zlib
from collections.abc import Mapping
from pathlib import Path
from typing import Literal

import msgspec

from dacnode.analysis.evaluation.score import Score
from dacnode.learning.policy_file import policy_in

EVALUATION_FILE = "evaluation.json"


class Evaluation(msgspec.Struct, frozen=True, kw_only=True):
    """What `evaluation.json` holds."""

    version: Literal[1] = 1
    topology: str
    nodes: Mapping[str, Score]
    policies: int
    """The run's `policies_checksum` then. It tells when the scores are out of date."""


def policies_checksum(run: Path) -> int:
    checksum = 0
    for path in filter(Path.exists, map(policy_in, sorted(run.glob("node-*/")))):
        checksum = zlib.crc32(path.read_bytes(), checksum)
    return checksum
