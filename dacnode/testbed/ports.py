"""Free ports on loopback."""

import contextlib
import socket
import sys

from dacnode.topology.addresses import LOOPBACK, Endpoint


def reserve_port(stack: contextlib.ExitStack | contextlib.AsyncExitStack) -> Endpoint:
    """On Linux the port stays ours until `stack` closes, yet a child can listen on it."""
    holder = stack.enter_context(socket.socket())
    holder.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, 1)
    holder.bind((LOOPBACK, 0))
    endpoint = Endpoint(*holder.getsockname())
    if sys.platform != "linux":
        holder.close()
    return endpoint
