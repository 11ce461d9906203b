"""Sentences to a batch."""

from collections.abc import Sequence

import numpy as np
import torch
from torch import Tensor

from motionupg.model.modeling import MotionLM
from motionupg.sentences.cued_layout import pool_cues
from motionupg.sentences.layouts import Sentence
from motionupg.sentences.vocabulary import ABSENT, IGNORED


def collate(sentences: Sequence[Sentence], packing: bool = True) -> dict[str, Tensor]:
    """Rows as long as the longest sentence. With packing, shorter ones share a row, longest first."""
    sentences, cues = pool_cues(sentences)
    width = -(-max(map(len, sentences)) // 16) * 16
    filled: list[int] = []
    places = []
    for sentence in sorted(sentences, key=len, reverse=True):
        row = next((row for row, used in enumerate(filled) if packing and used + len(sentence) <= width), len(filled))
        if row == len(filled):
            filled.append(0)
        places.append((sentence, row, slice(filled[row], filled[row] + len(sentence))))
        filled[row] += len(sentence)
    shape = (len(filled), width, sentences[0].ids.shape[1])
    ids, labels = np.full(shape, ABSENT, np.int32), np.full(shape, IGNORED, np.int32)
    positions = np.maximum(np.arange(width) - np.array(filled)[:, None], 0)
    for sentence, row, span in places:
        ids[row, span], labels[row, span], positions[row, span] = sentence.ids, sentence.labels, range(len(sentence))
    batch = {"input_ids": ids, "labels": labels, "position_ids": positions, "cues": cues}
    return {name: torch.from_numpy(array) for name, array in batch.items() if array is not None}


@torch.no_grad()
def keeps_sentences_apart(model: MotionLM) -> bool:
    """Whether the backbone hides one sentence of a row from the next. Attention does; a recurrent state does not."""
    was_training = model.training
    table = model.get_input_embeddings()
    generator = torch.Generator().manual_seed(0)
    embedded = torch.randn(2, 6, table.embedding_dim, generator=generator).to(model.device, table.weight.dtype)
    embedded[1, 3:] = embedded[0, 3:]
    positions = torch.arange(3, device=model.device).repeat(2, 2)
    hidden = model.eval().hidden_states(embedded, position_ids=positions, use_cache=False)
    model.train(was_training)
    return torch.allclose(hidden[0, 3:], hidden[1, 3:], atol=1e-4, rtol=1e-3)
