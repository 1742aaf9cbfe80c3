# The paper's Experiment 2: ten vehicles, one task, and none of them sees the whole road.
seed: 1
steps: 5000

graph:   # the paper does not give its graph: here each node hears two or three others
  edges: [[2, 1], [3, 1], [4, 1], [1, 2], [6, 2], [10, 2], [2, 3], [4, 3], [5, 3], [1, 4],
          [6, 4], [4, 5], [9, 5], [10, 5], [7, 6], [8, 6], [2, 7], [3, 7], [6, 7], [1, 8],
          [3, 8], [9, 8], [2, 9], [3, 9], [10, 9], [2, 10], [5, 10], [9, 10]]

defaults:
  discount: 0.9
  env: {kind: highway, exit_stuck: 0.2, exit_reward: -2.5}
  critic:
    features: {kind: rbf, centers: [1, 3, 5, 7, 9, 11, 13], variance: 2}

nodes:
  1: {behavior: [0.85, 0.15], env: {start: 7, stop: 13}}
  2: {behavior: [0.76, 0.24], env: {start: 8, stop: 14}}
  3: {behavior: [0.87, 0.13], env: {start: 10, stop: 15}}
  4: {behavior: [0.62, 0.38], env: {start: 1, stop: 8}}
  5: {behavior: [0.45, 0.55], env: {start: 1, stop: 10}}
  6: {behavior: [0.11, 0.89], env: {start: 3, stop: 14}}
  7: {behavior: [0.36, 0.64], env: {start: 8, stop: 13}}
  8: {behavior: [0.03, 0.97], env: {start: 7, stop: 15}}
  9: {behavior: [0.25, 0.75], env: {start: 6, stop: 11}}
  10: {behavior: [0.31, 0.69], env: {start: 10, stop: 15}}
