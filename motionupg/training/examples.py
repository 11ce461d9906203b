"""Training sentences. Example number i is drawn from the seed and i alone, so a run repeats and resumes exactly."""

import math
import random
from collections import Counter
from dataclasses import replace

import numpy as np
import torch
from datasets import Dataset

from motionupg.codecs.configuration import STEP_SECONDS
from motionupg.describing.operators import Fact, crop_facts
from motionupg.describing.phrasing import phrase, summarize, thin
from motionupg.motion.finemotion import to_template
from motionupg.motion.plan import Plan
from motionupg.sentences.layouts import STEPS_PER_SECOND, STEPS_PER_SNIPPET, Layout, PaperLayout, Sentence
from motionupg.sentences.tasks import TASKS, Task
from motionupg.sentences.vocabulary import ABSENT, IGNORED
from motionupg.training.arguments import SentenceArguments, refuse_unknown
from motionupg.training.takes import Take, read_facts

SOURCES = ("measured", "snippets", "paragraphs")
SHORTEST_CROP = 2 * STEPS_PER_SECOND
CROP_RATE = 0.6
CAPTION_DROPOUT = 0.2
FUTURE_RATE = 0.15
FUTURE_STEPS = STEPS_PER_SECOND
THINNING_RATE = 0.5
MAX_RARITY_WEIGHT = 8.0
ATTEMPTS = 50


class Examples(torch.utils.data.Dataset):
    """One epoch is as many sentences as there are takes; an index past that belongs to a later epoch."""

    def __init__(self, takes: Dataset, layout: Layout, args: SentenceArguments, max_steps: int, seed: int) -> None:
        assert isinstance(args.tasks, dict) and isinstance(args.plan_sources, dict)
        refuse_unknown(args.tasks, TASKS, "task")
        refuse_unknown(args.plan_sources, SOURCES, "plan source")
        self.takes, self.layout, self.args, self.max_steps, self.seed = takes, layout, args, max_steps, seed
        self.sources = {name: weight for name, weight in args.plan_sources.items() if weight > 0}
        self.summary_rate = args.summary_rate if "measured" in self.sources else 0.0
        weights, has = _survey(takes, args.balance)
        has["caption"] = has["captions"] | (self.summary_rate > 0)
        has["plan"] = np.any([has[name] for name in self.sources] or [~has["measured"]], axis=0)
        self.tasks: dict[str, float] = {}
        self.reach: dict[str, np.ndarray] = {}
        for name, weight in args.tasks.items():
            task = TASKS[name]
            needs = {"plan": ["plan"], "caption": ["captions"]}.get(task.answer, [])
            needs = ([task.source] if task.source else needs) + ([] if task.reads_motion else ["caption"])
            usable = np.all([has["measured"], *(has[need] for need in needs)], axis=0)
            if weight > 0 and usable.any():
                self.tasks[name], self.reach[name] = weight, (weights * usable).cumsum()

    def __len__(self) -> int:
        return len(self.takes)

    def __getitem__(self, index: int) -> Sentence:
        rng = random.Random(f"{self.seed} {index}")
        name = _weighted(self.tasks, rng)
        for _ in range(ATTEMPTS):
            reach = self.reach[name]
            take = Take(**self.takes[int(reach.searchsorted(rng.random() * reach[-1], side="right"))])
            sentence = self._sentence(TASKS[name], take, rng)
            if len(sentence) <= self.args.max_length:
                return self._noisy(sentence, rng)
        raise ValueError(f"sentences of the task {name} do not fit in max_length {self.args.max_length}")

    def _sentence(self, task: Task, take: Take, rng: random.Random) -> Sentence:
        codes = take.code_array(self.layout.vocabulary.body.count)
        moves = task.answer in ("motion", "rest of motion")
        wordless = task.answer == "rest of motion" or (
            (moves or not task.reads_motion) and rng.random() < self.args.text_dropout
        )
        wants_caption = task.answer == "caption" or not (wordless or (task.reads_motion and not moves))
        if task.answer == "motion" and task.source is None and self.sources and rng.random() < CAPTION_DROPOUT:
            wants_caption = False
        own_caption = (
            wants_caption and take.captions and (task.answer == "caption" or rng.random() >= self.summary_rate)
        )
        source = self._source(task, take, rng)
        # A caption or a paragraph speaks of a whole clip, and would be wrong for a small part of it.
        whole = bool(own_caption and not take.excerpt) or source == "paragraphs"
        first, last = self._span(len(codes), whole, rng)
        facts = crop_facts(read_facts(take.facts), int(first / STEPS_PER_SNIPPET), math.ceil(last / STEPS_PER_SNIPPET))
        caption = rng.choice(take.captions) if own_caption else ""
        if wants_caption and not own_caption and self.summary_rate:
            caption = summarize(thin(facts, rng) if moves and rng.random() < THINNING_RATE else facts, rng)
        instruction = task.instruction(caption, 0 if rng.random() < 0.5 else rng.randrange(len(task.templates)))
        if task.answer == "caption":
            return self.layout.text(instruction, codes[first:last], self.layout.answer(caption))

        snippets = math.ceil((last - first) / STEPS_PER_SNIPPET)
        dropped = moves and (wordless or (caption and not task.source and rng.random() < self.args.plan_dropout))
        plan = Plan() if dropped else _plan(take, source, facts, first, last, rng, varied=moves)
        if not moves:
            answer = to_template(plan.snippets(snippets)) if source == "snippets" else str(plan)
            motion = codes[first:last] if task.reads_motion else last - first
            return self.layout.text(instruction, motion, self.layout.answer(answer))
        if task.source == "snippets" and not wordless and isinstance(self.layout, PaperLayout):
            plan = Plan(prose=to_template(plan.snippets(snippets)))
        future = codes[last : last + FUTURE_STEPS]
        ahead = future if len(future) and not whole and rng.random() < FUTURE_RATE else None
        sentence = self.layout.motion(instruction, plan, codes[first:last], ahead, learn_length=bool(caption))
        if task.answer == "rest of motion":
            predicting = np.flatnonzero((sentence.labels != IGNORED).any(1))
            sentence.labels[predicting[: int(len(predicting) * rng.uniform(0, 0.5))]] = IGNORED
        return sentence

    def _source(self, task: Task, take: Take, rng: random.Random) -> str | None:
        """Which fine-grained text to use. A task whose answers reach users always gets the same kind."""
        present = {name: weight for name, weight in self.sources.items() if name == "measured" or getattr(take, name)}
        if task.source or not present:
            return task.source
        steady = task.answer == "plan" and task.name != "M2FT"
        return max(present, key=present.__getitem__) if steady else _weighted(present, rng)

    def _span(self, steps: int, whole: bool, rng: random.Random) -> tuple[int, int]:
        """The steps to keep. They start on a whole second, where a snippet starts too."""
        longest = min(steps, self.max_steps)
        shortest = min(max(SHORTEST_CROP, math.ceil(0.85 * steps) if whole else 0), longest)
        length = rng.randint(shortest, longest) if rng.random() < CROP_RATE else longest
        first = rng.randrange(0, steps - length + 1, STEPS_PER_SECOND)
        return first, first + length

    def _noisy(self, sentence: Sentence, rng: random.Random) -> Sentence:
        """Wrong inputs now and then teach the model to recover from its own, and to heed the words."""
        body = self.layout.vocabulary.body
        codes = sentence.ids[:, body.lanes]
        generator = np.random.default_rng(rng.getrandbits(64))
        hit = (codes != ABSENT) & (generator.random(codes.shape) < rng.random() * self.args.code_noise)
        codes[hit] = generator.integers(body.size, size=hit.sum())
        return sentence


def validation_sets(takes: Dataset, training: Examples, size: int = 128) -> dict[str, list[Sentence]]:
    """For each task that these takes can serve, fixed sentences with nothing dropped and no noise."""
    sets = {}
    for name in training.tasks:
        args = replace(training.args, tasks={name: 1}, text_dropout=0, plan_dropout=0, code_noise=0, balance=0)
        examples = Examples(takes, training.layout, args, training.max_steps, seed=0)
        if examples.tasks:
            sets[name] = [examples[index] for index in range(min(size, len(takes)))]
    return sets


def _weighted(weights: dict[str, float], rng: random.Random) -> str:
    return rng.choices(list(weights), list(weights.values()))[0]


def _plan(
    take: Take, source: str | None, facts: list[Fact], first: int, last: int, rng: random.Random, varied: bool
) -> Plan:
    """A plan that is given is `varied` as users' plans are; one that the model must write is plain and whole."""
    start, end = first * STEP_SECONDS, last * STEP_SECONDS
    if source == "snippets":
        return take.snippet_plan().crop(start, end)
    if source == "paragraphs":
        return Plan(prose=rng.choice(take.paragraphs))
    if source is None:
        return Plan()
    if not varied:
        return phrase(facts)
    return phrase(thin(facts, rng) if rng.random() < THINNING_RATE else facts, rng).crop(0, end - start)


def _survey(takes: Dataset, balance: float) -> tuple[np.ndarray, dict[str, np.ndarray]]:
    """How often to draw each take, and which texts each has."""
    has = {
        name: np.concatenate([np.diff(chunk.offsets) > 0 for chunk in takes.data[name].chunks])
        for name in ("captions", "snippets", "paragraphs")
    }
    kinds = [{fact.kind for fact in read_facts(facts)} for facts in takes.data["facts"].to_pylist()]
    counts = Counter(kind for own in kinds for kind in own)
    rarity = np.array([max((len(takes) / counts[kind] for kind in own), default=1.0) for own in kinds])
    weights = ((rarity / np.median(rarity)) ** balance).clip(1 / 2, MAX_RARITY_WEIGHT)
    # An excerpt's caption may not fit it, and a clip with no caption teaches none of people's own words.
    weights *= np.where(has["captions"] & ~takes.data["excerpt"].to_numpy(), 2.0, 1.0)
    return weights, has | {"measured": np.ones(len(takes), bool)}
