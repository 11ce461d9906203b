"""Training texts as users and the model itself give them: incomplete, loosely timed, and with unknown words."""

import random
from typing import Any

from motionupg.describing.operators import Fact
from motionupg.describing.selection import bridged, gist, thin
from motionupg.describing.wording import COUNTED

# Beside a caption or a sound. A plan that stands alone is incomplete a quarter as often.
OUTLINE_RATE, GIST_RATE, THINNING_RATE = 0.25, 0.2, 0.2
OUTLINE_SHARE = 0.5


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
