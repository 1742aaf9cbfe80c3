# Written by dacnode, format 1. Edits are lost when it is written again.
seed: 1
steps: 5000
graph: {kind: ring}
mqtt: {port: 1883, host: broker}
defaults:
  discount: 0.9
  env:
    kind: mqtt
    plant: {kind: highway}
  bind: tcp://0.0.0.0:7000
  metrics: "0.0.0.0:7001"
network: {start_timeout: 120}
security: {keys: /keys}
nodes:
  "1": {address: 'tcp://node-1:7000'}
  "2":
    env: {mode: deadline, deadline: 0.05}
    address: tcp://node-2:7000
  "3":
    env: {mode: shadow}
    behavior: [0.5, 0.5]
    address: tcp://node-3:7000
