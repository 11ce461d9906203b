"""Guesses at a plan's next words, which the sampler checks several to a pass.

A plan is mostly times in rising order and phrases that it, or the describer, has used before. A guess never changes
a word that is drawn, so nothing here needs to be right, only likely.
"""

from collections import Counter, defaultdict
from collections.abc import Iterable
from functools import lru_cache
from itertools import product
from typing import Any

from motionupg.describing.kinds import KINDS
from motionupg.describing.phrasing import plain_words
from motionupg.motion.plan import SNIPPET_SECONDS, Line

Words = tuple[int, ...]
Tree = dict[Words, Counter[int]]
"""For each beginning of a piece (a time or a clause, with the mark that closes it), the weight of each next word."""

# In snippets: how likely a line is to start so long after the last one, and to last so long.
GAPS = {0: 0.2, 1: 0.55, 2: 0.15, 3: 0.05, 4: 0.02}
LENGTHS = {1: 0.55, 2: 0.25, 3: 0.08, 4: 0.04, 5: 0.02}
KNOWN_WEIGHT = 3  # of all the describer's clauses together, against one that this plan has used
TRUST = 0.97
# The chance at which a guess pays in a very full pass, and the number of rows at which half of that does.
SUREST, HALF_FULL_ROWS = 0.7, 7


def _grown(tree: Tree, pieces: Iterable[tuple[Words, float]]) -> Tree:
    for words, weight in pieces:
        for index, word in enumerate(words):
            tree[words[:index]][word] += weight  # type: ignore[assignment]
    return tree


class Habits:
    """How plans go, in the words of one text tokenizer."""

    def __init__(self, tokenizer: Any) -> None:
        self.tokenizer = tokenizer
        self.colon, self.comma, self.newline = (self._after("s", mark)[-1] for mark in ":,\n")
        clauses = [self._after("s:", f" {text}") for text in dict.fromkeys(map(plain_words, KINDS))]
        ends = {self.newline: 0.75, self.comma: 0.25}
        share = KNOWN_WEIGHT / len(clauses)
        self.clauses = _grown(defaultdict(Counter), (((*a, b), ends[b] * share) for a, b in product(clauses, ends)))
        self.times, self._time = lru_cache(1 << 10)(self._times), lru_cache(1 << 12)(self._spelled)

    def _after(self, context: str, text: str) -> Words:
        before, both = (self.tokenizer.encode(each, add_special_tokens=False) for each in (context, context + text))
        return tuple(both[len(before) :] or both[-1:])

    def _spelled(self, start: float, end: float) -> Words:
        return self._after("s\n", str(Line(start, end, "s")).removesuffix(" s"))

    def _times(self, last: Words, seconds: float) -> Tree:
        """The times that may follow the last one."""
        try:
            first = float(self.tokenizer.decode(last).partition("-")[0])
        except ValueError:
            first = 0.0
        spans = [
            (first + gap * SNIPPET_SECONDS, length, GAPS[gap] * LENGTHS[length])
            for gap, length in product(GAPS, LENGTHS)
        ]
        pieces = (
            (self._time(start, min(start + length * SNIPPET_SECONDS, seconds)), weight)
            for start, length, weight in spans
            if start < seconds
        )
        return _grown(defaultdict(Counter), pieces)


habits_of = lru_cache(maxsize=4)(Habits)


class Guesser:
    """For one plan of so many seconds."""

    def __init__(self, habits: Habits, seconds: float) -> None:
        self.habits, self.seconds = habits, seconds
        self.used: Tree = defaultdict(Counter)
        self.read = 0
        self.state: tuple[Words, Words, bool] = ((), (), True)  # the last time, the open piece, and if that is a time

    def __call__(self, words: list[int], rows: int) -> list[int]:
        """words: all so far; rows: those in the pass. The fuller a pass is, the surer a guess must be to pay."""
        for word in words[self.read :]:
            _, piece, timing = self.state
            self.state = self._advanced(self.state, word)
            if not timing and not self.state[1]:
                _grown(self.used, [((*piece, word), 1)])
        self.read = len(words)
        least = SUREST * rows / (rows + HALF_FULL_ROWS)
        guessed, state, chance = [], self.state, 1.0
        while options := self._options(*state):
            word = max(options, key=options.__getitem__)
            chance *= TRUST * options[word] / options.total()
            if chance < least:
                break
            guessed.append(word)
            state = self._advanced(state, word)
        return guessed

    def _options(self, time: Words, piece: Words, timing: bool) -> Counter[int] | None:
        if timing:
            return self.habits.times(time, self.seconds).get(piece)
        known, used = self.habits.clauses.get(piece), self.used.get(piece)
        return known + used if known and used else known or used

    def _advanced(self, state: tuple[Words, Words, bool], word: int) -> tuple[Words, Words, bool]:
        time, piece, timing = state
        if word == self.habits.newline:
            return time, (), True
        if word == (self.habits.colon if timing else self.habits.comma):
            return piece if timing else time, (), False
        return time, (*piece, word), timing
