"""The neural policy at one observation: in a learning node, or from a saved file."""

import numpy as np

from dacnode.basics import Floats, Items, Singles
from dacnode.learning.neural.action_code import ActionCode
from dacnode.learning.neural.continuous import spread_of, squash
from dacnode.learning.neural.discrete import softmax
from dacnode.learning.neural.layout import PRIVATE_INPUTS
from dacnode.learning.neural.perceptron import Perceptron, layer_shapes
from dacnode.learning.neural.scales import InputScale
from dacnode.learning.policy_file import PolicyFile
from dacnode.learning.randomness import RandomNumbers
from dacnode.learning.space import Action, Observation, Space


class NeuralActor:
    """Call `see`, then `look`, then `choose`. `chosen` is the code of the latest action.

    It reads its arrays where they lie. After a change to `private`, call `take_up_private`.
    """

    def __init__(
        self, space: Space, width: int, weights: Singles, scale: InputScale, private: Singles
    ) -> None:
        """`private` has the private inputs, and then a flag for each continuous action."""
        self._numbered, self.scale, self.private = space.states is not None, scale, private
        self.code = code = ActionCode(space)
        self._inputs = inputs = len(scale.centres)
        self._network = Perceptron(
            weights, layer_shapes(inputs + PRIVATE_INPUTS, width, code.outputs), 1
        )
        self.layers = self._network.layers
        self._input, self._output = self._network.input, self._network.output
        self.standardised: Items = self._network.input[:inputs, 0]
        self._readings, self._slots = np.zeros((1, inputs), np.float32), np.zeros(1, np.int32)
        self.reading: Items = np.asarray(self._readings)[0]
        self._forbidden = np.zeros((1, sum(code.heads)), np.uint8)
        self._ends: Items = np.cumsum([0, *code.heads]).astype(np.int32)
        self._likeliest = np.zeros(len(code.heads), np.int32)
        self._chances = np.zeros(sum(code.heads))
        self.chosen, self._wired = np.zeros((2, code.size))
        self.take_up_private()

    @classmethod
    def load(cls, stored: PolicyFile) -> NeuralActor:
        network, space = stored.network, stored.space
        assert network is not None
        arrays = stored.shared, network.centres, network.spreads, stored.private
        weights, centres, spreads, private = [np.array(each, np.float32) for each in arrays]
        code, inputs = ActionCode(space), space.size or space.states
        flags = 0 if code.heads else code.size
        if not len(centres) == len(spreads) == inputs or len(private) != PRIVATE_INPUTS + flags:
            raise ValueError("its network does not fit its observations and actions")
        return cls(space, network.width, weights, InputScale(centres, spreads), private)

    def take_up_private(self) -> None:
        self._network.input[self._inputs : -1, 0] = self.private[:PRIVATE_INPUTS]
        self.polarity = 1.0 - 2.0 * self.private[PRIVATE_INPUTS:].astype(float)
        self._polarity = self.polarity

    def see(self, observation: Observation, forbidden: bytes | None) -> None:
        """Writes `reading`. A numbered state becomes a vector with a single 1."""
        if self._numbered:
            state = observation
            self.reading[:] = 0.0
            self.reading[state] = 1.0
        else:
            numbers = observation
            for i in range(self._inputs):
                self.reading[i] = numbers[i]
        for option in range(self._forbidden.shape[1]):
            self._forbidden[0, option] = 0 if forbidden is None else forbidden[option]

    def look(self) -> None:
        """Runs the network, and writes `standardised`."""
        self.scale.standardise(self._readings, self._slots, self._input)
        self._network.forward()
        for head in range(self._likeliest.shape[0]):
            first, end = self._ends[head], self._ends[head + 1]
            self._likeliest[head] = softmax(
                self._output, 0, first, end, self._forbidden, 0, self._chances
            )

    def choose(self, random: RandomNumbers | None) -> None:
        """Draws an action, or with no `random` takes the likeliest."""
        size = self.code.size
        for k in range(size):
            if self.code.heads:
                option = self._likeliest[k] if random is None else self._draw(k, random)
                self.chosen[k] = option - self._ends[k]
            else:
                mean = float(self._output[k, 0])
                if random is not None:
                    mean += spread_of(float(self._output[size + k, 0])) * random.normal()
                self.chosen[k] = squash(mean)

    def chance(self) -> float:
        """That of `chosen`, for discrete actions."""
        chance = 1.0
        for head in range(self._likeliest.shape[0]):
            option = int(self.chosen[head])
            chance *= self._chances[self._ends[head] + option]
        return float(chance)

    def action(self) -> Action:
        """`chosen`, as the task has it."""
        for k in range(self.code.size):
            self._wired[k] = self.chosen[k] * (1.0 if self.code.heads else self._polarity[k])
        return self.code.decode(self._wired)

    def adopt(self, action: Action) -> None:
        """Makes `chosen` the code of a task's action."""
        self.code.encode(action, self.chosen)
        for k in range(self._polarity.shape[0]):
            self.chosen[k] *= self._polarity[k]

    def act(
        self, observation: Observation, forbidden: bytes | None, random: RandomNumbers | None
    ) -> Action:
        self.see(observation, forbidden)
        self.look()
        self.choose(random)
        return self.action()

    def probabilities(self, observation: Observation, forbidden: bytes | None) -> Floats:
        self.see(observation, forbidden)
        self.look()
        return np.array(self._chances)

    def table(self, forbidden: np.ndarray) -> Floats:
        return np.array([self.probabilities(*row) for row in enumerate(map(bytes, forbidden))])

    def _draw(self, head: int, random: RandomNumbers) -> int:
        left = random.uniform()
        for option in range(self._ends[head], self._ends[head + 1]):
            left -= self._chances[option]
            if left < 0:
                return option
        return int(self._likeliest[head])
