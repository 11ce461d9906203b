"""Which clips are scored, and the protocol's random draw of a caption and a crop from each."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np

from motionupg.body.feature_edits import settle_ends
from motionupg.body.features import body_features, features_to_joints
from motionupg.body.skeleton import FPS
from motionupg.data.dataset import GENERIC_CAPTIONS, Clip, row_clip
from motionupg.evaluation.metrics import POOL
from motionupg.evaluation.protocol import RULES

MIN_FRAMES = 40
MAX_CROP = 196
UNIT = 4


def _telling(captions: Sequence[str], sound: str) -> list[str]:
    """A caption that every dance or every speech has cannot tell one from another."""
    return [caption for caption in captions if caption != GENERIC_CAPTIONS.get(sound)]


def _masks(split: Any) -> dict[str, np.ndarray]:
    table = split.select_columns(["frames", "captions", "excerpt", "segment", "sound"]).with_format(None).to_dict()
    long = np.array(table["frames"]) >= MIN_FRAMES
    captioned = long & np.array([*map(any, map(_telling, table["captions"], table["sound"]))])
    own = captioned & ~np.array(table["excerpt"])
    return {"segments": own & np.array(table["segment"]), "captioned": own, "excerpts": captioned, "all": long}


def choose_rule(dataset: Any) -> str:
    """The strictest rule that suits the whole dataset, so that all its splits are treated alike.

    Where most captions belong to spans, the few on whole recordings are titles, which say little about the motion.
    """
    masks = [_masks(split) for split in dataset.values()]
    count = {rule: sum(int(mask[rule].sum()) for mask in masks) for rule in RULES}
    if count["captioned"] >= POOL or count["captioned"] == count["excerpts"] > 0:
        return "segments" if 2 * count["segments"] > count["captioned"] else "captioned"
    return "excerpts" if count["excerpts"] else "all"


def select_clips(dataset: Any, split: str, rule: str = "auto", limit: int | None = None) -> list[Clip]:
    """The clips of 40 frames or more that the rule admits. `limit` takes a fixed random part of them."""
    if split not in dataset:
        raise ValueError(f"the dataset has no {split} split; it has {', '.join(dataset)}")
    rule = choose_rule(dataset) if rule == "auto" else rule
    rows = fixed_part(np.flatnonzero(_masks(dataset[split])[rule]), limit)
    clips = map(row_clip, dataset[split].with_format("numpy").select(rows))
    return [replace(clip, captions=_telling(clip.captions, clip.sound)) for clip in clips]


def fixed_part(rows: np.ndarray, limit: int | None) -> np.ndarray:
    """The same random `limit` of the rows every time, in their order."""
    return np.sort(np.random.default_rng(0).permutation(rows)[:limit])


@dataclass(frozen=True, eq=False)
class Sample:
    """A crop of a clip, with one of its captions and the seed of whatever is generated for it."""

    clip: Clip
    caption: str
    start: int
    frames: int
    seed: int

    @property
    def whole_features(self) -> np.ndarray:
        """With the fingers, if the clip has them."""
        return self.clip.features[self.start : self.start + self.frames]

    @property
    def features(self) -> np.ndarray:
        return body_features(self.whole_features)

    @property
    def duration(self) -> float:
        return self.frames / FPS

    @cached_property
    def joints(self) -> np.ndarray:
        """Turned about its start as the tokenizer turns it, so that this free choice of heading is not an error."""
        return features_to_joints(settle_ends(self.features))


def draw(clips: Sequence[Clip], rng: np.random.Generator) -> list[Sample]:
    """One repeat's samples: shuffled, and cut to whole pools of 32 if there is one."""
    order = rng.permutation(len(clips))[: len(clips) // POOL * POOL or None]
    return [crop(clips[index], rng) for index in order]


def crop(clip: Clip, rng: np.random.Generator) -> Sample:
    frames = min(MAX_CROP, len(clip.features) // UNIT * UNIT) - UNIT * int(rng.random() < 1 / 3)
    caption = clip.captions[int(rng.integers(len(clip.captions)))] if clip.captions else ""
    return Sample(clip, caption, int(rng.integers(len(clip.features) - frames + 1)), frames, int(rng.integers(2**31)))
