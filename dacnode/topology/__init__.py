"""Reads a topology file and makes every check that a run would."""
