"""What the motion tokenizer trains on: short windows of features, half of them with words."""

import math
import random
from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
import torch
from datasets import Dataset

from motionupg.body.feature_edits import mirror_features, settle_ends
from motionupg.body.features import LAYOUT, body_features
from motionupg.body.skeleton import FPS
from motionupg.codecs.configuration import FRAMES_PER_STEP, MotionTokenizerConfig
from motionupg.codecs.cues import collect_cues
from motionupg.codecs.motion import pad_features, pad_fingers
from motionupg.data.dataset import clip_features
from motionupg.describing.operators import crop_facts
from motionupg.describing.phrasing import phrase
from motionupg.describing.selection import thin
from motionupg.motion.plan import SNIPPET_SECONDS, Plan
from motionupg.training.drawing import Pool, read_take
from motionupg.training.reading import Reader
from motionupg.training.takes import Take, read_facts

WINDOW_STEPS = 16
WINDOW = WINDOW_STEPS * FRAMES_PER_STEP
TEXT_RATE = 0.5
STATISTICS_CLIPS = 2000


class Window(NamedTuple):
    """handed: the features of another window, which has hands, so that every batch trains the hand tokenizers."""

    features: np.ndarray
    caption: str
    plan: Plan
    handed: np.ndarray | None


class Windows(torch.utils.data.Dataset):
    """Window number i is drawn from the seed and i alone. One epoch is a window for every step of the data."""

    def __init__(
        self, clips: Dataset, takes: Dataset, weights: np.ndarray, config: MotionTokenizerConfig, seed: int
    ) -> None:
        self.clips = feature_reader(clips)
        self.takes, self.semantic, self.seed = Reader(takes), config.semantic, seed
        self.pool, self.handed = Pool(weights), Pool(weights * takes.data["hands"].to_numpy() * config.hands)
        self.steps = math.ceil(takes.data["frames"].to_numpy().sum() / FRAMES_PER_STEP)

    def __len__(self) -> int:
        return self.steps

    def __getitem__(self, index: int) -> Window:
        rng = random.Random(f"{self.seed} {index}")
        take, first, features = self._draw(self.pool, rng)
        handed = self._draw(self.handed, rng)[2] if self.handed else None
        if not self.semantic or rng.random() >= TEXT_RATE:
            return Window(features, "", Plan(), handed)
        start, end = first / FPS, (first + WINDOW) / FPS
        if any(take.snippets) and rng.random() < 0.25:
            plan = take.snippet_plan().crop(start, end)
        else:
            snippet = int(start / SNIPPET_SECONDS)
            facts = crop_facts(read_facts(take.facts), snippet, math.ceil(end / SNIPPET_SECONDS))
            plan = phrase(thin(facts, rng) if rng.random() < 0.5 else facts, rng).shift(
                snippet * SNIPPET_SECONDS - start
            )
        return Window(features, rng.choice([*take.captions, ""]), plan, handed)

    def _draw(self, pool: Pool, rng: random.Random) -> tuple[Take, int, np.ndarray]:
        take = read_take(self.takes, pool.draw(rng))
        first = rng.randint(0, max(take.frames - WINDOW, 0))
        features = clip_features(self.clips[take.clip])[first : first + WINDOW]
        return take, first, mirror_features(features) if take.mirrored else features


def feature_reader(clips: Dataset) -> Reader:
    return Reader(clips.select_columns(["features", "frames"]).with_format("numpy"))


def collate_windows(windows: Sequence[Window], config: MotionTokenizerConfig, body: bool = True) -> dict[str, Any]:
    clips, captions, plans, handed = zip(*windows, strict=True)
    batch: dict[str, Any] = {}
    if body:
        batch |= {
            "body": pad_features(clips, WINDOW_STEPS),
            "cues": collect_cues(config, captions, plans, WINDOW_STEPS),
        }
    if handed[0] is not None:
        batch["fingers"] = pad_fingers(handed, WINDOW_STEPS)
    return batch


def feature_statistics(clips: Dataset) -> tuple[np.ndarray, np.ndarray]:
    """Each column's mean and, as in HumanML3D, its block's average deviation, over clips and their mirrors."""
    rows = feature_reader(clips)
    frames, total, squares = 0, np.zeros(LAYOUT.width), np.zeros(LAYOUT.width)
    for index in range(0, len(clips), -(-len(clips) // STATISTICS_CLIPS)):
        features = settle_ends(body_features(clip_features(rows[index]))).astype(np.float64)
        both = np.concatenate([features, mirror_features(features)])
        frames, total, squares = frames + len(both), total + both.sum(0), squares + np.square(both).sum(0)
    mean = total / frames
    std = np.sqrt(np.maximum(squares / frames - mean**2, 0))
    for block in LAYOUT.blocks.values():
        std[block] = max(std[block].mean(), 0.005)  # a folder of people who stand still has next to no travel
    return mean, std
