"""Our own skeleton as a BVH: HumanML3D's joint names, metres, Y up, a T-pose at rest."""

from functools import cache

import numpy as np

from motionupg.body.kinematics import bones_of, chain_bones, local_rotations, world_rotations
from motionupg.body.rig import Rig, depth_first
from motionupg.body.rotations import length, rotate
from motionupg.body.skeleton import (
    FINGERS,
    FINGERTIPS,
    FPS,
    HAND_JOINT_NAMES,
    HAND_OFFSETS,
    HAND_PARENTS,
    JOINT_COUNTS,
    Joint,
)
from motionupg.body.turns import as_rotation
from motionupg.formats.bvh import POSITIONS, Bvh

_TIPS: dict[int, tuple[float, ...]] = {
    Joint.LEFT_FOOT: (0, 0, 0.061),
    Joint.RIGHT_FOOT: (0, 0, 0.061),
    Joint.HEAD: (0, 0.163, 0),
    Joint.LEFT_WRIST: (0.172, 0, 0),
    Joint.RIGHT_WRIST: (-0.172, 0, 0),
    **dict(zip(FINGERS[..., -1].ravel().tolist(), map(tuple, FINGERTIPS.reshape(-1, 3)), strict=True)),
}
_ORDER = "ZXY"
_ROTATIONS = tuple(f"{axis}rotation" for axis in _ORDER)
_TOLERANCE = 0.002


def _nodes(count: int) -> list[tuple[int, bool]]:
    return list(depth_first(HAND_PARENTS[:count], Joint.PELVIS))


@cache
def _hierarchy(count: int) -> tuple[tuple[str, ...], tuple[int, ...]]:
    """The names and parents of the nodes."""
    nodes = _nodes(count)
    parents = (nodes.index((joint if tip else HAND_PARENTS[joint], False)) for joint, tip in nodes[1:])
    return tuple("" if tip else HAND_JOINT_NAMES[joint] for joint, tip in nodes), (-1, *parents)


def joints_to_bvh(joints: np.ndarray) -> Bvh:
    """joints: (frames, 22 or 52, 3), metres.

    The offsets are the clip's own, as a mirrored clip's or a HumanML3D clip's differ a little from the standard.
    If its bones change length, which rotations cannot express, every joint gets position channels too.
    """
    bones, count = bones_of(joints), joints.shape[1]
    nodes = _nodes(count)
    world = world_rotations(bones)
    carriers = world[:, HAND_PARENTS[:count]]
    carriers[:, Joint.PELVIS] = np.eye(3)
    translations = rotate(carriers.mT, bones)
    offsets = translations.mean(axis=0)
    offsets[Joint.PELVIS] = HAND_OFFSETS[Joint.PELVIS]
    miss = rotate(carriers, translations - offsets)
    miss[:, Joint.PELVIS] = 0
    rigid = length(chain_bones(miss)).max() < _TOLERANCE
    angles = continuous_angles(local_rotations(world), _ORDER)
    channels, columns = [], []
    for joint, tip in nodes:
        moves = joint == Joint.PELVIS or not rigid
        channels.append(() if tip else POSITIONS * moves + _ROTATIONS)
        columns += [] if tip else [translations[:, joint]] * moves + [angles[:, joint]]
    rig = Rig(*_hierarchy(count), np.array([_TIPS[joint] if tip else offsets[joint] for joint, tip in nodes]))
    return Bvh(rig, tuple(channels), np.hstack(columns), 1 / FPS)


def exported_nodes(rig: Rig) -> list[int]:
    """The node of each joint, if `joints_to_bvh` made this rig. Other tools use the same names, but not our tips."""
    for count in JOINT_COUNTS:
        if (rig.names, rig.parents) == _hierarchy(count):
            tips = [(node, _TIPS[joint]) for node, (joint, tip) in enumerate(_nodes(count)) if tip]
            if all(np.allclose(rig.offsets[node], offset, atol=1e-5) for node, offset in tips):
                return [rig.names.index(name) for name in HAND_JOINT_NAMES[:count]]
    return []


def continuous_angles(rotations: np.ndarray, order: str) -> np.ndarray:
    """rotations: (frames, joints, 3, 3) -> Euler angles in degrees that do not jump, so tools can interpolate them."""
    angles = as_rotation(rotations).as_euler(order, degrees=True, suppress_warnings=True)
    # Every rotation has a second set of angles, to which a joint must change as its middle angle passes 90 degrees.
    others = angles * [1, -1, 1] + 180

    def distance(following: np.ndarray) -> np.ndarray:
        return np.abs((following[1:] - angles[:-1] + 180) % 360 - 180).sum(axis=-1, keepdims=True)

    changed = np.cumsum(distance(others) < distance(angles), axis=0) % 2 == 1
    angles[1:] = np.where(changed, others[1:], angles[1:])
    return np.unwrap(angles, period=360, axis=0)
