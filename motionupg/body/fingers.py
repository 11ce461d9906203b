"""The kinematics of palms and fingers. `bones` is (frames, 2, 5, 3, 3): side, finger, segment, joint from parent."""

import numpy as np

from motionupg.body.rotations import Y, aim, arc, basis, dot, length, ramp, rotate, unit
from motionupg.body.skeleton import FINGER_NAMES, FINGERS, HAND_OFFSETS, SIDE_SIGNS

REST = HAND_OFFSETS[FINGERS]
INDEX, PINKY, THUMB = (FINGER_NAMES.index(name) for name in ("index", "pinky", "thumb"))

# Fingers fold towards the palm, and the thumb across it.
_FOLDS = np.array([*[-Y] * THUMB, (0.45, -0.6, -0.65)]) * SIDE_SIGNS[:, None]
_AXES = basis(REST[:, :, 1], _FOLDS)

# No joint shows how the last segment bends, but tendons tie it to the one before.
LAST_BEND_SHARE = 2 / 3


def palm_rotations(knuckles: np.ndarray) -> np.ndarray:
    """knuckles: (frames, 2, 5, 3), from their wrists -> (frames, 2, 3, 3), the identity in the T-pose."""

    def along_and_across(points: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        return points[..., :THUMB, :].sum(axis=-2), points[..., INDEX, :] - points[..., PINKY, :]

    return aim(*along_and_across(REST[:, :, 0]), *along_and_across(knuckles))


def fit_fingers(bones: np.ndarray) -> np.ndarray:
    """The bones with their exact lengths, on palms of the standard shape."""
    flat = rotate(palm_rotations(bones[:, :, :, 0])[:, :, None, None], REST)
    fitted = unit(bones, default=unit(flat)) * length(REST)
    fitted[:, :, :, 0] = flat[:, :, :, 0]
    return fitted


def curl(angles: np.ndarray) -> np.ndarray:
    """angles: (..., 2, 5), radians -> the rotations (..., 2, 5, 3, 3) that bend each finger so far about its hinge."""
    half = angles[..., None] / 2
    step = arc(_AXES[..., 0], np.cos(half) * _AXES[..., 0] + np.sin(half) * _AXES[..., 1])
    return step @ step


def finger_rotations(bones: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The world rotations of the wrists (frames, 2, 3, 3) and of the finger joints (frames, 2, 5, 3, 3, 3).

    A knuckle bends and spreads, and rolls so that the next joint is a hinge. Where that joint is too straight to show
    a roll, or would need more than a finger has, it bends sideways instead, so the joints are always met exactly.
    """
    palms = palm_rotations(bones[:, :, :, 0])
    first, second = (unit(rotate(palms.mT[:, :, None], bones[:, :, :, segment])) for segment in (1, 2))
    along, fold, hinge = np.moveaxis(_AXES, -1, 0)
    bent = curl(
        np.arctan2(dot(first, fold), dot(first, along))[..., 0] * ramp(np.abs(dot(first, hinge)), 0.95, 0.6)[..., 0]
    )
    knuckle = arc(rotate(bent, along), first) @ bent
    ahead, aside = (dot(second, rotate(knuckle, axis)) for axis in (fold, hinge))
    roll = np.arctan2(aside, ahead)
    roll *= ramp(np.hypot(ahead, aside), 0.1, 0.35) * ramp(np.abs(roll), np.radians(100), np.radians(50))
    knuckle = aim(along, fold, first, rotate(knuckle, np.cos(roll) * fold + np.sin(roll) * hinge))
    second = rotate(knuckle.mT, second)
    middle = knuckle @ arc(along, second)
    bend = np.arctan2(np.maximum(dot(second, fold), 0), np.maximum(dot(second, along), 0) + 0.01)[..., 0]
    last = middle @ curl(LAST_BEND_SHARE * bend)
    return palms, palms[:, :, None, None] @ np.stack([knuckle, middle, last], axis=3)
