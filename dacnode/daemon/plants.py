"""Steps a node's agent from a plant. Each kind is imported on use, so that a node stays small."""

from typing import TYPE_CHECKING

from dacnode.settings.plants import Mqtt

if TYPE_CHECKING:
    from dacnode.daemon.daemon import Daemon


async def drive_plant(daemon: "Daemon") -> None:
    env = daemon.plan.settings.env
    if isinstance(env, Mqtt):
        from dacnode.daemon.mqtt import MqttService

        await MqttService(daemon, env).run()
