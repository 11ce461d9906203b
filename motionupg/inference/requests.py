"""What a caller may ask for, checked and put in one form."""

import math
from collections.abc import Callable, Collection, Iterable
from dataclasses import dataclass, fields, replace
from enum import IntEnum
from numbers import Integral, Real
from typing import Any

import numpy as np
import torch

from motionupg.body.skeleton import FPS
from motionupg.codecs.configuration import steps_for
from motionupg.formats.audio import read_audio
from motionupg.motion.asking import checked_request
from motionupg.motion.plan import Plan
from motionupg.sentences.layouts import Sound

MAX_STREAM_SECONDS = 365 * 24 * 3600


@dataclass(frozen=True)
class Settings:
    """How to sample. A checkpoint's config may hold its own defaults.

    guidance: how far to push the codes away from what the model would do with no text; 1 switches it off.
    side_guidance: how far to push them away from what it would do with left and right exchanged; 0 is off.
    sound_guidance: how far to push them away from what it would do if the music or speech came late; 0 is off.
    cue_guidance, cue_side_guidance: the first two again, by the cue head's guess from the plan, if there are both.
    temperature, top_k: of the motion codes; 0 takes the likeliest code, and keeps all codes, respectively.
    min_p: no guidance can pick a code that the model finds less likely than this share of its likeliest; 0 is off.
    planning: let the model write a plan first where none is given, if it was trained to.
    plan_guidance, plan_side_guidance, plan_temperature: the same, for the words of that plan.
    lock_feet: pin planted feet to the floor, and keep the body from gliding or hovering.
    hands: move the fingers too, if the model has them.
    """

    guidance: float = 2.3
    side_guidance: float = 2.0
    temperature: float = 1.0
    top_k: int = 0
    planning: bool = True
    plan_guidance: float = 1.5
    plan_side_guidance: float = 5.0
    plan_temperature: float = 0.3
    lock_feet: bool = True
    hands: bool = True
    sound_guidance: float = 0.0
    min_p: float = 0.0
    cue_guidance: float = 2.5
    cue_side_guidance: float = 1.0

    def __post_init__(self) -> None:
        for field in fields(self):
            value = getattr(self, field.name)
            if field.type is bool:
                if not isinstance(value, bool):
                    raise ValueError(f"{field.name} must be True or False, not {value!r}")
            elif not (isinstance(value, Integral if field.type is int else Real) and 0 <= float(value) < math.inf):
                kind = "a whole number" if field.type is int else "a number"
                raise ValueError(f"{field.name} must be {kind}, 0 or more, not {value!r}")
        if self.min_p > 1:
            raise ValueError(f"min_p must be from 0 to 1, not {self.min_p}")

    def but(self, **changes: Any) -> "Settings":
        """These settings with some changed; None leaves one as it is."""
        names = [field.name for field in fields(self)]
        if unknown := sorted(changes.keys() - set(names)):
            raise ValueError(f"unknown setting {unknown[0]!r}; the settings are {', '.join(names)}")
        return replace(self, **{name: value for name, value in changes.items() if value is not None})


class Stage(IntEnum):
    """Each has its own random stream, so passing a motion's plan and duration back with its seed repeats it."""

    LENGTH = 0
    PLAN = 1
    CODES = 2


@dataclass(frozen=True, eq=False)
class Request:
    """One motion to make. `frames` is None until the model has chosen a length. `sound` holds the wave's codes.

    An edit has `codes` (steps, lanes), forced where they are not ASKED, and `future`, those of the steps after them.
    Guidance pushes away from its `former` plan, where it would otherwise push away from no words.
    """

    caption: str
    plan: Plan
    frames: int | None
    seed: int
    wave: np.ndarray | None = None
    sound: Sound | None = None
    codes: np.ndarray | None = None
    future: np.ndarray | None = None
    former: Plan = Plan()  # noqa: RUF009  (a Plan is frozen)

    def generator(self, stage: Stage, step: int = 0) -> np.random.Generator:
        return np.random.default_rng([self.seed, stage, step])

    @property
    def given(self) -> str:
        """What a plan would be written from."""
        return self.sound.kind if self.sound else "caption"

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


def spread(given: dict[str, Any], many: Collection[str]) -> list[dict[str, Any]]:
    """One row of arguments for each item. Those named in `many` are lists; any other holds for all items.

    One seed counts up along the items.
    """
    lists = {name: list(given[name]) for name in given if name in many}
    counts = {len(values) for values in lists.values()} or {1}
    if len(counts) > 1:
        raise ValueError("the lists differ in length: " + ", ".join(f"{len(v)} for {n}" for n, v in lists.items()))
    count = counts.pop()
    if "seed" not in lists:
        first = int(torch.randint(2**31, ())) if given["seed"] is None else checked_seed(given["seed"])
        lists["seed"] = list(range(first, first + count))
    lists["seed"] = [checked_seed(seed) for seed in lists["seed"]]
    return [given | {name: values[index] for name, values in lists.items()} for index in range(count)]


def gather_requests(given: dict[str, Any], listen: Callable[[np.ndarray], Sound], limit: float) -> list[Request]:
    """given: the prompt, plan, duration, seed and audio; limit: the most seconds that a motion may last."""
    audio = given["audio"]
    waves = [read_audio(each) for each in audio] if isinstance(audio, list) else audio
    if audio is not None and not isinstance(audio, list):
        waves = read_audio(audio)
    requests = [_request(**row, limit=limit) for row in spread(given | {"audio": waves}, listed(given))]
    return [each if each.wave is None else replace(each, sound=listen(each.wave)) for each in requests]


def listed(given: dict[str, Any]) -> list[str]:
    """The names of the arguments that hold one value for each item. A sound may be a tuple of samples and rate."""
    return [name for name, value in given.items() if (isinstance(value, list) if name == "audio" else is_many(value))]


def checked_seed(seed: Any) -> int:
    if not isinstance(seed, Integral) or int(seed) < 0:
        raise ValueError(f"the seed must be a whole number, 0 or more, not {seed!r}")
    return int(seed)


def _request(prompt: Any, plan: Any, duration: Any, seed: int, audio: np.ndarray | None, limit: float) -> Request:
    caption, plan, frames, wave = checked_request(prompt, plan, duration, audio, limit)
    return Request(caption, plan, frames, seed, wave)
