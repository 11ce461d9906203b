"""The one sampler. It fills in what a sentence asks for, whether codes, words or a length, in either layout.

A label that is ASKED is sampled, and an id that is ASKED takes the last token sampled in its lane. Everything else
is forced: it is fed to the model together with the next position that asks.
"""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass

import numpy as np
import torch
from torch import Tensor
from transformers import DynamicCache

from motionupg.model.modeling import MotionLM
from motionupg.sentences.layouts import Sentence
from motionupg.sentences.vocabulary import ABSENT, ASKED, TEXT_LANE


@dataclass(frozen=True)
class Choice:
    """How a token is drawn. A temperature of 0 takes the likeliest; a top_k of 0 keeps all."""

    guidance: float = 1.0
    temperature: float = 1.0
    top_k: int = 0

    def draw(self, logits: Tensor, noise: Tensor) -> Tensor:
        """logits: (lanes, rows, size), guided rows then any unguided; noise: (lanes, guided rows), uniform."""
        logits = logits.float()
        if logits.shape[1] > noise.shape[1]:
            guided, unguided = logits.chunk(2, 1)
            logits = torch.lerp(unguided, guided, self.guidance)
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
) -> Iterator[Tensor]:
    """Yield each round's tokens (guided rows, lanes); only those of lanes that were asked mean anything.

    noise: (rounds, lanes, guided rows); allowed: (size,), the only tokens that may be drawn.
    """
    device = model.device
    ids, real, uniform = (torch.as_tensor(each, device=device) for each in (schedule.ids, schedule.real, noise))
    positions = (real.cumsum(1) - 1).clamp(min=0)
    rows = model.rows()
    text_head = model.get_output_embeddings()
    heads: list[tuple[slice, Callable[[Tensor, slice], Tensor]]] = [
        (slice(TEXT_LANE, TEXT_LANE + 1), lambda hidden, _: text_head(hidden)),
        *((bank.lanes, rows[bank.name].logits) for bank in model.vocabulary.predicted),
    ]
    cache = DynamicCache(config=model.config.text_config)
    last = ids.new_zeros(noise.shape[2], ids.shape[2])
    start = 0
    for index, end in enumerate(schedule.ends.tolist()):
        fed = ids[:, start:end]
        fed = torch.where(fed == ASKED, last.repeat(len(ids) // len(last), 1)[:, None], fed)
        hidden = model.hidden_states(
            model.embed(fed, rows),
            attention_mask=real[:, :end],
            position_ids=positions[:, start:end],
            cache=cache,
            use_cache=True,
        )[None, :, -1]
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
        start = end


def sample(
    model: MotionLM,
    sentences: Sequence[Sentence],
    generators: Sequence[np.random.Generator],
    choice: Choice,
    unguided: Sequence[Sentence] = (),
    allowed: Tensor | None = None,
    stop: int | None = None,
) -> list[np.ndarray]:
    """For each sentence, the tokens that it asked for: (asking positions, lanes), ABSENT where it did not ask.

    unguided: for each sentence, one that asks the same with no text. A sentence's draws come from its own
    generator alone, so they do not depend on its batch. Sampling ends early once every row has written `stop`.
    """
    longest = max(map(len, sentences))
    if longest > model.config.max_positions:
        raise ValueError(
            f"the prompt and plan are too long: they make a sentence of {longest} positions, "
            f"and this model takes {model.config.max_positions}"
        )
    schedule = Schedule.of([*sentences, *(unguided if choice.guidance != 1 else ())])
    asked = schedule.asked[:, : len(sentences)]
    counts = asked.any(2).sum(0)
    noise = np.zeros((len(asked), asked.shape[2], len(sentences)), np.float32)
    for row, (generator, count) in enumerate(zip(generators, counts, strict=True)):
        noise[:count, :, row] = generator.random((count, asked.shape[2]), np.float32)
    drawn = []
    stopped = torch.zeros(len(sentences), dtype=torch.bool, device=model.device)
    for tokens in rounds(model, schedule, noise, choice, allowed):
        drawn.append(tokens)
        if stop is not None:
            stopped = stopped | (tokens[:, TEXT_LANE] == stop)
            if stopped.all():
                break
    answers = np.where(asked[: len(drawn)], torch.stack(drawn).cpu().numpy(), ABSENT)
    return [answers[:count, row] for row, count in enumerate(counts)]
