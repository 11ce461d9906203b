"""The words that a model from nothing must be able to spell in few pieces."""

import random
from collections.abc import Iterator
from typing import Any

from datasets import Dataset

from motionupg.codecs.text import train_text_tokenizer
from motionupg.describing.phrasing import phrase, summarize
from motionupg.motion.finemotion import to_template
from motionupg.sentences.tasks import TASKS
from motionupg.training.reading import Reader
from motionupg.training.takes import Take, read_facts

VOCABULARY_SIZE = 3072
MAX_TAKES = 20_000


def text_tokenizer_for(takes: Dataset, vocab_size: int = VOCABULARY_SIZE) -> Any:
    return train_text_tokenizer(_corpus(takes), vocab_size)


def _corpus(takes: Dataset) -> Iterator[str]:
    rng, rows = random.Random(0), Reader(takes)
    for index in sorted(rng.sample(range(len(takes)), min(len(takes), MAX_TAKES))):
        take = Take(**rows[index])
        facts = read_facts(take.facts)
        yield from take.captions + take.paragraphs
        yield to_template(take.snippets[:4])
        yield from (str(phrase(facts)), str(phrase(facts, rng)), summarize(facts, rng))
        yield rng.choice(rng.choice(list(TASKS.values())).templates).replace("{caption}", "")
