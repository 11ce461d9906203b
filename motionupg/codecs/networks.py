"""The convolutional and DiT blocks of the motion tokenizer.

Every block takes a mask of the steps that a clip really has, so a clip gives the same result alone or in a batch.
"""

import torch
from torch import Tensor, nn
from torch.nn import functional as F


class Residual(nn.Module):
    def __init__(self, width: int, dilation: int, groups: int = 1) -> None:
        super().__init__()
        self.wide = nn.Conv1d(width, width, 3, padding=dilation, dilation=dilation, groups=groups)
        self.point = nn.Conv1d(width, width, 1, groups=groups)

    def forward(self, x: Tensor) -> Tensor:
        return x + self.point(F.silu(self.wide(F.silu(x))))


class MaskedStack(nn.ModuleList):
    def forward(self, x: Tensor, mask: Tensor) -> Tensor:
        """x: (batch, channels, time), at any whole multiple of the step rate; mask: (batch, steps)."""
        for layer in self:
            x = layer((x.unflatten(2, (mask.shape[1], -1)) * mask[:, None, :, None]).flatten(2))
        return x


def encoders(count: int, inputs: int, width: int, outputs: int) -> MaskedStack:
    """`count` independent encoders from four frames to one step, run side by side as grouped convolutions."""
    total = count * width
    layers: list[nn.Module] = [nn.Conv1d(count * inputs, total, 3, padding=1, groups=count)]
    for _ in range(2):
        layers.append(nn.Conv1d(total, total, 4, stride=2, padding=1, groups=count))
        layers += [Residual(total, dilation, count) for dilation in (1, 2)]
    return MaskedStack([*layers, nn.Conv1d(total, count * outputs, 1, groups=count)])


def decoders(count: int, width: int, outputs: int, inputs: int | None = None) -> MaskedStack:
    """`count` independent decoders from one step to four frames. By default their input is `width` wide."""
    total = count * width
    layers: list[nn.Module] = [nn.Conv1d(count * inputs, total, 3, padding=1, groups=count)] if inputs else []
    layers.append(Residual(total, 1, count))
    for _ in range(2):
        layers += [nn.Upsample(scale_factor=2), nn.Conv1d(total, total, 3, padding=1, groups=count)]
        layers += [Residual(total, dilation, count) for dilation in (3, 1)]
    return MaskedStack([*layers, nn.SiLU(), nn.Conv1d(total, count * outputs, 1, groups=count)])


class DiTBlock(nn.Module):
    """A transformer block whose norms and gates are set by a text vector at each step (adaLN-Zero).

    It attends `REACH` steps each way, which bounds how far the decoder looks ahead.
    """

    REACH = 4
    HEADS = 4
    STEPS_AT_ONCE = 128  # a mask over all steps would grow with the square of the length

    def __init__(self, width: int, text_width: int) -> None:
        super().__init__()
        self.modulation = nn.Linear(text_width, 6 * width)
        self.attend = nn.Linear(width, 3 * width)
        self.mix = nn.Linear(width, width)
        self.feed = nn.Sequential(nn.Linear(width, 2 * width), nn.GELU(), nn.Linear(2 * width, width))

    def forward(self, x: Tensor, text: Tensor, mask: Tensor) -> Tensor:
        """x: (batch, steps, width); text: (batch, steps, text width); mask: (batch, steps)."""
        shift, scale, gate, feed_shift, feed_scale, feed_gate = self.modulation(text).chunk(6, -1)
        normed = F.layer_norm(x, x.shape[-1:]) * (1 + scale) + shift
        query, key, value = self.attend(normed).unflatten(-1, (3, self.HEADS, -1)).permute(2, 0, 3, 1, 4)
        firsts = range(0, x.shape[1], self.STEPS_AT_ONCE)
        attended = torch.cat([self._attended(query, key, value, mask, first) for first in firsts], 2)
        x = x + gate * self.mix(attended.transpose(1, 2).flatten(2))
        return x + feed_gate * self.feed(F.layer_norm(x, x.shape[-1:]) * (1 + feed_scale) + feed_shift)

    def _attended(self, query: Tensor, key: Tensor, value: Tensor, mask: Tensor, first: int) -> Tensor:
        end = first + self.STEPS_AT_ONCE
        own, seen = slice(first, end), slice(max(first - self.REACH, 0), end + self.REACH)
        step = torch.arange(mask.shape[1], device=mask.device)
        near = (step[own, None] - step[seen]).abs() <= self.REACH
        allowed = near & (mask[:, None, None, seen] == mask[:, None, own, None])
        return F.scaled_dot_product_attention(query[:, :, own], key[:, :, seen], value[:, :, seen], attn_mask=allowed)
