"""Answers a plant over MQTT."""

import asyncio
import math
from collections import Counter

from dacnode.basics import digest, worth_logging
from dacnode.daemon.host import PlantHost
from dacnode.plant import protocol
from dacnode.plant.access import broker_of, prefix_of
from dacnode.plant.connection import Connection
from dacnode.plant.conversation import Conversation
from dacnode.settings.plants import Mqtt
from dacnode.tasks.readings import PlantAgent

_WATCH_SECONDS = 0.25


class MqttService:
    """One node's connection to the broker, and its conversation with its plant."""

    def __init__(self, host: PlantHost, settings: Mqtt) -> None:
        self._host, self._settings = host, settings
        broker = broker_of(host.topology)
        self._topics = topics = protocol.Topics.of(prefix_of(broker), host.node.name)
        self._conversation = Conversation(PlantAgent(host.node.agent, settings.mode, host.warn))
        self._refused: Counter[str] = Counter()
        self._left = False
        self._connection = Connection(
            broker,
            [topics.observation]
            + [topics.position] * (host.topology.fleet.graph.range is not None),
            self._receive,
            self._announce,
            host.log,
            # With a fixed id, the broker ends a dead predecessor, and its will, before we speak.
            f"dacnode{digest(topics.status):016x}",
            (topics.status, self._status("lost")),
        )

    async def run(self) -> None:
        watching = asyncio.create_task(self._announce_when_done())
        try:
            await self._connection.run(self._leave)
        finally:
            watching.cancel()
            forced = Counter(forced=self._host.node.agent.forced_steps)
            counts = dict(self._conversation.counts + self._refused + forced)
            tally = ", ".join(f"{count} {kind}" for kind, count in counts.items()) or "none"
            self._host.log("info", "plant_tally", f"observations: {tally}", counts=counts)

    def _receive(self, topic: str, payload: bytes, retained: bool) -> None:
        if self._left or not payload:  # an empty message is how a retained one is cleared
            return
        host, conversation = self._host, self._conversation
        self._follow_limit()
        gaps = conversation.counts["gap"]
        try:
            if topic == self._topics.position:
                host.node.agent.position = protocol.read_position(payload)
                host.wake()
                return
            if retained:
                cause = "a retained observation may be of any age: publish without the retain flag"
                raise protocol.ProtocolError("retained", cause)
            reply = conversation.answer(protocol.read_observation(payload))
        except protocol.ProtocolError as error:
            self._refuse(error, payload)
            return
        host.practice.pause()  # learning, and the round's work, wait until the reply has gone
        self._connection.send(
            self._topics.action, protocol.encode(reply), then=host.practice.resume
        )
        if conversation.counts["gap"] > gaps and worth_logging(gaps + 1):
            text = f"picked up episode {reply.episode} at step {reply.step}, after a gap"
            host.log("warning", "plant_gap", text, count=gaps + 1)

    def _refuse(self, error: protocol.ProtocolError, payload: bytes) -> None:
        self._connection.send(self._topics.error, protocol.encode(protocol.refusal(error, payload)))
        self._refused[error.code] += 1
        if worth_logging(count := self._refused[error.code]):
            text = f"refused a {error.code} observation: {error}"
            self._host.log("warning", "plant_refused", text, code=error.code, count=count)

    def _follow_limit(self) -> None:
        node = self._host.node
        self._conversation.most_steps = 0 if node.finished else node.fleet.steps or math.inf

    async def _announce_when_done(self) -> None:
        """The plant need not wait while the rest of the fleet finishes."""
        while not self._host.node.finished:
            await asyncio.sleep(_WATCH_SECONDS)
        self._announce()

    def _leave(self) -> None:
        self._left = True
        self._announce()

    def _announce(self) -> None:
        self._follow_limit()
        status = self._status(
            "done" if self._conversation.done else "stopped" if self._left else "online"
        )
        self._connection.send(self._topics.status, status, retain=True)

    def _status(self, state: protocol.State) -> bytes:
        last, space = self._conversation.order.last, self._host.node.plan.task.space
        return protocol.status(state, self._settings, space, None if last is None else last.session)
