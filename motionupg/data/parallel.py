"""Parallel work whose results are used as they come."""

import os
from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import Executor, ProcessPoolExecutor
from itertools import islice
from typing import TypeVar

Item = TypeVar("Item")
Result = TypeVar("Result")

_ITEMS_PER_WORKER = 8


def map_ahead(pool: Executor, work: Callable[[Item], Result], items: Iterable[Item], ahead: int) -> Iterator[Result]:
    """Results in order, then close the pool. `Executor.map` would take in all items and let results pile up."""
    items = iter(items)
    try:
        pending = deque(pool.submit(work, item) for item in islice(items, ahead))
        while pending:
            result = pending.popleft().result()
            pending.extend(pool.submit(work, item) for item in islice(items, 1))
            yield result
    finally:
        pool.shutdown(cancel_futures=True)


def map_in_processes(work: Callable[[Item], Result], items: Sequence[Item], workers: int | None) -> Iterator[Result]:
    """Results in order, by default from one process for each core. A few items are done in this one."""
    if workers is not None and workers < 1:
        raise ValueError(f"workers must be at least 1, not {workers}")
    workers = min(workers or own_cores(), len(items) // _ITEMS_PER_WORKER)
    if workers < 2:
        return map(work, items)
    return map_ahead(ProcessPoolExecutor(workers), work, items, ahead=workers * _ITEMS_PER_WORKER)


def own_cores() -> int:
    """Those that this process may use, shared out among the processes that one launch started on this machine."""
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
    return max(cores // int(os.environ.get("LOCAL_WORLD_SIZE", 1)), 1)
