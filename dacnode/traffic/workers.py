"""A fresh process for each evaluation.

libsumo runs one simulation at a time, and after its first it does not always repeat a seed.
"""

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
_PRELOADED = ["dacnode.traffic.scoring", "dacnode.traffic.vehicles.scoring"]


@contextlib.contextmanager
def workers() -> Iterator[Executor]:
    """Leaving ends them at once, and so does the death of this process."""
    context = multiprocessing.get_context("forkserver")
    context.set_forkserver_preload(_PRELOADED)
    watched, held = context.Pipe(duplex=False)
    count = min(_MOST_WORKERS, os.cpu_count() or 1)
    pool = ProcessPoolExecutor(count, context, _begin, (watched.poll,), max_tasks_per_child=1)
    with watched, pool, held:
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
