"""`pipeline("motion-generation")`."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any, TypeVar

import numpy as np
from tqdm.auto import tqdm
from transformers import Pipeline, pipeline
from transformers.utils import find_adapter_config_file

from motionupg.codecs.configuration import STEP_SECONDS
from motionupg.inference.generation import Generation, spans
from motionupg.inference.requests import Request, Settings, gather_requests, is_many
from motionupg.inference.situations import Planner, situation_planner
from motionupg.inference.writing import merge_plans, read_plan, write
from motionupg.model.configuration import MotionLMConfig
from motionupg.model.loading import locate, read_config
from motionupg.model.modeling import MotionLM
from motionupg.model.sampling import Choice
from motionupg.motion.motion import Motion
from motionupg.motion.plan import Plan
from motionupg.sentences.layouts import LAYOUTS
from motionupg.sentences.tasks import TASKS

TASK = "motion-generation"
BATCH_SIZE = 32
Item = TypeVar("Item")


class MotionGenerationPipeline(Pipeline):
    """Text to motion, and motion to text."""

    _load_tokenizer = True
    _load_processor = _load_image_processor = _load_video_processor = _load_feature_extractor = False

    def __init__(self, model: MotionLM, tokenizer: Any, **kwargs: Any) -> None:
        if not isinstance(model, MotionLM):
            raise ValueError(f"the {TASK} pipeline needs a motion language model, not a {type(model).__name__}")
        super().__init__(model, tokenizer, **kwargs)
        self.layout = LAYOUTS[model.config.layout](model.vocabulary, tokenizer)
        self.defaults = Settings(**(model.config.sampling or {})).but(**self._forward_params)

    def __call__(
        self,
        prompt: str | Sequence[str] | None = None,
        *,
        plan: str | Plan | Sequence[str | Plan | None] | None = None,
        duration: float | Sequence[float | None] | None = None,
        seed: int | Sequence[int] | None = None,
        writer: Any = None,
        endpoint: str | None = None,
        batch_size: int | None = None,
        **settings: Any,
    ) -> Any:
        """A Motion, or a list of them if any of the first four arguments is a list.

        plan: what to do and when; it replaces the plan that the model would write.
        duration: seconds; by default the model chooses.
        seed: item i of a list uses `seed + i`, and gives what it would give alone.
        writer, endpoint: a language model that reads the prompt as a situation and plans for it (`situation_planner`).
        settings: any field of `Settings`.
        """
        generation = Generation(self.model, self.layout, self.defaults.but(**settings))
        requests = self.preprocess((prompt, plan, duration, seed))
        planner = situation_planner(self.model, self.tokenizer, writer, endpoint)
        motions = []
        for batch in self._batches(requests, batch_size):
            motions += self._forward(batch, generation, planner)
        return self.postprocess(motions, many=any(map(is_many, (prompt, plan, duration, seed))))

    def describe(self, motion: Motion | Sequence[Motion], batch_size: int | None = None) -> Any:
        """The model's own plan for a motion, or for each of a list."""

        def plan(motion: Motion, answers: list[tuple[float, float, str]]) -> Plan:
            plans = [read_plan(text, end - start).shift(start) for start, end, text in answers]
            return merge_plans(plans).crop(0, motion.duration)

        return self._read(motion, ("Mo2FT", "M2FT"), plan, batch_size)

    def caption(self, motion: Motion | Sequence[Motion], batch_size: int | None = None) -> Any:
        """One sentence for a motion, or for each of a list. A long motion gets one for each ten seconds."""
        return self._read(motion, ("Mo2T",), lambda _, answers: " ".join(text for *_, text in answers), batch_size)

    def save_pretrained(self, save_directory: str | Path, **kwargs: Any) -> None:
        """Unlike the base class, writes no code and no local path: the folder loads without `trust_remote_code`."""
        self.model.save_pretrained(save_directory, **kwargs)
        self.tokenizer.save_pretrained(save_directory)

    def _sanitize_parameters(self, **parameters: Any) -> tuple[dict, dict, dict]:
        parameters.pop("local_files_only", None)
        return {}, parameters, {}

    def preprocess(self, arguments: tuple[Any, Any, Any, Any]) -> list[Request]:
        return gather_requests(*arguments)

    def _forward(self, requests: Sequence[Request], generation: Generation, planner: Planner | None) -> list[Motion]:
        if planner is None:
            return generation(requests)
        # A situation is no description of movement, so the model gets the writer's plan alone.
        planned = [
            each if each.plan else replace(each, caption="", plan=planner(each.caption, each.seconds, each.seed))
            for each in generation.with_lengths(requests)
        ]
        motions = zip(generation(planned), requests, strict=True)
        return [Motion(motion.joints, motion.plan, request.caption) for motion, request in motions]

    def postprocess(self, results: list[Any], many: bool) -> Any:
        return results if many else results[0]

    def _batches(self, items: Sequence[Item], batch_size: int | None) -> Iterator[Sequence[Item]]:
        size = (self._batch_size or BATCH_SIZE) if batch_size is None else batch_size
        if size < 1:
            raise ValueError(f"batch_size must be at least 1, not {size}")
        for first in tqdm(range(0, len(items), size), unit="batch", delay=2, leave=False, disable=len(items) <= size):
            yield items[first : first + size]

    def _read(self, given: Any, tasks: Sequence[str], gather: Callable[..., Any], batch_size: int | None) -> Any:
        """Ask about each sentence-long piece of each motion, and `gather(motion, [(start, end, answer)])`."""
        trained = [TASKS[name] for name in tasks if name in (self.model.config.tasks or ())]
        if not trained:
            raise ValueError(f"this model was not trained on {' or '.join(tasks)}; recipes/instruct.py teaches it")
        motions = list(given) if is_many(given) else [given]
        if strangers := [each for each in motions if not isinstance(each, Motion)]:
            raise ValueError(f"expected a Motion, not {type(strangers[0]).__name__}; use motionupg.Motion.load")
        codes = self.model.motion_tokenizer.encode([motion.features for motion in motions])
        longest = self.model.config.max_motion_steps
        pieces = [(index, new, end) for index, own in enumerate(codes) for _, new, end in spans(len(own), longest, 0)]
        answers: list[list[tuple[float, float, str]]] = [[] for _ in motions]
        for batch in self._batches(pieces, batch_size):
            questions = [("", codes[index][start:end]) for index, start, end in batch]
            generators = [np.random.default_rng(0)] * len(batch)
            texts = write(self.model, self.layout, trained[0], questions, generators, Choice(temperature=0))
            for (index, start, end), text in zip(batch, texts, strict=True):
                answers[index].append((start * STEP_SECONDS, end * STEP_SECONDS, text))
        return self.postprocess(list(map(gather, motions, answers)), is_many(given))


def load_pipeline(model: str | Path = "starter", device: str | None = None) -> MotionGenerationPipeline:
    """`transformers.pipeline`, with one-line errors and the name "starter"."""
    place = locate(model)
    is_adapter = Path(place).is_dir() and find_adapter_config_file(place)
    if not is_adapter and not isinstance(config := read_config(model), MotionLMConfig):
        raise ValueError(f"{model} holds a {config.model_type} model, not a motion language model")
    return pipeline(TASK, model=place, device=device)
