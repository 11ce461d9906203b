"""Which of a motion's facts a person would mention."""

import random
from collections import defaultdict
from collections.abc import Container, Sequence

from motionupg.describing.kinds import GROUPS, IMPLIED, KINDS, kind_name
from motionupg.describing.operators import Fact

WHOLE_SHARE = 0.4
SALIENT_SHARE = 0.2
GIST_SHARE = 0.15
LONGEST_PAUSE = 2  # snippets


def thin(facts: Sequence[Fact], rng: random.Random) -> list[Fact]:
    """The facts that a person might have typed: all, some whole groups of them, or the most striking group or two."""
    choice = rng.random()
    if choice < WHOLE_SHARE:
        return list(facts)
    if choice < WHOLE_SHARE + SALIENT_SHARE:
        kept = {KINDS[same[0].kind].group for same in striking(facts, rng, rng.choice((1, 1, 2)))} | {IMPLIED}
    else:
        kept = {group for group in GROUPS if rng.random() < (0.35 if group.endswith("details") else 0.75)}
    return [fact for fact in facts if KINDS[fact.kind].group in kept]


def gist(facts: Sequence[Fact], share: float = GIST_SHARE) -> list[Fact]:
    """Without the kinds worth less than this share of the most striking one, which no caption could foretell."""
    worth = _worth(_by_kind(facts))
    least = share * max(worth.values(), default=0.0)
    return [fact for fact in facts if fact.kind in worth and worth[fact.kind] >= least]


def striking(facts: Sequence[Fact], rng: random.Random, count: int | None = None) -> list[list[Fact]]:
    """Up to `count` kinds, and the other side of any of them that is as striking, each with all its facts.

    By default one to three, as in a caption.
    """
    count = count or rng.choice((1, 1, 2, 2, 3))
    by_kind = _by_kind(facts)
    worth = _worth(by_kind)
    ranked = sorted(worth, key=lambda kind: -worth[kind] * (0.5 + rng.random()))
    chosen: list[str] = []
    for kind in ranked:
        if len(chosen) >= count or (chosen and worth[kind] < 0.25 * worth[chosen[0]]):
            break
        # Naming one side of what both sides did would teach that the side means nothing.
        family = KINDS[kind].family
        sides = [name for side in family.sides if (name := kind_name(family.name, side)) in worth]
        sides = [
            name for name in sides if worth[name] > 0.7 * max(map(worth.__getitem__, sides)) and name not in chosen
        ]
        if len(chosen) + len(sides) <= 3:
            chosen += sides
    return [by_kind[kind] for kind in chosen]


def bridged(facts: Sequence[Fact], apart: Container[str] = ()) -> list[Fact]:
    """With one span for a kind that comes back after a short pause, as people time it. apart: families to leave."""
    spans: dict[str, list[Fact]] = defaultdict(list)
    for fact in sorted(facts):
        own = spans[fact.kind]
        if own and fact.start - own[-1].end <= LONGEST_PAUSE and KINDS[fact.kind].family.name not in apart:
            fact = own.pop()._replace(end=fact.end)
        own.append(fact)
    return [fact for own in spans.values() for fact in own]


def _by_kind(facts: Sequence[Fact]) -> dict[str, list[Fact]]:
    """Only the kinds that a caption might mention."""
    by_kind: dict[str, list[Fact]] = defaultdict(list)
    for fact in facts:
        if KINDS[fact.kind].family.weight:
            by_kind[fact.kind].append(fact)
    return by_kind


def _worth(by_kind: dict[str, list[Fact]]) -> dict[str, float]:
    return {
        kind: KINDS[kind].family.weight * sum(end - start for _, start, end in same) ** 0.5
        for kind, same in by_kind.items()
    }
