"""The tasks that run outside the node's own loop: plants over MQTT, and users' classes."""

from typing import Annotated, Any, Literal

from msgspec import Meta

from dacnode.settings.base import FilePath, ImportPath, Name, Positive, Settings
from dacnode.settings.tasks import Gymnasium, Highway, Observed, Table

Mode = Literal["lockstep", "deadline", "shadow"]
Host = Annotated[str, Meta(pattern=r"^[\w.:%-]{1,253}\Z", description="a host name or address")]
WebPath = Annotated[str, Meta(pattern=r"^/[!-~]{0,2000}\Z", description="a path such as /mqtt")]
Prefix = Annotated[
    str,
    Meta(
        pattern=r"^(?!\$)[^+#\x00-\x1f\x7f-\x9f]{0,199}[^/+#\x00-\x1f\x7f-\x9f]\Z",
        description="a topic with no + or #, no $ first and no / last",
    ),
]


class Broker(Settings, frozen=True):
    """How to reach an MQTT broker. Its keywords are the keys under `mqtt` in a topology."""

    host: Host | None = None
    port: Annotated[int, Meta(ge=1, le=65_535)] | None = None
    websocket: WebPath | None = None
    prefix: Prefix | None = None
    qos: Literal[0, 1] = 1
    keepalive: Annotated[int, Meta(ge=1, le=65_535)] = 10
    tls: bool | None = None
    ca_file: FilePath | None = None
    cert_file: FilePath | None = None
    key_file: FilePath | None = None
    username: Name | None = None
    password_env: Name | None = None
    password_file: FilePath | None = None
    insecure: bool = False


class Mqtt(Observed, frozen=True, kw_only=True, tag="mqtt"):
    """`plant` is what `dacnode serve` runs for this node. It also declares the observations."""

    mode: Mode = "lockstep"
    deadline: Positive | None = None
    plant: Highway | Table | Gymnasium | None = None


class Python(Observed, frozen=True, kw_only=True, tag="python", rename={"class_path": "class"}):
    """A plant that is the user's own class."""

    class_path: ImportPath
    options: dict[str, Any] = {}
    mode: Literal["lockstep", "shadow"] = "lockstep"
