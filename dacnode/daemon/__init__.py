"""Runs one node under asyncio: sockets, signals and files."""
