"""Corrections of the whole body's path, for a body that glides over the floor or hovers above it."""

import numpy as np
from scipy.ndimage import grey_opening, minimum_filter1d, uniform_filter1d

from motionupg.body.features import CONTACT_JOINTS
from motionupg.body.floor import clearances
from motionupg.body.rotations import Y, across, length, ramp, unit
from motionupg.body.skeleton import FPS, Joint

# A foot comes to rest within so many frames of touching the floor.
_GLIDE_FRAMES = 3
# Metres a second. A runner's foot is down too briefly to judge, and a run would lose a fifth of its speed.
_WALK, _RUN = 1.2, 1.7
# No jump stays in the air for so long.
_HOVER_FRAMES = 17
# Metres. A body that is higher than the second stands on something, such as a stair or a ladder.
_HOVER, _CLIMB = 0.2, 0.4


def stop_gliding(joints: np.ndarray) -> np.ndarray:
    """joints: (frames, 22 or 52, 3), metres -> the same poses on a path along which the carrying foot does not slip."""
    if len(joints) < 2:
        return joints
    steps = across(np.diff(joints[:, CONTACT_JOINTS], axis=0), Y)
    heights = clearances(joints)
    lowest = heights[:, CONTACT_JOINTS].min(axis=1, keepdims=True)
    carrying = ramp(heights[:, CONTACT_JOINTS] - lowest, 0.06, 0.03)[1:] / (length(steps)[..., 0] * FPS + 0.02) ** 3
    slip = (carrying[..., None] * steps).sum(axis=1) / (carrying.sum(axis=1, keepdims=True) + 1e-12)
    on_foot = ramp(lowest, 0.06, 0.03) * ramp(joints[:, [Joint.PELVIS], 1], 0.3, 0.5)
    pace = uniform_filter1d(
        length(across(np.diff(joints[:, Joint.PELVIS], axis=0), Y)) * FPS, 9, axis=0, mode="nearest"
    )
    lasting = grey_opening(
        length(slip) * on_foot[1:] * ramp(pace, _RUN, _WALK), size=(_GLIDE_FRAMES, 1), mode="nearest"
    )
    drift = uniform_filter1d(unit(slip) * lasting, 3, axis=0, mode="nearest").cumsum(axis=0)
    return joints - np.pad(drift, ((1, 0), (0, 0)))[:, None].astype(joints.dtype)


def stop_hovering(joints: np.ndarray) -> np.ndarray:
    """The same poses, lowered wherever they stay a little above the floor for longer than a jump."""
    gap = grey_opening(clearances(joints).min(axis=1).clip(min=0), size=_HOVER_FRAMES, mode="nearest")
    drop = np.minimum(gap, _HOVER) * ramp(gap, _CLIMB, _HOVER)
    drop = uniform_filter1d(minimum_filter1d(drop, 3, mode="nearest"), 5, mode="nearest")
    return joints - (drop[:, None, None] * Y).astype(joints.dtype)
