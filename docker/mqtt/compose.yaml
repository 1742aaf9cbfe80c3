# Written by dacnode, format 1. Edits are lost when it is written again.
name: dacnode-mqtt
x-node: &shared1
  image: dacnode-mqtt
  pull_policy: never
  depends_on:
    prepare: {condition: service_completed_successfully}
  labels:
    dacnode.topology: "220f4c0c75821f35"
  working_dir: /topology
  restart: on-failure
  init: true
  read_only: true
  tmpfs: [/tmp]
  cap_drop: &shared2 [ALL]
  security_opt: &shared3 ['no-new-privileges:true']
  logging: &shared4
    driver: json-file
    options:
      max-size: "4m"
      max-file: "2"
services:
  prepare:
    image: dacnode-mqtt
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
  broker:
    image: eclipse-mosquitto:2
    user: "10001:10001"
    restart: unless-stopped
    volumes: ['./broker.conf:/mosquitto/config/mosquitto.conf:ro']
    read_only: true
    cap_drop: *shared2
    security_opt: *shared3
    logging: *shared4
  plants:
    <<: *shared1
    command: [serve, /topology/topology.yaml]
    volumes: ['./topology:/topology:ro']
    healthcheck: {disable: true}
volumes:
  keys-node-1: {}
  keys-node-2: {}
  keys-node-3: {}
