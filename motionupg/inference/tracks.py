"""A motion under way, and the sentences into which a long one is cut."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from motionupg.inference.rendering import Renderer
from motionupg.inference.requests import Request
from motionupg.motion.instructions import leaves_floor
from motionupg.motion.plan import Plan
from motionupg.sentences.layouts import STEPS_PER_SECOND

CONTEXT_STEPS = 2 * STEPS_PER_SECOND
# A sentence counts down to its end, where a model tends to come to rest. So an inner one is left unfinished.
UNFINISHED_STEPS = 2 * STEPS_PER_SECOND
OPENING_STEPS = (4, 10, 22)


class Cut(NamedTuple):
    """A sentence over the steps from `first` to `end`, of which those from `new` to `stop` are to be sampled."""

    first: int
    new: int
    stop: int
    end: int


def cuts(steps: int, longest: int, opening: bool) -> Iterator[Cut]:
    """Sentences that start on whole seconds. With `opening`, a long motion's first steps come in small lots."""
    first = new = 0
    if steps > longest:
        longest -= longest % STEPS_PER_SECOND
        context = min(CONTEXT_STEPS, longest - STEPS_PER_SECOND)
        unfinished = min(UNFINISHED_STEPS, longest - STEPS_PER_SECOND - context)
        for stop in OPENING_STEPS if opening else ():
            if stop < longest - unfinished:
                yield Cut(0, new, stop, longest)
                new = stop
        while first + longest < steps:
            stop = first + longest - unfinished
            yield Cut(first, new, stop, first + longest)
            first, new = stop - context, stop
    yield Cut(first, new, steps, steps)


def pieces(steps: int, longest: int, first: int = 0) -> Iterator[tuple[int, int]]:
    """The same with no overlap, for plans and descriptions."""
    size = longest if steps <= longest else longest - longest % STEPS_PER_SECOND
    return ((start, min(start + size, steps)) for start in range(first, steps, size))


class Track:
    """What is kept of a request while its motion is made: its plan so far, its latest codes and its latest frames."""

    def __init__(self, request: Request, blank: np.ndarray, longest: int, locks_feet: bool) -> None:
        """blank: (lanes,), a step of which nothing is known."""
        assert request.frames is not None
        self.request, self.plan = request, request.plan
        self.written, self.planned_steps = Plan(), 0
        self.cuts = cuts(request.steps, longest, opening=request.codes is None)
        aloft = request.codes is not None or leaves_floor(f"{request.caption}\n{request.plan}")
        self.renderer = Renderer(request.frames, locks_feet, keeps_height=aloft)
        self._blank, self._first = blank, 0
        self._codes = np.zeros((0, len(blank)), int) if request.codes is None else request.codes.copy()

    def codes(self, first: int, end: int) -> np.ndarray:
        """(steps, lanes), to be filled in where they are ASKED."""
        if (missing := end - self._first - len(self._codes)) > 0:
            self._codes = np.concatenate([self._codes, np.tile(self._blank, (missing, 1))])
        return self._codes[first - self._first : end - self._first]

    def forget(self, step: int) -> None:
        """Drop the codes before this step."""
        self._codes, self._first = self._codes[step - self._first :], step
