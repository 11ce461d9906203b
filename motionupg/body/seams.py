"""Inertial blending: smooth the places at which pieces of motion meet.

The result keeps each piece's own accelerations as far as it can and is drawn gently to the piece's values, so a
mismatch of pose or speed is spread over the frames around it, and the detail of the movement stays.
"""

from collections.abc import Sequence

import numpy as np
from scipy.linalg import solveh_banded
from scipy.ndimage import maximum_filter1d
from scipy.spatial.transform import Rotation

from motionupg.body.rotations import length, ramp
from motionupg.body.skeleton import BODY_JOINT_COUNT, FPS
from motionupg.body.turns import to_quaternions

HELD = 2
"""Frames that stay as they are at each end, which fixes both pose and speed there."""

_SETTLING_SECONDS = 0.1
_CALM_SECONDS = 0.8


def accelerations(joints: np.ndarray) -> np.ndarray:
    """joints: (frames, 22 or 52, 3) -> (frames,), m/s²: that of the body's fastest-changing joint; 0 at the ends."""
    body, sizes = np.asarray(joints[:, :BODY_JOINT_COUNT], dtype=np.float64), np.zeros(len(joints))
    sizes[1:-1] = length(np.diff(body, 2, axis=0)).max(axis=(1, 2)) * FPS**2
    return sizes


def smooth_seams(values: np.ndarray, seams: Sequence[int], free: slice, fps: float, calm: float = 0) -> np.ndarray:
    """values: (frames, ...), with a new piece starting at each seam -> the same, changed in the `free` frames alone.

    `calm`, from 0 up, also damps the pieces' own accelerations near the seams, and spreads the mismatch further.
    """
    frames, (first, last, _) = len(values), free.indices(len(values))
    if frames < 3 or first >= last or not seams:
        return values
    flat = values.reshape(frames, -1)
    middles = np.arange(1, frames - 1)
    away = np.abs(middles[:, None] + 0.5 - np.array(seams)).min(axis=1)
    stiffness = 1 + calm * ramp(away / fps, _CALM_SECONDS, 0) ** 2
    bends = np.diff(flat, 2, axis=0)
    # Across a seam a bend holds the mismatch as well, so no more of it is kept than the frames beside it show.
    usual = maximum_filter1d(np.abs(bends) * (away > 1)[:, None], 5, axis=0)
    unwanted = bends * stiffness[:, None] - bends.clip(-usual, usual)

    bands, push = np.zeros((3, frames)), np.zeros_like(flat, dtype=np.float64)
    stencil = (1, -2, 1)
    for row, weight in enumerate(stencil):
        push[row : frames - 2 + row] -= weight * unwanted
        for below in range(3 - row):
            bands[below, row : frames - 2 + row] += weight * stencil[row + below] * stiffness
    bands[0] += (_SETTLING_SECONDS * fps) ** -4
    result = flat.astype(np.float64)
    result[first:last] += solveh_banded(bands[: last - first, first:last], push[first:last], lower=True)
    return result.reshape(values.shape)


def smooth_rotations(turns: np.ndarray, seams: Sequence[int], free: slice, fps: float, calm: float = 0) -> np.ndarray:
    """The same for rotations (frames, joints, 3, 3). Each takes the short way over a seam."""
    return Rotation.from_quat(smooth_seams(to_quaternions(turns), seams, free, fps, calm)).as_matrix()


def bridge(before: np.ndarray, after: np.ndarray, frames: int) -> np.ndarray:
    """So many frames that ease from the last of `before` to the first of `after`. One of the two may be empty."""
    ends = np.concatenate([before[-1:], after[:1]])
    share = ramp(np.arange(frames, dtype=float), -1, frames).reshape(-1, *[1] * (ends.ndim - 1))
    return ends[0] + share * (ends[-1] - ends[0])


def bridge_rotations(before: np.ndarray, after: np.ndarray, frames: int) -> np.ndarray:
    ends = to_quaternions(np.concatenate([before[-1:], after[:1]]))
    return Rotation.from_quat(bridge(ends[:1], ends[-1:], frames)).as_matrix()
