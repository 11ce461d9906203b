"""The one sampler. It fills in what a sentence asks for, whether codes, words or a length, in either layout.

A label that is ASKED is sampled, and an id that is ASKED takes the last token sampled in its lane. Everything else
is forced: it is fed to the model together with the next position that asks.
"""

import math
from collections.abc import Callable, Sequence
from contextlib import nullcontext
from dataclasses import dataclass

import numpy as np
import torch
from torch import Tensor

from motionupg.model.attention import runs
from motionupg.model.feeding import feeder
from motionupg.model.modeling import MotionLM
from motionupg.model.products import quick_products
from motionupg.model.table import table_of
from motionupg.sentences.cued_layout import SNIPPETS, pool_cues
from motionupg.sentences.layouts import Sentence
from motionupg.sentences.vocabulary import ABSENT, ASKED, TEXT_LANE

# Residual layers add up, so the same push on each would overshoot. Each gets this share of the one before.
CUE_DECAY = 0.2
Push = tuple[float, float]
Guess = Callable[[list[int], int], list[int]]
"""(a sentence's words so far, rows in the pass) -> the words that are likely to follow."""


@dataclass(frozen=True)
class Choice:
    """How a token is drawn. A temperature of 0 takes the likeliest; a top_k or min_p of 0 keeps all."""

    guidance: float = 1.0
    temperature: float = 1.0
    top_k: int = 0
    side_guidance: float = 0.0
    sound_guidance: float = 0.0
    min_p: float = 0.0
    cue_guidance: float = 0.0
    cue_side_guidance: float = 0.0

    def draw(self, logits: Tensor, noise: Tensor) -> Tensor:
        """logits: (lanes, rows, size); noise: (lanes, rows), uniform."""
        if self.temperature == 0:
            return logits.argmax(-1)
        tokens = None
        if 0 < self.top_k < logits.shape[-1]:
            logits, tokens = logits.topk(self.top_k)
        reach = (logits.float() / self.temperature).softmax(-1).cumsum(-1)
        marks = (noise[..., None] * reach[..., -1:]).contiguous()
        chosen = torch.searchsorted(reach, marks, right=True).clamp(max=reach.shape[-1] - 1)
        return (chosen if tokens is None else tokens.gather(-1, chosen))[..., 0]


class Schedule:
    """A batch cut into rounds, each of which feeds a row up to its next asking position.

    The rows are the sentences, and then each group of contrasts to them. A contrast is not fed while it reads the
    same as its sentence.
    """

    def __init__(self, sentences: Sequence[Sentence], contrasts: Sequence[Sequence[Sentence]]) -> None:
        rows, self.cues = pool_cues([*sentences, *(each for group in contrasts for each in group)])
        asks = [np.flatnonzero((each.labels == ASKED).any(1)) for each in rows]
        self.owners = np.arange(len(rows)) % len(sentences)
        self.rounds = np.array([len(own) for own in asks[: len(sentences)]])
        lanes, most = rows[0].ids.shape[1], self.rounds.max()
        self.ids = np.full((len(rows), max(own[-1] for own in asks) + 1, lanes), ABSENT, np.int32)
        self.starts = np.zeros((len(rows), most + 1), int)  # the first position of each round
        self.round_of = np.zeros(self.ids.shape[:2], int)
        self.asked = np.zeros((len(sentences), most, lanes), bool)
        for row, (sentence, own) in enumerate(zip(rows, asks, strict=True)):
            self.ids[row, : own[-1] + 1] = sentence.ids[: own[-1] + 1]
            self.starts[row, 1 : len(own) + 1] = own + 1
            self.round_of[row, : own[-1] + 1] = own.searchsorted(np.arange(own[-1] + 1))
            if row < len(sentences):
                self.asked[row, : len(own)] = sentence.labels[own] == ASKED
        differs = (self.ids != self.ids[self.owners]).any(2)
        self.forks = np.where(differs.any(1), self.round_of[np.arange(len(rows)), differs.argmax(1)], most)
        self.forks[: len(sentences)] = 0


class Sampler:
    """
    pushes: for each group of contrasts, how far to move away from the backbone's states and from the cue head's.
    allowed: (size,), the only tokens to be drawn.
    """

    def __init__(
        self, model: MotionLM, schedule: Schedule, pushes: Sequence[Push], choice: Choice, allowed: Tensor | None
    ) -> None:
        self.model, self.schedule, self.choice, self.allowed = model, schedule, choice, allowed
        self.device, self.table, self.text_head = model.device, table_of(model), model.get_output_embeddings()
        self.words = model.get_input_embeddings()
        self.cues = (
            None if schedule.cues is None else model.cue_rows(torch.as_tensor(schedule.cues, device=self.device))
        )
        away, cue_away = ([-push[index] for push in pushes] for index in range(2))
        shares = [[1 - sum(away), *away]]
        if choice.min_p and pushes:
            shares.append([1, *(0 for _ in pushes)])
        self.shares = torch.tensor(shares, device=self.device).float()
        self.cue_shares = torch.tensor([-sum(cue_away), *cue_away], device=self.device).float()
        self.cue_reach = CUE_DECAY ** torch.as_tensor(model.vocabulary.layers, device=self.device)[:, None, None]
        self.feed = feeder(model, *schedule.ids.shape[:2])
        self.fed = schedule.forks == 0
        self.answers = np.full(schedule.asked.shape, ABSENT)
        self.done = np.zeros_like(schedule.rounds)

    def run(self, noise: np.ndarray, stop: int | None, guesses: Sequence[Guess]) -> list[np.ndarray]:
        """noise: (sentences, rounds, lanes). A guess saves its pass only if it is the very word that is drawn."""
        answers, done, ends = self.answers, self.done, self.schedule.rounds.copy()
        while (going := done < ends).any():
            taken = going.astype(int)
            if guesses and self.feed.rewinds:
                busy = int((going[self.schedule.owners] & self.fed).sum())
                for each in np.flatnonzero(going).tolist():
                    words = answers[each, :, TEXT_LANE]
                    guessed = guesses[each](words[: done[each]].tolist(), busy)[: ends[each] - done[each] - 1]
                    words[done[each] : done[each] + len(guessed)] = guessed
                    taken[each] += len(guessed)
            sentences, within = runs(taken)
            places = sentences, done[sentences] + within
            drawn = self._draw(*self._hidden(taken, *places), self.schedule.asked[places], noise[places])
            stopped = drawn[:, TEXT_LANE] == stop
            breaks = stopped | (drawn[:, TEXT_LANE] != answers[places][:, TEXT_LANE])
            before = breaks.cumsum() - breaks
            kept = before == before[np.arange(len(within)) - within]
            answers[places] = drawn
            done += np.bincount(sentences[kept], minlength=len(done))
            finished = sentences[kept & stopped]
            ends[finished] = done[finished]
        return [own[:count] for own, count in zip(answers, done, strict=True)]

    def _hidden(self, taken: np.ndarray, sentences: np.ndarray, rounds: np.ndarray) -> tuple[Tensor, Tensor | None]:
        """Feed each sentence so many more rounds -> states (1 or 2, asking positions, width), and the cues' push.

        The first state is guided. The second, which only `min_p` needs, is the sentence's own.
        """
        schedule, owners = self.schedule, self.schedule.owners
        every, until = np.arange(len(owners)), (self.done + taken)[owners]
        for row in np.flatnonzero(~self.fed & (schedule.forks < until)).tolist():
            self.feed.fork(row, owners[row])
            self.fed[row] = True
        starts = schedule.starts[every, self.done[owners]]
        counts = (schedule.starts[every, until] - starts) * self.fed
        rows, within = runs(counts)
        places = rows, starts[rows] + within
        ids = schedule.ids[places]
        ids = np.where(ids == ASKED, self.answers[owners[rows], schedule.round_of[places] - 1], ids)
        embedded = self.table.embed(ids, self.words)
        if self.cues:
            fed = torch.as_tensor(ids, device=self.device)
            cued = self.cues.embed(fed[:, self.model.vocabulary.cue_lanes])
            embedded += cued
        hidden = self.feed(embedded, starts, counts)
        asking = np.where(self.fed, every, owners).reshape(self.shares.shape[1], -1)[:, sentences]
        picks = (counts.cumsum() - counts - starts)[asking] + schedule.starts[asking, rounds + 1] - 1
        picked = torch.as_tensor(picks.ravel(), device=self.device)
        # Every head is linear, so mixing the states is mixing the logits, and the heads run once.
        mixed = self.shares @ hidden.index_select(0, picked).view(len(picks), -1).float()
        mixed, push = mixed.to(hidden.dtype).view(-1, len(rounds), hidden.shape[-1]), None
        # From a caption alone the cue head cannot tell when to move, and its push only jolts.
        if self.cues and (planned := (ids[picks[0], SNIPPETS] >= 0).any(1, keepdims=True)).any():
            guessed = self.model.guess(cued[picked], fed[picked]).view(len(picks), -1).float()
            push = (self.cue_shares @ guessed).view(len(rounds), -1) * torch.as_tensor(planned, device=self.device)
        return mixed, push

    def _draw(self, hidden: Tensor, push: Tensor | None, asked: np.ndarray, noise: np.ndarray) -> np.ndarray:
        """asked, noise: (asking positions, lanes) -> tokens of that shape. A head runs only on lanes that ask."""
        drawn, wanted, states = np.zeros(asked.shape, int), np.asarray(asked.any(0)), hidden.flatten(0, 1)[None]
        for bank in (None, *self.model.vocabulary.predicted):
            lanes = bank.lanes if bank else slice(TEXT_LANE, TEXT_LANE + 1)
            if len(own := wanted[lanes].nonzero()[0]):
                span = slice(own[0], own[-1] + 1)
                pushed = states
                if push is not None and bank is self.model.vocabulary.body:
                    pushed = states + (self.cue_reach[span] * push.repeat(len(hidden), 1)).to(states.dtype)
                logits = self.table.rows[bank.name].logits(pushed, span) if bank else self.text_head(states)
                if self.allowed is not None:
                    logits = logits.masked_fill(~self.allowed, -1e4)
                if self.choice.min_p:
                    logits, plain = logits[:, : len(asked)], logits[:, -len(asked) :]
                    unlikely = plain < plain.amax(-1, keepdim=True) + math.log(self.choice.min_p)
                    logits = logits.masked_fill(unlikely, -1e4)
                uniform = torch.as_tensor(noise[:, lanes][:, span].T, device=self.device)
                drawn[:, lanes][:, span] = self.choice.draw(logits, uniform).cpu().numpy().T
        return np.where(asked, drawn, ABSENT)


@torch.inference_mode()
def sample(
    model: MotionLM,
    sentences: Sequence[Sentence],
    generators: Sequence[np.random.Generator],
    choice: Choice,
    unguided: Sequence[Sentence] = (),
    allowed: Tensor | None = None,
    stop: int | None = None,
    mirrored: Sequence[Sentence] = (),
    guesses: Sequence[Guess] = (),
    mistimed: Sequence[Sentence] = (),
) -> list[np.ndarray]:
    """For each sentence, the tokens that it asked for: (asking positions, lanes), ABSENT where it did not ask.

    unguided: for each sentence, one that asks the same with no text; mirrored: one whose words name the other side;
    mistimed: one whose sound comes late.
    A sentence draws from its own generator, whatever its batch, and ends with the word `stop`.
    guesses: one for each sentence, if they ask for words alone. They change how long it takes, not what it says.
    """
    longest = max(map(len, sentences))
    if longest > model.config.max_positions:
        raise ValueError(
            f"the prompt and plan are too long: they make a sentence of {longest} positions, "
            f"and this model takes {model.config.max_positions}"
        )
    cued = model.cue_head is not None
    groups = [
        ((choice.side_guidance, choice.cue_side_guidance * cued), mirrored),
        ((choice.guidance - 1, choice.cue_guidance * cued), unguided),
        ((choice.sound_guidance, 0.0), mistimed),
    ]
    groups = [(push, group) for push, group in groups if any(push) and group]
    schedule = Schedule(sentences, [group for _, group in groups])
    noise = np.zeros(schedule.asked.shape, np.float32)
    for row, (generator, count) in enumerate(zip(generators, schedule.rounds, strict=True)):
        noise[row, :count] = generator.random(noise[row, :count].shape, np.float32)
    with nullcontext() if model.compiled_feeders else quick_products(model.language_model):
        return Sampler(model, schedule, [push for push, _ in groups], choice, allowed).run(noise, stop, guesses)
