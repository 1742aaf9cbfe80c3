# Eight pendulums learn to swing up together, in under three episodes each. It needs the gym extra.
#
#   dacnode up pendulums.yaml
#   dacnode simulate pendulums.yaml --set graph.kind=none    # the same steps are too few alone

steps: 600
nodes: 8
graph: {kind: ring}

defaults:
  env: {kind: gymnasium, id: Pendulum-v1}    # raw readings, and a continuous torque
