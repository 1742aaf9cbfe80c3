"""Finds a fleet's nodes and asks each for its status. It never joins the exchange."""

import asyncio
import contextlib
import os
import subprocess
from collections.abc import Mapping
from pathlib import Path
from typing import Annotated, Any, Literal, NamedTuple

import msgspec

from dacnode.daemon.threads import Detached
from dacnode.errors import InputError
from dacnode.settings.fleet import HostPort
from dacnode.storage.files import read_json
from dacnode.storage.folder import NodeFolder
from dacnode.testbed.bundle import METRICS_PORT, service_name
from dacnode.testbed.manifest import is_generated
from dacnode.topology.addresses import LOOPBACK, Endpoint
from dacnode.topology.topology import Topology

_PATIENCE_SECONDS = 2
_AT_ONCE = 200
_MOST_BYTES = 4_000_000


class Target(NamedTuple):
    """A node whose status is to be fetched."""

    endpoint: Endpoint | None
    expected: dict[str, str]
    """What the answer must say for it to be this node's."""
    folder: NodeFolder | None = None


class _Link(msgspec.Struct):
    alive: bool
    age: float | None
    missed: int
    drops: dict[str, int]


class _Status(msgspec.Struct, rename={"mean_return": "return"}):
    """What the table relies on."""

    state: Annotated[str, msgspec.Meta(pattern=r"^[a-z]{1,20}\Z")]
    steps: int
    rounds: int
    seconds: float
    td_error: float | None
    mean_return: float | None
    disagreement: float | None
    neighbours: dict[str, _Link]
    return_per: Literal["episode", "step"] = "episode"
    takeovers: dict[str, int] = {}
    save_error: str | None = None
    outliers: int = 0
    bytes_sent: int = 0
    opposed: list[str] = []
    left_out: list[str] = []


class _Endpoints(msgspec.Struct):
    address: HostPort
    metrics: HostPort | None = None


class _Settings(msgspec.Struct):
    node: str
    position: int
    endpoints: _Endpoints


def targets_of_topology(topology: Topology) -> dict[str, Target]:
    return {
        name: Target(_reachable(ends.metrics, ends.address), {"fleet": str(topology.identity)})
        for name, ends in topology.endpoints.items()
    }


def targets_of_run(run: Path) -> dict[str, Target]:
    nodes = sorted(map(_settings, run.glob("node-*/settings.json")), key=lambda s: s.position)
    if not nodes:
        raise InputError(f"no node has started in {run}: it has no node-*/settings.json")
    published = _published(run) if is_generated(run / "compose.yaml") else None
    targets = {}
    for node in nodes:
        folder, service = NodeFolder(run, node.node), service_name(node.node)
        address = Endpoint.parse(node.endpoints.address)
        if published is not None and address.host == service:
            targets[node.node] = Target(published.get(service), {}, folder)
        else:
            metrics = Endpoint.parse(node.endpoints.metrics) if node.endpoints.metrics else None
            expected = {"folder": str(folder.path.resolve())}
            targets[node.node] = Target(_reachable(metrics, address), expected, folder)
    return targets


async def survey(targets: Mapping[str, Target]) -> dict[str, dict[str, Any]]:
    """Each node's status, with `live`. A silent one has its last record, and `error`."""
    asyncio.get_running_loop().set_default_executor(Detached())  # for stalled name lookups
    turns = asyncio.Semaphore(_AT_ONCE)

    async def look(name: str, target: Target) -> dict[str, Any]:
        if target.endpoint is None:
            return _last_record(target.folder) | {
                "live": False,
                "error": "it is not running, or `metrics` is off",
            }
        try:
            async with turns, asyncio.timeout(_PATIENCE_SECONDS):
                answer = await _ask(target.endpoint)
            if all(answer.pop(k, None) == v for k, v in (target.expected | {"node": name}).items()):
                kept = answer.keys() - {"version", "fleet", "folder"}
                return {k: v for k, v in answer.items() if k in kept} | {"live": True}
            cause = "a node of another run answers"
        except OSError as error:
            cause = (
                os.strerror(error.errno)
                if isinstance(error, ConnectionError) and error.errno
                else str(error) or "no answer"
            )
        except ValueError, OverflowError, RecursionError:
            cause = "what answers is not a dacnode"
        return _last_record(target.folder) | {"live": False, "error": f"{target.endpoint}: {cause}"}

    found = await asyncio.gather(*(look(name, target) for name, target in targets.items()))
    return dict(zip(targets, found, strict=True))


async def _ask(endpoint: Endpoint) -> dict[str, Any]:
    reader, writer = await asyncio.open_connection(*endpoint)
    with contextlib.closing(writer):
        writer.write(b"GET /status HTTP/1.0\r\n\r\n")
        answer = b""
        while len(answer) < _MOST_BYTES and (part := await reader.read(_MOST_BYTES)):
            answer += part
    return _checked(msgspec.json.decode(answer.partition(b"\r\n\r\n")[2]))


def _checked(record: Any) -> dict[str, Any]:
    msgspec.convert(record, _Status)
    return {key: value for key, value in record.items() if key != "policy"}


def _last_record(folder: NodeFolder | None) -> dict[str, Any]:
    """How it ended, unless it was started again since: then it was killed, or is out of reach."""
    if folder is not None:
        with contextlib.suppress(OSError, ValueError, LookupError, TypeError):
            if folder.result.stat().st_mtime_ns >= folder.settings.stat().st_mtime_ns:
                return _checked(read_json(folder.result)["nodes"][folder.name])
        with (
            contextlib.suppress(OSError, ValueError, LookupError),
            folder.history.open("rb") as file,
        ):
            file.seek(max(0, file.seek(0, os.SEEK_END) - 200_000))
            last = _checked(msgspec.json.decode(file.read().split(b"\n")[-2]))
            return last | {"state": "unreachable"}
    return {"state": "unreachable"}


def _reachable(metrics: Endpoint | None, address: Endpoint) -> Endpoint | None:
    if metrics is not None and metrics.host in ("0.0.0.0", "::"):
        return Endpoint(address.host, metrics.port)
    return metrics


def _settings(path: Path) -> _Settings:
    try:
        return msgspec.convert(read_json(path), _Settings)
    except msgspec.ValidationError as error:
        raise InputError(f"{path}: {error}") from None


def _published(run: Path) -> dict[str, Endpoint]:
    """The host ports that Docker gave the running containers' metrics, by service."""
    command = ["docker", "compose", "--file", str(run / "compose.yaml"), "ps", "--format", "json"]
    try:
        listing = subprocess.run(command, capture_output=True, timeout=20, check=True).stdout
    except OSError, subprocess.SubprocessError:
        return {}  # a copy of the folder on a machine without Docker still has its last records
    return {
        container["Service"]: Endpoint(LOOPBACK, port["PublishedPort"])
        for container in msgspec.json.Decoder().decode_lines(listing)
        for port in container["Publishers"] or ()
        if port["TargetPort"] == METRICS_PORT and port["PublishedPort"]
    }
