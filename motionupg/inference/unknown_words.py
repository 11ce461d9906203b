"""A warning for words that a model from nothing never met. A pretrained backbone has no list, and gives none."""

import warnings
from collections.abc import Iterable
from functools import lru_cache

from motionupg.motion.words import words_in

MOST_NAMED = 12


class UnknownWordsWarning(UserWarning):
    """The model can make nothing of some of the words that it was given."""


def unknown_words_note(known: str | None, texts: Iterable[str]) -> str:
    """What to tell the user, or nothing. known: a config's `words`."""
    if known is None:
        return ""
    vocabulary = _as_set(known)
    unknown = list(dict.fromkeys(word for text in texts for word in words_in(text) if word not in vocabulary))
    named = ", ".join(f'"{word[:40]}"' for word in unknown[:MOST_NAMED])
    more = f" and {len(unknown) - MOST_NAMED} more" if len(unknown) > MOST_NAMED else ""
    return named and f"this model never saw {named}{more} in training; say in plain words what the body does"


def warn_of_unknown_words(known: str | None, texts: Iterable[str]) -> None:
    if note := unknown_words_note(known, texts):
        warnings.warn(note, UnknownWordsWarning, stacklevel=4)


@lru_cache(maxsize=4)
def _as_set(known: str) -> frozenset[str]:
    return frozenset(known.split())
