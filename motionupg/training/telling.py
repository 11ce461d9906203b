"""Training texts as users and the model itself give them: incomplete, loosely timed, and with unknown words."""

import math
import random
from typing import Any

from motionupg.describing.kinds import KINDS
from motionupg.describing.operators import Fact
from motionupg.describing.selection import bridged, gist, striking, thin
from motionupg.describing.wording import COUNTED
from motionupg.sentences.layouts import STEPS_PER_SNIPPET

# Beside a caption or a sound. A plan that stands alone is incomplete a quarter as often.
OUTLINE_RATE, GIST_RATE, THINNING_RATE = 0.25, 0.2, 0.2
OUTLINE_SHARE = 0.5
# Families that go on until something else happens, and the snippets that it takes to get into each from standing.
_GOING = "run jog crawl walk_slowly walk_briskly walk jog_backward walk_backward sidestep jog_in_place march veer"
_HELD = "wave wave_high clap hand_on_head arm_out arms_crossed hands_together hand_on_hip hand_behind arm_swing balance"
LASTING = dict.fromkeys(f"{_GOING} stand_still bounce hop".split(), 0) | dict.fromkeys(_HELD.split(), 1)
LASTING |= dict.fromkeys(("lie", "all_fours", "sit_floor", "kneel", "sit", "perch"), 3)
Stretch = tuple[list[Fact], int]
"""Facts, and the steps that they cover."""


def outline_of(facts: list[Fact]) -> list[Fact]:
    """The few facts that a dataset's own caption is likely to speak of."""
    return gist(facts, OUTLINE_SHARE)


def as_planned(facts: list[Fact], outline: list[Fact]) -> list[Fact]:
    """What the model is to write: no more than its caption, or else a sound, could foretell."""
    return bridged(outline or gist(facts), apart=COUNTED)


def as_typed(facts: list[Fact], outline: list[Fact], heard: bool, rng: random.Random) -> list[Fact]:
    """What the model is given. outline: the facts that the caption, if there is one, speaks of."""
    chance = rng.random() * (1 if outline or heard else 4)
    if chance < OUTLINE_RATE + GIST_RATE:
        kept = (outline or outline_of(facts)) if chance < OUTLINE_RATE and not heard else gist(facts)
        return bridged(kept, apart=rng.choice((COUNTED, ())))
    return thin(facts, rng) if chance < OUTLINE_RATE + GIST_RATE + THINNING_RATE else facts


def paired(first: Stretch, second: Stretch, rng: random.Random) -> tuple[list[list[Fact]], int]:
    """The chief movement of each stretch, as `striking` gives them, and the steps of both; nothing if they are alike.

    The data has few of the pairs that people ask for, and a plan needs no motion to be learned. A hand may act
    meanwhile; all else comes afterwards.
    """
    own, other = (striking(facts, rng, 1) for facts, _ in (first, second))
    if not (own and other) or {same[0].kind for same in own} & {same[0].kind for same in other}:
        return [], 0
    groups = {KINDS[named[0][0].kind].group for named in (own, other)}
    delay = 0
    if groups not in ({"hands", "travel"}, {"hands", "level"}) or rng.random() >= 0.5:
        end, start = max(fact.end for same in own for fact in same), min(same[0].start for same in other)
        delay = end - start + rng.randint(0, 1)
    later = [[Fact(kind, start + delay, end + delay) for kind, start, end in same] for same in other]
    return own + later, max(first[1], second[1] + math.ceil(delay * STEPS_PER_SNIPPET))


def filled(named: list[list[Fact]], steps: int) -> list[Fact]:
    """The facts of these kinds, with each lasting kind going on for all the time that no other takes.

    Someone who asks for six seconds of walking wants more than the two steps that a crop happened to hold.
    """
    spans = [(same[0].start, same[-1].end) for same in named]
    facts = []
    for same, (start, end) in zip(named, spans, strict=True):
        lead = LASTING.get(KINDS[same[0].kind].family.name)
        if lead is not None:
            first = max((b for a, b in spans if a < start and b <= start + 1), default=0)
            last = min(
                (a for a, _ in spans if a > start and a >= end - 1), default=math.ceil(steps / STEPS_PER_SNIPPET)
            )
            first = start if first else min(lead, last - 1)
            same = [Fact(same[0].kind, first, max(last, first + 1))]
        facts += same
    return facts


def with_stray_words(text: str, rate: float, tokenizer: Any, rng: random.Random) -> str:
    """Made-up words stand in for those that users type and the data never had. Real ones would lose their sense."""
    if not text or rng.random() >= rate:
        return text
    words = text.split()
    for _ in range(rng.randint(1, 3)):
        pieces = tokenizer.convert_ids_to_tokens([rng.randrange(tokenizer.vocab_size) for _ in range(2)])
        front, back = ("".join(filter(str.isalpha, piece)) for piece in pieces)
        words.insert(rng.randint(0, len(words)), front[: rng.randint(2, 3)] + back[-rng.randint(2, 4) :])
    return " ".join(filter(None, words))
