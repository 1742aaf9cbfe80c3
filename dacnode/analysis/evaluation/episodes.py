"""How a log divides into episodes, and what its own controller scored."""

import numpy as np

from dacnode.basics import Floats
from dacnode.tasks.log_arrays import LogArrays

_BATCHES = 20
_MOST_STARTS = 2000
_LONGEST_RUN, _SHORTEST_RUN = 4000, 1000  # steps for which a policy is followed, with no limit
_LONGEST_LIMIT = 20_000


class LoggedEpisodes:
    """Episodes cut short at one length have a time limit. Any other cut counts as an end."""

    def __init__(self, log: LogArrays) -> None:
        rows = len(log.rewards)
        lasts = np.flatnonzero(log.terminated | log.truncated)
        self.endless = not len(lasts) or (lasts[0] == rows - 1 and not log.terminated[-1])
        self.ends = log.terminated.copy()
        """By row: whether nothing follows it."""
        if self.endless:
            self.starts = np.arange(0, rows, max(1, rows // _MOST_STARTS))
            self.horizon = min(_LONGEST_RUN, max(2, rows // 2))
            samples = np.array(
                [each.mean() for each in np.array_split(log.rewards, min(rows, _BATCHES))]
            )
            self.logged = float(log.rewards.mean())
        else:
            self.starts = np.r_[0, lasts[lasts < rows - 1] + 1]
            lengths = np.diff(lasts, prepend=-1)
            cut = log.truncated[lasts]
            at_limit = cut & (lengths == lengths.max())
            limited = (
                at_limit.sum() >= min(2, max(1, cut.sum())) and lengths.max() <= _LONGEST_LIMIT
            )
            self.ends[lasts[~(at_limit & limited)]] = True
            longest = int(lengths.max())
            self.horizon = (
                longest if limited else min(_LONGEST_LIMIT, max(_SHORTEST_RUN, 10 * longest))
            )
            samples = np.diff(log.rewards.cumsum()[lasts], prepend=0)
            self.logged = float(samples.mean())
        self.count = len(samples)
        """Of independent samples: whole episodes, or stretches of an endless run."""
        self._samples = samples

    def sampling_variances(self, at_starts: Floats) -> tuple[float, float]:
        """What the luck of this log adds to a policy's score, and to its lead over `logged`.

        `at_starts` is the policy's value at each start. A hard start is hard for both.
        """
        if self.endless:
            return 0.0, _variance_of_mean(self._samples)
        leads = at_starts[: self.count] - self._samples
        return _variance_of_mean(at_starts), _variance_of_mean(leads)


def _variance_of_mean(samples: Floats) -> float:
    return float(samples.var(ddof=1)) / len(samples)
