"""The sampler's pass through `torch.compile`, for a GPU, where launching a large model's kernels is most of a pass."""

from functools import lru_cache
from typing import Any

import numpy as np
import torch
from torch import Tensor

from motionupg.model.attention import Block, Pass, runs
from motionupg.model.feeding import RaggedFeeder
from motionupg.model.modeling import MotionLM

# Each shape takes a compilation, so there are few: a lone position of each sentence, or that and a snippet's words.
CHUNKS = (1, 32)
MOST_POSITIONS = 256  # past this, padding costs more than the launches
MEMORY_STEP = 512
KEPT_MEMORIES = 4


class CompiledFeeders:
    """Feeders by shape. A graph holds the addresses of its keys and values, so these last from call to call."""

    def __init__(self, model: MotionLM, options: dict[str, Any]) -> None:
        self.model = model
        usual: dict[str, Any] = {"dynamic": False, "mode": "reduce-overhead" if model.device.type == "cuda" else None}
        self.states = torch.compile(self._states, **usual | options)
        self._kept = lru_cache(KEPT_MEMORIES)(lambda *shape: CompiledFeeder(model, *shape))

    def __call__(self, sentences: int, longest: int) -> RaggedFeeder:
        padded = longest + max(CHUNKS)
        if sentences > MOST_POSITIONS or padded > self.model.config.max_positions:
            return RaggedFeeder(self.model, sentences, longest)
        return self._kept(sentences, -(-padded // MEMORY_STEP) * MEMORY_STEP)

    def _states(self, feeder: RaggedFeeder, embedded: Tensor, starts: Tensor) -> Tensor:
        """embedded: (sentences, chunk, width), from each sentence's start on."""
        (sentences, chunk, _), memory = embedded.shape, feeder.memory
        seats = torch.arange(sentences * chunk, device=starts.device)
        positions = starts[seats // chunk] + seats % chunk
        cut = [Block(0, sentences, chunk, memory.longest)]
        step = Pass(memory, cut, seats // chunk * memory.longest + positions, positions, seats, seats)
        return self.model.ragged_states(embedded.flatten(0, 1), positions, step)


class CompiledFeeder(RaggedFeeder):
    """Padding lands after a sentence's real positions, where it is overwritten before any of them can see it."""

    def __call__(self, embedded: Tensor, starts: np.ndarray, counts: np.ndarray) -> Tensor:
        fitting = [chunk for chunk in CHUNKS if counts.max() <= chunk <= MOST_POSITIONS // len(counts)]
        if not self.memory.layers:
            hidden = super().__call__(embedded, starts, counts)
            for stored in (
                *(each for pair in self.memory.layers.values() for each in pair),
                *self.memory.masks.values(),
            ):
                torch._dynamo.mark_static_address(stored)
            return hidden
        if not fitting:
            return super().__call__(embedded, starts, counts)
        rows, within = runs(counts)
        seats = torch.as_tensor(rows * fitting[0] + within, device=embedded.device)
        padded = embedded.new_zeros(len(counts), fitting[0], embedded.shape[-1])
        padded.flatten(0, 1)[seats] = embedded
        with self.model.ragged_attention():
            return self.model.compiled_feeders.states(self, padded, torch.as_tensor(starts, device=seats.device))[seats]
