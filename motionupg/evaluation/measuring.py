"""One batch at a time: make the motions of a row of the report, and reduce them to the arrays that scores need."""

import random
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from motionupg.body.features import features_to_joints
from motionupg.body.skeleton import BODY_JOINT_COUNT, FPS
from motionupg.codecs.motion import has_hands
from motionupg.describing.describe import describe
from motionupg.describing.operators import measure
from motionupg.describing.phrasing import phrase
from motionupg.describing.states import body_states
from motionupg.evaluation.clips import Sample, crop
from motionupg.evaluation.copying import TrainingBank
from motionupg.evaluation.evaluator import Evaluator
from motionupg.evaluation.jobs import Arrays
from motionupg.evaluation.metrics import windows
from motionupg.evaluation.physics import PHYSICS, finger_error, root_error, world_error
from motionupg.evaluation.prompts import Item
from motionupg.evaluation.subject import Output, Subject
from motionupg.motion.motion import Motion
from motionupg.motion.plan import Plan


@dataclass
class Measurer:
    subject: Subject
    evaluator: Evaluator | None = None
    reference_plans: str = "measured"
    training_split: Any = None
    """Given only if the distance to it is wanted."""

    @cached_property
    def _bank(self) -> TrainingBank:
        return TrainingBank.of(self.training_split, self.subject.module.device)

    def reference_plan(self, sample: Sample) -> Plan:
        if self.reference_plans == "paragraphs":
            return Plan(prose=random.Random(sample.seed).choice(sample.clip.paragraphs))
        return self._timed_plan(sample)

    def _timed_plan(self, sample: Sample) -> Plan:
        if self.reference_plans != "dataset":
            return describe(Motion(sample.joints))
        start = sample.start / FPS
        return Plan.from_snippets(sample.clip.snippets).crop(start, start + sample.duration)

    def outputs(self, row: str, samples: Sequence[Sample]) -> list[Output]:
        captions = [sample.caption for sample in samples]
        if row == "real":
            return [Output(sample.features, sample.joints) for sample in samples]
        if row in ("caption", "own_plan"):
            return self._generate(samples, captions, [Plan()] * len(samples), planning=row == "own_plan")
        if row == "reconstruction":
            return self._reconstruct(samples, None, None)
        if row == "described":
            plans = self.subject.pipe.describe([Motion.from_features(sample.features) for sample in samples])
        else:
            plans = [self.reference_plan(sample) for sample in samples]
        if row == "reconstruction_with_text":
            return self._reconstruct(samples, captions, plans)
        return self._generate(samples, captions if row == "reference_plan" else [""] * len(samples), plans)

    def _generate(
        self, samples: Sequence[Sample], prompts: Sequence[str], plans: Sequence[Plan], planning: bool = False
    ) -> list[Output]:
        # The pipeline needs some words, and a description with nothing in it says that nothing moves.
        prompts = [prompt or ("" if plan else "a person stands") for prompt, plan in zip(prompts, plans, strict=True)]
        durations, seeds = [sample.duration for sample in samples], [sample.seed for sample in samples]
        return self.subject.generate(prompts, plans, durations, seeds, planning)

    def _reconstruct(self, samples: Sequence[Sample], captions: Any, plans: Any) -> list[Output]:
        tokenizer = self.subject.tokenizer
        decoded = tokenizer.decode(tokenizer.encode([sample.whole_features for sample in samples]), captions, plans)
        return [Output(features, features_to_joints(features)) for features in decoded]

    def motions(self, row: str, samples: Sequence[Sample], keep_joints: bool) -> Arrays:
        """A sample with a NaN is marked in `finite`, has NaN for each figure, and is at rest in `states`."""
        outputs = self.outputs(row, samples)
        pairs = list(zip(samples, outputs, strict=True))

        def each(figure: Callable[[Sample, Output], float]) -> np.ndarray:
            return np.array([figure(sample, output) if output.finite else np.nan for sample, output in pairs])

        arrays = {
            "finite": np.array([output.finite for output in outputs]),
            "plans": np.array([str(output.plan or "") for output in outputs]),
            "states": np.concatenate([_states(sample, output) for sample, output in pairs]),
            "root_error_mm": each(lambda sample, output: root_error(sample.joints, output.joints)),
            "world_error_mm": each(lambda sample, output: world_error(sample.joints, output.joints)),
        }
        if row.startswith("reconstruction"):
            arrays["finger_error_mm"] = each(_finger_error)
        for name, figure in PHYSICS.items():
            arrays[name] = np.array([figure(output.joints) if output.finite else np.nan for output in outputs])
        if self.training_split is not None:
            arrays["nearest_training_mm"] = each(lambda _, output: self._bank.distance(output.features))
        if self.evaluator is not None:
            arrays["embeddings"] = self.embed(outputs)
            arrays["windows"] = self.evaluator.embed_motions(windows([one.features for one in outputs if one.finite]))
        if keep_joints:
            arrays["joints"] = np.concatenate([output.joints[:, :BODY_JOINT_COUNT] for output in outputs])
        return arrays

    def embed(self, outputs: Sequence[Output]) -> np.ndarray:
        assert self.evaluator is not None
        embeddings = self.evaluator.embed_motions([output.features for output in outputs])
        embeddings[[not output.finite for output in outputs]] = np.nan
        return embeddings

    def references(self, samples: Sequence[Sample]) -> Arrays:
        """The captions, and another crop of each clip, against which real motion gets its FID."""
        assert self.evaluator is not None
        again = [crop(sample.clip, np.random.default_rng(sample.seed)).features for sample in samples]
        captions = [sample.caption for sample in samples]
        return {
            "texts": self.evaluator.embed_texts(captions),
            "embeddings": self.evaluator.embed_motions(again),
            "windows": self.evaluator.embed_motions(windows(again)),
        }

    def variations(self, row: str, samples: Sequence[Sample]) -> Arrays:
        outputs = self.outputs(row, samples)
        return {"finite": np.array([output.finite for output in outputs]), "embeddings": self.embed(outputs)}

    def codes(self, samples: Sequence[Sample]) -> Arrays:
        tokenizer = self.subject.tokenizer
        codes = np.concatenate(tokenizer.encode([sample.features for sample in samples]))
        return {"codes": codes[:, : tokenizer.config.body_lanes]}

    def captions(self, samples: Sequence[Sample]) -> Arrays:
        motions = [Motion.from_features(sample.features) for sample in samples]
        return {"captions": np.array(self.subject.pipe.caption(motions))}

    def wordings(self, samples: Sequence[Sample]) -> Arrays:
        """The reference plans, and the describer's facts in other words, which shows what a true plan can score."""
        reworded = [phrase(measure(sample.joints), random.Random(sample.seed)) for sample in samples]
        return {
            "reference": np.array([str(self._timed_plan(sample)) for sample in samples]),
            "reworded": np.array([str(plan) for plan in reworded]),
        }

    def prompts(self, items: Sequence[Item], seeds: Sequence[int], unrelated: Sequence[Sample]) -> Arrays:
        """Verdicts as (items, 2), NaN where no side is named; `chance` judges real clips that were not asked for."""
        verdicts, outputs = zip(*self.subject.attempt(items, seeds), strict=True)
        chance = [item.judge(sample.joints) for item, sample in zip(items, unrelated, strict=True)]
        return {
            "finite": np.array([output.finite for output in outputs]),
            "verdicts": np.array(verdicts, dtype=float),
            "chance": np.array(chance, dtype=float),
        }


def _finger_error(sample: Sample, output: Output) -> float:
    return (
        finger_error(features_to_joints(sample.whole_features), output.joints) if has_hands(output.features) else np.nan
    )


def _states(sample: Sample, output: Output) -> np.ndarray:
    return body_states(output.joints) if output.finite else np.zeros_like(body_states(sample.joints))
