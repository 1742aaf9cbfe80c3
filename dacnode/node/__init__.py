"""One node as a state machine, with no sockets, clock or global randomness."""
