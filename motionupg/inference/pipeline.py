"""`pipeline("motion-generation")`."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from functools import cached_property, partial
from pathlib import Path
from typing import Any, TypeVar

import numpy as np
from tqdm.auto import tqdm
from transformers import Pipeline, pipeline
from transformers.utils import find_adapter_config_file

from motionupg.codecs.audio import AudioTokenizer
from motionupg.codecs.configuration import STEP_SECONDS
from motionupg.describing.writer import plan_situation, revise_plan
from motionupg.inference.generation import Generation, spans
from motionupg.inference.requests import Request, Settings, gather_requests, is_many
from motionupg.inference.steering import steer, wishes
from motionupg.inference.writers import chatting
from motionupg.inference.writing import merge_plans, read_plan, write
from motionupg.model.configuration import MotionLMConfig
from motionupg.model.loading import audio_tokenizer_of, locate, read_config
from motionupg.model.modeling import MotionLM
from motionupg.model.sampling import Choice
from motionupg.motion.motion import Motion
from motionupg.motion.plan import Plan
from motionupg.sentences.layouts import LAYOUTS, Sound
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
        music: Any = None,
        speech: Any = None,
        writer: Any = None,
        endpoint: str | None = None,
        batch_size: int | None = None,
        **settings: Any,
    ) -> Any:
        """A Motion, or a list of them if the prompt, plan, duration, seed or sound is a list.

        plan: what to do and when; it replaces the plan that the model would write.
        duration: seconds; by default the model chooses.
        seed: item i of a list uses `seed + i`, and gives what it would give alone.
        music, speech: a file, or (samples, rate). The motion lasts as long, and the text steers the plan made from it.
        writer, endpoint: a chat model (see `chatting`) that reads the prompt as a situation and plans for it or, with
            sound, revises the plan by the text.
        settings: any field of `Settings`.
        """
        if music is not None and speech is not None:
            raise ValueError("give music or speech, not both")
        if endpoint is not None and writer is None:
            raise ValueError("an endpoint needs a writer: the name of the model that it serves")
        generation = Generation(self.model, self.layout, self.defaults.but(**settings))
        kind, audio = ("speech", speech) if music is None else ("music", music)
        requests = self.preprocess((prompt, plan, duration, seed, audio), kind)
        chat = None if writer is None else partial(chatting, self.model, self.tokenizer, writer, endpoint)
        motions = []
        for batch in self._batches(requests, batch_size):
            motions += self._forward(batch, generation, chat)
        return self.postprocess(motions, isinstance(audio, list) or any(map(is_many, (prompt, plan, duration, seed))))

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

    @cached_property
    def audio_tokenizer(self) -> AudioTokenizer | None:
        return audio_tokenizer_of(self.model)

    def preprocess(self, arguments: tuple[Any, Any, Any, Any, Any], kind: str) -> list[Request]:
        trained = any(TASKS[name].given == kind and TASKS[name].moves for name in self.model.config.tasks or ())
        if arguments[-1] is not None and not trained:
            raise ValueError(f"this model was not trained on {kind}")

        def listen(wave: np.ndarray) -> Sound:
            assert self.audio_tokenizer is not None
            return Sound(kind, self.audio_tokenizer.encode(wave))

        return gather_requests(*arguments, listen)

    def _forward(self, requests: Sequence[Request], generation: Generation, chat: Callable | None) -> list[Motion]:
        def situated(request: Request) -> Request:
            """A situation is no description of movement, so the model gets the writer's plan alone."""
            if chat is None or request.plan or request.sound:
                return request
            with chat() as writer:
                plan = plan_situation(writer, request.caption, request.seconds, seed=request.seed)
            return replace(request, caption="", plan=plan)

        def revised(request: Request, plan: Plan) -> Plan:
            wanted = wishes(request.caption, request.plan, request.seconds)
            if chat is None or not (plan and wanted):
                return steer(plan, wanted)
            with chat() as writer:
                return revise_plan(writer, plan, wanted, request.seconds, seed=request.seed)

        motions = generation(generation.with_plans(list(map(situated, generation.with_lengths(requests))), revised))
        for motion, request in zip(motions, requests, strict=True):
            motion.caption = request.caption
        return motions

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
