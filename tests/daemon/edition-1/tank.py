class Tank:
    actions, size = 2, 1

    def reset(self):
        self.level = 0.5
        return [self.level]

    def step(self, action):
        self.level = min(1, max(0, self.level + 0.1 * action - 0.05))
        return [self.level], -abs(self.level - 0.7)
