"""A run, with all that several parts of its page work out from it."""

import math
import statistics
from dataclasses import dataclass
from functools import cached_property

from dacnode.analysis.curves import Curve, Scored, Scorer, measured, score_run
from dacnode.analysis.evaluation.saved import Evaluation, policies_checksum
from dacnode.analysis.exact import gap
from dacnode.analysis.links import LinkRun, last_links, read_links
from dacnode.analysis.runs import NodeRun, Run


@dataclass(frozen=True)
class Analysed:
    """Means over nodes leave out those that crashed or failed, unless all did."""

    run: Run
    scorer: Scorer

    @cached_property
    def survivors(self) -> list[NodeRun]:
        return [node for node in self.run.nodes if not node.is_lost] or self.run.nodes

    @cached_property
    def scored(self) -> list[Scored]:
        return score_run(self.run, self.scorer)

    @cached_property
    def values(self) -> dict[NodeRun, tuple[float, float]]:
        """Each node's latest value and its optimum, where they are known."""
        values = {each.node: (float(each.values[-1]), each.optimum) for each in self.scored}
        for node in self.run.nodes:
            value, optimum = node.verdict.value, node.verdict.optimum
            # A crashed node's result is from a checkpoint, which its history may have passed.
            if value is not None and optimum is not None and node.state != "crashed":
                values[node] = value, optimum
        return {node: pair for node, pair in values.items() if math.isfinite(sum(pair))}

    @cached_property
    def gaps(self) -> dict[NodeRun, float]:
        pairs = ((node, self.values.get(node)) for node in self.survivors)
        return {node: gap(*pair) for node, pair in pairs if pair and pair[1]}

    @property
    def mean_gap(self) -> float | None:
        return statistics.fmean(self.gaps.values()) if self.gaps else None

    @cached_property
    def return_curves(self) -> dict[NodeRun, Curve]:
        return measured(self.run, "mean_return")

    @cached_property
    def returns(self) -> dict[NodeRun, float]:
        """The latest. A return per episode and one per step cannot be averaged together."""
        return {
            node: node.last.mean_return
            for node in self.survivors
            if node.last.has_return
            and node.last.mean_return is not None
            and node.last.return_per == self.return_per
        }

    @cached_property
    def return_per(self) -> str:
        return statistics.mode(node.last.return_per for node in self.survivors)

    @property
    def return_name(self) -> str:
        return "reward per step" if self.return_per == "step" else "return"

    @cached_property
    def links(self) -> list[LinkRun]:
        return read_links(self.run)

    @cached_property
    def last_links(self) -> list[LinkRun]:
        return last_links(self.run, self.links)

    @cached_property
    def evaluation(self) -> Evaluation | None:
        """Only if it is of the policies that are in charge now."""
        kept = self.run.evaluation()
        return kept if kept and kept.policies == policies_checksum(self.run.folder) else None
