"""Learn a control policy on each device, and agree on its shared part with neighbours."""
