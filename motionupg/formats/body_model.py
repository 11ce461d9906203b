"""The rest pose that SMPL-family parameters refer to: a generic one, or that of a user's own body model file."""

from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path

import numpy as np
from numpy.typing import ArrayLike
from scipy.spatial.transform import Rotation

from motionupg.body.hands import RELAXED_FINGERS
from motionupg.body.kinematics import bones_of
from motionupg.body.skeleton import BODY_JOINT_COUNT, FINGERS, HAND_JOINT_COUNT, HAND_OFFSETS, Joint
from motionupg.formats.arrays import read_npz

SMPL_JOINTS = {22: np.r_[:22], 24: np.r_[:22], 52: np.r_[:52], 55: np.r_[:22, 25:55]}
"""For each member of the family, by its joint count: which of its joints are ours."""
# Once those are picked out, the body is a rig whose nodes are our joints.
MATCH = {joint: int(joint) for joint in Joint}
FINGER_MATCH = {joint: joint for joint in FINGERS.ravel().tolist()}

# Offsets from the parents, from EDGE (Tseng, Castellon and Liu; MIT licence). The pelvis's is a round figure of ours.
_SMPL_OFFSETS = 1e-4 * np.array([
    (0, -3000, 0), (586, -823, -177), (-603, -905, -135), (44, 1244, -384), (435, -3865, 80), (-433, -3837, -48),
    (45, 1380, 268), (-148, -4269, -374), (191, -4200, -346), (-23, 560, 29), (411, -603, 1220), (-348, -621, 1303),
    (-134, 2116, -335), (717, 1140, -189), (-830, 1125, -237), (101, 889, 504), (1229, 452, -190), (-1132, 469, -85),
    (2553, -156, -229), (-2601, -144, -313), (2657, 127, -74), (-2691, 68, -60),
])  # fmt: skip
_KEYS = ("v_template", "shapedirs", "J_regressor", "hands_meanl", "hands_meanr")
# The file's shape directions are followed by those of the face's expressions: 300 by 100, or 10 by 10.
_SHAPE_COUNTS = {400: 300, 20: 10}


@dataclass(frozen=True, eq=False)
class BodyModel:
    rest: np.ndarray
    """(52, 3), metres: each joint from its parent, and the pelvis from the origin."""
    shapes: np.ndarray
    """(betas, 52, 3): what each beta adds to that."""
    mean_hands: np.ndarray
    """(30, 3): the axis-angle rotations of two slack hands."""

    def offsets(self, betas: ArrayLike | None) -> np.ndarray:
        """betas: (count,), or (frames, count), of which the mean is taken, since bones keep their lengths."""
        if betas is None or not len(self.shapes):
            return self.rest
        betas = np.atleast_2d(betas)
        if betas.dtype.kind not in "fiu" or betas.ndim != 2 or not np.isfinite(betas).all():
            raise ValueError("betas must be a row of finite numbers")
        shape = betas.mean(axis=0)[: len(self.shapes)]
        return self.rest + np.tensordot(shape, self.shapes[: len(shape)], 1)


GENERIC_BODY = BodyModel(
    np.vstack([_SMPL_OFFSETS, HAND_OFFSETS[BODY_JOINT_COUNT:]]),
    np.zeros((0, HAND_JOINT_COUNT, 3)),
    Rotation.from_matrix(RELAXED_FINGERS).as_rotvec(),
)


def load_body_model(path: str | Path) -> BodyModel:
    """Read a file such as SMPLX_NEUTRAL.npz. The pickled members that it also holds are never opened."""
    path = Path(path).expanduser()
    if not path.is_file():
        raise ValueError(f"the body model {path} is not a file; give one such as SMPLX_NEUTRAL.npz")
    return _read_body_model(path.resolve(), path.stat().st_mtime_ns)


@lru_cache(maxsize=4)
def _read_body_model(path: Path, _modified: int) -> BodyModel:
    arrays = read_npz(path, _KEYS)
    if missing := [key for key in _KEYS if key not in arrays]:
        raise ValueError(f"{path} is not an SMPL-X body model: it has no {missing[0]}")
    template, directions, regressor, left, right = (arrays[key] for key in _KEYS)
    if not (
        all(array.dtype.kind == "f" and np.isfinite(array).all() for array in arrays.values())
        and directions.ndim == 3
        and template.shape == directions.shape[:2] == (len(directions), 3)
        and regressor.shape == (55, len(template))
        and left.size == right.size == GENERIC_BODY.mean_hands.size // 2
    ):
        raise ValueError(f"{path} is not an SMPL-X body model: its arrays do not describe 55 joints")
    regressor = regressor[SMPL_JOINTS[len(regressor)]]
    shapes = np.moveaxis(np.tensordot(regressor, directions, 1), -1, 0)[: _SHAPE_COUNTS.get(directions.shape[2])]
    return BodyModel(bones_of((regressor @ template)[None])[0], bones_of(shapes), np.reshape([left, right], (-1, 3)))
