"""Plants: the MQTT protocol, and both of its sides."""
