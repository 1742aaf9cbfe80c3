# An overlay for home.yaml: the node acts, and the house waits a second for each action.

nodes:
  home:
    env: {mode: deadline, deadline: 1}
