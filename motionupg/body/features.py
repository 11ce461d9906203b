"""HumanML3D's features, to and from joint positions."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property
from itertools import accumulate

import numpy as np
from scipy.ndimage import gaussian_filter1d

from motionupg.body.rotations import LEVEL, X, Y, Z, cross, dot, halfway, turn_about_y, unit
from motionupg.body.skeleton import BODY_JOINT_COUNT, CHAINS, FINGERS, HAND_JOINT_COUNT, HAND_PARENTS, KNUCKLES, Joint

CONTACT_JOINTS = (Joint.LEFT_ANKLE, Joint.LEFT_FOOT, Joint.RIGHT_ANKLE, Joint.RIGHT_FOOT)
CONTACT_SQUARED_STEP = 0.002
HEADING_SMOOTHING_FRAMES = 20

# The published rotation columns refer to these directions, which are not a pose that a body can take.
_RAW_BODY = [Y, X, -X, Y, -Y, -Y, Y, -Y, -Y, Y, Z, Z, Y, X, -X, Z, -Y, -Y, -Y, -Y, -Y, -Y]
_RAW_DIRECTIONS = np.vstack([_RAW_BODY, np.repeat([X, -X], FINGERS[0].size, axis=0)])
# Every chain starts from the pelvis's rotation, even an arm or a finger.
_BONE_BEFORE = np.array(HAND_PARENTS)
_BONE_BEFORE[[*(chain[1] for chain in CHAINS), *KNUCKLES.flat]] = Joint.PELVIS


@dataclass(frozen=True)
class FeatureLayout:
    """Where each block lies in a row of features, for a skeleton of `joint_count` joints."""

    joint_count: int

    @cached_property
    def _owners(self) -> dict[str, np.ndarray]:
        """The joint that each column of each block belongs to."""
        joints = np.arange(self.joint_count)
        return {
            "turn": np.repeat(Joint.PELVIS, 1),
            "travel": np.repeat(Joint.PELVIS, 2),
            "height": np.repeat(Joint.PELVIS, 1),
            "positions": np.repeat(joints[1:], 3),
            "rotations": np.repeat(joints[1:], 6),
            "steps": np.repeat(joints, 3),
            "contacts": np.array(CONTACT_JOINTS),
        }

    @cached_property
    def blocks(self) -> dict[str, slice]:
        ends = accumulate(len(owners) for owners in self._owners.values())
        return {
            name: slice(end - len(owners), end) for (name, owners), end in zip(self._owners.items(), ends, strict=True)
        }

    @property
    def width(self) -> int:
        return self.contacts.stop

    @property
    def turn(self) -> slice:
        """Half the angle by which the heading turns to the right, radians a frame."""
        return self.blocks["turn"]

    @property
    def travel(self) -> slice:
        """The pelvis's step to the left and forward, metres a frame."""
        return self.blocks["travel"]

    @property
    def height(self) -> slice:
        return self.blocks["height"]

    @property
    def positions(self) -> slice:
        return self.blocks["positions"]

    @property
    def rotations(self) -> slice:
        return self.blocks["rotations"]

    @property
    def steps(self) -> slice:
        return self.blocks["steps"]

    @property
    def contacts(self) -> slice:
        return self.blocks["contacts"]

    def columns(self, joints: Iterable[int], blocks: Iterable[str] | None = None) -> np.ndarray:
        """The columns, in rising order, of the named blocks (all, by default) that belong to these joints."""
        joints = list(joints)
        chosen = np.zeros(self.width, dtype=bool)
        for name in self.blocks if blocks is None else blocks:
            chosen[self.blocks[name]] = np.isin(self._owners[name], joints)
        return np.flatnonzero(chosen)


LAYOUT = FeatureLayout(BODY_JOINT_COUNT)
HAND_LAYOUT = FeatureLayout(HAND_JOINT_COUNT)
_LAYOUTS = {layout.width: layout for layout in (LAYOUT, HAND_LAYOUT)}
WIDTHS = tuple(_LAYOUTS)
_BODY_COLUMNS = HAND_LAYOUT.columns(Joint)


def layout_of(features: np.ndarray) -> FeatureLayout:
    """features: (..., 263 or 623)."""
    if features.shape[-1] not in _LAYOUTS:
        raise ValueError(f"features must be {LAYOUT.width} or {HAND_LAYOUT.width} wide, not {features.shape[-1]}")
    return _LAYOUTS[features.shape[-1]]


def body_features(features: np.ndarray) -> np.ndarray:
    """features: (..., 263 or 623) -> (..., 263): those of the body without its fingers."""
    return features if layout_of(features) is LAYOUT else features.take(_BODY_COLUMNS, axis=-1)


def joints_to_features(joints: np.ndarray) -> np.ndarray:
    """joints: (frames, 22 or 52, 3), metres -> (frames, 263 or 623) float32.

    The joints are taken as they stand, so row 0 turns from +Z to wherever the body faces. Pass a cut from a longer
    take through `transforms.start_at_origin` first, as HumanML3D does with each of its clips.
    """
    joints = np.asarray(joints, dtype=np.float64)
    steps = np.diff(joints, axis=0, append=joints[-1:])
    to_local = -_heading(joints)
    now, following = to_local[:-1, None], to_local[1:]
    root = joints[:, Joint.PELVIS]
    blocks = {
        "turn": np.diff(to_local) / 2,
        "travel": turn_about_y(steps[:, Joint.PELVIS], following)[:, ::2],
        "height": root[:, 1],
        "positions": turn_about_y(joints[:, 1:] - (root * LEVEL)[:, None], now),
        "rotations": _chain_rotations(joints, now),
        "steps": turn_about_y(steps, now),
        "contacts": np.square(steps[:, CONTACT_JOINTS]).sum(axis=-1) < CONTACT_SQUARED_STEP,
    }
    return np.concatenate([blocks[name].reshape(len(joints), -1) for name in LAYOUT.blocks], axis=1, dtype=np.float32)


def features_to_joints(features: np.ndarray) -> np.ndarray:
    """features: (..., frames, 263 or 623) -> (..., frames, 22 or 52, 3) float32, metres, starting above the origin."""
    features = np.asarray(features, dtype=np.float64)
    layout = layout_of(features)
    turn = features[..., layout.turn]
    next_heading = -2 * np.cumsum(turn, axis=-2)
    heading = next_heading + 2 * turn
    travel = turn_about_y(np.insert(features[..., layout.travel], 1, 0, axis=-1), next_heading[..., 0])
    path = np.cumsum(travel, axis=-2) - travel
    local = np.concatenate([features[..., layout.height] * Y, features[..., layout.positions]], axis=-1)
    local = local.reshape(*features.shape[:-1], layout.joint_count, 3)
    return (turn_about_y(local, heading) + path[..., None, :]).astype(np.float32)


def _heading(joints: np.ndarray) -> np.ndarray:
    """The smoothed, unwrapped angle from +Z to the left, for every frame and a repeat of the last."""
    # The hip term opposes the shoulder term. That is a slip in the published code, and its data depend on it.
    hips = joints[:, Joint.LEFT_HIP] - joints[:, Joint.RIGHT_HIP]
    shoulders = joints[:, Joint.RIGHT_SHOULDER] - joints[:, Joint.LEFT_SHOULDER]
    forward = cross(Y, unit(hips + shoulders, default=-X))
    forward = gaussian_filter1d(np.vstack([forward, forward[-1:]]), HEADING_SMOOTHING_FRAMES, axis=0, mode="nearest")
    heading = np.arctan2(forward[:, 0], forward[:, 2])
    heading[0] = 0
    return np.unwrap(heading)


def _chain_rotations(joints: np.ndarray, to_local: np.ndarray) -> np.ndarray:
    """Each bone's rotation from the bone before it in its chain, as the first two matrix columns."""
    count = joints.shape[1]
    raw = _RAW_DIRECTIONS[:count]
    middle = halfway(raw, joints - joints[:, HAND_PARENTS[:count]])
    # Quaternions as pairs of complex numbers, w + xi and y + zi, which multiply several times faster than matrices.
    world = np.concatenate([dot(raw, middle), cross(raw, middle)], axis=-1)
    world[:, Joint.PELVIS] = 0
    world[:, Joint.PELVIS, ::2] = np.hstack([np.cos(to_local / 2), np.sin(to_local / 2)])
    a, b = np.ascontiguousarray(world).view(np.complex128).T
    inverse_a, inverse_b = a[_BONE_BEFORE[1:count]].conj(), -b[_BONE_BEFORE[1:count]]
    a, b = inverse_a * a[1:] - inverse_b * b[1:].conj(), inverse_a * b[1:] + inverse_b * a[1:].conj()
    w, x, y, z = a.real, a.imag, b.real, b.imag
    first = [0.5 - y * y - z * z, x * y + w * z, x * z - w * y]
    second = [x * y - w * z, 0.5 - x * x - z * z, y * z + w * x]
    return 2 * np.array([*first, *second]).T
