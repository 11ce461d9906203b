"""Put new frames into a clip, joint rotation by joint rotation, so that nothing else changes.

All joints are (frames, 22 or 52, 3), metres, at 20 fps.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from motionupg.body import placing
from motionupg.body.floor import ANKLE_HEIGHT, ANKLES, FEET, HIPS, KNEES, envelope
from motionupg.body.kinematics import bones_of, pose_chain, world_rotations
from motionupg.body.legs import bend_legs
from motionupg.body.parts import PART_NAMES, PARTS
from motionupg.body.placing import Move
from motionupg.body.rolls import steady_rolls
from motionupg.body.rotations import Y, ramp, rotate, turn_about_y
from motionupg.body.seams import HELD, accelerations, bridge, bridge_rotations, smooth_rotations, smooth_seams
from motionupg.body.skeleton import FPS, HAND_PARENTS, WRISTS, Joint
from motionupg.body.turns import local_pose

BLEND = 5
"""The motion leaves the original this many frames before a span, and is back on it this many after."""

CARRYING_PARTS = ("torso", "left_leg", "right_leg")
_CALMS = (0, 2, 6, 20, 60, 200, 600, 2000, 10000)
_HEADROOM = 1.3


class Splice(NamedTuple):
    joints: np.ndarray
    later: Move
    """How the frames after the span were moved."""
    changed: list[int]
    """The joints whose rotations are new. With the pelvis among them, so is the path."""
    calm: float
    """What `smooth_seams` needed."""


class _Pose(NamedTuple):
    """Each joint in its parent's axes."""

    translations: np.ndarray
    rotations: np.ndarray

    @classmethod
    def of(cls, joints: np.ndarray) -> "_Pose":
        if not len(joints):
            return cls(np.zeros(joints.shape), np.zeros((*joints.shape, 3)))
        joints = np.asarray(joints, dtype=np.float64)
        return cls(*local_pose(HAND_PARENTS[: joints.shape[1]], joints, world_rotations(bones_of(joints))))


def joints_of(parts: Sequence[str]) -> list[int]:
    """The joints that turn these parts. The pelvis carries the legs, so it moves only along with both."""
    rooted = set(CARRYING_PARTS) <= set(parts)
    named = (joint for part in PARTS if part.name in parts for joint in part.joints)
    return sorted(joint for joint in named if joint not in (*WRISTS, *FEET) and (rooted or joint != Joint.PELVIS))


def splice(
    before: np.ndarray, old: np.ndarray | None, made: np.ndarray, after: np.ndarray, parts: Sequence[str] = PART_NAMES
) -> Splice:
    """`before`, then `made`, then `after`; any may be empty, and they need not line up on the floor.

    old: the frames that `made` replaces, whose other parts, wrists and fingers stay; None where `made` is added time.
    """
    count = before.shape[1]
    changed = joints_of(parts)
    if old is None and (made.shape[1] == count or not len(made)):
        changed = list(range(count))
    limit = _HEADROOM * _usual_peak([before, after] if old is None else [np.concatenate([before, old, after])])
    later = Move()
    if Joint.PELVIS in changed:
        made, later = _line_up(before, old, made, after)
        after = later(after)
    head, tail = before[-(BLEND - 1 + HELD) :], after[: BLEND + HELD]
    pieces = [_Pose.of(head), _middle(head, old, made, tail, changed), _Pose.of(tail)]
    pose = _Pose(*map(np.concatenate, zip(*pieces, strict=True)))
    frames = len(pose.rotations)
    seams = sorted({len(head), frames - len(tail)} - {0, frames})
    free = slice(min(HELD, len(head)), frames - min(HELD, len(tail)))
    joints = np.concatenate([before, np.zeros((len(made), count, 3)), after], dtype=np.float32)
    if not (seams or len(made)):
        return Splice(joints, later, changed, 0)
    calm, blended = _lightest_blend(pose, changed, seams, free, limit)
    joints[len(before) - len(head) :][free] = blended[free]
    return Splice(joints, later, changed, calm)


def _usual_peak(clips: Sequence[np.ndarray]) -> float:
    sizes = np.concatenate([accelerations(clip)[1:-1] for clip in clips])
    return float(np.percentile(sizes, 99)) if len(sizes) else np.inf


def _line_up(
    before: np.ndarray, old: np.ndarray | None, made: np.ndarray, after: np.ndarray
) -> tuple[np.ndarray, Move]:
    """The new frames in their place, and the move of those after them."""
    if len(made) and len(before):
        made = placing.after(before, made)(made)
    elif old is not None:
        made = placing.onto(made[0], old[0])(made)
    elif len(made):
        return placing.after(after[::-1], made[::-1])(made[::-1])[::-1], Move()
    earlier = made if len(made) else before
    return made, placing.after(earlier, after) if len(earlier) and len(after) else Move()


def _middle(head: np.ndarray, old: np.ndarray | None, made: np.ndarray, tail: np.ndarray, changed: list[int]) -> _Pose:
    """The span before any blending: the new rotations on the clip's own bones."""
    if not len(made):
        return _Pose.of(head[:0])
    if old is None:
        before, after = _Pose.of(head), _Pose.of(tail)
        pose = _Pose(
            bridge(before.translations, after.translations, len(made)),
            bridge_rotations(before.rotations, after.rotations, len(made)),
        )
    else:
        pose = _Pose.of(old)
    new = _Pose.of(steady_rolls(made))
    pose.rotations[:, changed] = new.rotations[:, changed]
    if Joint.PELVIS in changed:
        pose.translations[:, Joint.PELVIS] = new.translations[:, Joint.PELVIS]
    elif old is not None:
        # The pelvis stays, so what hangs from it takes over the tilt that the new pelvis had.
        turn = placing.turn_between(made, old, placing.HIPS_AND_WAIST)[:, None]
        tilt = pose.rotations[:, Joint.PELVIS].mT @ turn_about_y(new.rotations[:, Joint.PELVIS].mT, turn).mT
        hanging = [joint for joint in changed if HAND_PARENTS[joint] == Joint.PELVIS]
        pose.rotations[:, hanging] = tilt[:, None] @ pose.rotations[:, hanging]
    return pose


def _lightest_blend(
    pose: _Pose, changed: list[int], seams: list[int], free: slice, limit: float
) -> tuple[float, np.ndarray]:
    """The least calm whose seams are no harsher than the limit, or else the smoothest, and the joints that it gives."""
    frames = np.arange(len(pose.rotations))
    near = (np.abs(frames[:, None] - np.array(seams)) <= BLEND).any(axis=1)
    tried = []
    for calm in _CALMS:
        translations, rotations = pose.translations.copy(), pose.rotations.copy()
        translations[:, changed] = smooth_seams(translations[:, changed], seams, free, FPS, calm)
        rotations[:, changed] = smooth_rotations(rotations[:, changed], seams, free, FPS, calm)
        joints, world = pose_chain(HAND_PARENTS[: rotations.shape[1]], translations, rotations)
        _lift_feet(joints, world, changed, free)
        peak = accelerations(joints)[near].max(initial=0)
        if peak <= limit:
            return calm, joints
        tried.append((peak, calm, joints))
    # More calm costs more of the new movement, so it must buy something.
    least = min(peak for peak, *_ in tried)
    return next((calm, joints) for peak, calm, joints in tried if peak <= 1.05 * least)


def _lift_feet(joints: np.ndarray, world: np.ndarray, changed: list[int], free: slice) -> None:
    """Take changed feet out of the floor, in place: with the whole body if it may move, and else by their knees."""
    depth = np.maximum(ANKLE_HEIGHT / 2 - joints[:, ANKLES, 1], -joints[:, FEET, 1]).clip(0) * np.isin(ANKLES, changed)
    frames = np.arange(len(joints))
    rise = envelope(depth, reach=3)
    if free.start:
        rise *= ramp(frames, free.start - 1, free.start + BLEND)[:, None]
    if free.stop < len(joints):
        rise *= ramp(frames, free.stop, free.stop - 1 - BLEND)[:, None]
    if Joint.PELVIS in changed:
        joints[..., 1] += rise.max(axis=1, keepdims=True)
    elif rise.any():
        thigh, shin = joints[:, KNEES] - joints[:, HIPS], joints[:, ANKLES] - joints[:, KNEES]
        foot = joints[:, FEET] - joints[:, ANKLES]
        fold, swing = bend_legs(thigh, shin, thigh + shin + rise[..., None] * Y, world[:, HIPS][..., 0])
        lifted = (rise > 0)[..., None]
        joints[:, KNEES] = joints[:, HIPS] + np.where(lifted, rotate(swing, thigh), thigh)
        joints[:, ANKLES] = joints[:, KNEES] + np.where(lifted, rotate(swing @ fold, shin), shin)
        joints[:, FEET] = joints[:, ANKLES] + foot
