"""Our own skeleton as a BVH: HumanML3D's joint names, metres, Y up, a T-pose at rest."""

from collections.abc import Iterator

import numpy as np
from scipy.spatial.transform import Rotation

from motionupg.body.kinematics import bones_of, chain_bones, local_rotations, world_rotations
from motionupg.body.rig import Rig
from motionupg.body.rotations import length, rotate
from motionupg.body.skeleton import FPS, JOINT_NAMES, OFFSETS, PARENTS, Joint
from motionupg.formats.bvh import POSITIONS, Bvh

_TIPS = {
    Joint.LEFT_FOOT: (0, 0, 0.061),
    Joint.RIGHT_FOOT: (0, 0, 0.061),
    Joint.HEAD: (0, 0.163, 0),
    Joint.LEFT_WRIST: (0.172, 0, 0),
    Joint.RIGHT_WRIST: (-0.172, 0, 0),
}
_ORDER = "ZXY"
_ROTATIONS = tuple(f"{axis}rotation" for axis in _ORDER)
_TOLERANCE = 0.002


def _depth_first(joint: Joint = Joint.PELVIS) -> Iterator[tuple[Joint, bool]]:
    """Each node's joint, and whether the node is that joint's tip."""
    yield joint, False
    if joint in _TIPS:
        yield joint, True
    for child in Joint:
        if PARENTS[child] == joint:
            yield from _depth_first(child)


_NODES = list(_depth_first())
NODE_OF_JOINT = [_NODES.index((joint, False)) for joint in Joint]
_NAMES = tuple("" if tip else JOINT_NAMES[joint] for joint, tip in _NODES)
_PARENTS = (-1, *(NODE_OF_JOINT[joint if tip else PARENTS[joint]] for joint, tip in _NODES[1:]))


def joints_to_bvh(joints: np.ndarray) -> Bvh:
    """joints: (frames, 22, 3), metres.

    The offsets are the clip's own, as a mirrored clip's or a HumanML3D clip's differ a little from the standard.
    If its bones change length, which rotations cannot express, every joint gets position channels too.
    """
    bones = bones_of(joints)
    world = world_rotations(bones)
    carriers = world[:, PARENTS]
    carriers[:, Joint.PELVIS] = np.eye(3)
    translations = rotate(carriers.mT, bones)
    offsets = translations.mean(axis=0)
    offsets[Joint.PELVIS] = OFFSETS[Joint.PELVIS]
    miss = rotate(carriers, translations - offsets)
    miss[:, Joint.PELVIS] = 0
    rigid = length(chain_bones(miss)).max() < _TOLERANCE
    angles = continuous_angles(local_rotations(world), _ORDER)
    channels, columns = [], []
    for joint, tip in _NODES:
        moves = joint == Joint.PELVIS or not rigid
        channels.append(() if tip else POSITIONS * moves + _ROTATIONS)
        columns += [] if tip else [translations[:, joint]] * moves + [angles[:, joint]]
    rig = Rig(_NAMES, _PARENTS, np.array([_TIPS[joint] if tip else offsets[joint] for joint, tip in _NODES]))
    return Bvh(rig, tuple(channels), np.hstack(columns), 1 / FPS)


def is_exported(rig: Rig) -> bool:
    """Whether `joints_to_bvh` made this rig. Other tools use the same names, but not the same tips."""
    if (rig.names, rig.parents) != (_NAMES, _PARENTS):
        return False
    return all(np.allclose(rig.offsets[NODE_OF_JOINT[joint] + 1], tip, atol=1e-5) for joint, tip in _TIPS.items())


def continuous_angles(rotations: np.ndarray, order: str) -> np.ndarray:
    """rotations: (frames, joints, 3, 3) -> Euler angles in degrees that do not jump, so tools can interpolate them."""
    angles = Rotation.from_matrix(rotations.reshape(-1, 3, 3)).as_euler(order, degrees=True, suppress_warnings=True)
    angles = angles.reshape(rotations.shape[:-1])
    # Every rotation has a second set of angles, to which a joint must change as its middle angle passes 90 degrees.
    others = angles * [1, -1, 1] + 180

    def distance(following: np.ndarray) -> np.ndarray:
        return np.abs((following[1:] - angles[:-1] + 180) % 360 - 180).sum(axis=-1, keepdims=True)

    changed = np.cumsum(distance(others) < distance(angles), axis=0) % 2 == 1
    angles[1:] = np.where(changed, others[1:], angles[1:])
    return np.unwrap(angles, period=360, axis=0)
