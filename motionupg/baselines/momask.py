"""(T&DT)-MoMask: a masked and a residual transformer over a whole-body residual VQ, after Guo et al. (CVPR 2024).

To time it at its published size, with random weights and its text encoder:

    config = BaselineConfig(baseline="momask")  # text_encoder="google/flan-t5-base" costs as much as t5-base
    pipe = BaselinePipeline(Baseline(config))  # from baselines.configuration, .pipeline and .modeling
    motion = pipe("a person walks forward", duration=9.8, seed=0)
"""

import math
from collections.abc import Sequence

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional as F

from motionupg.baselines.configuration import BaselineConfig
from motionupg.baselines.layers import Condition, Encoder, draws, guided
from motionupg.inference.requests import Settings
from motionupg.model.sampling import Choice

# As in BERT, some of the codes to be predicted are shown wrong, and some as they are.
SHOWN_WRONG, SHOWN_RIGHT = 0.1, 0.1


class MaskedTransformer(nn.Module):
    """Fills in the first layer. The code after the last of the codebook stands for a hidden one."""

    def __init__(self, config: BaselineConfig) -> None:
        super().__init__()
        shape, self.hidden = config.architecture or {}, config.tokenizer_config().codebook_size
        self.condition = Condition(config, shape["width"])
        self.embedding = nn.Embedding(self.hidden + 1, shape["width"])
        self.encoder = Encoder(shape, shape["layers"])
        self.head = nn.Linear(shape["width"], self.hidden)

    def forward(self, texts: Tensor, codes: Tensor, mask: Tensor) -> Tensor:
        return self.head(self.encoder(self.condition(texts), self.embedding(codes), mask))

    def loss(self, texts: Tensor, codes: Tensor, mask: Tensor) -> Tensor:
        order, chance = torch.rand(2, *codes.shape, device=codes.device)
        asked = _lowest(order, mask, _hidden_count(mask, torch.rand(len(codes), device=codes.device)))
        shown = torch.where(chance < SHOWN_WRONG, torch.randint_like(codes, self.hidden), codes)
        shown = shown.masked_fill(chance >= SHOWN_WRONG + SHOWN_RIGHT, self.hidden)
        return F.cross_entropy(self(texts, torch.where(asked, shown, codes), mask)[asked], codes[asked])


class ResidualTransformer(nn.Module):
    """Predicts a whole layer from the sum of those before it. A layer's head is also its embedding."""

    def __init__(self, config: BaselineConfig) -> None:
        super().__init__()
        shape, tokenizer = config.architecture or {}, config.tokenizer_config()
        self.size = tokenizer.codebook_size
        self.condition = Condition(config, shape["width"])
        self.layer_embedding = nn.Embedding(tokenizer.layers, shape["width"])
        self.embedding = nn.Embedding(tokenizer.layers * self.size, shape["width"])
        self.encoder = Encoder(shape, shape["residual_layers"])
        self.to_code = nn.Linear(shape["width"], shape["width"])

    def forward(self, texts: Tensor, codes: Tensor, mask: Tensor, layer: Tensor) -> Tensor:
        """codes: (batch, steps, layers), of which those from `layer` (batch,) on are not read."""
        layers = torch.arange(codes.shape[2], device=codes.device)
        known = self.embedding(codes + layers * self.size) * (layers < layer[:, None])[:, None, :, None]
        prefix = torch.cat([self.condition(texts), self.layer_embedding(layer)[:, None]], 1)
        hidden = self.to_code(self.encoder(prefix, known.sum(2), mask))
        rows = self.embedding.weight.unflatten(0, (-1, self.size)).index_select(0, layer)
        return hidden @ rows.mT / math.sqrt(hidden.shape[-1])

    def loss(self, texts: Tensor, codes: Tensor, mask: Tensor) -> Tensor:
        # The coarser layers matter more, and the cosine draws them more often.
        depth = 1 - torch.cos(torch.rand(len(codes), device=codes.device) * math.pi / 2)
        layer = 1 + (depth * (codes.shape[2] - 1)).long().clamp(max=codes.shape[2] - 2)
        targets = codes.take_along_dim(layer[:, None, None], 2)[..., 0]
        return F.cross_entropy(self(texts, codes, mask, layer)[mask], targets[mask])


class MoMask(nn.Module):
    """The two transformers share no weight, so one run trains both."""

    def __init__(self, config: BaselineConfig) -> None:
        super().__init__()
        self.shape, self.layers = config.architecture or {}, config.tokenizer_config().layers
        self.masked, self.residual = MaskedTransformer(config), ResidualTransformer(config)

    def loss(self, texts: Tensor, codes: Tensor, mask: Tensor) -> Tensor:
        """codes: (batch, steps, layers); mask: (batch, steps)."""
        return self.masked.loss(texts, codes[..., 0], mask) + self.residual.loss(texts, codes, mask)

    def sample(
        self, texts: Tensor, mask: Tensor, generators: Sequence[np.random.Generator], settings: Settings
    ) -> Tensor:
        choice, rounds = Choice(1, settings.temperature, settings.top_k), self.shape["sampling_steps"]
        codes = mask.new_zeros(*mask.shape, self.layers, dtype=torch.long)
        first, confidence = codes[..., 0], torch.zeros_like(mask, dtype=torch.float)
        for progress in torch.arange(rounds, device=mask.device) / rounds:
            asked = _lowest(confidence, mask, _hidden_count(mask, progress))
            logits = guided(self.masked, settings.guidance, texts, first.masked_fill(asked, self.masked.hidden), mask)
            drawn = choice.draw(logits, draws(generators, mask))
            first[asked] = drawn[asked]
            # A code that was kept once is kept for good.
            confidence = logits.float().softmax(-1).gather(-1, drawn[..., None])[..., 0].masked_fill(~asked, 2)
        for layer in range(1, self.layers):
            which = codes.new_full((len(codes),), layer)
            logits = guided(self.residual, self.shape["residual_guidance"], texts, codes, mask, which)
            codes[..., layer] = choice.draw(logits, draws(generators, mask))
        return codes


def _hidden_count(mask: Tensor, progress: Tensor) -> Tensor:
    return (mask.sum(1) * torch.cos(progress * math.pi / 2)).round().clamp(min=1)


def _lowest(scores: Tensor, mask: Tensor, counts: Tensor) -> Tensor:
    """Where each row has its `counts` lowest scores, among its real steps."""
    return scores.masked_fill(~mask, torch.inf).argsort(dim=1, stable=True).argsort(1) < counts[:, None]
