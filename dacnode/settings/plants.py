"""The tasks that run outside the node's own loop: plants over MQTT, and users' classes."""

from typing import Any

from dacnode.settings.base import ImportPath, Settings
from dacnode.settings.tasks import Observed


class Broker(Settings, frozen=True):
    """The top-level `mqtt` key."""

    host: str | None = None
    port: int = 1883


class Mqtt(Observed, frozen=True, kw_only=True, tag="mqtt"):
    pass


class Python(Observed, frozen=True, kw_only=True, tag="python", rename={"class_path": "class"}):
    class_path: ImportPath
    options: dict[str, Any] = {}
