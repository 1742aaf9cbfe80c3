"""The Python interface, for notebooks and for nodes inside other programs."""
