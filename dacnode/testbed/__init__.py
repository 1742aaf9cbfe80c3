"""Runs a fleet as local processes, containers or pods."""
