"""The checks of a prompt, plan, duration or motion. They need no model, so the command line makes them first."""

import math
from numbers import Real
from typing import Any

import numpy as np

from motionupg.body.skeleton import FPS
from motionupg.formats.audio import AUDIO_RATE, FRAME_SAMPLES
from motionupg.motion.motion import Motion
from motionupg.motion.plan import Plan

MAX_PROMPT_CHARACTERS = 20_000


def checked_text(text: Any, name: str) -> str:
    if not isinstance(text, str | None):
        raise ValueError(f"{'an' if name[0] in 'aeiou' else 'a'} {name} is text, not {type(text).__name__}")
    if text and len(text) > MAX_PROMPT_CHARACTERS:
        raise ValueError(f"the {name} is too long: {len(text):,} characters, past {MAX_PROMPT_CHARACTERS:,}")
    return " ".join((text or "").split())


def checked_motion(motion: Any) -> Motion:
    if not isinstance(motion, Motion):
        raise ValueError(f"expected a Motion, not {type(motion).__name__}; use motionupg.Motion.load")
    return motion


def checked_plan(plan: Any, duration: float | None) -> Plan:
    if not isinstance(plan, Plan | str | None):
        raise ValueError(f"a plan is text or a Plan, not {type(plan).__name__}")
    return Plan.parse(str(plan or ""), None if duration is None else float(duration))


def checked_request(
    prompt: Any, plan: Any, duration: Any, audio: np.ndarray | None, limit: float
) -> tuple[str, Plan, int | None, np.ndarray | None]:
    """The caption, plan, frames (None if the model is to choose) and wave. limit: the most seconds."""
    caption = checked_text(prompt, "prompt")
    if duration is not None and not (isinstance(duration, Real) and 1 / FPS <= float(duration) <= limit):
        raise ValueError(f"the duration must be from {1 / FPS:g} to {limit} seconds, not {duration!r}")
    if audio is not None:
        audio = _fitted(audio, duration, limit)
        duration = len(audio) / AUDIO_RATE
    plan = checked_plan(plan, duration)
    if not caption and not plan and audio is None:
        raise ValueError("the prompt is empty: say what the person does, or give a plan")
    if plan.end > limit:
        raise ValueError(f"the plan ends at {plan.end:g} s, and a motion lasts at most {limit} s")
    if duration is None and plan.lines and not caption:
        duration = math.ceil(round(plan.end * FPS, 6)) / FPS
    return caption, plan, None if duration is None else round(float(duration) * FPS), audio


def _fitted(wave: np.ndarray, duration: Any, limit: float) -> np.ndarray:
    """The sound cut to the duration, or whole, in a whole number of frames."""
    frames = max(round(len(wave) / FRAME_SAMPLES), 1)
    if duration is None and frames > limit * FPS:
        raise ValueError(f"the sound lasts {frames / FPS:g} s, and a motion at most {limit} s; give a duration")
    if duration is not None and round(duration * FPS) > frames:
        raise ValueError(f"the duration, {duration:g} s, is longer than the sound's {frames / FPS:g} s")
    samples = FRAME_SAMPLES * (frames if duration is None else round(duration * FPS))
    return np.pad(wave[:samples], (0, max(samples - len(wave), 0)))
