"""Make a change to a Motion: to its joints, its plan, its sound and the file that it came from."""

from typing import NamedTuple

import numpy as np

from motionupg.body.splicing import splice
from motionupg.formats.audio import FRAME_SAMPLES
from motionupg.motion.changes import Change
from motionupg.motion.motion import Motion
from motionupg.motion.plan import Plan
from motionupg.motion.take_splicing import join_takes, splice_take


class Draft(NamedTuple):
    """A motion under edit. `shown` is what its joints do, in the describer's words; its own plan may say less.

    With a `cut`, the frames from there on are another clip's, which only an insertion at that frame can join.
    """

    motion: Motion
    shown: Plan
    cut: int | None = None


def apply_change(draft: Draft, change: Change, made: np.ndarray) -> Draft:
    """made: the change's new frames, (frames, 22 or 52, 3), anywhere on the floor."""
    motion, start, end = draft.motion, change.start, change.end
    joints = motion.joints
    old = joints[start:end] if change.replaces else None
    spliced = splice(joints[:start], old, made[:, : joints.shape[1]], joints[end:], change.parts)
    result = Motion(spliced.joints, change.applied_to(motion.plan), motion.caption, changed_audio(motion.audio, change))
    if motion.take:
        result.take = splice_take(motion.take, spliced, start, end, change.frames)
    return Draft(result, change.applied_to(draft.shown))


def changed_audio(audio: np.ndarray | None, change: Change) -> np.ndarray | None:
    """Sound stays with its frames: it is cut where they are, and inserted time is silent."""
    if audio is None or change.replaces or len(audio) <= change.start * FRAME_SAMPLES:
        return audio
    silence = np.zeros(change.frames * FRAME_SAMPLES, np.float32)
    audio = np.concatenate([audio[: change.start * FRAME_SAMPLES], silence, audio[change.end * FRAME_SAMPLES :]])
    return audio if len(audio) else None


def one_after_another(first: Draft, second: Draft) -> Draft:
    """Two clips as one draft, with a cut between them."""
    a, b = first.motion, second.motion
    if a.joints.shape[1] != b.joints.shape[1]:
        raise ValueError("one clip has fingers and the other has none; load both with hands=False (--no-hands)")

    def joined(earlier: Plan, later: Plan) -> Plan:
        lines = [*earlier.crop(0, a.duration).lines, *later.shift(a.duration).lines]
        return Plan(lines, f"{earlier.prose} {later.prose}")

    audio = a.audio
    if b.audio is not None:
        audio = np.concatenate([np.zeros(len(a) * FRAME_SAMPLES, np.float32), b.audio])
        if a.audio is not None:
            audio[: min(len(a.audio), len(a) * FRAME_SAMPLES)] = a.audio[: len(a) * FRAME_SAMPLES]
    caption = ", then ".join(dict.fromkeys(filter(None, [a.caption, b.caption])))
    motion = Motion(np.concatenate([a.joints, b.joints]), joined(a.plan, b.plan), caption, audio)
    if a.take:
        motion.take = join_takes(a.take, len(a), b.take, b.joints)
    return Draft(motion, joined(first.shown, second.shown), len(a))
