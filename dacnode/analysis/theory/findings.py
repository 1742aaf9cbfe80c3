"""What an analysis says: sentences for a person, and the figures behind them for a program."""

import textwrap
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any, Literal

import msgspec

from dacnode.basics import listed

FORMAT = 1
Level = Literal["ok", "note", "warning", "skipped"]
_SECTIONS = "network", "tasks", "sharing", "dynamics"
_WIDTH = 100


@dataclass(frozen=True)
class Finding:
    """One thing that theory says of a topology, and what to change."""

    id: str
    """`section.name`. Unlike the wording, it is stable."""
    level: Level
    text: str
    change: str | None = None
    """What to do about it. Only a finding that is `ok` has nothing."""
    nodes: Sequence[str] = ()


@dataclass(repr=False)
class Analysis:
    """What `analyze` returns."""

    findings: list[Finding] = field(default_factory=list)
    figures: dict[str, Any] = field(default_factory=dict)
    """By section, as plain numbers, lists and dicts."""

    @property
    def warnings(self) -> list[Finding]:
        return [finding for finding in self.findings if finding.level == "warning"]

    def say(
        self, id: str, level: Level, text: str, change: str | None = None, nodes: Sequence[str] = ()
    ) -> None:
        self.findings.append(Finding(id, level, text, change, nodes))

    def json(self) -> str:
        """A figure that is not finite is null."""
        content = {"version": FORMAT, "findings": self.findings} | self.figures
        return msgspec.json.encode(content).decode()

    def __repr__(self) -> str:
        lines = []
        for section in _SECTIONS:
            findings = [each for each in self.findings if each.id.startswith(section)]
            lines += [section.capitalize(), *map(_paragraph, findings), ""] if findings else []
        count = len(self.warnings)
        return "\n".join([*lines, f"{count or 'No'} warning{'s' * (count != 1)}."])


def at(nodes: Sequence[str]) -> str:
    return f"node{'s' * (len(nodes) > 1)} {listed(nodes)}"


def _paragraph(finding: Finding) -> str:
    def wrapped(words: str, first: str, later: int) -> str:
        return textwrap.fill(
            words,
            _WIDTH,
            initial_indent=first,
            subsequent_indent=" " * later,
            break_on_hyphens=False,
            break_long_words=False,
        )

    sentences, *table = finding.text.split("\n")
    lines = [wrapped(sentences, f"  {finding.level:<9}", 11), *(" " * 13 + row for row in table)]
    return "\n".join(
        lines + ([wrapped(finding.change, " " * 11 + "-> ", 14)] if finding.change else [])
    )
