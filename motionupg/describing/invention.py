"""Made-up facts, timed by rule, for teaching a model to turn a caption into a plan. That needs no motion.

Recordings hold few of the pairs that people ask for. Their times are also chance, which hides what a caption decides.
"""

import random

from motionupg.describing.kinds import KINDS
from motionupg.describing.operators import Fact
from motionupg.describing.wording import COUNTED

# All in snippets: the rest before a first movement that is not travel, and the least that each movement gets.
LEAD, SHORTEST = 2, 3
REPEAT_GAP = 3
MEANWHILE_RATE, REPEAT_RATE = 0.5, 0.2
_BRIEF = "leap jump jump_forward jump_backward jump_sideways step_forward step_backward get_up punch kick kick_side"
LENGTHS = dict.fromkeys(f"{_BRIEF} kick_low".split(), 2) | dict.fromkeys(("turn", "turn_around", "spin"), 3)
"""Of the families that end by themselves. Any other lasts until the next movement."""

_NAMES = [name for name, kind in KINDS.items() if kind.family.weight]
# People ask for one side as often as for a family that has none, and for travel more than its weight says.
_ODDS = [
    (1 + KINDS[name].family.weight + 6 * (KINDS[name].group in ("travel", "turn")))
    / len(KINDS[name].family.sides) ** 0.5
    for name in _NAMES
]


def invent(snippets: int, rng: random.Random) -> list[list[Fact]]:
    """One to three kinds for a motion of so many snippets, each with all its facts, as `striking` gives them."""
    count = min(rng.choice((1, 1, 1, 2, 2, 2, 3)), max(snippets // SHORTEST, 1))
    turns: list[list[str]] = []
    for kind in dict.fromkeys(rng.choices(_NAMES, _ODDS, k=count)):
        if turns and len(turns[-1]) == 1 and _go_together(turns[-1][0], kind) and rng.random() < MEANWHILE_RATE:
            turns[-1].append(kind)
        else:
            turns.append([kind])
    edges = [snippets * index // len(turns) for index in range(len(turns) + 1)]
    return [_timed(kind, edges[at], edges[at + 1], rng) for at, kinds in enumerate(turns) for kind in kinds]


def _go_together(first: str, second: str) -> bool:
    lasting = not {KINDS[first].family.name, KINDS[second].family.name} & LENGTHS.keys()
    return lasting and {KINDS[first].group, KINDS[second].group} in ({"hands", "travel"}, {"hands", "level"})


def _timed(kind: str, start: int, end: int, rng: random.Random) -> list[Fact]:
    family = KINDS[kind].family.name
    if start == 0 and (family in LENGTHS or KINDS[kind].group != "travel"):
        start = max(min(LEAD, end - 2), 0)
    if family in COUNTED and end - start >= REPEAT_GAP + 2 and rng.random() < REPEAT_RATE:
        return [Fact(kind, at, at + 2) for at in range(start, end - 1, REPEAT_GAP)[: rng.randint(2, 4)]]
    return [Fact(kind, start, min(start + LENGTHS.get(family, end), end))]
