"""A network of two hidden layers, each normalised and then rectified.

Every array has a row per unit and a column per sample. A layer's input ends in a row of ones, so
its bias is the last row of its weights. Products go to BLAS, and the loops here run along rows,
which lets the compiler vectorise them.
"""

import math

import numpy as np

from dacnode.basics import Items, Singles
from dacnode.learning.randomness import RandomNumbers

_dot = np.ndarray.dot  # spares np.dot's dispatch
EPSILON = _EPSILON = 1e-5  # the second name is the C copy


def layer_shapes(inputs: int, width: int, outputs: int) -> list[tuple[int, int]]:
    return [(inputs + 1, width), (width + 1, width), (width + 1, outputs)]


def layers_of(flat: Singles, shapes: list[tuple[int, int]]) -> list[Singles]:
    """Views of one flat array, a matrix per layer."""
    parts = np.split(flat, np.cumsum([rows * columns for rows, columns in shapes]))
    return [part.reshape(shape) for part, shape in zip(parts, shapes, strict=False)]


def randomise(flat: Singles, shapes: list[tuple[int, int]], random: RandomNumbers) -> None:
    """The last layer stays at zero: a policy with no preference, and values with no noise."""
    for layer in layers_of(flat, shapes)[: len(shapes) - 1]:
        draws = np.fromiter(iter(random.uniform, None), float, layer.size)
        layer.flat[:] = (2 * draws - 1) / math.sqrt(len(layer))


class Activation:
    """Layer normalisation and ReLU, forwards and backwards."""

    def __init__(self, width: int, batch: int) -> None:
        self.input: Items = np.zeros((width, batch), np.float32)
        self.output: Items = np.ones((width + 1, batch), np.float32)
        self.slope: Items = np.zeros((width, batch), np.float32)
        self._normalised, self._output, self._slope = self.input, self.output, self.slope
        self._means, self._gains, self._overlaps = np.zeros((3, batch), np.float32)

    def forward(self) -> None:
        """Normalises `input` where it lies, and writes `output`."""
        values, output, means, gains = self._normalised, self._output, self._means, self._gains
        width, batch = values.shape[0], values.shape[1]
        share, zero, one, epsilon = 1.0 / width, 0.0, 1.0, _EPSILON
        for j in range(batch):
            means[j] = gains[j] = zero
        for i in range(0, width, 4):
            for j in range(batch):
                a, b, c, d = values[i, j], values[i + 1, j], values[i + 2, j], values[i + 3, j]
                means[j] += (a + b) + (c + d)
                gains[j] += (a * a + b * b) + (c * c + d * d)
        for j in range(batch):
            means[j] *= share
            a = math.sqrt(max(gains[j] * share - means[j] * means[j], zero) + epsilon)
            gains[j] = one / a
        for i in range(width):
            for j in range(batch):
                a = (values[i, j] - means[j]) * gains[j]
                values[i, j] = a
                output[i, j] = max(a, zero)

    def backward(self) -> None:
        """Turns `slope`, the loss's by the output, into its slope by the input."""
        values, slope, gains = self._normalised, self._slope, self._gains
        means, overlaps = self._means, self._overlaps
        width, batch = values.shape[0], values.shape[1]
        share, zero = 1.0 / width, 0.0
        for j in range(batch):
            means[j] = overlaps[j] = zero
        for i in range(width):
            for j in range(batch):
                value, passed = values[i, j], slope[i, j]
                passed = passed if value > zero else zero
                slope[i, j] = passed
                means[j] += passed
                overlaps[j] += passed * value
        for j in range(batch):
            means[j] *= share
            overlaps[j] *= share
        for i in range(width):
            for j in range(batch):
                slope[i, j] = (slope[i, j] - means[j] - values[i, j] * overlaps[j]) * gains[j]


class Perceptron:
    """Write `input` and call `forward`. Then write `output_slope` and call `backward`."""

    def __init__(
        self,
        weights: Singles,
        shapes: list[tuple[int, int]],
        batch: int,
        input: Singles | None = None,
    ) -> None:
        """Several networks may use the same `weights`, or the same `input`."""
        self.layers = first, second, last = layers_of(weights, shapes)
        self.gradient = np.zeros_like(weights)
        self.layer_gradients = layers_of(self.gradient, shapes)
        self.input: Items = np.ones((len(first), batch), np.float32) if input is None else input
        self.output: Items = np.zeros((last.shape[1], batch), np.float32)
        self.output_slope = np.zeros_like(self.output)
        width = first.shape[1]
        self._lower = lower = Activation(width, batch)
        self._upper = upper = Activation(width, batch)
        self.first_slope = lower.slope
        # The operands of each product are made once: a view costs as much as a small product.
        self._forwards = [
            (first.T, self.input, lower.input),
            (second.T, lower.output, upper.input),
            (last.T, upper.output, self.output),
        ]
        self._backwards = [
            (last[:width], self.output_slope, upper.slope),
            (second[:width], upper.slope, lower.slope),
        ]
        inputs = self.input, lower.output, upper.output
        slopes = lower.slope.T, upper.slope.T, self.output_slope.T
        self._to_weights = list(zip(inputs, slopes, self.layer_gradients, strict=True))

    def forward(self) -> None:
        _dot(*self._forwards[0])
        self._lower.forward()
        _dot(*self._forwards[1])
        self._upper.forward()
        _dot(*self._forwards[2])

    def backward(self) -> None:
        """Writes `first_slope`: the loss's slope by the first layer's sums."""
        _dot(*self._backwards[0])
        self._upper.backward()
        _dot(*self._backwards[1])
        self._lower.backward()

    def differentiate(self) -> None:
        """Runs backwards, and writes `gradient`."""
        self.backward()
        for operands in self._to_weights:
            _dot(*operands)
