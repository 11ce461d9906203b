"""A clock, and a line of the table."""

import time
from collections.abc import Callable
from statistics import median
from typing import NamedTuple

import torch


class Row(NamedTuple):
    """ours, theirs: seconds. With `share`, the figure is ours over theirs, and else how many times faster we are."""

    what: str
    ours: float
    baseline: str
    theirs: float
    share: bool = False

    def __str__(self) -> str:
        ratio = f"{self.ours / self.theirs:.2g} of its time" if self.share else f"{self.theirs / self.ours:.1f}x faster"
        return f"| {self.what} | {self.ours:.3g} s | {self.baseline} | {self.theirs:.3g} s | {ratio} |"


def seconds(work: Callable[[], object], repeats: int = 1, clock: Callable[[], float] = time.perf_counter) -> float:
    """The median time, by default on the wall clock."""
    times = []
    for _ in range(repeats):
        start = clock()
        work()
        if torch.cuda.is_initialized():
            torch.cuda.synchronize()
        times.append(clock() - start)
    return median(times)
