"""What is being evaluated: a model's pipeline, a baseline's, or a motion tokenizer alone."""

import warnings
from collections.abc import Callable, Mapping, Sequence
from dataclasses import asdict
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from motionupg.body.features import LAYOUT, features_to_joints
from motionupg.body.skeleton import FPS
from motionupg.codecs.configuration import MotionTokenizerConfig
from motionupg.codecs.motion import MotionTokenizer
from motionupg.evaluation.prompts import Item, Verdict
from motionupg.formats.audio import AUDIO_RATE
from motionupg.inference.pipeline import load_pipeline
from motionupg.inference.unknown_words import UnknownWordsWarning
from motionupg.model.loading import choose_device, holds_adapter, load_motion_tokenizer, read_config
from motionupg.motion.plan import Plan
from motionupg.sentences.tasks import TASKS

Loader = Callable[[str, str], Any]


class Output(NamedTuple):
    features: np.ndarray
    joints: np.ndarray
    plan: Plan | None = None

    @property
    def finite(self) -> bool:
        return bool(np.isfinite(self.features).all() and np.isfinite(self.joints).all())


class Subject:
    """`model` is a checkpoint's folder or Hub id, "starter", a motion tokenizer's folder, or either kind loaded.

    `sampling` overrides the pipeline's defaults. `load` opens a pipeline from its name and a device.
    """

    def __init__(
        self,
        model: Any,
        device: str | None = None,
        sampling: Mapping[str, Any] | None = None,
        load: Loader = load_pipeline,
    ) -> None:
        named = isinstance(model, str | Path)
        self.name = str(model) if named else type(model).__name__
        loaded = _load(str(model), choose_device(device), load) if named else model
        self.pipe: Any = None if isinstance(loaded, MotionTokenizer) else loaded
        self.module = loaded if self.pipe is None else self.pipe.model
        self.tokenizer = loaded if self.pipe is None else self.module.motion_tokenizer
        self.overrides = {name: value for name, value in (sampling or {}).items() if value is not None}
        self.sampling = {} if self.pipe is None else asdict(self.pipe.defaults.but(**self.overrides))
        self.is_baseline = hasattr(loaded, "setting_names")  # its class lies in a room above this one
        if self.is_baseline:
            self.sampling = {name: self.sampling[name] for name in loaded.setting_names}
        self.reads_plans = not self.is_baseline or loaded.reads_plans
        self.tasks = set(getattr(self.module.config, "tasks", None) or ())
        self.has_hands = not self.is_baseline and self.tokenizer.config.hands and self.sampling.get("hands", True)

    def generate(
        self,
        prompts: Sequence[str],
        plans: Sequence[Plan | str | None],
        durations: Sequence[float],
        seeds: Sequence[int],
        planning: bool = True,
    ) -> list[Output]:
        """One batch."""
        columns = {"prompt": prompts, "plan": [plan or None for plan in plans], "duration": durations, "seed": seeds}
        return self._call(columns, planning)

    def follows(self, sound: str) -> bool:
        """Whether it was trained to move to "music" or to "speech"."""
        return any(TASKS[name].given == sound and TASKS[name].moves for name in self.tasks)

    def follow(
        self, sound: str, waves: Sequence[np.ndarray], seeds: Sequence[int], planning: bool = True
    ) -> list[Output]:
        """One batch, with no text. waves: mono at AUDIO_RATE."""
        durations = [len(wave) / AUDIO_RATE for wave in waves]
        columns = {sound: [(wave, AUDIO_RATE) for wave in waves], "duration": durations, "seed": seeds}
        return self._call({"prompt": [""] * len(waves), **columns}, planning)

    def _call(self, columns: Mapping[str, Any], planning: bool) -> list[Output]:
        """columns: the pipeline's arguments, each with a value for every motion."""
        if self.pipe is None:
            raise ValueError(f"{self.name} is a motion tokenizer, which cannot generate")
        lists, count = {name: list(values) for name, values in columns.items()}, len(columns["seed"])
        try:
            with warnings.catch_warnings(action="ignore", category=UnknownWordsWarning):
                motions = self.pipe(
                    lists.pop("prompt"), **lists, batch_size=count, **self.overrides | {"planning": planning}
                )
        except ValueError as error:
            # A Motion refuses NaN, which loses its whole batch. Alone, each item gives what it gave in the batch.
            if "NaN" not in str(error):
                raise
            if count > 1:
                items = ({name: [values[at]] for name, values in columns.items()} for at in range(count))
                return [self._call(item, planning)[0] for item in items]
            features = np.full((round(columns["duration"][0] * FPS), LAYOUT.width), np.nan, np.float32)
            return [Output(features, features_to_joints(features))]
        return [Output(motion.features, motion.joints, motion.plan) for motion in motions]

    def attempt(
        self, items: Sequence[Item], seeds: Sequence[int], planning: bool = True
    ) -> list[tuple[Verdict, Output]]:
        """One batch of prompt checks: a motion for each item, and the verdict on it."""
        prompts, plans, durations = zip(*((item.prompt, item.plan, item.duration) for item in items), strict=True)
        outputs = self.generate(prompts, plans, durations, seeds, planning)
        return [(item.judge(output.joints), output) for item, output in zip(items, outputs, strict=True)]


def _load(model: str, device: str, load: Loader) -> Any:
    if not holds_adapter(model) and isinstance(read_config(model), MotionTokenizerConfig):
        return load_motion_tokenizer(model).to(device)
    return load(model, device)
