"""A connection to the broker that comes back by itself, which aiomqtt's does not.

Nothing is queued in either direction. Each side of the protocol resends what matters.
"""

import asyncio
import contextlib
import logging
import socket
import ssl
from collections.abc import AsyncIterator, Callable, Sequence

import aiomqtt

from dacnode.basics import Logger
from dacnode.errors import RunError
from dacnode.plant.access import credentials, endpoint_of
from dacnode.settings.plants import Broker

Receiver = Callable[[str, bytes, bool], None]

_FIRST_RETRY, _LONGEST_RETRY = 0.05, 2.0
_TIMEOUT = 10.0
_FLUSH_SECONDS = 2.0
_MOST_UNCONFIRMED = 20_000
_DENIED = 4, 5, 134, 135  # a bad password, or not authorised: in MQTT 3 and in MQTT 5
_NO_DELAY = socket.IPPROTO_TCP, socket.TCP_NODELAY, 1  # or QoS 1 stalls for 40 ms each way

# Its failures reach the user through `log`, once and in plain words.
_SILENT = logging.Logger("dacnode.mqtt", logging.CRITICAL)


class Connection:
    def __init__(
        self,
        broker: Broker,
        topics: Sequence[str],
        receive: Receiver,
        joined: Callable[[], None],
        log: Logger,
        identifier: str | None = None,
        will: tuple[str, bytes] | None = None,
    ) -> None:
        """`receive` gets a topic, a payload and its retained flag. `joined` follows subscribing."""
        self.endpoint = endpoint_of(broker)
        self._broker, self._topics, self._log = broker, topics, log
        self._receive, self._joined = receive, joined
        self._password, self._tls = credentials(broker)
        self._identifier = identifier
        self._will = will and aiomqtt.Will(*will, qos=1, retain=True)
        self._client: aiomqtt.Client | None = None
        self._sending: set[asyncio.Task[None]] = set()
        self._failure: Exception | None = None
        self._ever_joined = asyncio.Event()
        self._complained = False

    def send(
        self,
        topic: str,
        payload: bytes,
        retain: bool = False,
        then: Callable[[], None] = lambda: None,
    ) -> None:
        """Drops the message if the broker is away. `then` follows once the broker has it."""
        if self._client is not None and len(self._sending) < _MOST_UNCONFIRMED:
            task = asyncio.create_task(self._publish(self._client, topic, payload, retain, then))
            self._sending.add(task)
            task.add_done_callback(self._sending.discard)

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
                    await self._stay(leaving)
                except aiomqtt.MqttError as error:
                    self._heed_cancellation()
                    self._complain(error)
                lasted = loop.time() - began > 2 * _LONGEST_RETRY
                pause = _FIRST_RETRY if lasted else min(2 * pause, _LONGEST_RETRY)
                await asyncio.sleep(pause)
        except asyncio.CancelledError:
            if self._failure is not None:
                raise self._failure from None
            raise

    async def _stay(self, leaving: Callable[[], None]) -> None:
        async with self._new_client() as client:
            self._client = client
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
                if self._sending:
                    await asyncio.wait(self._sending, timeout=_FLUSH_SECONDS)
                raise
            finally:
                self._client = None
                for task in self._sending:
                    task.cancel()

    def _heed_cancellation(self) -> None:
        """aiomqtt's waits can swallow one, or replace it with an error of their own."""
        if self._task is not None and self._task.cancelling():
            raise asyncio.CancelledError

    async def _subscribe(self, client: aiomqtt.Client) -> None:
        qos: int = self._broker.qos
        granted = await client.subscribe([(topic, qos) for topic in self._topics])
        for topic, code in zip(self._topics, granted, strict=False):
            if getattr(code, "is_failure", False):
                raise RunError(f"the broker at {self.endpoint} does not let us read {topic}")

    def _new_client(self) -> aiomqtt.Client:
        deliver = self._deliver

        class Direct(asyncio.Queue[aiomqtt.Message]):
            """aiomqtt's own queue has no bound, and costs two tasks a message."""

            def put_nowait(self, item: aiomqtt.Message) -> None:
                deliver(item)

        return aiomqtt.Client(
            *self.endpoint,
            username=self._broker.username,
            password=self._password,
            tls_context=self._tls,
            identifier=self._identifier,
            will=self._will,
            keepalive=self._broker.keepalive,
            timeout=_TIMEOUT,
            queue_type=Direct,
            logger=_SILENT,
            max_inflight_messages=0,
            socket_options=[_NO_DELAY],
        )

    def _deliver(self, message: aiomqtt.Message) -> None:
        try:
            self._receive(message.topic.value, message.payload, message.retain)
        except Exception as error:  # aiomqtt would take it for a lost connection
            if self._failure is None and self._task is not None:
                self._failure = error
                self._task.cancel()

    async def _publish(
        self,
        client: aiomqtt.Client,
        topic: str,
        payload: bytes,
        retain: bool,
        then: Callable[[], None],
    ) -> None:
        with contextlib.suppress(aiomqtt.MqttError):
            await client.publish(topic, payload, 1 if retain else self._broker.qos, retain)
        then()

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
            text = f"{what} broker at {self.endpoint} ({error}); trying again"
            self._log("warning", "broker_lost", text)
