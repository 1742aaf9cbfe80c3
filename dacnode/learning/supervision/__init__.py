"""Which action reaches the plant: the learner's, a pinned policy's, or the baseline's."""
