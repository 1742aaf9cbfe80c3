# Learns from a CSV of history, and scores policies against it.
#
#   python history.py
#   dacnode simulate history.yaml --out imitation
#   dacnode evaluate history.yaml --policy imitation

steps: 20160
nodes:
  home:
    env: {kind: log, file: history.csv}
