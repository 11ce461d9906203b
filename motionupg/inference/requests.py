"""What a caller may ask for, checked and put in one form."""

import math
from collections.abc import Callable, Iterable
from dataclasses import dataclass, fields, replace
from numbers import Integral, Real
from typing import Any

import numpy as np
import torch

from motionupg.body.skeleton import FPS
from motionupg.codecs.configuration import steps_for
from motionupg.formats.audio import AUDIO_RATE, read_audio
from motionupg.motion.plan import Plan
from motionupg.sentences.layouts import Sound

MAX_SECONDS = 600
MAX_PROMPT_CHARACTERS = 20_000
SAMPLES_PER_FRAME = AUDIO_RATE // FPS


@dataclass(frozen=True)
class Settings:
    """How to sample. A checkpoint's config may hold its own defaults.

    guidance: how far to push the codes away from what the model would do with no text; 1 switches it off.
    temperature, top_k: of the motion codes; 0 takes the likeliest code, and keeps all codes, respectively.
    planning: let the model write a plan first where none is given, if it was trained to.
    plan_guidance, plan_temperature: the same, for the words of that plan.
    lock_feet: pin planted feet to the floor.
    hands: move the fingers too, if the model has them.
    """

    guidance: float = 3.0
    temperature: float = 1.0
    top_k: int = 0
    planning: bool = True
    plan_guidance: float = 1.5
    plan_temperature: float = 0.7
    lock_feet: bool = True
    hands: bool = True

    def __post_init__(self) -> None:
        for field in fields(self):
            value = getattr(self, field.name)
            if field.type is bool:
                if not isinstance(value, bool):
                    raise ValueError(f"{field.name} must be True or False, not {value!r}")
            elif not (isinstance(value, Integral if field.type is int else Real) and 0 <= float(value) < math.inf):
                kind = "a whole number" if field.type is int else "a number"
                raise ValueError(f"{field.name} must be {kind}, 0 or more, not {value!r}")

    def but(self, **changes: Any) -> "Settings":
        """These settings with some changed; None leaves one as it is."""
        names = [field.name for field in fields(self)]
        if unknown := sorted(changes.keys() - set(names)):
            raise ValueError(f"unknown setting {unknown[0]!r}; the settings are {', '.join(names)}")
        return replace(self, **{name: value for name, value in changes.items() if value is not None})


@dataclass(frozen=True, eq=False)
class Request:
    """One motion to make. `frames` is None until the model has chosen a length. `sound` holds the wave's codes."""

    caption: str
    plan: Plan
    frames: int | None
    seed: int
    wave: np.ndarray | None = None
    sound: Sound | None = None

    @property
    def seconds(self) -> float:
        assert self.frames is not None
        return self.frames / FPS

    @property
    def steps(self) -> int:
        assert self.frames is not None
        return steps_for(self.frames)


def is_many(value: object) -> bool:
    return isinstance(value, Iterable) and not isinstance(value, str | bytes | dict)


def gather_requests(
    prompt: Any, plan: Any, duration: Any, seed: Any, audio: Any, listen: Callable[[np.ndarray], Sound]
) -> list[Request]:
    """Each argument is one value for all motions, or a list with one for each. One seed counts up along a list."""
    given = {"prompt": prompt, "plan": plan, "duration": duration, "seed": seed}
    lists = {name: list(value) for name, value in given.items() if is_many(value)}
    # A tuple is an array with its rate, so only a list is several sounds.
    given["audio"] = None if audio is None or isinstance(audio, list) else read_audio(audio)
    if isinstance(audio, list):
        lists["audio"] = [read_audio(each) for each in audio]
    counts = {len(values) for values in lists.values()} or {1}
    if len(counts) > 1:
        raise ValueError("the lists differ in length: " + ", ".join(f"{len(v)} for {n}" for n, v in lists.items()))
    count = counts.pop()
    if "seed" not in lists:
        first = int(torch.randint(2**31, ())) if seed is None else checked_seed(seed)
        lists["seed"] = list(range(first, first + count))
    requests = [_request(*row) for row in zip(*(lists.get(name, [given[name]] * count) for name in given), strict=True)]
    return [each if each.wave is None else replace(each, sound=listen(each.wave)) for each in requests]


def checked_seed(seed: Any) -> int:
    if not isinstance(seed, Integral) or int(seed) < 0:
        raise ValueError(f"the seed must be a whole number, 0 or more, not {seed!r}")
    return int(seed)


def _request(prompt: Any, plan: Any, duration: Any, seed: Any, wave: np.ndarray | None) -> Request:
    if not isinstance(prompt, str | None):
        raise ValueError(f"a prompt is text, not {type(prompt).__name__}")
    if not isinstance(plan, Plan | str | None):
        raise ValueError(f"a plan is text or a Plan, not {type(plan).__name__}")
    if prompt and len(prompt) > MAX_PROMPT_CHARACTERS:
        raise ValueError(f"the prompt is too long: {len(prompt):,} characters, past {MAX_PROMPT_CHARACTERS:,}")
    if duration is not None and not (isinstance(duration, Real) and 1 / FPS <= float(duration) <= MAX_SECONDS):
        raise ValueError(f"the duration must be from {1 / FPS:g} to {MAX_SECONDS} seconds, not {duration!r}")
    if wave is not None:
        wave = _fitted(wave, duration)
        duration = len(wave) / AUDIO_RATE
    caption = " ".join((prompt or "").split())
    plan = Plan.parse(str(plan or ""), None if duration is None else float(duration))
    if not caption and not plan and wave is None:
        raise ValueError("the prompt is empty: say what the person does, or give a plan")
    if plan.end > MAX_SECONDS:
        raise ValueError(f"the plan ends at {plan.end:g} s, and a motion lasts at most {MAX_SECONDS} s")
    if duration is None and plan.lines and not caption:
        duration = math.ceil(round(plan.end * FPS, 6)) / FPS
    return Request(caption, plan, None if duration is None else round(float(duration) * FPS), checked_seed(seed), wave)


def _fitted(wave: np.ndarray, duration: Any) -> np.ndarray:
    """The sound cut to the duration, or whole, in a whole number of frames."""
    frames = max(round(len(wave) / SAMPLES_PER_FRAME), 1)
    if duration is None and frames > MAX_SECONDS * FPS:
        raise ValueError(f"the sound lasts {frames / FPS:g} s, and a motion at most {MAX_SECONDS} s; give a duration")
    if duration is not None and round(duration * FPS) > frames:
        raise ValueError(f"the duration, {duration:g} s, is longer than the sound's {frames / FPS:g} s")
    samples = SAMPLES_PER_FRAME * (frames if duration is None else round(duration * FPS))
    return np.pad(wave[:samples], (0, max(samples - len(wave), 0)))
