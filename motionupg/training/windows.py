"""What the motion tokenizer trains on: short windows of features, half of them with words."""

import math
import random
from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
import torch
from datasets import Dataset

from motionupg.body.feature_edits import mirror_features, settle_ends
from motionupg.body.features import LAYOUT
from motionupg.body.skeleton import FPS
from motionupg.codecs.configuration import FRAMES_PER_STEP, MotionTokenizerConfig
from motionupg.codecs.cues import collect_cues
from motionupg.codecs.motion import pad_features
from motionupg.data.dataset import clip_features
from motionupg.describing.operators import crop_facts
from motionupg.describing.phrasing import phrase, thin
from motionupg.motion.plan import SNIPPET_SECONDS, Plan
from motionupg.training.takes import Take, cached_takes, read_facts

WINDOW_STEPS = 16
WINDOW = WINDOW_STEPS * FRAMES_PER_STEP
TEXT_RATE = 0.5
STATISTICS_CLIPS = 2000


class Window(NamedTuple):
    features: np.ndarray
    caption: str
    plan: Plan


class Windows(torch.utils.data.Dataset):
    """Window number i is drawn from the seed and i alone. One epoch is a window for every step of the data."""

    def __init__(self, clips: Dataset, mirror: bool, semantic: bool, seed: int) -> None:
        self.clips = clips.select_columns(["features", "frames"]).with_format("numpy")
        self.takes, self.semantic, self.seed = cached_takes(clips, mirror), semantic, seed
        self.reach = self.takes.data["frames"].to_numpy().cumsum()

    def __len__(self) -> int:
        return math.ceil(self.reach[-1] / FRAMES_PER_STEP)

    def __getitem__(self, index: int) -> Window:
        rng = random.Random(f"{self.seed} {index}")
        take = Take(**self.takes[int(self.reach.searchsorted(rng.randrange(self.reach[-1]), side="right"))])
        first = rng.randint(0, max(take.frames - WINDOW, 0))
        features = clip_features(self.clips[take.clip])[first : first + WINDOW]
        if take.mirrored:
            features = mirror_features(features)
        if not self.semantic or rng.random() >= TEXT_RATE:
            return Window(features, "", Plan())
        start, end = first / FPS, (first + WINDOW) / FPS
        if any(take.snippets) and rng.random() < 0.25:
            plan = take.snippet_plan().crop(start, end)
        else:
            snippet = int(start / SNIPPET_SECONDS)
            facts = crop_facts(read_facts(take.facts), snippet, math.ceil(end / SNIPPET_SECONDS))
            plan = phrase(thin(facts, rng) if rng.random() < 0.5 else facts, rng).shift(
                snippet * SNIPPET_SECONDS - start
            )
        return Window(features, rng.choice([*take.captions, ""]), plan)


def collate_windows(windows: Sequence[Window], config: MotionTokenizerConfig) -> dict[str, Any]:
    clips, captions, plans = zip(*windows, strict=True)
    features, mask = pad_features(clips, WINDOW_STEPS)
    return {"features": features, "mask": mask, "cues": collect_cues(config, captions, plans, WINDOW_STEPS)}


def feature_statistics(clips: Dataset) -> tuple[np.ndarray, np.ndarray]:
    """Each column's mean and, as in HumanML3D, its block's average deviation, over clips and their mirrors."""
    some = clips.select(range(0, len(clips), -(-len(clips) // STATISTICS_CLIPS))).with_format("numpy")
    frames, total, squares = 0, np.zeros(LAYOUT.width), np.zeros(LAYOUT.width)
    for row in some.select_columns(["features", "frames"]):
        features = settle_ends(clip_features(row)).astype(np.float64)
        both = np.concatenate([features, mirror_features(features)])
        frames, total, squares = frames + len(both), total + both.sum(0), squares + np.square(both).sum(0)
    mean = total / frames
    std = np.sqrt(np.maximum(squares / frames - mean**2, 0))
    for block in LAYOUT.blocks.values():
        std[block] = max(std[block].mean(), 0.005)  # a folder of people who stand still has next to no travel
    return mean, std
