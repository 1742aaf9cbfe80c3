# A hundred nodes, each hearing three others.
steps: 5000
nodes: 100
graph: {kind: random, degree: 3}
defaults:
  env: {kind: highway}
