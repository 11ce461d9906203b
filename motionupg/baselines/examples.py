"""What a baseline trains on. Each take has a finite set of texts, so that all can be encoded before the first step."""

import math
import random
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import torch
from datasets import Dataset
from torch import Tensor
from torch.nn.utils.rnn import pad_sequence
from tqdm.auto import tqdm

from motionupg.baselines.arguments import ExampleArguments
from motionupg.baselines.configuration import MAX_STEPS, BaselineConfig
from motionupg.baselines.text_cache import cached_vectors
from motionupg.baselines.texts import TextEncoder, detailed_text, texts_to_encode
from motionupg.body.feature_edits import mirror_features
from motionupg.codecs.configuration import FRAMES_PER_STEP, STEP_SECONDS, steps_for
from motionupg.codecs.motion import CLIPS_AT_ONCE, MotionTokenizer, pad_features
from motionupg.data.dataset import clip_features
from motionupg.describing.operators import crop_facts
from motionupg.describing.phrasing import phrase
from motionupg.evaluation.jobs import batches
from motionupg.motion.finemotion import EMPTY
from motionupg.motion.plan import Plan
from motionupg.sentences.layouts import STEPS_PER_SNIPPET
from motionupg.training.drawing import Pool, Span, random_span, read_take
from motionupg.training.examples import EXCERPT_WEIGHT
from motionupg.training.reading import Reader
from motionupg.training.takes import Take, read_facts
from motionupg.training.windows import feature_reader


class Example(NamedTuple):
    """texts: (texts, text width); motion: codes (steps, layers), or features (4 steps, 263)."""

    texts: np.ndarray
    withheld: bool
    motion: Tensor
    steps: int


class Texts:
    """For each take, its captions and its spans with detailed text; and, once encoded, a vector for every text."""

    def __init__(self, clips: Dataset, takes: Dataset, config: BaselineConfig, args: ExampleArguments) -> None:
        self.config, self.args = config, args
        self.captions: list[list[str]] = takes.data["captions"].to_pylist()
        self.details: list[list[tuple[Span, str]]] = [[] for _ in self.captions]
        reader, authors = Reader(takes), clips.select_columns("snippets_by")[:]["snippets_by"]
        # The order and the crops depend on no run's seed, so that every run needs the same texts.
        shuffled, excerpts = np.random.default_rng(0).permutation(len(takes)), takes.data["excerpt"].to_numpy()
        left = 0 if config.detail == "none" else args.detailed_takes or len(takes)
        for index in sorted(shuffled.tolist(), key=excerpts.__getitem__):
            if left and self.captions[index]:
                take = read_take(reader, index)
                if not (args.detail_by == "auto" and authors[take.clip] == "human"):
                    self.details[index] = self._details(take, random.Random(index))
                    left -= bool(self.details[index])
        needed = (
            text
            for captions, details in zip(self.captions, self.details, strict=True)
            for caption in captions
            for detailed in (EMPTY, *(text for _, text in details))
            for text in texts_to_encode(config, caption, detailed)
        )
        self.rows = {text: row for row, text in enumerate(dict.fromkeys(needed))}
        self.vectors = np.zeros((0, config.text_width), np.float32)

    def _details(self, take: Take, rng: random.Random) -> list[tuple[Span, str]]:
        steps, measured = steps_for(take.frames), self.args.detail_by == "measured"
        if self.config.detail == "bpmp":
            return [((0, steps), text) for text in take.paragraphs]
        if not (measured or take.snippets):
            return []
        crops = [random_span(steps, MAX_STEPS, False, 1, rng) for _ in range(self.args.detail_crops - 1)]
        details = []
        for first, last in dict.fromkeys([(0, steps), *crops]):
            if measured:
                snippets = int(first / STEPS_PER_SNIPPET), math.ceil(last / STEPS_PER_SNIPPET)
                plan = phrase(crop_facts(read_facts(take.facts), *snippets))
            else:
                plan = Plan.from_snippets(take.snippets).crop(first * STEP_SECONDS, last * STEP_SECONDS)
            frames = min(last * FRAMES_PER_STEP, take.frames) - first * FRAMES_PER_STEP
            details.append(((first, last), detailed_text("bpmsd", plan, frames)))
        return details

    def encode(self, encoder: TextEncoder) -> None:
        self.vectors = cached_vectors(encoder, list(self.rows))

    def condition(self, caption: str, detailed: str) -> np.ndarray:
        return self.vectors[[self.rows[text] for text in texts_to_encode(self.config, caption, detailed)]]

    def statistics(self) -> tuple[np.ndarray, np.ndarray]:
        """The mean and the deviation of the conditions, (texts, text width) each, with detail wherever there is any."""
        pairs = [(own[0], details) for own, details in zip(self.captions, self.details, strict=True) if own]
        rows = [self.condition(caption, details[0][1]) for caption, details in pairs if details]
        conditions = np.stack(rows or [self.condition(caption, EMPTY) for caption, _ in pairs])
        # With a handful of texts a column may hardly vary, and any other text would then be far out.
        return conditions.mean(0), np.maximum(conditions.std(0), 0.1 * conditions.std())


class Examples(torch.utils.data.Dataset):
    """Example number i is drawn from the seed and i alone. One epoch is as many examples as there are takes."""

    def __init__(
        self,
        clips: Dataset,
        takes: Dataset,
        texts: Texts,
        tokenizer: MotionTokenizer | None,
        weights: np.ndarray,
        seed: int,
    ) -> None:
        self.clips, self.takes, self.texts, self.seed = feature_reader(clips), Reader(takes), texts, seed
        self.args, self.codes = texts.args, list[np.ndarray]()
        # Takes that hold a tokenizer's codes would be measured again for each one, which is most of the work.
        if tokenizer:
            for part in tqdm(batches(len(takes), CLIPS_AT_ONCE), "Encoding motion", delay=2, leave=False):
                some = (read_take(self.takes, number) for number in range(len(takes))[part])
                self.codes += tokenizer.encode([self._features(take) for take in some])
        weights = weights * np.where(takes.data["excerpt"].to_numpy(), EXCERPT_WEIGHT, 1)
        self.coarse, self.detailed = (Pool(weights * [*map(bool, each)]) for each in (texts.captions, texts.details))

    def __len__(self) -> int:
        return len(self.takes)

    def __getitem__(self, index: int) -> Example:
        rng = random.Random(f"{self.seed} {index}")
        detailed = bool(self.detailed) and rng.random() < self.args.detail_rate
        number = (self.detailed if detailed else self.coarse).draw(rng)
        take = read_take(self.takes, number)
        if detailed:
            (first, last), text = rng.choice(self.texts.details[number])
        else:
            span = random_span(steps_for(take.frames), MAX_STEPS, not take.excerpt, self.args.crop_rate, rng)
            (first, last), text = span, EMPTY
        if self.codes:
            motion = torch.from_numpy(self.codes[number][first:last])
        else:
            motion = pad_features([self._features(take)[first * FRAMES_PER_STEP : last * FRAMES_PER_STEP]])[0][0]
        condition = self.texts.condition(rng.choice(take.captions), text)
        return Example(condition, rng.random() < self.args.text_dropout, motion, last - first)

    def _features(self, take: Take) -> np.ndarray:
        features = clip_features(self.clips[take.clip])
        return mirror_features(features) if take.mirrored else features


def collate(examples: Sequence[Example]) -> dict[str, Tensor]:
    texts, withheld, motions, steps = zip(*examples, strict=True)
    return {
        "texts": torch.from_numpy(np.stack(texts)),
        "withheld": torch.tensor(withheld),
        "motion": pad_sequence(list(motions), batch_first=True),
        "mask": torch.arange(max(steps)) < torch.tensor(steps)[:, None],
    }
