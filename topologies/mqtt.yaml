# Three nodes learn the highway over MQTT. In two terminals, in either order:
#
#   dacnode up mqtt.yaml        the nodes, and a broker
#   dacnode serve mqtt.yaml     their plants

seed: 1
steps: 5000
graph: {kind: ring}

mqtt:
  port: 18830          # no `host`, so `up` starts a broker here. Name a host to use your own.

defaults:
  discount: 0.9
  env:
    kind: mqtt
    plant: {kind: highway}   # for `serve`. For a plant of your own: `states: 15` and `actions: 2`

nodes:
  1: {}                                             # lock-step: the plant waits for each action
  2: {env: {mode: deadline, deadline: 0.05}}        # the plant falls back after 50 ms
  3: {env: {mode: shadow}, behavior: [0.5, 0.5]}    # the node only watches another driver
