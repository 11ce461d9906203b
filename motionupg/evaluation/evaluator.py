"""What every evaluator offers: texts and motions as points of one space, and a name that pins its weights."""

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
import torch
from torch import nn

from motionupg.body.features import body_features
from motionupg.codecs.digests import weights_digest

BATCH = 128


class Evaluator(nn.Module):
    kind: str

    @property
    def name(self) -> str:
        """Scores are comparable only under the same name."""
        return f"{self.kind}-{weights_digest(self)}"

    @property
    def device(self) -> torch.device:
        return next(self.parameters()).device

    @property
    def width(self) -> int:
        raise NotImplementedError

    def encode_texts(self, texts: Sequence[str]) -> torch.Tensor:
        raise NotImplementedError

    def encode_motions(self, features: Sequence[np.ndarray]) -> torch.Tensor:
        raise NotImplementedError

    def embed_texts(self, texts: Sequence[str]) -> np.ndarray:
        """(texts, width)"""
        return self._batched(self.encode_texts, texts)

    def embed_motions(self, features: Sequence[np.ndarray]) -> np.ndarray:
        """(motions, width) from (frames, 263 or 623) features, of the body alone. One with a NaN gives a row of NaN."""
        finite = [index for index, clip in enumerate(features) if np.isfinite(clip).all()]
        embeddings = np.full((len(features), self.width), np.nan, np.float32)
        embeddings[finite] = self._batched(self.encode_motions, [body_features(features[at]) for at in finite])
        return embeddings

    @torch.inference_mode()
    def _batched(self, encode: Callable[[Any], torch.Tensor], items: Sequence[Any]) -> np.ndarray:
        batches = [encode(items[at : at + BATCH]).cpu().numpy() for at in range(0, len(items), BATCH)]
        return np.concatenate([np.empty((0, self.width), np.float32), *batches])
