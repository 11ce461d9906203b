"""Find the floor under a motion, and keep the motion out of it. Everything here is Y up, in metres."""

import numpy as np
from scipy.ndimage import maximum_filter1d, uniform_filter1d

from motionupg.body.rotations import Y, across, length, unit
from motionupg.body.skeleton import BODY_JOINT_COUNT, FPS, OFFSETS, Joint

HIPS = [Joint.LEFT_HIP, Joint.RIGHT_HIP]
KNEES = [Joint.LEFT_KNEE, Joint.RIGHT_KNEE]
ANKLES = [Joint.LEFT_ANKLE, Joint.RIGHT_ANKLE]
FEET = [Joint.LEFT_FOOT, Joint.RIGHT_FOOT]

# The heights of a flat foot's joints in HumanML3D's reference clip.
TOE_HEIGHT = 0.008
ANKLE_HEIGHT = TOE_HEIGHT - float(OFFSETS[Joint.LEFT_FOOT, 1])

# How high each joint lies when its part of the body rests on the floor.
_RESTING_HEIGHTS = np.full(len(Joint), ANKLE_HEIGHT)
_RESTING_HEIGHTS[FEET] = TOE_HEIGHT
_RESTING_HEIGHTS[[Joint.LEFT_WRIST, Joint.RIGHT_WRIST]] = 0.03

_STILL_SPEED = 0.25
_IMPOSSIBLE_SPEED = 8.0
# Capture volumes tilt by a few centimetres; a stair is higher than this.
_LEVEL_DEPTH = 0.09
_GLITCH_SECONDS = 0.15


def planted_frames(ankle: np.ndarray, shin: np.ndarray, fps: float) -> np.ndarray:
    """The frames in which a leg stands on its whole foot. ankle: (frames, 3); shin: its unit direction to the knee."""
    reach = max(round(fps / 24), 1)
    padded = np.pad(ankle, ((reach, reach), (0, 0)), mode="reflect", reflect_type="odd")
    speed = length(padded[2 * reach :] - padded[: -2 * reach])[:, 0] * fps / (2 * reach)
    standing = (speed < _STILL_SPEED) & (shin[:, 1] > 0.85)
    if not standing.any():
        return standing
    return standing & (ankle[:, 1] < _lowest_level(ankle[standing, 1], fps) + 0.02)


def clearances(joints: np.ndarray) -> np.ndarray:
    """joints: (frames, 22 or 52, 3) -> (frames, 22): how far each of the body's joints is from resting on y = 0."""
    return joints[:, :BODY_JOINT_COUNT, 1] - _RESTING_HEIGHTS


def find_floor(joints: np.ndarray) -> float:
    """joints: (frames, 22 or 52, 3) at 20 fps -> the height of the lowest surface that the body keeps resting on."""
    # Where the capture lost its subject, the body sits somewhere else until it snaps back. Trust the longest stretch.
    height = joints[:, Joint.PELVIS, 1]
    stretch = np.cumsum(np.abs(np.diff(height, prepend=height[0])) * FPS > _IMPOSSIBLE_SPEED)
    joints = joints[stretch == np.bincount(stretch).argmax(), :BODY_JOINT_COUNT]
    clearance = clearances(joints)
    touched = _lowest_level(clearance.min(axis=1), FPS)
    shins = unit(joints[:, KNEES] - joints[:, ANKLES])
    planted = np.stack([planted_frames(joints[:, ankle], shins[:, k], FPS) for k, ankle in enumerate(ANKLES)], axis=1)
    soles = np.minimum(clearance[:, ANKLES], clearance[:, FEET])
    soles = np.where(planted, soles, np.inf).min(axis=1)[planted.any(axis=1)]
    if len(soles) < _GLITCH_SECONDS * FPS:
        return touched
    # Standing feet are the best witness, since toes, knees and hands of a retargeted body dip under the floor.
    stood = _lowest_level(soles, FPS)
    return stood if stood < touched + 2 * _LEVEL_DEPTH else touched


def _lowest_level(heights: np.ndarray, fps: float) -> float:
    """The middle of the lowest layer of heights that holds more than a glitch's worth of them."""
    heights = np.sort(heights)
    enough = min(max(round(_GLITCH_SECONDS * fps), len(heights) // 25) + 1, (len(heights) + 1) // 2)
    counts = np.searchsorted(heights, heights + _LEVEL_DEPTH / 3, side="right") - np.arange(len(heights))
    first = np.argmax(counts >= min(enough, counts.max()))
    return float(np.median(heights[first : np.searchsorted(heights, heights[first] + _LEVEL_DEPTH, side="right")]))


def envelope(values: np.ndarray, reach: int) -> np.ndarray:
    """A smooth curve over the frames that is nowhere below the values, and feels them `2 * reach` frames away."""
    size = 2 * reach + 1
    return uniform_filter1d(maximum_filter1d(values, size, axis=0, mode="nearest"), size, axis=0, mode="nearest")


def lift_toes(ankles: np.ndarray, feet: np.ndarray) -> np.ndarray:
    """ankles, feet: (frames, 2, 3) -> the feet, tipped up about the ankles where they were under the floor."""
    size = length(feet - ankles)
    rise = np.clip(np.maximum(feet[..., 1:2], 0) - ankles[..., 1:2], -size, size)
    tipped = ankles + rise * Y + unit(across(feet - ankles, Y)) * np.sqrt(size**2 - rise**2)
    return np.where(feet[..., 1:2] < 0, tipped, feet)


def keep_above_floor(joints: np.ndarray) -> np.ndarray:
    """Raise the body for just the moments in which it sinks under y = 0; a dipping toe only tips its foot up."""
    depth = -joints[:, :BODY_JOINT_COUNT, 1]
    depth[:, ANKLES] += ANKLE_HEIGHT / 2
    depth[:, FEET] = 0
    raised = joints + envelope(depth.max(axis=1), reach=2)[:, None, None] * Y
    raised[:, FEET] = lift_toes(raised[:, ANKLES], raised[:, FEET])
    return raised.astype(joints.dtype)
