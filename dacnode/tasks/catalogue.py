"""From a node's `env` settings to its task."""

from pathlib import Path

from dacnode.settings.fleet import Env, FleetSettings
from dacnode.settings.tasks import Gymnasium, Highway, Log, Table
from dacnode.tasks.highway import highway_model
from dacnode.tasks.task import Task, finite_task


def build_task(env: Env, folder: Path, fleet: FleetSettings) -> Task:
    """Each kind is imported on use, so that a node loads only its own."""
    match env:
        case Highway():
            return finite_task(highway_model(env))
        case Table():
            from dacnode.tasks.tables import table_model
            from dacnode.tasks.traps import with_restarts

            model = table_model(env)
            return finite_task(model if fleet.edition == 1 else with_restarts(model))
        case Gymnasium():
            from dacnode.tasks.gym import gymnasium_task

            return gymnasium_task(env, folder, fleet.seed)
        case Log():
            from dacnode.tasks.logs import log_task

            return log_task(env, fleet)
        case _:
            from dacnode.tasks.plants import plant_task

            return plant_task(env, folder, fleet)
