"""What the three networks share: the text's tokens, a transformer that sees both ways, and guidance."""

from collections.abc import Callable, Sequence

import numpy as np
import torch
from torch import Tensor, nn

from motionupg.baselines.configuration import BaselineConfig


class Condition(nn.Module):
    """One token for each pooled text. The vectors are standardised, and all zero where the text is withheld."""

    def __init__(self, config: BaselineConfig, width: int) -> None:
        super().__init__()
        self.projections = nn.ModuleList(nn.Linear(config.text_width, width) for _ in range(config.text_count))

    def forward(self, texts: Tensor) -> Tensor:
        """(batch, texts, text width) -> (batch, texts, width)"""
        return torch.stack([project(texts[:, at]) for at, project in enumerate(self.projections)], 1)


class Encoder(nn.Module):
    def __init__(self, shape: dict, layers: int) -> None:
        super().__init__()
        sizes = shape["width"], shape["heads"], shape["feed_width"], shape["dropout"]
        self.layers = nn.ModuleList(
            nn.TransformerEncoderLayer(*sizes, "gelu", batch_first=True, norm_first=True) for _ in range(layers)
        )
        self.norm = nn.LayerNorm(shape["width"])

    def forward(self, prefix: Tensor, tokens: Tensor, mask: Tensor) -> Tensor:
        """prefix: (batch, any, width); tokens: (batch, time, width); mask: (batch, time), the real tokens."""
        count = prefix.shape[1]
        positions = sinusoids(torch.arange(tokens.shape[1], device=tokens.device), tokens.shape[2])
        hidden, padding = torch.cat([prefix, tokens + positions], 1), nn.functional.pad(~mask, (count, 0))
        for layer in self.layers:
            hidden = layer(hidden, src_key_padding_mask=padding)
        return self.norm(hidden[:, count:])


def sinusoids(times: Tensor, width: int) -> Tensor:
    """(times,) -> (times, width)"""
    angles = times[:, None] * 1e-4 ** (torch.arange(0, width, 2, device=times.device) / width)
    return torch.cat([angles.sin(), angles.cos()], 1)[:, :width]


def with_unguided(texts: Tensor, guidance: float) -> Tensor:
    """The rows that guidance needs: those with text, and then the same without."""
    return texts if guidance == 1 else torch.cat([texts, torch.zeros_like(texts)])


def mixed(outputs: Tensor, guidance: float) -> Tensor:
    """The outputs for `with_unguided` rows, pushed away from those with no text."""
    if guidance == 1:
        return outputs
    told, untold = outputs.chunk(2)
    return untold + guidance * (told - untold)


def guided(network: Callable[..., Tensor], guidance: float, texts: Tensor, *inputs: Tensor) -> Tensor:
    rows = inputs if guidance == 1 else [torch.cat([each, each]) for each in inputs]
    return mixed(network(with_unguided(texts, guidance), *rows), guidance)


def draws(generators: Sequence[np.random.Generator], mask: Tensor) -> Tensor:
    """A uniform number for each real token. A row gets the same in any batch."""
    values = np.zeros(mask.shape, np.float32)
    for row, generator, length in zip(values, generators, mask.sum(1).tolist(), strict=True):
        row[:length] = generator.random(length, np.float32)
    return torch.from_numpy(values).to(mask.device)
