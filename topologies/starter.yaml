# Three vehicles learn one highway together.
#
#   dacnode up starter.yaml                  all three, as local processes
#   dacnode --id 1 --config starter.yaml     one of them; start the others in any order
#   dacnode simulate starter.yaml            all three in one process, reproducibly

seed: 1
steps: 5000            # per node; leave it out to run until stopped

graph:
  edges:               # [a, b]: b listens to a. Or generate them, as with `kind: ring`.
    - [1, 2]
    - [2, 3]
    - [3, 1]

defaults:              # every node starts from these
  discount: 0.9
  env:
    kind: highway      # 15 states; in each, stay (action 0) or exit (action 1)
    exit_stuck: 0.2
    exit_reward: -2.5

nodes:                 # each id, and what it changes
  1: {}                          # follows its own policy, with a little exploration
  2: {behavior: [0.8, 0.2]}      # learns off-policy from a driver who mostly stays
  3: {behavior: [0.3, 0.7], env: {start: 8}}
