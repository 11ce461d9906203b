"""The timeline for a model that reads cues: words join the sums of the positions that they speak of."""

import math
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from motionupg.motion.plan import Plan
from motionupg.sentences.layouts import STEPS_PER_SNIPPET, Sentence, Sound, TimelineLayout
from motionupg.sentences.vocabulary import ABSENT, CUE_LANES

QUESTION, INSTRUCTION = -CUE_LANES, 1 - CUE_LANES
# An arm's codes lag by more than a snippet, and a jump needs one to get ready.
SNIPPETS, AROUND = slice(2 - CUE_LANES, None), np.array([-1, 0, 1])


class CuedLayout(TimelineLayout):
    """No words are woven. A pass is cued with the instruction, its own snippet, and the snippet on either side."""

    def motion(
        self,
        instruction: str,
        plan: Plan,
        codes: np.ndarray,
        future: np.ndarray | None = None,
        sound: Sound | None = None,
        learn_length: bool = False,
    ) -> Sentence:
        sentence = super().motion(instruction, Plan(prose=plan.prose), codes, future, sound, learn_length)
        passes = sentence.ids[-(len(codes) + self.vocabulary.lags.max()) :]
        texts = [f"{instruction} {plan.prose}".strip()]
        if texts[0]:
            passes[:, INSTRUCTION] = 0
        if plan.lines:  # a snippet of which a plan says nothing is an empty cue, which is more than no cue
            texts += plan.snippets(math.ceil(len(codes) / STEPS_PER_SNIPPET))
            numbers = 1 + (np.arange(len(passes)) // STEPS_PER_SNIPPET).astype(int)[:, None] + AROUND
            passes[:, SNIPPETS] = np.where((numbers > 0) & (numbers < len(texts)), numbers, ABSENT)
        return replace(sentence, cues=tuple(map(self._encode, texts)))

    def text(self, instruction: str, subject: np.ndarray | Sound | int, answer: Sequence[int]) -> Sentence:
        sentence = super().text(instruction, subject, answer)
        if isinstance(subject, int):
            sentence.ids[-len(answer) :, QUESTION] = 0
        return replace(sentence, cues=(self._encode(instruction),))


def pool_cues(sentences: Sequence[Sentence]) -> tuple[list[Sentence], np.ndarray | None]:
    """The sentences with their cues numbered in one table, and that table: each cue once, or None if there is none."""
    numbers: dict[tuple[int, ...], int] = {}
    pooled = []
    for sentence in sentences:
        ids = sentence.ids
        if sentence.cues:
            own = np.array([*(numbers.setdefault(tuple(cue), len(numbers)) for cue in sentence.cues), ABSENT], np.int32)
            ids = np.concatenate([ids[:, :-CUE_LANES], own[ids[:, -CUE_LANES:]]], axis=1)
        pooled.append(Sentence(ids, sentence.labels))
    return pooled, padded_cues(list(numbers)) if numbers else None


def padded_cues(cues: Sequence[Sequence[int]]) -> np.ndarray:
    """-> (count, tokens), padded with ABSENT."""
    table = np.full((len(cues), max(map(len, cues))), ABSENT)
    for row, cue in zip(table, cues, strict=True):
        row[: len(cue)] = cue
    return table
