"""Constructed motion with fingers, and rigs that have them."""

import numpy as np
import poses
from rigs import bvh_text
from scipy.spatial.transform import Rotation

from motionupg.body.kinematics import forward_kinematics, solve_rotations
from motionupg.body.rig import Rig
from motionupg.body.skeleton import FINGER_NAMES, FINGERS, FINGERTIPS, HAND_OFFSETS, WRISTS
from motionupg.formats.bvh import ROTATIONS, Bvh, parse_bvh


def grasping_rotations(body):
    """The body's rotations, with wrists that turn and fingers that each close at their own pace."""
    root, rotations = solve_rotations(body)
    times = np.arange(len(body))[:, None] / 20
    rotations = np.concatenate([rotations, np.tile(np.eye(3), (len(body), 30, 1, 1))], axis=1)
    for side, sign in enumerate((1, -1)):
        turn = np.sin(2 * times + side) * [50, 15 * sign, 30 * sign]
        rotations[:, WRISTS[side]] = Rotation.from_euler("xyz", turn, degrees=True).as_matrix()
        for finger, (knuckle, middle, last) in enumerate(FINGERS[side]):
            closed = 0.5 - 0.5 * np.cos(3 * times + finger + 2 * side)
            axis = np.array([0, 0, -sign] if finger < 4 else [0.3, 0.4 * sign, -0.3 * sign])
            for joint, degrees in ((knuckle, 80), (middle, 90), (last, 60)):
                rotations[:, joint] = Rotation.from_rotvec(closed * degrees * axis, degrees=True).as_matrix()
    return root, rotations


def grasping(body=None):
    """(frames, 52, 3): a walk, or the given body, with moving hands."""
    return forward_kinematics(*grasping_rotations(poses.walking(2) if body is None else body))


def rig_with_fingers(body, name, *, fingers=FINGER_NAMES, metacarpals=False, segments=3, still=False, carpal=False):
    """`grasping(body)` as a Bvh in centimetres. `name(side, finger, segment)` names a joint; a metacarpal is 0."""
    bvh, rotations = parse_bvh(bvh_text(body)), grasping_rotations(body)[1]
    names, parents, offsets = list(bvh.rig.names), list(bvh.rig.parents), list(bvh.rig.offsets)
    channels, columns = list(bvh.channels), [bvh.values]

    def add(parent, label, offset, joint=None):
        names.append(label), parents.append(parent), offsets.append(100 * offset)
        channels.append(ROTATIONS * (joint is not None))
        if joint is not None:
            angles = Rotation.from_matrix(rotations[:, joint]).as_euler("XYZ", degrees=True, suppress_warnings=True)
            columns.append(angles[[5] * len(angles)] if still and joint not in WRISTS else angles)
        return len(names) - 1

    for side, word in enumerate(("Left", "Right")):
        hand = add(names.index(f"mixamorig:{word}Hand"), f"{word}Turn", np.zeros(3), WRISTS[side])
        shared = add(hand, f"{word}Carpal", np.zeros(3)) if carpal else hand
        for finger in fingers:
            index = FINGER_NAMES.index(finger)
            node, bones = (
                hand,
                [*HAND_OFFSETS[FINGERS[side, index]], FINGERTIPS[side, index], 0.2 * FINGERTIPS[side, index]],
            )
            if finger != "thumb":
                node = add(shared, name(word, finger, 0), 0.3 * bones[0]) if metacarpals else shared
                bones[0] = bones[0] * (0.7 if metacarpals else 1)
            for segment, joint in enumerate([*FINGERS[side, index], None][:segments]):
                node = add(node, name(word, finger, segment + 1), bones[segment], joint)
            add(node, "", bones[segments])
    return Bvh(Rig(tuple(names), tuple(parents), np.array(offsets)), tuple(channels), np.hstack(columns), 1 / 20)
