"""Reads a take's motion and audio, and makes them equally long."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np

from motionupg.body.skeleton import FPS
from motionupg.data.dataset import GENERIC_CAPTIONS
from motionupg.data.takes import Label, Remark, Take, storable
from motionupg.formats.audio import AUDIO_RATE, FRAME_SAMPLES, read_audio
from motionupg.formats.smpl import holds_smpl
from motionupg.formats.take import RigOptions
from motionupg.motion.motion import TAKE_SUFFIXES, Motion

LARGE_MISMATCH_SECONDS = 1.0


class Loaded(NamedTuple):
    motion: Motion
    frames: int
    """How many of the motion's frames are used: fewer than all if its audio is shorter."""
    audio: np.ndarray | None
    sound: str
    labels: list[Label]


def load_take(take: Take, overrides: Mapping[str, Any], notes: list[Remark]) -> Loaded:
    if take.published:
        motion = Motion.load(take.path)
        return Loaded(motion, len(motion), None, "", take.labels)
    motion = _motion(take, overrides)
    labels = [_with_own_words(label, motion) if label.whole else label for label in take.labels]
    audio = read_audio(take.audio) if take.audio else motion.audio
    sound = take.sound or ("" if audio is None else take.sound_if_heard)
    if sound:
        labels = [replace(label, captions=label.captions or [GENERIC_CAPTIONS[sound]]) for label in labels]
    if audio is not None and not sound:
        notes.append(Remark("kept without audio", f"{take.path} holds audio; --sound says if it is music or speech"))
    if audio is None or not sound:
        return Loaded(motion, len(motion), None, "", labels)
    if motion.take:
        # A T-pose that was dropped took up time in the recording.
        audio = audio[round(motion.take.first_frame / motion.take.fps * AUDIO_RATE) :]
    seconds = len(audio) / AUDIO_RATE
    excess = seconds - motion.duration
    if excess < -LARGE_MISMATCH_SECONDS or (excess > LARGE_MISMATCH_SECONDS and not take.whole_song):
        message = f"{take.path} lasts {motion.duration:g} s and its audio {seconds:.2f} s"
        notes.append(Remark("motion and audio differ in length, and were cut to the shorter", message))
    # Rounding must not cost a frame where the two were recorded equally long.
    frames = min(len(motion), round(seconds * FPS))
    audio = np.pad(audio, (0, FRAME_SAMPLES))[: frames * FRAME_SAMPLES]
    return Loaded(motion, frames, audio, sound, labels)


def _motion(take: Take, overrides: Mapping[str, Any]) -> Motion:
    if take.load:
        return Motion(take.load(take.path, RigOptions(**overrides)))
    suffix = take.path.suffix.lower()
    if suffix not in TAKE_SUFFIXES:
        names = ("fps", "hands", "up", "body_model") if suffix == ".npz" and holds_smpl(take.path) else ("fps", "hands")
        overrides = {name: overrides.get(name) for name in names}
    return Motion.load(take.path, **overrides)


def _with_own_words(label: Label, motion: Motion) -> Label:
    """A saved npz brings a caption and a plan, which stand where the folder gives none."""
    captions = label.captions or ([storable(motion.caption)] if motion.caption else [])
    plan = label.plan or (storable(str(motion.plan)) if motion.plan and not label.snippets else "")
    return replace(label, captions=captions, plan=plan)
