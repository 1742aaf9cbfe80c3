# A fleet that any node may join. Only the depot is listed, and the others find each other through it.
#
#   dacnode --id depot --config open-fleet.yaml
#   dacnode --id car-17 --config open-fleet.yaml     # any id, at any time
#   dacnode simulate open-fleet.yaml --set count=50 --set seconds=30

graph:
  kind: open
  links: 6                 # the most that a node keeps
  # range: 300             # link only nodes within 300 m of each other
  # seeds: ["tcp://depot.example:7000"]    # default: the addresses of the first three nodes

# network: {budget: 50000}  # the most bytes a second that each node sends
# security: {keys: keys}    # needed off loopback; see dacnode keygen

defaults:
  env: {kind: highway}
  rate: 200

nodes:
  depot: {}
