"""Training sentences. Example number i is drawn from the seed and i alone, so a run repeats and resumes exactly."""

import hashlib
import math
import random
from collections.abc import Callable
from dataclasses import replace

import numpy as np
import torch
from datasets import Dataset

from motionupg.body.skeleton import FPS
from motionupg.codecs.configuration import STEP_SECONDS, steps_for
from motionupg.describing.invention import invent
from motionupg.describing.operators import Fact, crop_facts
from motionupg.describing.phrasing import caption_for, phrase
from motionupg.describing.selection import striking
from motionupg.inference.editing import FUTURE_STEPS
from motionupg.motion.finemotion import to_template
from motionupg.motion.plan import SNIPPET_SECONDS, Plan
from motionupg.sentences.layouts import STEPS_PER_SNIPPET, Layout, PaperLayout, Sentence
from motionupg.sentences.tasks import TASKS, Task
from motionupg.sentences.vocabulary import ABSENT, IGNORED
from motionupg.training.arguments import SentenceArguments
from motionupg.training.drawing import SHORTEST, Movements, Pool, Span, random_span, read_take
from motionupg.training.reading import Reader
from motionupg.training.takes import Take, read_facts
from motionupg.training.telling import as_planned, as_typed, outline_of, with_stray_words

VALIDATION_SENTENCES = 128
TIMED_CAPTION_RATE = 0.1
ATTEMPTS = 50
# An excerpt inherits a caption that may not fit it.
EXCERPT_WEIGHT = 0.3


class Examples(torch.utils.data.Dataset):
    """One epoch is as many sentences as there are takes; an index past that belongs to a later epoch."""

    def __init__(
        self, takes: Dataset, weights: np.ndarray, layout: Layout, args: SentenceArguments, max_steps: int, seed: int
    ) -> None:
        assert isinstance(args.tasks, dict) and isinstance(args.plan_sources, dict)
        self.takes, self.layout, self.args, self.max_steps, self.seed = Reader(takes), layout, args, max_steps, seed
        self.sources = {name: weight for name, weight in args.plan_sources.items() if weight > 0}
        self.summaries = "measured" in self.sources and args.summary_rate > 0
        longest = math.ceil(takes.data["frames"].to_numpy().max() / FPS / SNIPPET_SECONDS)
        self.movements = Movements(self.takes, weights, longest) if args.focus and "measured" in self.sources else None

        has = {
            name: np.concatenate([np.diff(chunk.offsets) > 0 for chunk in takes.data[name].chunks])
            for name in ("captions", "snippets", "paragraphs")
        }
        has["measured"] = np.ones(len(takes), bool)
        has |= {kind: takes.data["sound"].to_numpy() == kind for kind in ("music", "speech")}
        captioned = has["captions"] * np.where(takes.data["excerpt"].to_numpy(), EXCERPT_WEIGHT, 1.0)
        self.tasks: dict[str, float] = {}
        self.pools: dict[str, tuple[Pool, Pool]] = {}
        shared: dict[bytes, tuple[Pool, Pool]] = {}  # most tasks draw from the same takes
        for name, weight in args.tasks.items():
            task = TASKS[name]
            usable = weights * has[task.source or "measured"] * has[task.given if task.hears else "measured"]
            if task.answer == "plan" and not task.source:
                usable = usable * np.any([has[source] for source in self.sources], axis=0)
            if task.answer == "caption" or (task.given == "caption" and not task.moves and not self.summaries):
                usable = usable * has["captions"]
            if weight > 0 and usable.any():
                pools = Pool(usable), Pool(usable * captioned)
                self.tasks[name], self.pools[name] = weight, shared.setdefault(hashlib.sha256(usable).digest(), pools)

    def __len__(self) -> int:
        return len(self.takes)

    def __getitem__(self, index: int) -> Sentence:
        rng = random.Random(f"{self.seed} {index}")
        task = TASKS[_weighted(self.tasks, rng)]
        for _ in range(ATTEMPTS):
            sentence = self._sentence(task, rng)
            if len(sentence) <= self.args.max_length:
                return self._with_wrong_codes(sentence, rng)
        raise ValueError(f"sentences of the task {task.name} do not fit in max_length {self.args.max_length}")

    def _sentence(self, task: Task, rng: random.Random) -> Sentence:
        unguided = task.given != "motion" and (task.moves or not task.hears) and rng.random() < self.args.text_dropout
        captioned = task.answer == "caption" or (not unguided and "{caption}" in task.templates[0])
        if task.moves and (self.sources or task.hears) and not task.source and rng.random() < self.args.caption_dropout:
            captioned = False
        summary = self.summaries and task.answer != "caption" and rng.random() < self.args.summary_rate
        own_caption = captioned and not summary and bool(self.pools[task.name][1])
        take, source, (first, last) = self._draw(task, own_caption, rng)
        facts = crop_facts(read_facts(take.facts), int(first / STEPS_PER_SNIPPET), math.ceil(last / STEPS_PER_SNIPPET))
        steps, loose = last - first, self.args.partial_plans and source == "measured"
        caption, outline, snippets = "", list[Fact](), math.ceil(steps / STEPS_PER_SNIPPET)
        if own_caption:
            caption, outline = rng.choice(take.captions), outline_of(facts)
        elif captioned and self.summaries:
            named = invent(snippets, rng) if loose and not task.moves else striking(facts, rng)
            caption, outline = caption_for(named, rng), [fact for same in named for fact in same]
        template = 0 if rng.random() < 1 - self.args.template_rate else rng.randrange(len(task.templates))
        codes = take.code_array(len(self.layout.vocabulary.lags))
        if task.answer == "caption":
            return self.layout.text(task.instruction("", template), codes[first:last], self.layout.answer(caption))

        instruction = task.instruction(self._with_stray_words(caption, rng), template)
        sound = take.heard().cut(first, last) if task.hears and not unguided else None
        if not task.moves:
            whole = task.given == "motion" or not self.args.partial_plans
            said = facts if whole else as_planned(facts, outline)
            plan = _plan(take, source, first, last, rng, lambda: phrase(said))
            answer = to_template(plan.snippets(snippets)) if source == "snippets" else str(plan)
            subject = codes[first:last] if task.given == "motion" else sound or steps
            return self.layout.text(instruction, subject, self.layout.answer(answer))

        plan = Plan()
        if (
            task.planned
            and not unguided
            and not (caption and not task.source and rng.random() < self.args.plan_dropout)
        ):
            plan = _plan(take, source, first, last, rng, lambda: self._as_typed(facts, outline, bool(sound), rng))
            if own_caption and loose and rng.random() < TIMED_CAPTION_RATE:
                plan = Plan([(0, steps * STEP_SECONDS, caption)])  # as a line of a timeline of prompts
                instruction = rng.choice((instruction, ""))
        if plan and task.source == "snippets" and isinstance(self.layout, PaperLayout):
            plan = Plan(prose=to_template(plan.snippets(snippets)))
        future = codes[last : last + FUTURE_STEPS]
        ahead = future if len(future) and not own_caption and rng.random() < self.args.future_rate else None
        sentence = self.layout.motion(instruction, plan, codes[first:last], ahead, sound, learn_length=bool(caption))
        if task.answer == "rest of motion":
            predicting = np.flatnonzero((sentence.labels != IGNORED).any(1))
            sentence.labels[predicting[: int(len(predicting) * rng.uniform(0, 0.5))]] = IGNORED
        return sentence

    def _draw(self, task: Task, own_caption: bool, rng: random.Random) -> tuple[Take, str | None, Span]:
        """A take, the kind of fine-grained text to use, and the steps to keep."""
        free = not (own_caption or task.source or task.hears)
        if free and self.movements and self.movements.pool and rng.random() < self.args.focus:
            take, (first, last) = self.movements.draw(rng)
            return (
                take,
                "measured",
                (first, min(max(last, first + SHORTEST), first + self.max_steps, steps_for(take.frames))),
            )
        take = read_take(self.takes, self.pools[task.name][own_caption].draw(rng))
        present = {name: weight for name, weight in self.sources.items() if name == "measured" or getattr(take, name)}
        source: str | None = task.source
        if present and not source:
            # An answer that reaches users is always of the same kind.
            steady = task.answer == "plan" and task.name != "M2FT"
            source = max(present, key=present.__getitem__) if steady else _weighted(present, rng)
        # A caption or a paragraph speaks of a whole clip, and would be wrong for a small part of it.
        whole = (own_caption and not take.excerpt and not task.hears) or source == "paragraphs"
        return take, source, random_span(steps_for(take.frames), self.max_steps, whole, self.args.crop_rate, rng)

    def _as_typed(self, facts: list[Fact], outline: list[Fact], heard: bool, rng: random.Random) -> Plan:
        if not self.args.partial_plans:
            return phrase(facts)
        plan = phrase(as_typed(facts, outline, heard, rng), rng)
        if rng.random() < 0.5:
            return plan
        return Plan((start, end, self._with_stray_words(text, rng)) for start, end, text in plan.lines)

    def _with_stray_words(self, text: str, rng: random.Random) -> str:
        return with_stray_words(text, self.args.word_noise, self.layout.tokenizer, rng)

    def _with_wrong_codes(self, sentence: Sentence, rng: random.Random) -> Sentence:
        """Wrong inputs now and then teach the model to recover from its own, and to heed the words."""
        generator, share = np.random.default_rng(rng.getrandbits(64)), rng.random() * self.args.code_noise
        for bank in (self.layout.vocabulary.body, self.layout.vocabulary.hands):
            codes = sentence.ids[:, bank.lanes]
            hit = (codes != ABSENT) & (generator.random(codes.shape) < share)
            codes[hit] = generator.integers(bank.size, size=hit.sum())
        return sentence


def validation_sets(takes: Dataset, training: Examples) -> dict[str, list[Sentence]]:
    """For each task that these takes can serve, fixed sentences with nothing dropped and no noise."""
    plain = replace(training.args, text_dropout=0, plan_dropout=0, code_noise=0, word_noise=0, focus=0)
    sets = {}
    for name in training.tasks:
        args = replace(plain, tasks={name: 1})
        examples = Examples(takes, np.ones(len(takes)), training.layout, args, training.max_steps, seed=0)
        if examples.tasks:
            sets[name] = [examples[index] for index in range(min(VALIDATION_SENTENCES, len(takes)))]
    return sets


def _weighted(weights: dict[str, float], rng: random.Random) -> str:
    return rng.choices(list(weights), list(weights.values()))[0]


def _plan(
    take: Take, source: str | None, first: int, last: int, rng: random.Random, measured: Callable[[], Plan]
) -> Plan:
    if source == "snippets":
        return take.snippet_plan().crop(first * STEP_SECONDS, last * STEP_SECONDS)
    if source == "paragraphs":
        return Plan(prose=rng.choice(take.paragraphs))
    return measured() if source else Plan()
