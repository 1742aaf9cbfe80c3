"""Where each node publishes and serves its metrics."""

import ipaddress
from collections.abc import Mapping
from typing import NamedTuple

from dacnode.basics import digest
from dacnode.errors import SettingError
from dacnode.settings.fleet import NodeSettings

# Below the ports that the kernel hands out to outgoing connections.
FIRST_PORT, PORT_PAIRS = 10_000, 11_000
LOOPBACK = "127.0.0.1"


class Endpoint(NamedTuple):
    """A host and a port."""

    host: str
    port: int

    @classmethod
    def parse(cls, text: str) -> Endpoint:
        host, _, port = text.removeprefix("tcp://").rpartition(":")
        return cls(host.strip("[]"), int(port))

    @property
    def is_loopback(self) -> bool:
        try:
            return ipaddress.ip_address(self.host).is_loopback
        except ValueError:
            return self.host == "localhost"

    @property
    def is_wildcard(self) -> bool:
        return self.host in ("*", "0.0.0.0", "::")

    @property
    def everywhere(self) -> Endpoint:
        """The same port on every interface, for a numeric host."""
        return Endpoint("::" if ":" in self.host else "0.0.0.0", self.port)

    def __str__(self) -> str:
        return f"[{self.host}]:{self.port}" if ":" in self.host else f"{self.host}:{self.port}"


class Endpoints(NamedTuple):
    """Where one node listens, and where others reach it."""

    address: Endpoint
    """Where its neighbours connect."""
    bind: Endpoint
    metrics: Endpoint | None


def assign_endpoints(nodes: Mapping[str, NodeSettings], identity: int) -> dict[str, Endpoints]:
    """A node's default ports follow from the fleet and its id, so others may join and leave."""
    owners: dict[Endpoint, str] = {}
    given: dict[tuple[str, str], Endpoint] = {}
    for name, node in nodes.items():
        for key in ("address", "bind", "metrics"):
            if (text := getattr(node, key)) not in (None, "off"):
                given[name, key] = Endpoint.parse(text)
                if not 0 < given[name, key].port < 65_536:
                    raise SettingError("the port must be from 1 to 65535", "nodes", name, key)
    taken = {endpoint.port for endpoint in given.values()}
    endpoints = {}
    for name, node in nodes.items():
        slot = identity + (int(name) if name.isascii() and name.isdigit() else digest(name))
        for _ in range(PORT_PAIRS):
            port = FIRST_PORT + slot % PORT_PAIRS * 2
            if port not in taken and port + 1 not in taken:
                break
            slot += 1
        taken |= {port, port + 1}
        address = given.get((name, "address"), Endpoint(LOOPBACK, port))
        if address.is_wildcard:
            cause = "no one can connect to a wildcard; put it under `bind`, and name the host here"
            raise SettingError(cause, "nodes", name, "address")
        metrics = (
            None
            if node.metrics == "off"
            else given.get((name, "metrics"), Endpoint(LOOPBACK, port + 1))
        )
        host = LOOPBACK if address.host == "localhost" else address.host
        for key, endpoint in ("address", address), ("metrics", metrics):
            if endpoint is not None:
                on_host = Endpoint(host, endpoint.port)
                if on_host in owners:
                    raise SettingError(
                        f"port {endpoint.port} is also node {owners[on_host]}'s", "nodes", name, key
                    )
                owners[on_host] = name
        endpoints[name] = Endpoints(address, given.get((name, "bind"), address), metrics)
    return endpoints
