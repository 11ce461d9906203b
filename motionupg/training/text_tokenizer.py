"""The words that a model from nothing meets, and must be able to spell in few pieces."""

import random
from collections.abc import Iterator
from typing import Any

from datasets import Dataset

from motionupg.codecs.text import train_text_tokenizer
from motionupg.describing.phrasing import all_words, phrase, summarize
from motionupg.motion.finemotion import to_template
from motionupg.motion.words import words_in
from motionupg.sentences.tasks import TASKS
from motionupg.training.reading import Reader
from motionupg.training.takes import Take, read_facts

VOCABULARY_SIZE = 3072
MAX_TAKES = 20_000


def text_tokenizer_for(takes: Dataset, vocab_size: int = VOCABULARY_SIZE) -> Any:
    return train_text_tokenizer(_corpus(takes), vocab_size)


def words_met(takes: Dataset, before: str, measured: bool) -> str:
    """A config's `words`, after training on these takes and, if `measured`, on the describer's plans for them."""
    texts = [before, *(all_words() if measured else ()), *(text for task in TASKS.values() for text in task.templates)]
    words, rows = set(words_in(" ".join(texts))), Reader(takes)
    for column in ("captions", "snippets", "paragraphs"):
        for _, lists in rows.scan(column):
            words.update(words_in(" ".join({text for own in lists for text in own})))
    return " ".join(sorted(words))


def _corpus(takes: Dataset) -> Iterator[str]:
    rng, rows = random.Random(0), Reader(takes)
    for index in sorted(rng.sample(range(len(takes)), min(len(takes), MAX_TAKES))):
        take = Take(**rows[index])
        facts = read_facts(take.facts)
        yield from take.captions + take.paragraphs
        yield to_template(take.snippets[:4])
        yield from (str(phrase(facts)), str(phrase(facts, rng)), summarize(facts, rng))
        yield rng.choice(rng.choice(list(TASKS.values())).templates).replace("{caption}", "")
