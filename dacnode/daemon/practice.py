"""Learning in the time that a plant leaves over, so that it never holds up an action."""

import asyncio
import time
from collections.abc import Callable

from dacnode.node.node import Node

_LONGEST_PAUSE = 0.005  # in case a reply never gets out
_SMALL_BACKLOG = 8
_NAP, _OTHERS_RAN, _REST = 0.000001, 0.0002, 0.01  # seconds


class Practice:
    """Does one short piece of learning each time round the event loop."""

    def __init__(
        self, node: Node, wake: Callable[[], None], fail: Callable[[Exception], None]
    ) -> None:
        self._node, self._wake, self._fail = node, wake, fail
        self._loop = asyncio.get_running_loop()
        self._next: asyncio.TimerHandle | None = None
        self._paused_until = 0.0
        self._pieces = 0
        self._waiting: list[Callable[[], None]] = []

    def start(self) -> None:
        if self._next is None and self._node.learner.backlog >= 1:
            # A timer, since the loop runs those after it has read its sockets.
            self._next = self._loop.call_at(self._paused_until, self._piece)

    def pause(self) -> None:
        """Until `resume`, since a plant is waiting for its action."""
        self._paused_until = self._loop.time() + _LONGEST_PAUSE
        self.stop()

    def resume(self) -> None:
        self._paused_until = 0.0
        self.stop()
        self._wake()

    def stop(self) -> None:
        if self._next is not None:
            self._next.cancel()
            self._next = None

    def is_behind(self) -> bool:
        return self._node.learner.backlog > _SMALL_BACKLOG

    def catch_up(self, then: Callable[[], None]) -> None:
        """For a plant that can wait: calls `then` when nothing is left to learn."""
        self._waiting.append(then)
        self.resume()

    def _piece(self) -> None:
        self._next = None
        try:
            worked = self._node.practise()
        except Exception as error:
            self._fail(error)
            return
        if not (self._waiting or self._node.finished):
            self._give_way()
        while self._waiting and self._node.learner.backlog < 1:
            self._loop.call_soon(self._waiting.pop())
        self._pieces += worked
        if worked and self._node.learner.backlog >= 1:
            self.start()
        elif self._pieces:  # the round may be full, or the run at its end
            self._pieces = 0
            self._wake()

    def _give_way(self) -> None:
        """Offers the processor to other programs, such as a broker, and rests if one takes it.

        A lower priority would do the same, but would also slow this node's own replies. And
        the scheduler may ignore a yield, but never a sleep.
        """
        offered = self._loop.time()
        time.sleep(_NAP)
        if (now := self._loop.time()) - offered > _OTHERS_RAN:
            self._paused_until = now + _REST
