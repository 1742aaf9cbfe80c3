# Written by dacnode, format 1. Edits are lost when it is written again.
name: dacnode-highway
x-node: &shared1
  image: dacnode-highway
  pull_policy: never
  depends_on:
    prepare: {condition: service_completed_successfully}
  labels:
    dacnode.topology: "787a5f3d71802719"
  working_dir: /topology
  restart: on-failure
  init: true
  read_only: true
  tmpfs: [/tmp]
  cap_drop: [ALL]
  security_opt: ['no-new-privileges:true']
  logging:
    driver: json-file
    options:
      max-size: "4m"
      max-file: "2"
services:
  prepare:
    image: dacnode-highway
    pull_policy: build
    build:
      context: "../.."
      dockerfile: docker/Dockerfile
      args:
        EXTRAS: ""
        REQUIREMENTS: ""
    entrypoint:
    - python
    - "-I"
    - "-m"
    - dacnode.testbed.prepare
    user: "0:0"
    network_mode: none
    cap_drop: [ALL]
    cap_add: [CHOWN, DAC_OVERRIDE, FOWNER]
    healthcheck: {disable: true}
    volumes:
    - ./topology:/topology:ro
    - ".:/results"
    - keys-node-1:/keys/node-1
    - keys-node-2:/keys/node-2
    - keys-node-3:/keys/node-3
    - keys-node-4:/keys/node-4
    - keys-node-5:/keys/node-5
    - keys-node-6:/keys/node-6
    - keys-node-7:/keys/node-7
    - keys-node-8:/keys/node-8
    - keys-node-9:/keys/node-9
    - keys-node-10:/keys/node-10
  node-1:
    <<: *shared1
    command: [--id=1, --config=/topology/topology.yaml, --out=/results, --log-format=json]
    volumes: ['./topology:/topology:ro', 'keys-node-1:/keys:ro', './node-1:/results/node-1']
    dns: "127.0.0.1"
    ports:
    - "127.0.0.1::7001"
  node-2:
    <<: *shared1
    command: [--id=2, --config=/topology/topology.yaml, --out=/results, --log-format=json]
    volumes: ['./topology:/topology:ro', 'keys-node-2:/keys:ro', './node-2:/results/node-2']
    dns: "127.0.0.1"
    ports:
    - "127.0.0.1::7001"
  node-3:
    <<: *shared1
    command: [--id=3, --config=/topology/topology.yaml, --out=/results, --log-format=json]
    volumes: ['./topology:/topology:ro', 'keys-node-3:/keys:ro', './node-3:/results/node-3']
    dns: "127.0.0.1"
    ports:
    - "127.0.0.1::7001"
  node-4:
    <<: *shared1
    command: [--id=4, --config=/topology/topology.yaml, --out=/results, --log-format=json]
    volumes: ['./topology:/topology:ro', 'keys-node-4:/keys:ro', './node-4:/results/node-4']
    dns: "127.0.0.1"
    ports:
    - "127.0.0.1::7001"
  node-5:
    <<: *shared1
    command: [--id=5, --config=/topology/topology.yaml, --out=/results, --log-format=json]
    volumes: ['./topology:/topology:ro', 'keys-node-5:/keys:ro', './node-5:/results/node-5']
    dns: "127.0.0.1"
    ports:
    - "127.0.0.1::7001"
  node-6:
    <<: *shared1
    command: [--id=6, --config=/topology/topology.yaml, --out=/results, --log-format=json]
    volumes: ['./topology:/topology:ro', 'keys-node-6:/keys:ro', './node-6:/results/node-6']
    dns: "127.0.0.1"
    ports:
    - "127.0.0.1::7001"
  node-7:
    <<: *shared1
    command: [--id=7, --config=/topology/topology.yaml, --out=/results, --log-format=json]
    volumes: ['./topology:/topology:ro', 'keys-node-7:/keys:ro', './node-7:/results/node-7']
    dns: "127.0.0.1"
    ports:
    - "127.0.0.1::7001"
  node-8:
    <<: *shared1
    command: [--id=8, --config=/topology/topology.yaml, --out=/results, --log-format=json]
    volumes: ['./topology:/topology:ro', 'keys-node-8:/keys:ro', './node-8:/results/node-8']
    dns: "127.0.0.1"
    ports:
    - "127.0.0.1::7001"
  node-9:
    <<: *shared1
    command: [--id=9, --config=/topology/topology.yaml, --out=/results, --log-format=json]
    volumes: ['./topology:/topology:ro', 'keys-node-9:/keys:ro', './node-9:/results/node-9']
    dns: "127.0.0.1"
    ports:
    - "127.0.0.1::7001"
  node-10:
    <<: *shared1
    command: [--id=10, --config=/topology/topology.yaml, --out=/results, --log-format=json]
    volumes: ['./topology:/topology:ro', 'keys-node-10:/keys:ro', './node-10:/results/node-10']
    dns: "127.0.0.1"
    ports:
    - "127.0.0.1::7001"
volumes:
  keys-node-1: {}
  keys-node-2: {}
  keys-node-3: {}
  keys-node-4: {}
  keys-node-5: {}
  keys-node-6: {}
  keys-node-7: {}
  keys-node-8: {}
  keys-node-9: {}
  keys-node-10: {}
