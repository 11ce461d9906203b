"""`pipeline("motion-generation")`."""

import tempfile
from collections.abc import Callable, Iterator, Sequence
from functools import cached_property, partial
from pathlib import Path
from typing import Any, TypeVar

import numpy as np
from tqdm.auto import tqdm
from transformers import AutoModel, Pipeline

from motionupg.codecs.audio import AudioTokenizer, WavTokenizer
from motionupg.codecs.configuration import STEP_SECONDS
from motionupg.describing.asked_edits import JOIN_SECONDS, Edit, asked_edit, asked_insertion
from motionupg.formats.bvh import MAX_SECONDS
from motionupg.inference.editing import Editor
from motionupg.inference.generation import Generation
from motionupg.inference.planning import Planner
from motionupg.inference.publishing import push_folder
from motionupg.inference.requests import (
    MAX_STREAM_SECONDS,
    Request,
    Settings,
    gather_requests,
    is_many,
    listed,
    spread,
)
from motionupg.inference.tracks import pieces
from motionupg.inference.unknown_words import warn_of_unknown_words
from motionupg.inference.writers import chatting, revised, situated
from motionupg.inference.writing import merge_plans, read_plan, write
from motionupg.model.compiling import CompiledFeeders
from motionupg.model.configuration import MotionLMConfig
from motionupg.model.loading import (
    BUNDLED_AUDIO,
    audio_tokenizer_of,
    check_base,
    choose_device,
    holds_adapter,
    load_text_tokenizer,
    locate,
    read_config,
    save_checkpoint,
)
from motionupg.model.modeling import MotionLM
from motionupg.model.sampling import Choice
from motionupg.motion.asking import checked_motion
from motionupg.motion.motion import Motion
from motionupg.motion.plan import Plan
from motionupg.sentences.layouts import Sound
from motionupg.sentences.tasks import TASKS

TASK = "motion-generation"
BATCH_SIZE = 32
Item = TypeVar("Item")


class MotionGenerationPipeline(Pipeline):
    """Text to motion, edits of motion, and motion to text."""

    _load_tokenizer = True
    _load_processor = _load_image_processor = _load_video_processor = _load_feature_extractor = False

    def __init__(self, model: MotionLM, tokenizer: Any, **kwargs: Any) -> None:
        if not isinstance(model, MotionLM):
            raise ValueError(f"the {TASK} pipeline needs a motion language model, not a {type(model).__name__}")
        super().__init__(model, tokenizer, **kwargs)
        self.layout = model.config.layout_for(tokenizer)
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
        requests, many = self.preprocess((prompt, plan, duration, seed, music, speech), MAX_SECONDS)
        chat = self._chat(writer, endpoint)
        generation = self._generation(settings, chat)
        self._check_words(requests, chat)
        motions = []
        for batch in self._batches(requests, batch_size):
            motions += self._forward(batch, generation, chat)
        return self.postprocess(motions, many)

    def stream(
        self,
        prompt: str | None = None,
        *,
        plan: str | Plan | None = None,
        duration: float | None = None,
        seed: int | None = None,
        music: Any = None,
        speech: Any = None,
        writer: Any = None,
        endpoint: str | None = None,
        **settings: Any,
    ) -> Iterator[np.ndarray]:
        """The joints of the plain call, in blocks (frames, 22 or 52, 3) as they are made. No frame is kept."""
        requests, many = self.preprocess((prompt, plan, duration, seed, music, speech), MAX_STREAM_SECONDS)
        if many:
            raise ValueError("a stream is one motion, so none of its arguments can be a list")
        chat = self._chat(writer, endpoint)
        generation = self._generation(settings, chat)
        self._check_words(requests, chat)
        track = generation.track(_settled(requests, generation, chat)[0])
        return (joints for _, joints in generation.stream([track]))

    def edit(
        self,
        motion: Motion | Sequence[Motion],
        instruction: str | Sequence[str | None] | None = None,
        *,
        start: Any = None,
        end: Any = None,
        parts: Any = None,
        insert: Any = None,
        delete: Any = False,
        plan: Any = None,
        duration: Any = None,
        regenerate: bool = False,
        seed: int | Sequence[int] | None = None,
        batch_size: int | None = None,
        **settings: Any,
    ) -> Any:
        """A changed copy of the motion, or a list of them if any argument is a list (for parts, a list of lists).

        instruction, start, end: what to do or not to do, and between which seconds; by default throughout.
        parts: those that may change; by default the instruction's words decide.
        insert: seconds of new motion to put in at `start`. delete: take the span out.
        plan, duration: instead of all those, the motion's plan as it should be, and the new length if it is unclear.
        regenerate: make the whole clip anew from the edited plan, as FineMotion does.
        """
        given = {"motion": motion, "instruction": instruction, "plan": plan, "duration": duration, "seed": seed}
        given |= {"start": start, "end": end, "insert": insert, "delete": delete}
        many = listed(given)
        if isinstance(parts, list | tuple) and any(each is None or is_many(each) for each in parts):
            many.append("parts")
        editor = Editor(self._generation(settings))
        edits = [asked_edit(**row) for row in spread(given | {"parts": parts}, many)]
        return self._edited(edits, editor.regenerate if regenerate else editor, bool(many), batch_size)

    def extend(self, motion: Any, prompt: Any = None, *, duration: Any = 4.0, **options: Any) -> Any:
        """The motion, continued for so many seconds. The prompt may hold timed lines, counted from the join."""
        return self._joined({"first": motion, "second": None, "prompt": prompt, "duration": duration}, **options)

    def between(
        self, first: Any, second: Any, prompt: Any = None, *, duration: Any = JOIN_SECONDS, **options: Any
    ) -> Any:
        """The first motion, so many seconds of new motion, and then the second, moved to where that ends."""
        if second is None:
            raise ValueError("expected a second Motion, not None; extend continues one")
        return self._joined({"first": first, "second": second, "prompt": prompt, "duration": duration}, **options)

    def describe(self, motion: Motion | Sequence[Motion], batch_size: int | None = None) -> Any:
        """The model's own plan for a motion, or for each of a list."""

        def plan(motion: Motion, answers: list[tuple[float, float, str]]) -> Plan:
            plans = [read_plan(text, end - start).shift(start) for start, end, text in answers]
            return merge_plans(plans).crop(0, motion.duration)

        return self._read(motion, ("Mo2FT", "M2FT"), plan, batch_size)

    def caption(self, motion: Motion | Sequence[Motion], batch_size: int | None = None) -> Any:
        """One sentence for a motion, or for each of a list. A long motion gets one for each ten seconds."""
        return self._read(motion, ("Mo2T",), lambda _, answers: " ".join(text for *_, text in answers), batch_size)

    def compile(self, **options: Any) -> "MotionGenerationPipeline":
        """For many small calls on a GPU: run the backbone as fused CUDA graphs. The first calls take minutes.

        options: those of `torch.compile`.
        """
        self.model.compiled_feeders = CompiledFeeders(self.model, options)
        return self

    def save_pretrained(self, save_directory: str | Path, **kwargs: Any) -> None:
        """Unlike the base class, writes no code and no local path: the folder loads without `trust_remote_code`."""
        save_checkpoint(self.model, self.tokenizer, save_directory, **kwargs)
        if self.model.config.audio_tokenizer == BUNDLED_AUDIO:
            assert isinstance(self.audio_tokenizer, WavTokenizer)
            self.audio_tokenizer.model.save_pretrained(Path(save_directory, BUNDLED_AUDIO))

    def push_to_hub(self, repo_id: str, private: bool | None = None, token: str | None = None, **options: Any) -> str:
        """Publish the model with a card, and return its address. A new repository is private unless told otherwise.

        options: those of `push_folder`. A pipeline that was loaded from an adapter pushes that adapter.
        """
        with tempfile.TemporaryDirectory() as folder:
            self.save_pretrained(folder)
            return push_folder(Path(folder), repo_id, private, token, **options)

    def _sanitize_parameters(self, **parameters: Any) -> tuple[dict, dict, dict]:
        parameters.pop("local_files_only", None)
        return {}, parameters, {}

    @cached_property
    def audio_tokenizer(self) -> AudioTokenizer | None:
        return audio_tokenizer_of(self.model)

    def preprocess(self, arguments: tuple[Any, ...], limit: float) -> tuple[list[Request], bool]:
        """The requests, and whether they came as lists."""
        prompt, plan, duration, seed, music, speech = arguments
        if music is not None and speech is not None:
            raise ValueError("give music or speech, not both")
        kind, audio = ("speech", speech) if music is None else ("music", music)
        trained = any(TASKS[name].given == kind and TASKS[name].moves for name in self.model.config.tasks or ())
        if audio is not None and not trained:
            raise ValueError(f"this model was not trained on {kind}")

        def listen(wave: np.ndarray) -> Sound:
            assert self.audio_tokenizer is not None
            return Sound(kind, self.audio_tokenizer.encode(wave))

        given = {"prompt": prompt, "plan": plan, "duration": duration, "seed": seed, "audio": audio}
        return gather_requests(given, listen, limit), bool(listed(given))

    def _forward(self, requests: Sequence[Request], generation: Generation, chat: Callable | None) -> list[Motion]:
        motions = generation(_settled(requests, generation, chat))
        for motion, request in zip(motions, requests, strict=True):
            motion.caption = request.caption
        return motions

    def _chat(self, writer: Any, endpoint: str | None) -> Callable | None:
        if endpoint is not None and writer is None:
            raise ValueError("an endpoint needs a writer: the name of the model that it serves")
        return None if writer is None else partial(chatting, self.model, self.tokenizer, writer, endpoint)

    def _check_words(self, requests: Sequence[Request], chat: Callable | None) -> None:
        """A writer reads the prompt in the model's place."""
        texts = (text for each in requests for text in ("" if chat else each.caption, str(each.plan)))
        warn_of_unknown_words(self.model.config.words, texts)

    def _generation(self, settings: dict[str, Any], chat: Callable | None = None) -> Generation:
        revise = None if chat is None else partial(revised, chat)
        return Generation(Planner(self.model, self.layout, self.defaults.but(**settings), revise))

    def _joined(self, given: dict[str, Any], seed: Any = None, batch_size: int | None = None, **settings: Any) -> Any:
        editor, given = Editor(self._generation(settings)), given | {"seed": seed}
        edits = [asked_insertion(**row) for row in spread(given, listed(given))]
        return self._edited(edits, editor, bool(listed(given)), batch_size)

    def _edited(self, edits: list[Edit], make: Callable, many: bool, batch_size: int | None) -> Any:
        warn_of_unknown_words(self.model.config.words, (str(one.wanted) for edit in edits for one in edit.changes))
        return self.postprocess([motion for batch in self._batches(edits, batch_size) for motion in make(batch)], many)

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
        motions = [checked_motion(each) for each in (given if is_many(given) else [given])]
        codes = self.model.motion_tokenizer.encode([motion.features for motion in motions])
        longest = self.model.config.max_motion_steps
        spans = [(index, *piece) for index, own in enumerate(codes) for piece in pieces(len(own), longest)]
        answers: list[list[tuple[float, float, str]]] = [[] for _ in motions]
        for batch in self._batches(spans, batch_size):
            questions = [("", codes[index][start:end]) for index, start, end in batch]
            generators = [np.random.default_rng(0)] * len(batch)
            texts = write(self.model, self.layout, trained[0], questions, generators, Choice(temperature=0))
            for (index, start, end), text in zip(batch, texts, strict=True):
                answers[index].append((start * STEP_SECONDS, end * STEP_SECONDS, text))
        return self.postprocess(list(map(gather, motions, answers)), is_many(given))


def _settled(requests: Sequence[Request], generation: Generation, chat: Callable | None) -> list[Request]:
    timed = generation.planner.with_lengths(requests)
    return timed if chat is None else [situated(chat, request) for request in timed]


def load_pipeline(model: str | Path = "starter", device: str | None = None) -> MotionGenerationPipeline:
    """`transformers.pipeline`, with one-line errors and the name "starter"."""
    place, device = locate(model), choose_device(device)
    if holds_adapter(place):
        check_base(model)
    elif not isinstance(config := read_config(model), MotionLMConfig):
        raise ValueError(f"{model} holds a {config.model_type} model, not a motion language model")
    # Loaded here, because `pipeline` would bury the cause of a failure in a page of tracebacks.
    loaded = AutoModel.from_pretrained(place, trust_remote_code=False)
    return MotionGenerationPipeline(loaded, load_text_tokenizer(model), task=TASK, device=device)
