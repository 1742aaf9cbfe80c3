"""A connection to the broker that comes back by itself, which aiomqtt's does not.

Nothing is queued in either direction. Each side of the protocol resends what matters.
"""

import asyncio
import contextlib
import logging
import os
import socket
import ssl
from collections.abc import AsyncIterator, Callable, Sequence

import aiomqtt

from dacnode.basics import Logger
from dacnode.errors import RunError
from dacnode.plant.access import credentials, endpoint_of
from dacnode.plant.bounded import BoundedClient, HungUp, Receiver
from dacnode.settings.plants import Broker

_FIRST_RETRY, _LONGEST_RETRY = 0.05, 2.0
_TIMEOUT = 10.0
_FLUSH_SECONDS = 2.0
_FILTERS_AT_ONCE = 8  # AWS IoT allows no more in one SUBSCRIBE
_DENIED = 4, 5, 134, 135  # a bad password, or not authorised: in MQTT 3 and in MQTT 5
_FIRST_REFUSAL = 0x80  # of the answers to a subscription; lower ones are a QoS
_OTHER_WAYS = ": it may need TLS, or another `mqtt.websocket`"
_NO_DELAY = socket.IPPROTO_TCP, socket.TCP_NODELAY, 1  # or QoS 1 stalls for 40 ms each way

# Its failures reach the user through `log`, once and in plain words.
_SILENT = logging.Logger("dacnode.mqtt", logging.CRITICAL)


class Connection:
    """Subscribes to `topics`, and again after each loss of the broker."""

    def __init__(
        self,
        broker: Broker,
        topics: Sequence[str],
        receive: Receiver,
        joined: Callable[[], None],
        log: Logger,
        identifier: str | None = None,
        will: tuple[str, bytes] | None = None,
        retains_will: bool = True,
    ) -> None:
        """`receive` gets a topic, a payload and its retained flag. `joined` follows subscribing."""
        self.endpoint = endpoint_of(broker)
        self._broker, self._topics, self._log = broker, topics, log
        self._receive, self._joined = receive, joined
        self._password, self._tls = credentials(broker)
        self._identifier = identifier or f"dacnode{os.urandom(8).hex()}"  # some brokers need one
        # QoS 0: a broker hangs up on a will above its highest, before it has said what that is.
        self._will = will and aiomqtt.Will(*will, qos=0, retain=retains_will)
        self._client: BoundedClient | None = None
        self._qos = 0
        self._failure: Exception | None = None
        self._ever_joined = asyncio.Event()
        self._complained = False

    @property
    def is_up(self) -> bool:
        return self._client is not None

    def send(
        self,
        topic: str,
        payload: bytes,
        retain: bool = False,
        then: Callable[[], None] | None = None,
    ) -> None:
        """Drops the message if the broker is away. `then` follows once the broker has it."""
        if self._client is not None:
            self._client.send(topic, payload, self._qos, retain, then)

    @contextlib.asynccontextmanager
    async def running(self, leaving: Callable[[], None] = lambda: None) -> AsyncIterator[None]:
        """Runs beside the block. If the connection fails for good, so does the block."""
        try:
            async with asyncio.TaskGroup() as group:
                task = group.create_task(self.run(leaving))
                yield
                task.cancel()
        except ExceptionGroup as failures:
            raise failures.exceptions[0] from None

    async def wait_until_joined(self, patience: float) -> None:
        try:
            await asyncio.wait_for(self._ever_joined.wait(), patience)
        except TimeoutError:
            raise RunError(f"cannot reach the broker at {self.endpoint}") from None

    async def run(self, leaving: Callable[[], None] = lambda: None) -> None:
        """Until cancelled. What `leaving` sends goes out first: a clean exit fires no will."""
        self._task = asyncio.current_task()
        pause = _FIRST_RETRY
        loop = asyncio.get_running_loop()
        try:
            while True:
                began = loop.time()
                try:
                    await self._stay_connected(leaving)
                except aiomqtt.MqttError as error:
                    self._heed_cancellation()
                    if isinstance(error, HungUp) and not self._ever_joined.is_set():
                        await self._check_will()
                    self._complain(error)
                lasted = loop.time() - began > 2 * _LONGEST_RETRY
                pause = _FIRST_RETRY if lasted else min(2 * pause, _LONGEST_RETRY)
                await asyncio.sleep(pause)
        except asyncio.CancelledError:
            if self._failure is not None:
                raise self._failure from None
            raise

    async def _stay_connected(self, leaving: Callable[[], None]) -> None:
        async with self._new_client(self._will) as client:
            self._client, self._qos = client, 0
            try:
                await self._subscribe(client)
                self._heed_cancellation()
                self._ever_joined.set()
                self._complained = False
                self._log("info", "broker_joined", f"connected to the broker at {self.endpoint}")
                self._joined()
                await anext(client.messages)  # yields nothing, and raises when the line drops
            except asyncio.CancelledError:
                leaving()
                with contextlib.suppress(TimeoutError):
                    await asyncio.wait_for(client.flush(), _FLUSH_SECONDS)
                raise
            finally:
                self._client = None

    def _heed_cancellation(self) -> None:
        """aiomqtt's waits can swallow one, or replace it with an error of their own."""
        if self._task is not None and self._task.cancelling():
            raise asyncio.CancelledError

    async def _subscribe(self, client: BoundedClient) -> None:
        """What the broker grants is also the highest QoS that it lets us publish at."""
        wanted = [(topic, int(self._broker.qos)) for topic in self._topics]
        starts = range(0, len(wanted), _FILTERS_AT_ONCE)
        answers = await asyncio.gather(
            *(client.subscribe(wanted[start : start + _FILTERS_AT_ONCE]) for start in starts)
        )
        granted = [
            code if isinstance(code, int) else code.value for each in answers for code in each
        ]
        for topic, code in zip(self._topics, granted, strict=False):
            if code >= _FIRST_REFUSAL:
                raise RunError(f"the broker at {self.endpoint} does not let us read {topic}")
        self._qos = min([self._broker.qos, *granted])

    async def _check_will(self) -> None:
        """A broker gives no reason for hanging up, so try without the will, and with it again."""
        if (
            self._will
            and self._will.retain
            and await self._accepts(None)
            and not await self._accepts(self._will)
        ):
            raise RunError(
                f"the broker at {self.endpoint} does not allow a retained message on "
                f"{self._will.topic}, which is how plants learn a node's status. Allow it: "
                "in mosquitto, with `retain_available true`"
            )

    async def _accepts(self, will: aiomqtt.Will | None) -> bool:
        accepted = False
        with contextlib.suppress(aiomqtt.MqttError):
            async with self._new_client(will):
                accepted = True
        self._heed_cancellation()
        return accepted

    def _new_client(self, will: aiomqtt.Will | None) -> BoundedClient:
        return BoundedClient(
            *self.endpoint,
            self._deliver,
            username=self._broker.username,
            password=self._password,
            tls_context=self._tls,
            identifier=self._identifier,
            will=will,
            keepalive=self._broker.keepalive,
            timeout=_TIMEOUT,
            logger=_SILENT,
            socket_options=[_NO_DELAY],
            transport="websockets" if self._broker.websocket else "tcp",
            websocket_path=self._broker.websocket,
        )

    def _deliver(self, topic: str, payload: bytes, retained: bool) -> None:
        try:
            self._receive(topic, payload, retained)
        except Exception as error:  # aiomqtt would take it for a lost connection
            if self._failure is None and self._task is not None:
                self._failure = error
                self._task.cancel()

    def _complain(self, error: aiomqtt.MqttError) -> None:
        """Wrong credentials end a run that never connected. Later, they may be a passing fault."""
        denied = any(getattr(error, "rc", None) == code for code in _DENIED)
        untrusted = isinstance(error.__context__, ssl.SSLCertVerificationError)
        if (denied or untrusted) and not self._ever_joined.is_set():
            what = "refused the username or password" if denied else "is not trusted"
            raise RunError(f"the broker at {self.endpoint} {what}: {error}") from None
        if not self._complained:
            self._complained = True
            what = "lost the" if self._ever_joined.is_set() else "cannot reach the"
            hint = ""
            if isinstance(error, HungUp):
                hint = ": it may need a client certificate" if self._tls else _OTHER_WAYS
            text = f"{what} broker at {self.endpoint} ({error}{hint}); trying again"
            self._log("warning", "broker_lost", text)
