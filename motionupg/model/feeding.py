"""Feeding a backbone a few more positions of each sentence in a batch, with a cache and with no padding.

In a round, one sentence may need a dozen words and the next a single position. Padding them to one width would
multiply the work, so the real positions go through the stock backbone as one row, and only attention sorts them back.
"""

from typing import Any, Protocol

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional as F
from transformers import AttentionInterface
from transformers.cache_utils import DynamicCache, DynamicLayer, DynamicSlidingWindowLayer

from motionupg.model.modeling import MotionLM

RAGGED = "motionupg_ragged"
KEYS_AND_VALUES = {DynamicLayer, DynamicSlidingWindowLayer}


class Feeder(Protocol):
    def __call__(self, embedded: Tensor, counts: np.ndarray) -> Tensor:
        """embedded: (sum of counts, width), sentence by sentence -> the last hidden state of each (sentences, width).

        The result means nothing for a sentence whose count is 0.
        """


def feeder(model: MotionLM, sentences: int, longest: int) -> Feeder:
    backbone = model.language_model
    states = {type(layer) for layer in DynamicCache(config=backbone.config).layers}
    if backbone._supports_attention_backend and backbone._supports_sdpa and states <= KEYS_AND_VALUES:
        return RaggedFeeder(model, sentences, longest)
    return SeparateFeeder(model, sentences)


class RaggedFeeder:
    def __init__(self, model: MotionLM, sentences: int, longest: int) -> None:
        self.model, self.longest = model, longest
        self.lengths = np.zeros(sentences, int)
        self.caches: dict[nn.Module, tuple[Tensor, Tensor]] = {}

    def __call__(self, embedded: Tensor, counts: np.ndarray) -> Tensor:
        rows = np.repeat(np.arange(len(counts)), counts)
        within = np.arange(len(rows)) - np.repeat(counts.cumsum() - counts, counts)
        places = np.stack([rows, within, self.lengths[rows] + within])
        self.rows, self.within, self.positions = torch.as_tensor(places, device=embedded.device)
        # Where each query stands in its sentence. Those that only pad the attention see something harmless.
        self.asking = torch.as_tensor(self.lengths[:, None] + np.arange(counts.max()), device=embedded.device)
        self.lengths = self.lengths + counts
        self.masks: dict[int | None, Tensor] = {}

        config = self.model.language_model.config
        usual, config._attn_implementation_internal = config._attn_implementation, RAGGED
        try:
            hidden = self.model.hidden_states(
                embedded[None], position_ids=self.positions[None], use_cache=False, feeder=self
            )
        finally:
            config._attn_implementation_internal = usual
        return hidden[0, torch.as_tensor(counts.cumsum() - 1, device=hidden.device)]

    def attend(
        self, layer: nn.Module, query: Tensor, key: Tensor, value: Tensor, scale: float | None, window: int | None
    ) -> Tensor:
        """query, key, value: (heads, fed positions, head width) -> (fed positions, heads, head width)."""
        (sentences, chunk), reach = self.asking.shape, int(self.lengths.max())
        if layer not in self.caches:
            keys, values = (each.new_zeros(sentences, len(each), self.longest, each.shape[-1]) for each in (key, value))
            self.caches[layer] = keys, values
        keys, values = self.caches[layer]
        keys[self.rows, :, self.positions] = key.transpose(0, 1)
        values[self.rows, :, self.positions] = value.transpose(0, 1)
        queries = query.new_zeros(sentences, len(query), chunk, query.shape[-1])
        queries[self.rows, :, self.within] = query.transpose(0, 1)
        # Heads that share their keys become more queries of one head, which spares copying the cache for each.
        if window not in self.masks:
            behind = self.asking.clamp(max=reach - 1)[..., None] - torch.arange(reach, device=query.device)
            hidden = (behind < 0) | (behind >= (window or reach))
            mask = torch.zeros_like(hidden, dtype=query.dtype).masked_fill_(hidden, -torch.inf)
            self.masks[window] = mask.repeat(1, len(query) // len(key), 1)[:, None]
        attended = F.scaled_dot_product_attention(
            queries.view(sentences, len(key), -1, query.shape[-1]),
            keys[:, :, :reach],
            values[:, :, :reach],
            attn_mask=self.masks[window],
            scale=scale,
        )
        return attended.reshape(sentences, len(query), chunk, -1)[self.rows, :, self.within]


def _ragged_attention(
    layer: nn.Module, query: Tensor, key: Tensor, value: Tensor, mask: None, *, feeder: RaggedFeeder, **options: Any
) -> tuple[Tensor, None]:
    scale, window = options.get("scaling"), options.get("sliding_window")
    return feeder.attend(layer, query[0], key[0], value[0], scale, window)[None], None


AttentionInterface.register(RAGGED, _ragged_attention)


class SeparateFeeder:
    """For a backbone that keeps some other state than keys and values: each sentence alone, a position at a time."""

    def __init__(self, model: MotionLM, sentences: int) -> None:
        self.model = model
        self.caches: list[Any] = [None] * sentences

    def __call__(self, embedded: Tensor, counts: np.ndarray) -> Tensor:
        last = embedded.new_zeros(len(counts), embedded.shape[-1])
        for row, position in zip(np.repeat(np.arange(len(counts)), counts), embedded, strict=True):
            output = self.model.language_model.base_model(
                inputs_embeds=position[None, None], cache=self.caches[row], use_cache=True
            )
            self.caches[row], last[row] = output.cache, output.last_hidden_state[0, 0]
        return last
