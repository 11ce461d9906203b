"""Feeding a backbone a few more positions of each sentence in a batch, with a cache and with no padding.

In a pass, one sentence may need a dozen words and the next a single position. Padding them to one width would
multiply the work, so the real positions go through the stock backbone as one row, and only attention sorts them back.
"""

from copy import deepcopy
from typing import Any, Protocol

import numpy as np
import torch
from torch import Tensor

from motionupg.model.attention import Memory, Pass, blocks, only_attends, sorting
from motionupg.model.modeling import MotionLM


class Feeder(Protocol):
    rewinds: bool
    """Whether a sentence may start again at a position that it has passed."""

    def __call__(self, embedded: Tensor, starts: np.ndarray, counts: np.ndarray) -> Tensor:
        """embedded: (sum of counts, width), each sentence's positions from its start on -> their hidden states."""

    def fork(self, sentence: int, source: int) -> None:
        """Go on as if the sentence had been fed all that the source has."""


def feeder(model: MotionLM, sentences: int, longest: int) -> Feeder:
    if not only_attends(model.language_model):
        return SeparateFeeder(model, sentences)
    if model.compiled_feeders:
        return model.compiled_feeders(sentences, longest)
    return RaggedFeeder(model, sentences, longest)


class RaggedFeeder:
    rewinds = True

    def __init__(self, model: MotionLM, sentences: int, longest: int) -> None:
        self.model, self.memory = model, Memory(sentences, longest)

    def __call__(self, embedded: Tensor, starts: np.ndarray, counts: np.ndarray) -> Tensor:
        cut = blocks(starts, counts, whole=not embedded.is_cpu)
        places = sorting(cut, starts, counts, self.memory.longest)
        step = Pass(self.memory, cut, *(torch.as_tensor(each, device=embedded.device) for each in places))
        with self.model.ragged_attention():
            return self.model.ragged_states(embedded, step.positions, step)

    def fork(self, sentence: int, source: int) -> None:
        self.memory.copy(sentence, source)


class SeparateFeeder:
    """For a backbone that keeps some other state than keys and values: each sentence alone, a position at a time."""

    rewinds = False

    def __init__(self, model: MotionLM, sentences: int) -> None:
        self.model = model
        self.caches: list[Any] = [None] * sentences

    def __call__(self, embedded: Tensor, starts: np.ndarray, counts: np.ndarray) -> Tensor:
        hidden = []
        for row, position in zip(np.repeat(np.arange(len(counts)), counts), embedded, strict=True):
            output = self.model.language_model.base_model(
                inputs_embeds=position[None, None], cache=self.caches[row], use_cache=True
            )
            self.caches[row] = output.cache
            hidden.append(output.last_hidden_state[0])
        return torch.cat(hidden)

    def fork(self, sentence: int, source: int) -> None:
        self.caches[sentence] = deepcopy(self.caches[source])
