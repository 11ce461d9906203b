"""Which take, and which stretch of it, a training sentence is about."""

import math
import random

import numpy as np
from datasets import Dataset

from motionupg.describing.kinds import KINDS
from motionupg.sentences.layouts import STEPS_PER_SECOND, STEPS_PER_SNIPPET
from motionupg.training.takes import Take, read_facts

SHORTEST = 2 * STEPS_PER_SECOND
CROP_RATE = 0.6
WHOLE_SHARE = 0.85
MARGIN_SNIPPETS = 3
# A kind of movement is drawn in proportion to this power of how often it occurs.
RARITY_POWER = 0.35
Span = tuple[int, int]


class Pool:
    """The takes that can serve some purpose, each with a weight."""

    def __init__(self, weights: np.ndarray) -> None:
        self.reach = weights.cumsum()

    def __bool__(self) -> bool:
        return bool(len(self.reach) and self.reach[-1] > 0)

    def draw(self, rng: random.Random) -> int:
        return int(self.reach.searchsorted(rng.random() * self.reach[-1], side="right"))


class Movements:
    """Every movement that a caption might name, weighted so that rare kinds and clean examples come first.

    Someone who asks for a kick wants a kick, not the dance that most of the data's kicks are part of.
    """

    def __init__(self, takes: Dataset, weights: np.ndarray) -> None:
        numbers = {name: number for number, name in enumerate(KINDS)}
        found = (
            (index, numbers[kind], start, end)
            for index, facts in enumerate(fact.as_py() for fact in takes.data["facts"])
            for kind, start, end in read_facts(facts)
            if KINDS[kind].family.weight
        )
        self.take, kind, self.start, self.end = np.fromiter(found, np.dtype((np.int32, 4))).T
        worth = np.array([each.family.weight for each in KINDS.values()])[kind]
        last = int(self.end.max(initial=0))
        changes = np.zeros((len(takes), last + 2), np.float32)
        np.add.at(changes, (self.take, self.start + 1), worth)
        np.add.at(changes, (self.take, self.end + 1), -worth)
        busy = changes.cumsum(1).cumsum(1)
        around = busy[self.take, np.minimum(self.end + MARGIN_SNIPPETS, last)]
        around = around - busy[self.take, np.maximum(self.start - MARGIN_SNIPPETS, 0)]
        clean = weights[self.take] * (worth * (self.end - self.start) / around) ** 2
        occurrences = np.bincount(kind, weights[self.take] / weights.mean())
        self.pool = Pool(clean / np.bincount(kind, clean)[kind] * (occurrences[kind] * worth) ** RARITY_POWER)

    def draw(self, rng: random.Random) -> tuple[int, Span]:
        """A take, and steps that hold one of its movements with up to three seconds on each side."""
        index = self.pool.draw(rng)
        first = self.start[index] * STEPS_PER_SNIPPET - rng.uniform(0, 2) * STEPS_PER_SECOND
        last = self.end[index] * STEPS_PER_SNIPPET + rng.uniform(0, 2) * STEPS_PER_SECOND
        return int(self.take[index]), (max(int(first // STEPS_PER_SECOND), 0) * STEPS_PER_SECOND, math.ceil(last))


def random_span(steps: int, longest: int, whole: bool, rng: random.Random) -> Span:
    """Steps that start on a whole second, where a snippet starts too. `whole` keeps most of the take."""
    longest = min(steps, longest)
    shortest = min(max(SHORTEST, math.ceil(WHOLE_SHARE * steps) if whole else 0), longest)
    length = rng.randint(shortest, longest) if rng.random() < CROP_RATE else longest
    first = rng.randrange(0, steps - length + 1, STEPS_PER_SECOND)
    return first, first + length


def read_take(takes: Dataset, index: int) -> Take:
    return Take(**takes[index])
