# Run by version 0.1.0, whose checkpoints and policies lie beside this file. Never remake them.
steps: 600
graph: {kind: none}
nodes:
  car: {env: {kind: gymnasium, id: MountainCar-v0}}
  lake: {env: {kind: gymnasium, id: FrozenLake-v1}}
  log: {env: {kind: log, file: log.csv}}
  tank: {env: {kind: python, class: "tank:Tank"}}
  trap:
    env:
      kind: table
      transitions: [[0, 0, 1, 1, 1], [0, 1, 2, 1, 0], [1, 1, 2, 1, 3], [2, 0, 2, 1, 0]]
