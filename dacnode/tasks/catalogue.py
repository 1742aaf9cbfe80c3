"""From a node's `env` settings to its task."""

from pathlib import Path

from dacnode.settings.fleet import FleetSettings
from dacnode.settings.plants import Mqtt, Python
from dacnode.settings.tasks import Gymnasium, Highway, Log, Table
from dacnode.tasks.highway import highway_model
from dacnode.tasks.task import Task, finite_task


def build_task(
    env: Highway | Table | Gymnasium | Log | Mqtt | Python, folder: Path, fleet: FleetSettings
) -> Task:
    """Each kind is imported on use, so that a node loads only its own."""
    match env:
        case Highway():
            return finite_task(highway_model(env))
        case Table():
            from dacnode.tasks.tables import table_task

            return table_task(env, fleet.edition)
        case Gymnasium():
            from dacnode.tasks.gym import gymnasium_task

            return gymnasium_task(env, folder, fleet.seed)
        case Log():
            from dacnode.tasks.logs import log_task

            return log_task(env, folder, fleet)
        case _:
            from dacnode.tasks.external import plant_task

            return plant_task(env, folder, fleet)
