"""The new rows as the sampler wants them: computed once, and looked up in one call a pass."""

from functools import partial

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional as F

from motionupg.model.modeling import MotionLM
from motionupg.model.products import kept
from motionupg.sentences.vocabulary import TEXT_LANE


class Table:
    def __init__(self, model: MotionLM) -> None:
        self.rows, self.cue_lanes = model.rows(), model.vocabulary.cue_lanes
        self.firsts, tables = np.zeros(model.vocabulary.lanes, int), list[Tensor]()
        for bank in model.vocabulary.banks:
            whole = self.rows[bank.name].whole()
            self.firsts[bank.lanes] = sum(map(len, tables)) + np.arange(len(whole)) * bank.size
            tables.append(whole.flatten(0, 1))
        self.vectors = torch.cat(tables)

    def embed(self, ids: np.ndarray, words: nn.Module) -> Tensor:
        """`MotionLM.embed` for ids (positions, lanes) that are still on the host. words: the backbone's embedding."""
        present, device = ids >= 0, self.vectors.device
        worded = present[:, TEXT_LANE].nonzero()[0]
        present[:, TEXT_LANE] = present[:, self.cue_lanes] = False
        counts = present.sum(1)
        codes, offsets = (
            torch.as_tensor(each, device=device) for each in ((ids + self.firsts)[present], counts.cumsum() - counts)
        )
        embedded = F.embedding_bag(codes, self.vectors, offsets, mode="sum")
        if len(worded):
            tokens = torch.as_tensor(ids[worded, TEXT_LANE], device=device)
            embedded.index_add_(0, torch.as_tensor(worded, device=device), words(tokens))
        return embedded


def table_of(model: MotionLM) -> Table:
    """A GPU makes it in a moment, and has other uses for its memory between calls."""
    if model.device.type != "cpu" or getattr(model, "peft_config", None):  # an adapter's rows can be switched off
        return Table(model)
    return kept(model, [*model.code_embedding.parameters(), *model.codebooks().values()], partial(Table, model))
