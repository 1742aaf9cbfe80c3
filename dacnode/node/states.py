"""The states of a node's exchange, the events that move it, and which moves there are."""

# Plain integers, since the compiled rounds test them many times a round.
WAITING, STEPPING, FINAL, LEFT, DONE = range(5)
MIXED, PUBLISHED, AGREED, SAID_FAREWELL, STOPPED, RESUMED_DONE = range(6)

TRANSITIONS = {
    WAITING: {MIXED: STEPPING, AGREED: FINAL, STOPPED: LEFT, RESUMED_DONE: DONE},
    STEPPING: {PUBLISHED: WAITING, AGREED: FINAL, STOPPED: LEFT},
    FINAL: {SAID_FAREWELL: DONE, STOPPED: FINAL},
    LEFT: {STOPPED: LEFT},
    DONE: {STOPPED: DONE},
}
"""A node is WAITING for its neighbours' values, or STEPPING through a round. At the end of a run it
sends the FINAL values for a while, and is then DONE. One that is stopped before that has LEFT."""
