"""The one sampler. It fills in what a sentence asks for, whether codes, words or a length, in either layout.

A label that is ASKED is sampled, and an id that is ASKED takes the last token sampled in its lane. Everything else
is forced: it is fed to the model together with the next position that asks.
"""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace

import numpy as np
import torch
from torch import Tensor

from motionupg.model.feeding import feeder
from motionupg.model.modeling import MotionLM
from motionupg.sentences.layouts import Sentence
from motionupg.sentences.vocabulary import ABSENT, ASKED, TEXT_LANE


@dataclass(frozen=True)
class Choice:
    """How a token is drawn. A temperature of 0 takes the likeliest; a top_k of 0 keeps all."""

    guidance: float = 1.0
    temperature: float = 1.0
    top_k: int = 0
    side_guidance: float = 0.0

    def draw(self, logits: Tensor, noise: Tensor) -> Tensor:
        """logits: (lanes, rows, size), guided rows, then any unguided and any mirrored; noise: (lanes, guided rows)."""
        guided, *others = logits.float().split(noise.shape[1], 1)
        pushes = [push for push in (self.guidance - 1, self.side_guidance) if push]
        logits = sum((push * (guided - other) for push, other in zip(pushes, others, strict=False)), guided)
        if self.temperature == 0:
            return logits.argmax(-1)
        tokens = None
        if 0 < self.top_k < logits.shape[-1]:
            logits, tokens = logits.topk(self.top_k)
        reach = (logits / self.temperature).softmax(-1).cumsum(-1)
        chosen = (reach <= noise[..., None] * reach[..., -1:]).sum(-1, keepdim=True).clamp(max=reach.shape[-1] - 1)
        return (chosen if tokens is None else tokens.gather(-1, chosen))[..., 0]


@dataclass(frozen=True)
class Schedule:
    """A batch cut into rounds. In each round every row is fed up to its next asking position, padded on the left."""

    ids: np.ndarray  # (rows, positions, lanes)
    real: np.ndarray  # (rows, positions)
    ends: np.ndarray  # (rounds,)
    asked: np.ndarray  # (rounds, rows, lanes)

    @classmethod
    def of(cls, sentences: Sequence[Sentence]) -> "Schedule":
        asks = [np.flatnonzero((sentence.labels == ASKED).any(1)) for sentence in sentences]
        fed = np.zeros((len(sentences), max(map(len, asks))), int)
        for row, own in enumerate(asks):
            fed[row, : len(own)] = np.diff(own, prepend=-1)
        ends = fed.max(0).cumsum()
        lanes = sentences[0].ids.shape[1]
        ids = np.full((len(sentences), ends[-1], lanes), ABSENT)
        real = np.zeros(ids.shape[:2], bool)
        asked = np.zeros((len(ends), len(sentences), lanes), bool)
        for row, (sentence, own) in enumerate(zip(sentences, asks, strict=True)):
            places = np.arange(own[-1] + 1) + np.repeat(ends[: len(own)] - 1 - own, fed[row, : len(own)])
            ids[row, places] = sentence.ids[: own[-1] + 1]
            real[row, places] = True
            asked[: len(own), row] = sentence.labels[own] == ASKED
        return cls(ids, real, ends, asked)


@torch.inference_mode()
def rounds(
    model: MotionLM,
    schedule: Schedule,
    noise: np.ndarray,
    choice: Choice,
    allowed: Tensor | None = None,
    stop: int | None = None,
) -> Iterator[Tensor]:
    """Yield each round's tokens (guided rows, lanes); only those of lanes that were asked mean anything.

    noise: (rounds, lanes, guided rows); allowed: (size,), the only tokens that may be drawn. A row that has written
    the word `stop` is fed no more.
    """
    device = model.device
    uniform = torch.as_tensor(noise, device=device)
    rows = model.rows()
    text_head = model.get_output_embeddings()
    heads: list[tuple[slice, Callable[[Tensor, slice], Tensor]]] = [
        (slice(TEXT_LANE, TEXT_LANE + 1), lambda hidden, _: text_head(hidden)),
        *((bank.lanes, rows[bank.name].logits) for bank in model.vocabulary.predicted),
    ]
    guided = noise.shape[2]
    feed = feeder(model, len(schedule.ids), schedule.real.sum(1).max())
    last = torch.zeros(guided, schedule.ids.shape[2], dtype=torch.long, device=device)
    going = np.ones(guided, bool)
    start = 0
    for index, end in enumerate(schedule.ends.tolist()):
        real = schedule.real[:, start:end] & np.resize(going, len(schedule.ids))[:, None]
        if not real.any():
            return
        fed = torch.as_tensor(schedule.ids[:, start:end][real], device=device)
        fed = torch.where(fed == ASKED, last[torch.as_tensor(real.nonzero()[0] % guided, device=device)], fed)
        hidden = feed(model.embed(fed, rows), real.sum(1))[None]
        last = last.clone()
        for lanes, head in heads:
            wanted = np.flatnonzero(schedule.asked[index, :, lanes].any(0))
            if len(wanted):
                logits = head(hidden, slice(wanted[0], wanted[-1] + 1))
                if allowed is not None:
                    logits = logits.masked_fill(~allowed, -1e4)
                own = slice(lanes.start + wanted[0], lanes.start + wanted[-1] + 1)
                last[:, own] = choice.draw(logits, uniform[index, own]).T
        yield last
        if stop is not None:
            going &= (last[:, TEXT_LANE] != stop).cpu().numpy()
        start = end


def sample(
    model: MotionLM,
    sentences: Sequence[Sentence],
    generators: Sequence[np.random.Generator],
    choice: Choice,
    unguided: Sequence[Sentence] = (),
    allowed: Tensor | None = None,
    stop: int | None = None,
    mirrored: Sequence[Sentence] = (),
) -> list[np.ndarray]:
    """For each sentence, the tokens that it asked for: (asking positions, lanes), ABSENT where it did not ask.

    unguided: for each sentence, one that asks the same with no text; mirrored: one whose words name the other side.
    A sentence draws from its own generator, whatever its batch. What follows the word `stop` means nothing.
    """
    longest = max(map(len, sentences))
    if longest > model.config.max_positions:
        raise ValueError(
            f"the prompt and plan are too long: they make a sentence of {longest} positions, "
            f"and this model takes {model.config.max_positions}"
        )
    sided = any(not np.array_equal(one.ids, other.ids) for one, other in zip(sentences, mirrored, strict=False))
    if not sided:
        choice = replace(choice, side_guidance=0.0)
    if not unguided:
        choice = replace(choice, guidance=1.0)
    contrasts = [*(unguided if choice.guidance != 1 else ()), *(mirrored if choice.side_guidance else ())]
    schedule = Schedule.of([*sentences, *contrasts])
    asked = schedule.asked[:, : len(sentences)]
    counts = asked.any(2).sum(0)
    noise = np.zeros((len(asked), asked.shape[2], len(sentences)), np.float32)
    for row, (generator, count) in enumerate(zip(generators, counts, strict=True)):
        noise[:count, :, row] = generator.random((count, asked.shape[2]), np.float32)
    drawn = list(rounds(model, schedule, noise, choice, allowed, stop))
    answers = np.where(asked[: len(drawn)], torch.stack(drawn).cpu().numpy(), ABSENT)
    return [answers[:count, row] for row, count in enumerate(counts)]
