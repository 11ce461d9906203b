"""Move a clip along the floor, so that it goes on from another. joints: (frames, 22 or 52, 3), metres."""

from typing import NamedTuple

import numpy as np

from motionupg.body.rotations import LEVEL, turn_about_y
from motionupg.body.skeleton import Joint

HIPS_AND_WAIST = (Joint.LEFT_HIP, Joint.RIGHT_HIP, Joint.SPINE1)
_TRUNK = (*HIPS_AND_WAIST, Joint.SPINE3, Joint.LEFT_SHOULDER, Joint.RIGHT_SHOULDER)


class Move(NamedTuple):
    """A turn to the left about the origin, in radians, and then a shift along the floor."""

    angle: float = 0.0
    shift: np.ndarray = np.zeros(3)

    def __call__(self, points: np.ndarray) -> np.ndarray:
        return turn_about_y(points, self.angle) + self.shift


def turn_between(poses: np.ndarray, targets: np.ndarray, marks: tuple[Joint, ...] = _TRUNK) -> np.ndarray:
    """(..., joints, 3) each -> the turn to the left that best lays each pose on its target, even one that lies down."""
    ours, theirs = ((each[..., marks, :] - each[..., :1, :]) @ [1j, 0, 1] for each in (poses, targets))
    return np.angle((ours.conj() * theirs).sum(axis=-1))


def onto(pose: np.ndarray, target: np.ndarray) -> Move:
    """The move that lays one pose, (joints, 3), on another."""
    angle = float(turn_between(pose, target))
    return Move(angle, (target[Joint.PELVIS] - turn_about_y(pose[Joint.PELVIS], angle)) * LEVEL)


def after(earlier: np.ndarray, later: np.ndarray) -> Move:
    """The move that starts the later clip one frame after the earlier one ends, at the mean of their two speeds."""
    last, first = earlier[-2:], later[:2]
    spin = (turn_between(last[0], last[-1]) + turn_between(first[0], first[-1])) / 2
    angle = float(turn_between(first[0], last[-1]) + spin)
    last, first = last[:, Joint.PELVIS], turn_about_y(first[:, Joint.PELVIS], angle)
    step = (last[-1] - last[0] + first[-1] - first[0]) / 2
    return Move(angle, (last[-1] + step - first[0]) * LEVEL)
