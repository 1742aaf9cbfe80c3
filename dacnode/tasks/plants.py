"""Tasks that are stepped from outside the node: plants over MQTT, and users' own classes."""

from pathlib import Path

from dacnode.learning.stream import digest
from dacnode.settings.plants import Mqtt, Python
from dacnode.tasks.task import Task, declared_space


def plant_task(settings: Mqtt | Python, folder: Path) -> Task:
    space = declared_space(settings)
    return Task(space, digest(space))
