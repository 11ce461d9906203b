"""Training a dataset's evaluator on its training split."""

from collections import Counter
from collections.abc import Sequence
from typing import Any

import numpy as np
import torch
from torch.nn.functional import cross_entropy
from tqdm import trange

from motionupg.body.feature_edits import mirror_features
from motionupg.body.features import body_features
from motionupg.data.dataset import Clip
from motionupg.evaluation.clips import MIN_FRAMES, select_clips
from motionupg.evaluation.metrics import POOL, require
from motionupg.evaluation.trained_evaluator import COLUMNS, EvaluatorConfig, TrainedEvaluator, word_pieces
from motionupg.motion.words import mirror_words

BATCH = 96
CAPTIONS_A_CLIP = 3
EPOCHS = 25
STEPS = (100, 6000)
LEARNING_RATE = 2e-3
WEIGHT_DECAY = 0.1
TEMPERATURE = 0.1
WORD_DROPOUT = 0.15
SHORTEST_CROP = 0.7


def train_evaluator(dataset: Any, device: str = "cpu") -> TrainedEvaluator:
    """It sees each clip 25 times, in 100 to 6,000 steps. The caller's random state is left as it was."""
    clips = [clip for clip in select_clips(dataset, "train") if clip.captions and not clip.mirrored]
    require("training an evaluator", len(clips), POOL, "captioned training clips of 2 s or more")
    motions, captions = _with_mirrors(clips)
    counts = Counter(piece for texts in captions for text in texts for word in word_pieces(text) for piece in word)
    # Mirroring repeats most words, so a count of 2 is a word used once.
    pieces = sorted(piece for piece, count in counts.items() if count > 2)
    with torch.random.fork_rng():
        torch.manual_seed(0)
        evaluator = TrainedEvaluator(EvaluatorConfig(pieces, trained_on=dataset["train"]._fingerprint))
        frames = torch.cat([motion[::8] for motion in motions]).float()
        evaluator.mean.copy_(frames.mean(dim=0))
        evaluator.std.copy_(frames.std(dim=0).clamp(min=5e-3))
        steps = int(np.clip(EPOCHS * len(clips) // BATCH, *STEPS))
        with torch.backends.cudnn.flags(enabled=True, deterministic=True):
            _fit(evaluator.to(device), motions, captions, steps, np.random.default_rng(0))
    return evaluator.eval()


def _with_mirrors(clips: Sequence[Clip]) -> tuple[list[torch.Tensor], list[list[str]]]:
    motions = [
        torch.tensor(features[:, COLUMNS], dtype=torch.float16)
        for clip in clips
        for features in map(body_features, (clip.features, mirror_features(clip.features)))
    ]
    captions = [texts for clip in clips for texts in (list(clip.captions), [*map(mirror_words, clip.captions)])]
    return motions, captions


def _fit(
    evaluator: TrainedEvaluator,
    motions: list[torch.Tensor],
    captions: list[list[str]],
    steps: int,
    rng: np.random.Generator,
) -> None:
    ids = [[evaluator.piece_ids(text) for text in texts] for texts in captions]
    optimizer = torch.optim.AdamW(evaluator.parameters(), LEARNING_RATE, weight_decay=WEIGHT_DECAY, fused=True)
    schedule = torch.optim.lr_scheduler.OneCycleLR(optimizer, LEARNING_RATE, total_steps=steps, pct_start=0.1)
    for _ in trange(steps, desc="training the evaluator", leave=False):
        # A clip never meets its own mirror, whose caption is often the same.
        rows = 2 * rng.permutation(len(motions) // 2)[:BATCH]
        rows += rng.integers(2, size=len(rows))
        texts = [
            (at, ids[row][k]) for at, row in enumerate(rows) for k in rng.permutation(len(ids[row]))[:CAPTIONS_A_CLIP]
        ]
        owners = torch.tensor([at for at, _ in texts], device=evaluator.device)
        text = evaluator.encode_ids([_drop_words(words, rng) for _, words in texts])
        motion = evaluator.encode_columns([_vary(motions[row], rng) for row in rows])
        logits = text @ motion.T / TEMPERATURE
        own = (owners == torch.arange(len(rows), device=evaluator.device)[:, None]).float()
        loss = cross_entropy(logits, owners) + cross_entropy(logits.T, own / own.sum(dim=1, keepdim=True))
        optimizer.zero_grad()
        loss.backward()
        optimizer.step()
        schedule.step()


def _drop_words(words: torch.Tensor, rng: np.random.Generator) -> torch.Tensor:
    kept = rng.random(len(words)) >= WORD_DROPOUT
    return words[torch.from_numpy(kept)] if kept.any() else words


def _vary(motion: torch.Tensor, rng: np.random.Generator) -> torch.Tensor:
    frames = max(MIN_FRAMES, int(len(motion) * rng.uniform(SHORTEST_CROP, 1)))
    start = rng.integers(len(motion) - frames + 1)
    return motion[start : start + frames]
