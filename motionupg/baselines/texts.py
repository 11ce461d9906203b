"""The coarse and the detailed text of a motion, and the frozen T5 that turns each into one vector."""

import math
from collections.abc import Iterator, Sequence
from functools import cached_property
from pathlib import Path

import torch
from torch import Tensor
from transformers import T5Config, T5EncoderModel

from motionupg.baselines.configuration import BaselineConfig
from motionupg.codecs.digests import digest, weights_digest
from motionupg.model.loading import load_text_tokenizer, locate, read_config
from motionupg.motion.finemotion import EMPTY, MOTIONLESS, SEPARATOR, to_template
from motionupg.motion.plan import SNIPPET_FRAMES, Plan

# A frozen T5 cannot learn new tokens, and would spell each marker in five. Its sentinels are free to stand in.
SENTINELS = {SEPARATOR: "<extra_id_0>", MOTIONLESS: "<extra_id_1>", EMPTY: "<extra_id_2>"}
MAX_TOKENS = 4096
TOKENS_AT_ONCE = 2048


def detailed_text(detail: str, plan: Plan, frames: int) -> str:
    """A plan as FineMotion words it: snippets in their template, a paragraph, or `<EMPTY>`."""
    if detail == "bpmp":
        timed = " ".join(line.text.removesuffix(".") + "." for line in plan.lines)
    else:
        timed = to_template(plan.snippets(math.ceil(frames / SNIPPET_FRAMES))) if plan.lines else ""
    return f"{plan.prose} {timed}".strip() or EMPTY


def texts_to_encode(config: BaselineConfig, caption: str, detailed: str) -> tuple[str, ...]:
    """`config.text_count` texts."""
    if config.detail == "none":
        return (caption,)
    return (caption, detailed) if config.encoding == "separate" else (f"{caption} {detailed}",)


def encoder_config(name: str | Path) -> T5Config:
    config = read_config(name)
    if not isinstance(config, T5Config):
        raise ValueError(f"the text encoder must be a T5, and {name} holds a {config.model_type} model")
    return config


class TextEncoder:
    """A checkpoint names it, and does not hold its weights."""

    def __init__(self, name: str | Path, device: str | torch.device = "cpu") -> None:
        config, place = encoder_config(name), locate(name)
        self.width: int = config.d_model
        self.tokenizer = load_text_tokenizer(name)
        self.model = T5EncoderModel.from_pretrained(place, use_safetensors=True, dtype=torch.float32).to(device).eval()

    @cached_property
    def fingerprint(self) -> str:
        """Changes with anything that changes a vector."""
        pieces = [weights_digest(self.model), repr(SENTINELS), repr(sorted(self.tokenizer.get_vocab().items()))]
        return digest(piece.encode() for piece in pieces)[:16]

    def __call__(self, texts: Sequence[str]) -> Tensor:
        """(texts, width)"""
        vectors = {text: row for some, rows in self.batches(texts) for text, row in zip(some, rows, strict=True)}
        return torch.stack([vectors[text] for text in texts])

    def batches(self, texts: Sequence[str]) -> Iterator[tuple[list[str], Tensor]]:
        """The distinct texts with their vectors, those of like length together so that little is padding."""
        ids = {text: self._ids(text) for text in dict.fromkeys(texts)}
        waiting = sorted(ids, key=lambda text: len(ids[text]))
        while waiting:
            count = min(max(TOKENS_AT_ONCE // len(ids[waiting[-1]]), 1), len(waiting))
            some = [waiting.pop() for _ in range(count)]
            yield some, self._pooled([ids[text] for text in some])

    def _ids(self, text: str) -> list[int]:
        for marker, sentinel in SENTINELS.items():
            text = text.replace(marker, sentinel)
        ids = self.tokenizer(text, verbose=False).input_ids
        if len(ids) > MAX_TOKENS:
            raise ValueError(f"a text has {len(ids):,} tokens, and a baseline reads {MAX_TOKENS:,}: {text[:60]!r}...")
        return ids

    @torch.no_grad()
    def _pooled(self, ids: list[list[int]]) -> Tensor:
        batch = self.tokenizer.pad({"input_ids": ids}, return_tensors="pt").to(self.model.device)
        present = batch["attention_mask"][..., None]
        return (self.model(**batch).last_hidden_state * present).sum(1) / present.sum(1)
