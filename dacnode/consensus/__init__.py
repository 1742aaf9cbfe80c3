"""Graphs, mixing weights, liveness and the wire format."""
