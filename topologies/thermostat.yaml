# Three rooms learn one thermostat, each through the class in thermostat.py. No broker is needed.
#
#   dacnode up thermostat.yaml
#   dacnode simulate thermostat.yaml

seed: 1
steps: 5000
graph: {kind: ring}

defaults:
  env:
    kind: python
    class: thermostat:Room     # module:Class, beside this file

nodes:
  cellar: {env: {options: {outside: 10}}}
  kitchen: {}
  attic: {env: {options: {outside: 0}}}
