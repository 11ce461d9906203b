"""Attention with no padding: positions of many sentences arrive in one row, and each sees its own sentence's past."""

from typing import Any, NamedTuple

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional as F
from transformers import AttentionInterface, PreTrainedModel
from transformers.cache_utils import DynamicCache, DynamicLayer, DynamicSlidingWindowLayer

RAGGED = "motionupg_ragged"
# What attention costs on a CPU, in units of one query meeting one key: reading that key, and making a call.
READ_COST, CALL_COST = 4, 1200


def only_attends(backbone: PreTrainedModel) -> bool:
    """Whether positions meet nowhere but in an attention that can be replaced."""
    states = {type(layer) for layer in DynamicCache(config=backbone.config).layers}
    replaceable = backbone._supports_attention_backend and backbone._supports_sdpa
    return replaceable and states <= {DynamicLayer, DynamicSlidingWindowLayer}


def causal_mask(length: int, window: int | None, like: Tensor) -> Tensor:
    """(length, length): what is added to the scores of a query at each position."""
    hidden = like.new_full((length, length), -torch.inf)
    return hidden.triu(1) + hidden.tril(-(window or length))


class Whole:
    """Sentences of these lengths, each from its first position and with no cache, as in training."""

    def __init__(self, lengths: list[int]) -> None:
        self.lengths = lengths

    def attend(self, query: Tensor, key: Tensor, value: Tensor, options: dict[str, Any]) -> Tensor:
        """query, key, value: (1, heads, positions, head width) -> (1, positions, heads, head width)."""
        window, results = options.get("sliding_window"), []
        usual = {"dropout_p": options.get("dropout", 0.0), "scale": options.get("scaling"), "enable_gqa": True}
        for own, keys, values in zip(*(each.split(self.lengths, 2) for each in (query, key, value)), strict=True):
            mask = causal_mask(own.shape[2], window, query) if window else None
            attended = F.scaled_dot_product_attention(own, keys, values, mask, is_causal=mask is None, **usual)
            results.append(attended.transpose(1, 2))
        return torch.cat(results, 1)


class Block(NamedTuple):
    """The sentences from `first` to `end`, attended in one call: `chunk` queries each, over `reach` keys."""

    first: int
    end: int
    chunk: int
    reach: int

    @property
    def cost(self) -> int:
        return CALL_COST + (self.end - self.first) * self.reach * (READ_COST + self.chunk)


def blocks(starts: np.ndarray, counts: np.ndarray, whole: bool) -> list[Block]:
    """Neighbours share a call where padding them to one shape costs less than another call would."""
    ends = starts + counts
    if whole:
        return [Block(0, len(counts), int(counts.max()), int(ends[counts > 0].max()))]
    cut: list[Block] = []
    for row, (count, end) in enumerate(zip(counts.tolist(), ends.tolist(), strict=True)):
        if count:
            own = Block(row, row + 1, count, end)
            both = cut and Block(cut[-1].first, row + 1, max(cut[-1].chunk, count), max(cut[-1].reach, end))
            if both and both.cost <= cut[-1].cost + own.cost:
                cut[-1] = both
            else:
                cut.append(own)
    return cut


def runs(counts: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """For items that come in runs of these lengths: each item's run, and its place in that."""
    run = np.arange(len(counts)).repeat(counts)
    return run, np.arange(len(run)) - (counts.cumsum() - counts)[run]


def sorting(cut: list[Block], starts: np.ndarray, counts: np.ndarray, longest: int) -> tuple[np.ndarray, ...]:
    """The arrays that a `Pass` takes. A seat is one query of a block, real or padding."""
    chunks = np.zeros_like(counts)
    for block in cut:
        chunks[block.first : block.end] = block.chunk
    rows, within = runs(counts)
    seats = (chunks.cumsum() - chunks)[rows] + within
    seated = np.zeros(chunks.sum(), int)
    seated[seats] = np.arange(len(seats))
    positions = starts[rows] + within
    return rows * longest + positions, positions, seats, seated


class Memory:
    """Each layer's keys and values, (1, heads, sentences * longest, head width)."""

    def __init__(self, sentences: int, longest: int) -> None:
        self.sentences, self.longest = sentences, longest
        self.layers: dict[int, list[Tensor]] = {}
        self.masks: dict[int | None, Tensor] = {}

    def of(self, layer: int, key: Tensor, value: Tensor) -> list[Tensor]:
        if layer not in self.layers:
            slots = self.sentences * self.longest
            self.layers[layer] = [each.new_zeros(*each.shape[:2], slots, each.shape[-1]) for each in (key, value)]
        return self.layers[layer]

    def seen(self, stored: Tensor, block: Block) -> Tensor:
        """(the block's sentences, heads, its reach, head width), as one view: slicing would take four."""
        _, heads, slots, width = stored.shape
        shape, strides = (
            (block.end - block.first, heads, block.reach, width),
            (self.longest * width, slots * width, width, 1),
        )
        return stored.as_strided(shape, strides, block.first * strides[0])

    def mask(self, window: int | None, like: Tensor) -> Tensor:
        if window not in self.masks:
            self.masks[window] = causal_mask(self.longest, window, like)
        return self.masks[window]

    def copy(self, sentence: int, source: int) -> None:
        for pair in self.layers.values():
            for each in pair:
                by_sentence = each.unflatten(2, (self.sentences, -1))
                by_sentence[:, :, sentence] = by_sentence[:, :, source]


class Pass:
    """One call of the backbone by the sampler.

    slots, positions, seats: for each fed position, its place in the memory, in its sentence, and in the blocks.
    seated: for each seat, the fed position that it holds. Padding holds any, since its result is not read.
    """

    def __init__(
        self, memory: Memory, cut: list[Block], slots: Tensor, positions: Tensor, seats: Tensor, seated: Tensor
    ) -> None:
        self.memory, self.cut, self.slots, self.positions = memory, cut, slots, positions
        self.sizes = [(block.end - block.first) * block.chunk for block in cut]
        self.seats, self.seated, self.padded = seats, seated, seats.shape != seated.shape
        self.masks: dict[int | None, list[Tensor]] = {}
        self.layer = 0

    def attend(self, query: Tensor, key: Tensor, value: Tensor, options: dict[str, Any]) -> Tensor:
        """As `Whole.attend`, over the memory too. Layers are known by the order in which they call."""
        memory, scale, window = self.memory, options.get("scaling"), options.get("sliding_window")
        keys, values = memory.of(self.layer, key, value)
        self.layer += 1
        keys.index_copy_(2, self.slots, key)
        values.index_copy_(2, self.slots, value)
        (_, heads, _, width), shared = query.shape, key.shape[1]
        if window not in self.masks:
            self.masks[window] = self._masks(memory.mask(window, query), heads // shared)
        queries = query.transpose(1, 2)
        if self.padded:
            queries = queries.index_select(1, self.seated)
        results = []
        parts = queries.split_with_sizes(self.sizes, 1) if len(self.cut) > 1 else [queries]
        for block, own, mask in zip(self.cut, parts, self.masks[window], strict=True):
            # Heads that share their keys become more queries of one head, which spares reading the keys for each.
            count, chunk = block.end - block.first, block.chunk
            if chunk > 1:
                own = own.reshape(count, chunk, shared, -1).transpose(1, 2)
            seen = memory.seen(keys, block), memory.seen(values, block)
            attended = F.scaled_dot_product_attention(own.reshape(count, shared, -1, width), *seen, mask, scale=scale)
            if chunk > 1:
                attended = attended.reshape(count, shared, chunk, -1).transpose(1, 2)
            results.append(attended.reshape(1, count * chunk, heads, -1))
        together = torch.cat(results, 1) if len(results) > 1 else results[0]
        return together.index_select(1, self.seats) if self.padded else together

    def _masks(self, table: Tensor, group: int) -> list[Tensor]:
        asking = self.positions[self.seated].split_with_sizes(self.sizes)
        return [
            table[:, : block.reach]
            .index_select(0, own.repeat_interleave(group))
            .view(block.end - block.first, 1, -1, block.reach)
            for block, own in zip(self.cut, asking, strict=True)
        ]


def _ragged_attention(
    layer: nn.Module, query: Tensor, key: Tensor, value: Tensor, mask: None, *, ragged: Whole | Pass, **options: Any
) -> tuple[Tensor, None]:
    return ragged.attend(query, key, value, options), None


AttentionInterface.register(RAGGED, _ragged_attention)
