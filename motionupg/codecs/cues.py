"""Text for the semantic-aware decoder: which words speak of which part at which step, and their vectors."""

import itertools
import math
import re
import zlib
from collections.abc import Sequence
from functools import cache, lru_cache
from typing import Any

import numpy as np
import torch
from torch import Tensor, nn
from transformers import AutoModelForTextEncoding, AutoTokenizer

from motionupg.codecs.configuration import STEP_SECONDS, MotionTokenizerConfig
from motionupg.motion.plan import Plan
from motionupg.motion.words import parts_named

BUCKETS = 4096


@cache
def _pretrained_tokenizer(name: str) -> Any:
    return AutoTokenizer.from_pretrained(name, trust_remote_code=False)


@cache
def _pretrained_encoder(name: str, device: torch.device) -> nn.Module:
    """Frozen, and kept outside the module tree: a checkpoint names it and does not hold its weights."""
    encoder = AutoModelForTextEncoding.from_pretrained(name, use_safetensors=True, trust_remote_code=False)
    return encoder.requires_grad_(False).to(device).eval()


@lru_cache(maxsize=1 << 16)
def _read(text: str, encoder: str | None) -> tuple[list[int], tuple[str, ...]]:
    """The text's ids and the parts that it names. The small encoder hashes words and word pairs."""
    if encoder:
        return _pretrained_tokenizer(encoder)(text, truncation=True).input_ids, parts_named(text)
    words = re.findall(r"\w+", text.lower())
    terms = words + [" ".join(pair) for pair in itertools.pairwise(words)]
    return [zlib.crc32(term.encode()) % BUCKETS for term in terms], parts_named(text)


def collect_cues(
    config: MotionTokenizerConfig, captions: Sequence[str], plans: Sequence[Plan], steps: int
) -> dict[str, Tensor]:
    """Lay the texts of a batch over its slots (clip, part or whole body, step).

    A line reaches the parts that it names; captions, prose and every line reach the whole body.
    """
    whole = len(config.parts)
    slot_of = {part.name: index for index, part in enumerate(config.parts)}
    texts: list[list[int]] = []
    runs = []
    for clip, (caption, plan) in enumerate(zip(captions, plans, strict=True)):
        spans = [(0, steps, caption), (0, steps, plan.prose)]
        spans += [(int(start / STEP_SECONDS), math.ceil(end / STEP_SECONDS), text) for start, end, text in plan.lines]
        for first, last, text in spans:
            ids, named = _read(text, config.text_encoder) if text else ([], ())
            if ids and first < steps:
                for slot in {whole, *(slot_of.get(name, whole) for name in named)}:
                    runs.append((len(texts), (clip * (whole + 1) + slot) * steps + first, min(last, steps) - first))
                texts.append(ids)
    padded = np.full((len(texts), max(map(len, texts), default=1)), -1)
    for row, ids in zip(padded, texts, strict=True):
        row[: len(ids)] = ids
    text_index, starts, lengths = np.array(runs, dtype=np.int64).reshape(-1, 3).T
    within = np.arange(lengths.sum()) - np.repeat(lengths.cumsum() - lengths, lengths)
    return {
        "ids": torch.from_numpy(padded),
        "texts": torch.from_numpy(np.repeat(text_index, lengths)),
        "slots": torch.from_numpy(np.repeat(starts, lengths) + within),
    }


class CueEncoder(nn.Module):
    def __init__(self, config: MotionTokenizerConfig) -> None:
        super().__init__()
        self.pretrained = config.text_encoder
        width = config.text_width
        self.terms = None if self.pretrained else nn.Embedding(BUCKETS, width)
        self.project = nn.Sequential(
            nn.Linear(config.text_encoder_width or width, 2 * width), nn.SiLU(), nn.Linear(2 * width, width)
        )

    def forward(self, cues: dict[str, Tensor], slots: Tensor) -> Tensor:
        """Add each text's vector to the slots that it reaches. slots: (batch, parts + 1, steps, text width)."""
        ids, present = cues["ids"].clamp(min=0), cues["ids"] >= 0
        if self.terms is not None:
            terms = self.terms(ids)
        elif len(ids):
            encoder = _pretrained_encoder(self.pretrained, ids.device)
            terms = encoder(input_ids=ids, attention_mask=present).last_hidden_state.to(slots.dtype)
        else:
            return slots
        vectors = self.project((terms * present[..., None]).sum(1) / present.sum(1, keepdim=True))
        reaching = vectors.index_select(0, cues["texts"]).to(slots.dtype)
        return slots.flatten(0, 2).index_add(0, cues["slots"], reaching).view_as(slots)
