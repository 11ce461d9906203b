"""Averages and in-betweens of rotation matrices, on any leading axes."""

from collections.abc import Sequence

import numpy as np
from scipy.spatial.transform import Rotation

from motionupg.body.rotations import rotate
from motionupg.body.transforms import resample


def as_rotation(rotations: np.ndarray) -> Rotation:
    """(..., 3, 3), which must be rotations: checking them would take ten times as long as converting them."""
    # Only scipy's code for a flat list is compiled.
    quaternions = Rotation.from_matrix(rotations.reshape(-1, 3, 3), assume_valid=True).as_quat()
    return Rotation.from_quat(quaternions.reshape(*rotations.shape[:-2], 4))


def to_vectors(rotations: np.ndarray) -> np.ndarray:
    """(..., 3, 3) -> (..., 3): each rotation's axis times its angle in radians."""
    return as_rotation(rotations).as_rotvec()


def from_vectors(vectors: np.ndarray) -> np.ndarray:
    return Rotation.from_rotvec(vectors).as_matrix()


def to_quaternions(rotations: np.ndarray) -> np.ndarray:
    """(frames, ..., 3, 3) -> (frames, ..., 4) as x, y, z, w, with no change of sign from one frame to the next."""
    quaternions = as_rotation(rotations).as_quat(canonical=True)
    flips = np.cumsum((quaternions[1:] * quaternions[:-1]).sum(axis=-1) < 0, axis=0)
    quaternions[1:] *= 1 - 2 * (flips[..., None] % 2)
    return quaternions


def between(start: np.ndarray, end: np.ndarray, share: float | np.ndarray) -> np.ndarray:
    """The rotation that lies a share of the short way from start to end. `share` broadcasts against (..., 1)."""
    return start @ from_vectors(share * to_vectors(start.mT @ end))


def resample_rotations(rotations: np.ndarray, source_fps: float, target_fps: float) -> np.ndarray:
    """(frames, ..., 3, 3) -> the same span at another rate, along a smooth curve through the rotations."""
    return Rotation.from_quat(resample(to_quaternions(rotations), source_fps, target_fps)).as_matrix()


def mean_rotation(rotations: np.ndarray) -> np.ndarray:
    """(frames, ..., 3, 3) -> (..., 3, 3)."""
    return as_rotation(rotations).mean(axis=0).as_matrix()


def local_pose(parents: Sequence[int], places: np.ndarray, turns: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The inverse of `pose_chain`: places (frames, nodes, 3) and turns (frames, nodes, 3, 3) in their parents' axes."""
    above = list(parents)
    inverses = turns.mT[:, above]
    translations, rotations = rotate(inverses, places - places[:, above]), inverses @ turns
    translations[:, 0], rotations[:, 0] = places[:, 0], turns[:, 0]
    return translations, rotations
