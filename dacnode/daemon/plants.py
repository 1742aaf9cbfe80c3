"""Steps a node's agent from a plant. Each kind is imported on use, so that a node stays small."""

import math
from typing import TYPE_CHECKING

from dacnode.settings.plants import Mqtt, Python

if TYPE_CHECKING:
    from dacnode.daemon.daemon import Daemon


async def drive_plant(daemon: "Daemon") -> None:
    match daemon.plan.settings.env:
        case Mqtt() as env:
            from dacnode.daemon.mqtt import MqttService

            await MqttService(daemon, env).run()
        case Python() as env:
            from dacnode.daemon.device import DeviceService

            await DeviceService(daemon, env).run()


def steps_allowed(daemon: "Daemon") -> float:
    """A plant's steps come between the node's turns, so they check the limit themselves."""
    return 0 if daemon.node.pacing.finished else daemon.topology.fleet.steps or math.inf


def worth_logging(count: int) -> bool:
    """The first, second, fourth and so on: a plant gone wrong cannot fill the disk."""
    return count & (count - 1) == 0
