"""Algorithm 1 in plain NumPy, line by line from the paper: the tests' truth, and a speed bar."""

import numpy as np

STATES, ACTIONS = 15, 2
CENTERS = np.arange(1, 14, 2)
CRITIC_FEATURES = np.column_stack(
    [np.exp(-((np.arange(1, STATES + 1)[:, None] - CENTERS) ** 2) / 4), np.ones(STATES)]
)


class PaperAgent:
    """One agent on the highway. `shared` marks the states whose weights are w̄."""

    def __init__(self, behavior, shared, weight=1.0, alpha=0.02, beta=2e-4, tau=1 / 20, gamma=0.9):
        self.behavior, self.alpha, self.tau, self.gamma = behavior, alpha, tau, gamma
        self.gain = beta * np.where(shared, weight, 1.0)[:, None]
        self.theta = np.zeros(CRITIC_FEATURES.shape[1])
        self.w = np.zeros((STATES, ACTIONS))
        self.begin()

    def begin(self):
        self.e, self.f, self.epsilon, self.last_rho = 0.0, 0.0, 0.0, 0.0

    def policy(self, state):
        exponents = np.exp((self.w[state] - self.w[state].max()) / self.tau)  # eq. 44
        return exponents / exponents.sum()

    def learn(self, state, action, reward, next_state, terminated):
        pi, phi = self.policy(state), CRITIC_FEATURES[state]
        rho = pi[action] / self.behavior[action]
        ahead = 0.0 if terminated else self.gamma * self.theta @ CRITIC_FEATURES[next_state]
        delta = reward + ahead - self.theta @ phi  # eq. 7
        carried = self.gamma * self.last_rho
        self.e = phi + carried * self.e  # eq. 8
        self.f = 1 + carried * self.f  # eq. 15
        score = np.zeros((STATES, ACTIONS))  # eq. 45
        score[state] = -pi
        score[state, action] += 1
        self.epsilon = self.f * score + carried * self.epsilon  # eqs. 18 and 19
        self.theta = self.theta + self.alpha * rho * delta * self.e  # eq. 6
        self.w = self.w + self.gain * rho * delta * self.epsilon  # eqs. 20 and 21
        self.last_rho = rho


def mix(agents, matrix, shared):
    """The second half of eq. 20."""
    published = np.array([agent.w[shared].ravel() for agent in agents])
    for agent, mixed in zip(agents, matrix @ published, strict=True):
        agent.w[shared] = mixed.reshape(-1, ACTIONS)


def run_highway(topology, steps, **step_sizes):
    """The whole experiment of a highway topology. Returns the first node's policy."""
    random = np.random.default_rng(topology.fleet.seed).random
    shared, matrix = np.ones(STATES, bool), topology.mixer.matrix()
    nodes = list(topology.nodes.values())
    agents = [PaperAgent(node.behavior, shared, **step_sizes) for node in nodes]
    states = [node.env.start - 1 for node in nodes]
    for _ in range(steps):
        for number, (agent, node) in enumerate(zip(agents, nodes, strict=True)):
            state, env = states[number], node.env
            exits = int(random() < agent.behavior[1])
            moves = random() < (1 - env.exit_stuck if exits else 1 / (state + 1))
            ahead = states[number] = state + moves
            agent.learn(
                state, exits, env.exit_reward if exits else -1.0, ahead, ahead == STATES - 1
            )
            if ahead == env.stop - 1:
                agent.begin()
                states[number] = env.start - 1
        if len(agents) > 1:
            mix(agents, matrix, shared)
    return np.array([agents[0].policy(state) for state in range(STATES)])
