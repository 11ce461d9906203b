"""Which take, and which stretch of it, a training sentence is about."""

import math
import random

import numpy as np

from motionupg.describing.kinds import KINDS
from motionupg.sentences.layouts import STEPS_PER_SECOND, STEPS_PER_SNIPPET
from motionupg.training.reading import Reader
from motionupg.training.takes import Take, read_facts

SHORTEST = 2 * STEPS_PER_SECOND
WHOLE_SHARE = 0.85
MARGIN_SNIPPETS = 3
# A kind of movement is drawn in proportion to this power of how often it occurs.
RARITY_POWER = 0.35
Span = tuple[int, int]

_NUMBERS = {name: number for number, name in enumerate(KINDS)}
_WORTH = np.array([each.family.weight for each in KINDS.values()])


class Pool:
    """The takes that can serve some purpose, each with a weight."""

    def __init__(self, weights: np.ndarray) -> None:
        self.reach = weights.cumsum()

    def __bool__(self) -> bool:
        return bool(len(self.reach) and self.reach[-1] > 0)

    def draw(self, rng: random.Random) -> int:
        return self.land(rng)[0]

    def land(self, rng: random.Random) -> tuple[int, float]:
        """A take, and how far into its weight the draw fell."""
        point = rng.random() * self.reach[-1]
        index = int(self.reach.searchsorted(point, side="right"))
        return index, point - (self.reach[index - 1] if index else 0)


class Movements:
    """Every movement that a caption might name, weighted so that rare kinds and clean examples come first.

    Someone who asks for a kick wants a kick, not the dance that most of the data's kicks are part of.
    """

    def __init__(self, takes: Reader, weights: np.ndarray, longest: int) -> None:
        """longest: the most snippets in a take. Only a sum for each take is kept, as movements are many."""
        self.takes, self.weights, self.longest = takes, weights, longest
        cleanness, occurrences, sums = np.zeros(len(KINDS)), np.zeros(len(KINDS)), np.zeros(len(takes))
        for first, facts in takes.scan("facts"):
            take, kind, _, clean = self._movements(first, facts)
            cleanness += np.bincount(kind, clean, len(KINDS))
            occurrences += np.bincount(kind, weights[take] / weights.mean(), len(KINDS))
        self.scale = (occurrences * _WORTH) ** RARITY_POWER / np.where(cleanness > 0, cleanness, 1)
        for first, facts in takes.scan("facts"):
            take, kind, _, clean = self._movements(first, facts)
            np.add.at(sums, take, clean * self.scale[kind])
        self.pool = Pool(sums)

    def _movements(self, first: int, stored: list[str]) -> tuple[np.ndarray, np.ndarray, np.ndarray, np.ndarray]:
        """For each movement of the takes from number `first` on: its take, kind, snippets, and how clean it is."""
        found = (
            (row, _NUMBERS[kind], start, end)
            for row, facts in enumerate(stored)
            for kind, start, end in read_facts(facts)
            if KINDS[kind].family.weight
        )
        row, kind, start, end = np.fromiter(found, np.dtype((np.int32, 4))).T
        worth = _WORTH[kind]
        changes = np.zeros((len(stored), self.longest + 2), np.float32)
        np.add.at(changes, (row, start + 1), worth)
        np.add.at(changes, (row, end + 1), -worth)
        busy = changes.cumsum(1).cumsum(1)
        around = busy[row, np.minimum(end + MARGIN_SNIPPETS, self.longest)]
        around = around - busy[row, np.maximum(start - MARGIN_SNIPPETS, 0)]
        clean = self.weights[first + row] * (worth * (end - start) / around) ** 2
        return first + row, kind, np.stack([start, end], 1), clean

    def draw(self, rng: random.Random) -> tuple[Take, Span]:
        """A take, and steps that hold one of its movements with up to three seconds on each side."""
        index, within = self.pool.land(rng)
        take = read_take(self.takes, index)
        _, kind, snippets, clean = self._movements(index, [take.facts])
        start, end = snippets[(clean * self.scale[kind]).cumsum()[:-1].searchsorted(within, side="right")]
        first = start * STEPS_PER_SNIPPET - rng.uniform(0, 2) * STEPS_PER_SECOND
        last = end * STEPS_PER_SNIPPET + rng.uniform(0, 2) * STEPS_PER_SECOND
        return take, (max(int(first // STEPS_PER_SECOND), 0) * STEPS_PER_SECOND, math.ceil(last))


def random_span(steps: int, longest: int, whole: bool, crop_rate: float, rng: random.Random) -> Span:
    """Steps that start on a whole second, where a snippet starts too. `whole` keeps most of the take."""
    longest = min(steps, longest)
    shortest = min(max(SHORTEST, math.ceil(WHOLE_SHARE * steps) if whole else 0), longest)
    length = rng.randint(shortest, longest) if rng.random() < crop_rate else longest
    first = rng.randrange(0, steps - length + 1, STEPS_PER_SECOND)
    return first, first + length


def read_take(takes: Reader, index: int) -> Take:
    return Take(**takes[index])
