"""A small contrastive text-motion model, which judges a dataset that has no published evaluator."""

import json
import re
from collections.abc import Sequence
from dataclasses import asdict, dataclass
from pathlib import Path

import numpy as np
import torch
from safetensors import SafetensorError
from safetensors.torch import load_file, save_file
from torch import nn
from torch.nn.functional import gelu, normalize
from torch.nn.utils.rnn import pad_sequence

from motionupg.body.features import LAYOUT
from motionupg.evaluation.evaluator import Evaluator
from motionupg.formats.files import read_text, replacing

FORMAT_VERSION = 1
CONFIG, WEIGHTS = "evaluator.json", "evaluator.safetensors"
# Rotations and contacts follow from the positions, and a judge that read them would reward a codec's habits.
COLUMNS = np.r_[LAYOUT.turn, LAYOUT.travel, LAYOUT.height, LAYOUT.positions, LAYOUT.steps]
PATCH = 4
MAX_WORDS = 48
# A word is also known by its first letters, so that inflections and misspellings share what is learnt.
PREFIXES = (3, 5, None)


def word_pieces(text: str) -> list[list[str]]:
    words = re.findall(r"\w+", text.casefold())[:MAX_WORDS] or [""]
    return [[f"{word[:size]}-{size}" if size else word for size in PREFIXES] for word in words]


@dataclass(frozen=True)
class EvaluatorConfig:
    pieces: Sequence[str]
    trained_on: str = ""
    """The fingerprint of the training split."""
    width: int = 160
    embedding: int = 128
    dropout: float = 0.1


class _Encoder(nn.Module):
    """Residual convolutions over time, then the mean and the maximum over the valid steps."""

    def __init__(self, config: EvaluatorConfig, strides: Sequence[int]) -> None:
        super().__init__()
        width = config.width
        self.norms = nn.ModuleList(nn.LayerNorm(width) for _ in strides)
        self.convolutions = nn.ModuleList(nn.Conv1d(width, width, 3, stride, padding=1) for stride in strides)
        self.strides = strides
        self.head = nn.Sequential(
            nn.LayerNorm(2 * width),
            nn.Dropout(config.dropout),
            nn.Linear(2 * width, 2 * width),
            nn.GELU(),
            nn.Dropout(config.dropout),
            nn.Linear(2 * width, config.embedding),
        )

    def forward(self, steps: torch.Tensor, lengths: torch.Tensor) -> torch.Tensor:
        valid = (torch.arange(steps.shape[1], device=steps.device) < lengths[:, None])[..., None]
        for norm, convolution, stride in zip(self.norms, self.convolutions, self.strides, strict=True):
            steps = steps[:, ::stride] + gelu(convolution((norm(steps) * valid).mT).mT)
            valid = valid[:, ::stride]
        mean = (steps * valid).sum(dim=1) / valid.sum(dim=1)
        peak = steps.masked_fill(~valid, -torch.inf).amax(dim=1)
        return normalize(self.head(torch.cat([mean, peak], dim=-1)), dim=-1)


class TrainedEvaluator(Evaluator):
    kind = "trained"
    mean: torch.Tensor
    std: torch.Tensor

    def __init__(self, config: EvaluatorConfig) -> None:
        super().__init__()
        self.config = config
        self.index = {piece: row for row, piece in enumerate(config.pieces, start=1)}
        self.register_buffer("mean", torch.zeros(len(COLUMNS)))
        self.register_buffer("std", torch.ones(len(COLUMNS)))
        self.patches = nn.Linear(PATCH * len(COLUMNS), config.width)
        self.words = nn.Embedding(len(config.pieces) + 1, config.width, padding_idx=0)
        nn.init.normal_(self.words.weight[1:], std=0.05)
        self.motion_encoder = _Encoder(config, strides=(2, 1, 2, 1))
        self.text_encoder = _Encoder(config, strides=(1,))

    def piece_ids(self, text: str) -> torch.Tensor:
        """(words, prefixes), with 0 for what training never saw."""
        return torch.tensor([[self.index.get(piece, 0) for piece in word] for word in word_pieces(text)])

    def encode_ids(self, ids: Sequence[torch.Tensor]) -> torch.Tensor:
        lengths = torch.tensor([len(text) for text in ids], device=self.device)
        return self.text_encoder(self.words(pad_sequence(list(ids), batch_first=True).to(self.device)).sum(2), lengths)

    def encode_columns(self, clips: Sequence[torch.Tensor]) -> torch.Tensor:
        """clips: (frames, len(COLUMNS)) each, not normalised."""
        lengths = torch.tensor([len(clip) // PATCH for clip in clips], device=self.device)
        padded = pad_sequence([clip[: len(clip) // PATCH * PATCH] for clip in clips], batch_first=True)
        frames = (padded.to(self.device) - self.mean) / self.std
        return self.motion_encoder(self.patches(frames.reshape(len(clips), -1, self.patches.in_features)), lengths)

    def encode_texts(self, texts: Sequence[str]) -> torch.Tensor:
        return self.encode_ids([self.piece_ids(text) for text in texts])

    def encode_motions(self, features: Sequence[np.ndarray]) -> torch.Tensor:
        return self.encode_columns([torch.tensor(clip[:, COLUMNS], dtype=torch.float32) for clip in features])

    @property
    def width(self) -> int:
        return self.config.embedding

    def save(self, folder: str | Path) -> None:
        with replacing(folder) as draft:
            draft.mkdir()
            save_file(self.state_dict(), draft / WEIGHTS)
            config = {"format_version": FORMAT_VERSION, **asdict(self.config)}
            (draft / CONFIG).write_text(json.dumps(config) + "\n", encoding="utf-8")

    @classmethod
    def load(cls, folder: str | Path) -> "TrainedEvaluator":
        text = read_text(Path(folder) / CONFIG)
        try:
            config = json.loads(text)
            if (version := config.pop("format_version")) != FORMAT_VERSION:
                raise ValueError(f"format_version {version}, not {FORMAT_VERSION}")
            evaluator = cls(EvaluatorConfig(**config))
            evaluator.load_state_dict(load_file(Path(folder) / WEIGHTS))
        except (OSError, ValueError, KeyError, TypeError, RuntimeError, SafetensorError) as error:
            cause = str(error).splitlines()[0]
            raise ValueError(f"cannot load the evaluator {folder} ({cause}); delete it to train another") from error
        return evaluator.eval()
