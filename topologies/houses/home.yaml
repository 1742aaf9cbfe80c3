# One house over MQTT. It only watches, until you add `--overlay live.yaml`.
#
#   dacnode up home.yaml --out home
#   python wiring.py 1440                # in a second terminal

mqtt: {port: 18831}

nodes:
  home:
    env: {kind: mqtt, mode: shadow, actions: 3, size: 5}
    record: true
    baseline: heating:thermostat
    safe:
      low: [19.5, null, null, null, null]
      high: [23.5, null, null, null, null]
    hold: 15
