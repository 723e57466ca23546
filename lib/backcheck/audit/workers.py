"""One function over many items on several cores, in order, whatever becomes of a worker."""

from __future__ import annotations

import multiprocessing
import os
import signal
import sys
import threading
from collections import deque
from collections.abc import Callable, Generator, Iterator, Sequence
from concurrent.futures import BrokenExecutor, ProcessPoolExecutor
from contextlib import closing, contextmanager
from typing import TypeVar

Item = TypeVar("Item")
Result = TypeVar("Result")

MOST = 6  # each takes about 40 MB
FEWEST_ITEMS = 10  # for each worker; with fewer, starting it costs more than it saves
_HELD = (signal.SIGINT, signal.SIGTERM)


def worth_starting(items: int) -> int:
    """How many workers this many items call for."""
    cores = len(os.sched_getaffinity(0)) if sys.platform == "linux" else os.cpu_count() or 1
    return min(cores, MOST, items // FEWEST_ITEMS)


def in_order(
    work: Callable[[Item], Result],
    items: Sequence[Item],
    workers: int,
    on_death: Callable[[Item], Result],
) -> Generator[Result, None, None]:
    """`on_death` stands in for an item whose worker dies even when it has nothing else to do."""
    left, alone = deque(items), False
    while left and workers > 1:
        batch = [left[0]] if alone else list(left)
        try:
            with closing(_pooled(work, batch, min(workers, len(batch)))) as results:
                for result in results:
                    left.popleft()
                    yield result
        except BrokenExecutor:
            if alone:
                yield on_death(left.popleft())
            alone = not alone
        except (OSError, NotImplementedError):  # a sandbox with no semaphores, or no processes
            break
        else:
            alone = False
    yield from map(work, left)


def _pooled(
    work: Callable[[Item], Result], items: list[Item], workers: int
) -> Generator[Result, None, None]:
    pool = ProcessPoolExecutor(workers, initializer=_start)
    try:
        # Not `map`: its cancelling races with a worker's death, and prints a traceback.
        with _signals_held():
            futures = deque(pool.submit(work, item) for item in items)
        while futures:
            yield futures.popleft().result()
    except BaseException:
        for worker in multiprocessing.active_children():  # or shutting down would wait for them
            worker.kill()
        raise
    finally:
        pool.shutdown(cancel_futures=True)


@contextmanager
def _signals_held() -> Iterator[None]:
    """A new worker has the parent's handlers until `_start` has run, so it inherits this hold."""
    if sys.platform == "win32":  # no signal masks
        yield
        return
    earlier = signal.pthread_sigmask(signal.SIG_BLOCK, _HELD)
    try:
        yield
    finally:
        signal.pthread_sigmask(signal.SIG_SETMASK, earlier)


def _start() -> None:
    """Ctrl-C is for the parent, which then ends its workers. If it cannot, they end with it."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    signal.signal(signal.SIGTERM, signal.SIG_DFL)
    if sys.platform != "win32":
        signal.pthread_sigmask(signal.SIG_UNBLOCK, _HELD)
    threading.Thread(target=_end_with_parent, daemon=True).start()


def _end_with_parent() -> None:
    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(1)
