"""A thread for the user's code, so that nothing it does can hold up the node or its exit."""

import asyncio
import inspect
import queue
import threading
from collections.abc import Callable
from concurrent.futures import Future
from typing import Any

Call = Callable[[], Any]


class Worker:
    """Every call runs on the same thread, as drivers of hardware often require."""

    def __init__(self, is_async: bool) -> None:
        # An async class gets a loop that keeps running between calls, for its own tasks.
        self._loop = asyncio.new_event_loop() if is_async else None
        self._calls: queue.SimpleQueue[tuple[Call, Future[Any]] | None] = queue.SimpleQueue()
        threading.Thread(target=self._serve, name="device", daemon=True).start()

    def call(self, call: Call) -> asyncio.Future[Any]:
        if self._loop is not None:
            return asyncio.wrap_future(asyncio.run_coroutine_threadsafe(_awaited(call), self._loop))
        future: Future[Any] = Future()
        self._calls.put((call, future))
        return asyncio.wrap_future(future)

    def close(self) -> None:
        if self._loop is not None:
            self._loop.call_soon_threadsafe(self._loop.call_soon, self._loop.stop)
        self._calls.put(None)

    def _serve(self) -> None:
        if self._loop is not None:
            loop = self._loop
            with asyncio.Runner(loop_factory=lambda: loop):  # it cancels what the class left behind
                loop.run_forever()
            return
        for call, future in iter(self._calls.get, None):
            if future.set_running_or_notify_cancel():
                try:
                    future.set_result(_contained(call))
                except Exception as error:
                    future.set_exception(error)


def _contained(call: Call) -> Any:
    try:
        return call()
    except (SystemExit, StopIteration) as error:  # neither can pass through a future
        raise RuntimeError(f"it raised {error!r}") from error


async def _awaited(call: Call) -> Any:
    result = _contained(call)
    try:
        return await result if inspect.isawaitable(result) else result
    except (SystemExit, asyncio.CancelledError) as error:
        if (task := asyncio.current_task()) is not None and task.cancelling():
            raise
        raise RuntimeError(f"it raised {error!r}") from error
