"""A new cue reader's first lessons: to name the kinds of movement that a text speaks of.

A lesson costs a hundredth of a sentence, and its answer is clear, where a motion's codes only hint at what was meant.
"""

import random

import torch
from torch import nn
from torch.nn import functional as F
from tqdm.auto import trange
from transformers import get_linear_schedule_with_warmup

from motionupg.describing.kinds import ATOMIC, KINDS
from motionupg.describing.operators import Fact, crop_facts
from motionupg.describing.phrasing import caption_for, reword
from motionupg.describing.selection import gist
from motionupg.model.cues import CueReader
from motionupg.sentences.cued_layout import padded_cues
from motionupg.sentences.tasks import TASKS
from motionupg.training.drawing import read_take
from motionupg.training.examples import Examples
from motionupg.training.takes import read_facts
from motionupg.training.telling import with_stray_words

BATCH = 192
# The reader is normalised throughout, so the large weights that this leaves only make a run slow to undo them.
LEARNING_RATE = 1.5e-2
CAPTION_SHARE, DATA_SHARE = 0.35, 0.2
JUMBLE_RATE = 0.15
_NAMES = [name for name, kind in KINDS.items() if kind.tier != ATOMIC]
_ODDS = [2 + KINDS[name].family.weight for name in _NAMES]
_NUMBERS = {name: number for number, name in enumerate(_NAMES)}


def teach_reader(reader: CueReader, examples: Examples, steps: int, shown: bool = True) -> None:
    device, tokenizer, rng = reader.out.weight.device, examples.layout.tokenizer, random.Random(examples.seed)
    head = nn.Linear(reader.out.in_features, len(_NAMES), device=device)
    nn.init.constant_(head.bias, -4.5)  # a text speaks of about one kind in a hundred
    dtype = reader.out.weight.dtype
    optimizer = torch.optim.Adam([*reader.float().parameters(), *head.parameters()], LEARNING_RATE, (0.9, 0.98))
    schedule = get_linear_schedule_with_warmup(optimizer, steps // 20, steps)
    for _ in trange(steps, desc="Teaching the cue reader", delay=2, leave=False, disable=not shown or None):
        texts, kinds = zip(*(lesson(examples, rng) for _ in range(BATCH)), strict=True)
        cues = tokenizer(list(texts), add_special_tokens=False, split_special_tokens=True).input_ids
        wanted = torch.zeros(BATCH, len(_NAMES))
        for row, own in zip(wanted, kinds, strict=True):
            row[[_NUMBERS[kind] for kind in own]] = 1
        logits = head(reader.features(torch.as_tensor(padded_cues(cues), device=device)) / 2)
        (F.binary_cross_entropy_with_logits(logits, wanted.to(device), reduction="sum") / BATCH).backward()
        optimizer.step()
        schedule.step()
        optimizer.zero_grad()
    reader.to(dtype)


def lesson(examples: Examples, rng: random.Random) -> tuple[str, list[str]]:
    """A text and its kinds: the data's own words with what was measured, or any kinds at all in the templates'."""
    chance = rng.random()
    if chance < DATA_SHARE:
        take = read_take(examples.takes, rng.randrange(len(examples)))
        facts, lines = read_facts(take.facts), take.snippet_plan().lines
        if lines and rng.random() < 0.3:
            start, end, text = rng.choice(lines)
            return text, [fact.kind for fact in crop_facts(facts, round(2 * start), round(2 * end))]
        if take.captions and not take.excerpt:
            return rng.choice(take.captions), [fact.kind for fact in gist(facts)]
    kinds = list(dict.fromkeys(rng.choices(_NAMES, _ODDS, k=rng.choice((1, 1, 1, 2, 2, 3, 4)))))
    if chance > 1 - CAPTION_SHARE:
        starts = sorted(rng.randrange(6) for _ in kinds)
        text = caption_for([[Fact(kind, at, at + 3)] for kind, at in zip(kinds, starts, strict=True)], rng)
        text = TASKS[rng.choice(("FT2M", "T2FT"))].instruction(text)
    else:
        text = reword(kinds, rng)
    if len(kinds) == 1 and rng.random() < JUMBLE_RATE:  # with one kind, no side can go to the wrong limb
        words = text.split()
        text = " ".join(rng.sample(words, len(words)))
    return with_stray_words(text, examples.args.word_noise, examples.layout.tokenizer, rng), kinds
