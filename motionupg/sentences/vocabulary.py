"""The extended vocabulary: the backbone's text tokens, then banks of new ones.

A position holds at most one token from each lane, given as its index in that lane's codebook. A new bank takes new
lanes and new weights, and leaves the meaning of all others as it was.
"""

from dataclasses import dataclass
from enum import IntEnum

import numpy as np

from motionupg.codecs.configuration import MotionTokenizerConfig

ABSENT = -1  # no token in this lane
ASKED = -2  # a token that the sampler is to choose
IGNORED = -100  # no target in this lane

TEXT_LANE, MARKER_LANE, CLOCK_LANE, LENGTH_LANE = range(4)
MARKER_ROWS = 16  # more than are in use, so that a checkpoint can learn a new marker without being resized


class Marker(IntEnum):
    """Markers are not in the text tokenizer, so no text can spell one."""

    SOM = 0
    EOM = 1
    BOT = 2
    LENGTH = 3
    FUTURE = 4


@dataclass(frozen=True)
class Bank:
    """Neighbouring lanes whose codebooks are equally large."""

    name: str
    first: int
    count: int
    size: int

    @property
    def lanes(self) -> slice:
        return slice(self.first, self.first + self.count)


class Vocabulary:
    def __init__(self, motion: MotionTokenizerConfig, max_steps: int) -> None:
        self.lags = np.array([part.lag + layer for part in motion.parts for layer in range(motion.layers)])
        self.marker = Bank("marker", MARKER_LANE, 1, MARKER_ROWS)
        self.time = Bank("time", CLOCK_LANE, 2, max_steps + int(self.lags.max()) + 1)
        self.body = Bank("body", LENGTH_LANE + 1, motion.lanes, motion.codebook_size)
        self.banks = (self.marker, self.time, self.body)
        self.predicted = (self.time, self.body)
        self.motion_lanes = self.body.lanes
        self.lanes = self.banks[-1].lanes.stop
