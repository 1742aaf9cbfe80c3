"""amqtt on loopback, as a process: `python -m dacnode.testbed.small_broker PORT`."""

import asyncio
import sys

from amqtt.broker import Broker

from dacnode.topology.addresses import LOOPBACK


async def serve(port: int) -> None:
    listener = {"type": "tcp", "bind": f"{LOOPBACK}:{port}"}
    anyone = {"amqtt.plugins.authentication.AnonymousAuthPlugin": {"allow_anonymous": True}}
    await Broker({"listeners": {"default": listener}, "plugins": anyone}).start()
    await asyncio.Event().wait()


if __name__ == "__main__":
    asyncio.run(serve(int(sys.argv[1])))
