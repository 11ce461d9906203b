"""The extended vocabulary: the backbone's text tokens, then banks of new ones.

A position holds at most one token from each lane, given as its index in that lane's codebook. Each bank has weights
of its own, so a model can gain hands or audio and keep all that it knew.
"""

from dataclasses import dataclass
from enum import IntEnum

import numpy as np

from motionupg.codecs.audio import CODES_PER_STEP
from motionupg.codecs.configuration import MotionTokenizerConfig

ABSENT = -1  # no token in this lane
ASKED = -2  # a token that the sampler is to choose
IGNORED = -100  # no target in this lane

TEXT_LANE, MARKER_LANE, CLOCK_LANE, LENGTH_LANE = range(4)
MARKER_ROWS = 16  # more than are in use, so that a checkpoint can learn a new marker without being resized
HAND_LAGS = (3, 4)
CUE_LANES = 5  # the last of all. They hold numbers of cues, which have no rows until they are read


class Marker(IntEnum):
    """Markers are not in the text tokenizer, so no text can spell one."""

    SOM = 0
    EOM = 1
    BOT = 2
    LENGTH = 3
    FUTURE = 4
    MUSIC = 5
    SPEECH = 6


@dataclass(frozen=True)
class Bank:
    """Neighbouring lanes whose codebooks are equally large. It has none if the model lacks what it stands for."""

    name: str
    first: int
    count: int
    size: int

    @property
    def lanes(self) -> slice:
        return slice(self.first, self.first + self.count)


class Vocabulary:
    def __init__(self, motion: MotionTokenizerConfig, max_steps: int, audio_codes: int = 0, cued: bool = False) -> None:
        body_lags = [part.lag + layer for part in motion.parts for layer in range(motion.layers)]
        # No hand lags behind the body, so hands do not lengthen a sentence or its clock.
        self.lags = np.array(body_lags + [min(lag, max(body_lags)) for lag in HAND_LAGS if motion.hands])
        self.layers = np.arange(motion.body_lanes) % motion.layers  # each body lane's residual layer
        self.marker = Bank("marker", MARKER_LANE, 1, MARKER_ROWS)
        self.time = Bank("time", CLOCK_LANE, 2, max_steps + max(body_lags) + 1)
        self.body = Bank("body", LENGTH_LANE + 1, motion.body_lanes, motion.codebook_size)
        self.hands = Bank("hands", self.body.lanes.stop, motion.lanes - motion.body_lanes, motion.hand_codebook_size)
        self.audio = Bank("audio", self.hands.lanes.stop, CODES_PER_STEP if audio_codes else 0, audio_codes)
        self.banks = [bank for bank in (self.marker, self.time, self.body, self.hands, self.audio) if bank.count]
        self.predicted = [bank for bank in (self.time, self.body, self.hands) if bank.count]
        self.motion_lanes = slice(self.body.first, self.hands.lanes.stop)
        self.cue_lanes = slice(self.audio.lanes.stop, self.audio.lanes.stop + CUE_LANES * cued)
        self.lanes = self.cue_lanes.stop
