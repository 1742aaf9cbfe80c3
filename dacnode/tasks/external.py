"""Tasks that are stepped from outside the node: plants over MQTT, and users' own classes."""

from pathlib import Path

from msgspec.structs import replace

from dacnode.basics import digest
from dacnode.errors import SettingError
from dacnode.settings.fleet import FleetSettings
from dacnode.settings.plants import Mqtt, Python
from dacnode.settings.tasks import Observed
from dacnode.tasks.catalogue import build_task
from dacnode.tasks.declared import declared_names, declared_space
from dacnode.tasks.plant_class import class_task
from dacnode.tasks.task import Task


def plant_task(settings: Mqtt | Python, folder: Path, fleet: FleetSettings) -> Task:
    if isinstance(settings, Python):
        return class_task(settings, folder)
    if (settings.mode == "deadline") != (settings.deadline is not None):
        cause = "`mode: deadline` and `deadline`, the seconds that the plant waits, go together"
        raise SettingError(cause, "mode" if settings.deadline is None else "deadline")
    if settings.plant is None or declares_space(settings):
        space, names = declared_space(settings), declared_names(settings.inputs, settings.actions)
    else:
        served = served_task(settings, folder, fleet)
        space, names = served.space, replace(served.names, by_name=False)
    return Task(space, digest(space), names=names)


def served_task(settings: Mqtt, folder: Path, fleet: FleetSettings) -> Task:
    assert settings.plant is not None
    try:
        return build_task(settings.plant, folder, fleet)
    except SettingError as error:
        raise error.under("plant") from None


def declares_space(settings: Observed) -> bool:
    return any(getattr(settings, key) is not None for key in Observed.__struct_fields__)
