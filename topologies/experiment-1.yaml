# The paper's Experiment 1: ten different tasks that share the policy of the middle states.
# To share the final states instead: --set 'defaults.actor.shared_states=[11,12,13,14,15]'
seed: 1
steps: 50000

graph:   # the paper does not give its graph: here each node hears two or three others
  edges: [[2, 1], [3, 1], [4, 1], [1, 2], [6, 2], [10, 2], [2, 3], [4, 3], [5, 3], [1, 4],
          [6, 4], [4, 5], [9, 5], [10, 5], [7, 6], [8, 6], [2, 7], [3, 7], [6, 7], [1, 8],
          [3, 8], [9, 8], [2, 9], [3, 9], [10, 9], [2, 10], [5, 10], [9, 10]]

defaults:
  discount: 0.9
  env: {kind: highway}
  critic:
    features: {kind: rbf, centers: [1, 3, 5, 7, 9, 11, 13], variance: 2}
  actor: {shared_states: [6, 7, 8, 9, 10]}

nodes:
  1: {behavior: [0.85, 0.15], env: {exit_stuck: 0.9, exit_reward: -2.5}}
  2: {behavior: [0.76, 0.24], env: {exit_stuck: 0.8, exit_reward: -3.5}}
  3: {behavior: [0.87, 0.13], env: {exit_stuck: 0.7, exit_reward: -1.5}}
  4: {behavior: [0.62, 0.38], env: {exit_stuck: 0.6, exit_reward: -5.5}}
  5: {behavior: [0.45, 0.55], env: {exit_stuck: 0.65, exit_reward: -4}}
  6: {behavior: [0.11, 0.89], env: {exit_stuck: 0.85, exit_reward: -6}}
  7: {behavior: [0.36, 0.64], env: {exit_stuck: 0.75, exit_reward: -8}}
  8: {behavior: [0.03, 0.97], env: {exit_stuck: 0.65, exit_reward: -1}}
  9: {behavior: [0.25, 0.75], env: {exit_stuck: 0.8, exit_reward: -2.5}}
  10: {behavior: [0.31, 0.69], env: {exit_stuck: 0.9, exit_reward: -3}}
