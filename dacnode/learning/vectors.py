"""The passes over the parameters that a round makes, without numpy's cost per call."""

from dacnode.learning.trace import Floats



class Vectors:
    def __init__(self, parameters: Floats) -> None:
        self.parameters = parameters

    def project(self, start: int, count: int, bound: float) -> None:
        """Remark 2. NaN stays NaN, for `within` to find."""
        for k in range(start, start + count):
            value = self.parameters[k]
            self.parameters[k] = bound if value > bound else -bound if value < -bound else value

    def scale(self, count: int, factor: float) -> None:
        for k in range(count):
            self.parameters[k] *= factor

    def add(self, values: Floats, factor: float) -> None:
        for k in range(values.shape[0]):
            self.parameters[k] += factor * values[k]

    def distance(self, values: Floats, count: int) -> float:
        largest = 0.0
        for k in range(count):
            largest = max(largest, abs(self.parameters[k] - values[k]))
        return largest


def within(values: Floats, start: int, end: int, low: float, high: float) -> bool:
    """False for NaN too."""
    inside = 0
    for k in range(start, end):
        inside += 1 if (values[k] >= low) & (values[k] <= high) else 0
    return inside == end - start
