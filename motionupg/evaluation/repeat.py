"""One repeat of the protocol: the batches that it needs, and the scores that come of them."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np

from motionupg.data.dataset import Clip
from motionupg.describing.states import plan_f1
from motionupg.evaluation import metrics
from motionupg.evaluation.clips import Sample, draw
from motionupg.evaluation.hearing import Hearing
from motionupg.evaluation.jobs import Arrays, Job, Results, batches
from motionupg.evaluation.language import part_f1, plan_words, text_scores
from motionupg.evaluation.measuring import Measurer
from motionupg.evaluation.physics import PHYSICS
from motionupg.evaluation.prompts import load_items, rates
from motionupg.evaluation.protocol import Protocol
from motionupg.motion.plan import SNIPPET_SECONDS, Plan

Rows = Mapping[str, Sequence[str]]
Figures = Iterator[tuple[str, float]]

# Each use of chance has its own stream, so that leaving a section out changes no other.
DRAW, DIVERSITY, MULTIMODALITY, PROMPTS, SOUNDS = range(5)


class Repeat:
    """`rows` names the rows of each section to run. Its hearing, or the method of its name, yields the figures."""

    def __init__(
        self,
        index: int,
        clips: Sequence[Clip],
        protocol: Protocol,
        rows: Rows,
        measurer: Measurer,
        hearings: Mapping[str, Hearing],
    ) -> None:
        self.hearings = hearings
        self.index, self.protocol, self.rows, self.measurer = index, protocol, rows, measurer
        self.notes: set[str] = set()
        self.samples = draw(clips, self._rng(DRAW))
        # Only the generations that the two draws pick can change MultiModality, so only those are made.
        pairs = metrics.draw_pairs(
            metrics.MULTIMODALITY_GENERATIONS, metrics.MULTIMODALITY_PAIRS, self._rng(MULTIMODALITY)
        )
        self.generations, self.pairs = np.unique(pairs, return_inverse=True)

    def _rng(self, use: int) -> np.random.Generator:
        return np.random.default_rng([self.protocol.seed, self.index, use])

    def _jobs(self, work: Callable[..., Arrays], *columns: Sequence[Any]) -> list[Job]:
        parts = batches(len(columns[0]), self.protocol.batch_size)
        return [partial(work, *(column[part] for column in columns)) for part in parts]

    def tasks(self) -> dict[str, list[Job]]:
        measurer, rows, samples = self.measurer, self.rows, self.samples
        moving = [row for name in ("text_to_motion", "realism", "plans", "tokenizer") for row in rows.get(name, ())]
        if "described" in rows.get("motion_to_text", ()):
            moving += ["real", "described", "plan_alone"]
        tasks = {}
        # These come first, so that an evaluator that cannot read the captions says so before anything is generated.
        if measurer.evaluator is not None and rows.keys() & {"text_to_motion", "tokenizer"}:
            tasks["references"] = self._jobs(measurer.references, samples)
        for row in moving:
            # Joints are large, and only the first repeat's are shown. Real ones can be had from the samples.
            work = partial(measurer.motions, row, keep_joints=self.index == 0 and row != "real")
            tasks[row] = self._jobs(work, samples)
        if "tokenizer" in rows:
            tasks["codes"] = self._jobs(measurer.codes, samples)
        if "described" in tasks:
            tasks["wordings"] = self._jobs(measurer.wordings, samples)
        if "captioned" in rows.get("motion_to_text", ()):
            tasks["captions"] = self._jobs(measurer.captions, samples)
        for row in rows.get("multimodality", ()):
            # On a small split, the standard count would cost several times as much as everything else.
            usual = np.clip(len(samples) // metrics.POOL, 1, metrics.MULTIMODALITY_TEXTS)
            texts = samples[: self.protocol.multimodality_texts or int(usual)]
            varied = [replace(one, seed=one.seed + 1 + int(offset)) for one in texts for offset in self.generations]
            tasks[f"{row}_varied"] = self._jobs(partial(measurer.variations, row), varied)
        if "prompts" in rows:
            items, rng = load_items(self.protocol.prompt_set), self._rng(PROMPTS)
            seeds = rng.integers(2**31, size=len(items)).tolist()
            unrelated = [samples[index] for index in rng.integers(len(samples), size=len(items))]
            tasks["prompts"] = self._jobs(measurer.prompts, items, seeds, unrelated)
        for hearing in self.hearings.values():
            tasks |= hearing.tasks(self._rng(SOUNDS), keep_joints=self.index == 0)
        return tasks

    def figures(self, section: str, row: str, results: Results) -> dict[str, float]:
        """What can be worked out. The reason for anything else goes into `notes`."""
        if section in self.hearings:
            work = self.hearings[section].figures(row, results)
            return dict(figure for name, metric in work for figure in self._attempt([name], metric))
        return dict(getattr(self, section)(row, results))

    def _attempt(self, names: Sequence[str], metric: Callable[..., Any], *arguments: Any) -> Figures:
        try:
            yield from zip(names, np.atleast_1d(metric(*arguments)).tolist(), strict=True)
        except metrics.TooFewClips as error:
            self.notes.add(f"{error}.")

    def text_to_motion(self, row: str, results: Results) -> Figures:
        texts, motions, finite = results["references"]["texts"], results[row]["embeddings"], results[row]["finite"]
        yield from self._attempt(["r_at_1", "r_at_2", "r_at_3"], metrics.r_precision, texts, motions)
        yield from self._fids(row, results)
        yield from self._attempt(["mm_dist"], metrics.mm_dist, texts[finite], motions[finite])
        pairs = int(np.clip(finite.sum() - 1, 1, metrics.DIVERSITY_PAIRS))
        yield from self._attempt(["diversity"], metrics.diversity, motions[finite], self._rng(DIVERSITY), pairs)

    def _fids(self, row: str, results: Results) -> Figures:
        real, own = results["real"], results["references" if row == "real" else row]
        yield from self._attempt(["fid"], metrics.fid, real["embeddings"], own["embeddings"][results[row]["finite"]])
        yield from self._attempt(["fid_c"], metrics.fid, real["windows"], own["windows"])

    def multimodality(self, row: str, results: Results) -> Figures:
        flat = results[f"{row}_varied"]["embeddings"]
        embeddings = flat.reshape(-1, len(self.generations), flat.shape[-1])
        whole = embeddings[np.isfinite(embeddings).all(axis=(1, 2))]
        yield from self._attempt(["multimodality"], metrics.multimodality, whole, self.pairs)

    def realism(self, row: str, results: Results) -> Figures:
        yield from _means(results[row], [*PHYSICS, "nearest_training_mm"])

    def plans(self, row: str, results: Results) -> Figures:
        yield "plan_f1", float(plan_f1([results["real"]["states"]], [results[row]["states"]]))

    def prompts(self, row: str, results: Results) -> Figures:
        yield from rates(results["prompts"]["chance" if row == "unrelated" else "verdicts"]).items()

    def tokenizer(self, row: str, results: Results) -> Figures:
        if "references" in results:
            yield from self._fids(row, results)
        yield from _means(results[row], ["root_error_mm", "world_error_mm", "finger_error_mm"])
        if row != "real":
            size = self.measurer.subject.tokenizer.config.codebook_size
            yield from metrics.codebook_use(results["codes"]["codes"], size).items()

    def motion_to_text(self, row: str, results: Results) -> Figures:
        if row in ("described", "reworded"):
            yield from self._descriptions(row, results)
            return
        written = results["captions"]["captions"].tolist()
        if row == "captioned":
            yield from text_scores(written, [sample.clip.captions for sample in self.samples]).items()
            return
        texts = [sample.caption for sample in self.samples] if row == "held_out_caption" else written
        pairs = [(text, rest) for text, one in zip(texts, self.samples, strict=True) if (rest := _other_captions(one))]
        if pairs:
            yield from text_scores(*zip(*pairs, strict=True)).items()

    def _descriptions(self, row: str, results: Results) -> Figures:
        texts = results["described"]["plans"] if row == "described" else results["wordings"]["reworded"]
        plans, references = ([Plan.parse(text) for text in own] for own in (texts, results["wordings"]["reference"]))
        yield from text_scores([*map(plan_words, plans)], [[plan_words(plan)] for plan in references]).items()
        snippets = [int(np.ceil(sample.duration / SNIPPET_SECONDS)) for sample in self.samples]
        yield "part_f1", part_f1(plans, references, snippets)
        yield from self.plans("described" if row == "described" else "plan_alone", results)


def _means(arrays: Arrays, names: Sequence[str]) -> Figures:
    """Over the samples that have each figure."""
    known = (name for name in names if name in arrays and np.isfinite(arrays[name]).any())
    yield from ((name, float(np.nanmean(arrays[name]))) for name in known)


def _other_captions(sample: Sample) -> list[str]:
    return [caption for caption in sample.clip.captions if caption != sample.caption]
