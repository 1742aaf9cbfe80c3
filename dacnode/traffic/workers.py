"""Processes for the evaluations: libsumo runs one simulation per process."""

import contextlib
import multiprocessing
import os
import signal
import threading
from collections.abc import Callable, Iterator
from concurrent.futures import Executor, ProcessPoolExecutor
from concurrent.futures.process import BrokenProcessPool

from dacnode.errors import RunError

_MOST_WORKERS = 8


@contextlib.contextmanager
def workers() -> Iterator[Executor]:
    """Leaving ends them at once, and so does the death of this process."""
    context = multiprocessing.get_context("spawn")
    watched, held = context.Pipe(duplex=False)
    count = min(_MOST_WORKERS, os.cpu_count() or 1)
    with ProcessPoolExecutor(count, context, _begin, (watched.poll,)) as pool, watched, held:
        try:
            yield pool
        except BrokenProcessPool:
            raise RunError("SUMO crashed, or ran out of memory, during an evaluation") from None


def _begin(closed: Callable[[float | None], bool]) -> None:
    def watch() -> None:
        closed(None)
        os._exit(0)

    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=watch, daemon=True).start()
