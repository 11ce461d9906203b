"""Hybrid sentences: the two ways to arrange text and motion codes in a row.

Training and sampling use the same functions. Where training passes codes, sampling passes ASKED.
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import Any, NamedTuple

import numpy as np

from motionupg.codecs.configuration import STEP_SECONDS
from motionupg.motion.plan import SNIPPET_SECONDS, Plan
from motionupg.sentences.vocabulary import (
    ABSENT,
    ASKED,
    CLOCK_LANE,
    IGNORED,
    LENGTH_LANE,
    MARKER_LANE,
    TEXT_LANE,
    Marker,
    Vocabulary,
)

STEPS_PER_SNIPPET = SNIPPET_SECONDS / STEP_SECONDS
STEPS_PER_SECOND = round(1 / STEP_SECONDS)  # steps and snippets share a boundary once a second
# The torso has no lag, so it needs a snippet's words one pass early to prepare for them.
WORD_LEAD = 1
# To land on a beat, a body must hear it coming.
SOUND_LEAD = 2


class Sound(NamedTuple):
    """kind: "music" or "speech"; codes: (steps, 8)."""

    kind: str
    codes: np.ndarray

    def cut(self, first: int, end: int) -> "Sound":
        return Sound(self.kind, self.codes[first:end])

    def delayed(self, codes: int) -> "Sound":
        """The same sound so many codes later. Its end comes round to the start."""
        return Sound(self.kind, np.roll(self.codes, codes))


@dataclass(frozen=True)
class Sentence:
    """ids, labels: (positions, lanes). A label is what its own position predicts: nothing is shifted later.

    cues: the tokens of each text that its cue lanes number.
    """

    ids: np.ndarray
    labels: np.ndarray
    cues: Sequence[Sequence[int]] = ()

    def __len__(self) -> int:
        return len(self.ids)

    def __getitem__(self, positions: slice | np.ndarray) -> "Sentence":
        return Sentence(self.ids[positions], self.labels[positions], self.cues)


def join(*pieces: Sentence) -> Sentence:
    return Sentence(np.concatenate([each.ids for each in pieces]), np.concatenate([each.labels for each in pieces]))


class Layout:
    """What the layouts share: text, markers and the order of a sentence's pieces."""

    def __init__(self, vocabulary: Vocabulary, tokenizer: Any) -> None:
        self.vocabulary = vocabulary
        self.tokenizer = tokenizer

    def motion(
        self,
        instruction: str,
        plan: Plan,
        codes: np.ndarray,
        future: np.ndarray | None = None,
        sound: Sound | None = None,
        learn_length: bool = False,
    ) -> Sentence:
        """Text, then the motion that it asks for. codes: (steps, motion lanes); future: the steps that follow them."""
        opening = self._opening(f"{instruction} {self._leading_text(plan)}".strip(), len(codes), learn_length)
        ahead = [] if future is None else [self._marker(Marker.FUTURE), self._given(future)]
        return join(opening, *ahead, self._made(plan, codes, sound))

    def length(self, instruction: str) -> Sentence:
        """Asks for the number of steps that the text calls for."""
        return self._opening(instruction, ASKED, learn_length=True)

    def text(self, instruction: str, subject: np.ndarray | Sound | int, answer: Sequence[int]) -> Sentence:
        """An answer in words: about the codes of a motion, for a sound, or for a motion of so many steps."""
        if isinstance(subject, int):
            steps, question = subject, [self._opening(instruction, subject, learn_length=False)]
        elif isinstance(subject, Sound):
            steps, question = len(subject.codes), [self._start(instruction), self._heard(subject)]
        else:
            steps = len(subject)
            question = [self._start(instruction), self._marker(Marker.SOM), self._given(subject)]
            question.append(self._marker(Marker.EOM))
        reply = join(self._marker(Marker.BOT, steps), self._tokens(answer[:-1]))
        reply.labels[:, TEXT_LANE] = answer
        return join(*question, reply)

    def answer(self, text: str) -> list[int]:
        return [*self._encode(text), self.tokenizer.eos_token_id]

    def _leading_text(self, plan: Plan) -> str:
        """What of the plan stands before the motion."""
        raise NotImplementedError

    def _made(self, plan: Plan, codes: np.ndarray, sound: Sound | None) -> Sentence:
        """A motion that the model predicts, with its <SOM> and its sound."""
        raise NotImplementedError

    def _read(self, codes: np.ndarray, lanes: slice) -> Sentence:
        """Codes (steps, lanes) that the model only reads."""
        raise NotImplementedError

    def _given(self, codes: np.ndarray) -> Sentence:
        return self._read(codes, self.vocabulary.motion_lanes)

    def _heard(self, sound: Sound) -> Sentence:
        return join(self._marker(Marker[sound.kind.upper()]), self._read(sound.codes, self.vocabulary.audio.lanes))

    def _encode(self, text: str) -> list[int]:
        return _encode(self.tokenizer, text)

    def _blank(self, positions: int) -> Sentence:
        shape = (positions, self.vocabulary.lanes)
        return Sentence(np.full(shape, ABSENT, np.int32), np.full(shape, IGNORED, np.int32))

    def _tokens(self, tokens: Sequence[int]) -> Sentence:
        piece = self._blank(len(tokens))
        piece.ids[:, TEXT_LANE] = tokens
        return piece

    def _marker(self, marker: Marker, steps: int = ABSENT) -> Sentence:
        piece = self._blank(1)
        piece.ids[0, [MARKER_LANE, LENGTH_LANE]] = marker, steps
        return piece

    def _start(self, text: str) -> Sentence:
        begin = self.tokenizer.bos_token_id
        return self._tokens(([] if begin is None else [begin]) + self._encode(text))

    def _opening(self, text: str, steps: int, learn_length: bool) -> Sentence:
        opening = join(self._start(text), self._marker(Marker.LENGTH))
        if learn_length:
            opening.labels[-1, LENGTH_LANE] = steps
        return opening


@lru_cache(maxsize=1 << 14)
def _encode(tokenizer: Any, text: str) -> list[int]:
    return tokenizer.encode(text, add_special_tokens=False, split_special_tokens=True, verbose=False) if text else []


class PaperLayout(Layout):
    """As published: the whole plan, then one code a position, part by part and layer by layer."""

    def _leading_text(self, plan: Plan) -> str:
        return str(plan)

    def _made(self, plan: Plan, codes: np.ndarray, sound: Sound | None) -> Sentence:
        given = self._given(codes)
        made = join(self._marker(Marker.SOM, len(codes)), given[:-1])
        made.labels[:] = np.where(given.ids == ABSENT, IGNORED, given.ids)
        return join(self._heard(sound), made) if sound else made

    def _read(self, codes: np.ndarray, lanes: slice) -> Sentence:
        present = codes != ABSENT
        # Sound runs forward in time; motion goes lane by lane.
        steps, own = np.nonzero(present) if lanes == self.vocabulary.audio.lanes else np.nonzero(present.T)[::-1]
        piece = self._blank(len(steps))
        piece.ids[np.arange(len(steps)), lanes.start + own] = codes[steps, own]
        return piece


class TimelineLayout(Layout):
    """Time runs forward: a position predicts one code of every lane, and each snippet's words stand before it."""

    def _leading_text(self, plan: Plan) -> str:
        return plan.prose

    def _made(self, plan: Plan, codes: np.ndarray, sound: Sound | None) -> Sentence:
        steps, lags, lanes = len(codes), self.vocabulary.lags, self.vocabulary.motion_lanes
        passes = np.arange(steps + lags.max())
        lagged = np.full((len(passes), len(lags)), ABSENT)
        lagged[np.arange(steps)[:, None] + lags, np.arange(len(lags))] = codes
        motion = self._blank(len(passes))
        motion.ids[1:, lanes] = lagged[:-1]
        motion.labels[:, lanes] = np.where(lagged == ABSENT, IGNORED, lagged)
        # Woven words space the passes unevenly, so each one is told the time and how much is left.
        motion.ids[:, CLOCK_LANE] = passes
        motion.ids[:, LENGTH_LANE] = np.maximum(steps - passes, 0)
        start = [self._marker(Marker.SOM, steps)]
        if sound:
            later = sound.codes[SOUND_LEAD : SOUND_LEAD + len(passes)]
            motion.ids[: len(later), self.vocabulary.audio.lanes] = later
            start.insert(0, self._heard(sound.cut(0, SOUND_LEAD)))

        words = [self._encode(text) for text in plan.snippets(math.ceil(steps / STEPS_PER_SNIPPET))]
        before = np.maximum(np.ceil(np.arange(len(words)) * STEPS_PER_SNIPPET) - WORD_LEAD, 0)
        order = np.concatenate([np.repeat(before, list(map(len, words))), passes]).argsort(kind="stable")
        return join(*start, join(self._tokens([token for snippet in words for token in snippet]), motion)[order])

    def _read(self, codes: np.ndarray, lanes: slice) -> Sentence:
        piece = self._blank(len(codes))
        piece.ids[:, lanes] = codes
        piece.ids[:, CLOCK_LANE] = np.arange(len(codes))
        return piece


LAYOUTS: dict[str, type[Layout]] = {"timeline": TimelineLayout, "paper": PaperLayout}
