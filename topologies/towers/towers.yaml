# Eight water towers start from their level controller, and learn to pump when power is cheap.
# The action is continuous. It covers 60 days.
#
#   dacnode simulate towers.yaml --out summer
#   dacnode evaluate towers.yaml --policy summer

seed: 1
steps: 17280
graph: {kind: ring}

defaults:
  env: {kind: python, class: "water:Tower"}
  baseline: water:level_controller
  safe:
    low: [1.8, null, null, null]
    high: [5.5, null, null, null]
  hold: 6                      # the pump keeps each speed for half an hour

nodes:
  1: {env: {options: {area: 100, demand: 50}}}
  2: {env: {options: {area: 110, demand: 65}}}
  3: {env: {options: {area: 120, demand: 60}}}
  4: {env: {options: {area: 130, demand: 45}}}
  5: {env: {options: {area: 140, demand: 55}}}
  6: {env: {options: {area: 150, demand: 75}}}
  7: {env: {options: {area: 160, demand: 70}}}
  8: {env: {options: {area: 180, demand: 60}}}
