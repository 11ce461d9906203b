"""Exact inverse kinematics of two legs. Vectors are (frames, 2, 3), metres."""

import numpy as np

from motionupg.body.floor import FEET, envelope
from motionupg.body.rotations import arc, cross, dot, length, ramp, rotate, unit
from motionupg.body.turns import from_vectors

_MAX_CROUCH = 0.06


def near_floor(joints: np.ndarray) -> np.ndarray:
    """joints: (frames, 22 or 52, 3) -> (frames, 2, 1): from 1 for a toe on the floor to 0 for one in the air."""
    return ramp(joints[:, FEET][..., 1:2], 0.2, 0.05)


def crouch(thigh: np.ndarray, shin: np.ndarray, reach: np.ndarray, grounded: np.ndarray, fps: float) -> np.ndarray:
    """(frames, 1): how far the hips must sink so that a grounded foot is not out of reach."""
    level = reach[..., ::2]
    lowest = np.sqrt(np.maximum((length(thigh) + length(shin)) ** 2 - dot(level, level), 0))
    # A leg that lies or kicks out flat gains no reach from lower hips.
    beyond = (-reach[..., 1:2] - lowest) * grounded * ramp(-unit(reach)[..., 1:2], 0.4, 0.7)
    return envelope(np.clip(beyond, 0, _MAX_CROUCH).max(axis=1), reach=round(fps / 10))


def bend_legs(
    thigh: np.ndarray, shin: np.ndarray, reach: np.ndarray, left: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """The world rotations, first of the shin and then of the whole leg, that put each ankle at `reach` from its hip.

    `left` is the thigh's own sideways axis, about which a straight knee folds.
    """
    hinge = unit(cross(unit(thigh), unit(shin)) + 0.2 * left)
    cos, sin = dot(thigh, shin), dot(thigh, cross(shin, hinge))
    wanted = (dot(reach, reach) - dot(thigh, thigh) - dot(shin, shin)) / (2 * np.hypot(cos, sin) + 1e-12)
    fold = from_vectors(hinge * (np.arccos(np.clip(wanted, -1, 1)) - np.arctan2(sin, cos)))
    return fold, arc(thigh + rotate(fold, shin), reach)
