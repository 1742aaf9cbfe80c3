# Written by dacnode, format 1. Edits are lost when it is written again.
seed: 1
steps: 5000
graph:
  edges:
  - [2, 1]
  - [3, 1]
  - [4, 1]
  - [1, 2]
  - [6, 2]
  - [10, 2]
  - [2, 3]
  - [4, 3]
  - [5, 3]
  - [1, 4]
  - [6, 4]
  - [4, 5]
  - [9, 5]
  - [10, 5]
  - [7, 6]
  - [8, 6]
  - [2, 7]
  - [3, 7]
  - [6, 7]
  - [1, 8]
  - [3, 8]
  - [9, 8]
  - [2, 9]
  - [3, 9]
  - [10, 9]
  - [2, 10]
  - [5, 10]
  - [9, 10]
defaults:
  discount: 0.9
  env: {kind: highway, exit_stuck: 0.2, exit_reward: -2.5}
  critic:
    features:
      kind: rbf
      centers: [1, 3, 5, 7, 9, 11, 13]
      variance: 2
  bind: tcp://0.0.0.0:7000
  metrics: "0.0.0.0:7001"
network: {start_timeout: 120}
security: {keys: /keys}
nodes:
  "1":
    behavior: [0.85, 0.15]
    env: {start: 7, stop: 13}
    address: tcp://node-1:7000
  "2":
    behavior: [0.76, 0.24]
    env: {start: 8, stop: 14}
    address: tcp://node-2:7000
  "3":
    behavior: [0.87, 0.13]
    env: {start: 10, stop: 15}
    address: tcp://node-3:7000
  "4":
    behavior: [0.62, 0.38]
    env: {start: 1, stop: 8}
    address: tcp://node-4:7000
  "5":
    behavior: [0.45, 0.55]
    env: {start: 1, stop: 10}
    address: tcp://node-5:7000
  "6":
    behavior: [0.11, 0.89]
    env: {start: 3, stop: 14}
    address: tcp://node-6:7000
  "7":
    behavior: [0.36, 0.64]
    env: {start: 8, stop: 13}
    address: tcp://node-7:7000
  "8":
    behavior: [0.03, 0.97]
    env: {start: 7, stop: 15}
    address: tcp://node-8:7000
  "9":
    behavior: [0.25, 0.75]
    env: {start: 6, stop: 11}
    address: tcp://node-9:7000
  "10":
    behavior: [0.31, 0.69]
    env: {start: 10, stop: 15}
    address: tcp://node-10:7000
