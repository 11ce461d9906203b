"""Joint rotations to positions and back. Rotations are matrices, and all are the identity in the T-pose."""

from collections.abc import Sequence

import numpy as np
from scipy.ndimage import gaussian_filter1d

from motionupg.body.fingers import finger_rotations, fit_fingers
from motionupg.body.rotations import X, Y, Z, across, aim, arc, cross, dot, length, ramp, rotate, unit
from motionupg.body.skeleton import (
    BODY_JOINT_COUNT,
    BONE_LENGTHS,
    FINGERS,
    HAND_JOINT_COUNT,
    HAND_OFFSETS,
    HAND_PARENTS,
    LEFT_ARM,
    LEFT_LEG,
    OFFSETS,
    PARENTS,
    RIGHT_ARM,
    RIGHT_LEG,
    WRISTS,
    Joint,
)

# The joints that carry three others rigidly: the left one, the right one and the one above.
RIGID_BODIES = {
    Joint.PELVIS: [Joint.LEFT_HIP, Joint.RIGHT_HIP, Joint.SPINE1],
    Joint.SPINE3: [Joint.LEFT_COLLAR, Joint.RIGHT_COLLAR, Joint.NECK],
}
_ROLL_SMOOTHING_FRAMES = 3


def pose_chain(
    parents: Sequence[int], translations: np.ndarray, rotations: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """World positions and rotations of any hierarchy that lists parents first.

    translations: (..., joints, 3) and rotations: (..., joints, 3, 3), each in its parent's axes.
    """
    turns = np.moveaxis(rotations, -3, 0).astype(np.float64, order="C")
    places = np.moveaxis(translations, -2, 0).astype(np.float64, order="C")
    for joint, parent in enumerate(parents):
        if parent >= 0:
            places[joint] = places[parent] + rotate(turns[parent], places[joint])
            turns[joint] = turns[parent] @ turns[joint]
    return np.moveaxis(places, 0, -2), np.moveaxis(turns, 0, -3)


def forward_kinematics(root: np.ndarray, rotations: np.ndarray) -> np.ndarray:
    """root: (frames, 3), metres; rotations: (frames, 22 or 52, 3, 3), local -> joints, float32."""
    count = rotations.shape[1]
    translations = np.tile(HAND_OFFSETS[:count], (len(root), 1, 1))
    translations[:, Joint.PELVIS] = root
    return pose_chain(HAND_PARENTS[:count], translations, rotations)[0].astype(np.float32)


def bones_of(joints: np.ndarray) -> np.ndarray:
    """joints: (frames, 22 or 52, 3) -> each joint from its parent; the pelvis from the origin."""
    joints = np.asarray(joints, dtype=np.float64)
    bones = joints - joints[:, HAND_PARENTS[: joints.shape[1]]]
    bones[:, Joint.PELVIS] = joints[:, Joint.PELVIS]
    return bones


def chain_bones(bones: np.ndarray) -> np.ndarray:
    """The inverse of `bones_of`."""
    joints = bones.copy()
    for joint, parent in enumerate(HAND_PARENTS[1 : bones.shape[1]], start=1):
        joints[:, joint] += joints[:, parent]
    return joints


def fit_skeleton(joints: np.ndarray) -> np.ndarray:
    """joints: (frames, 22 or 52, 3) -> the same pose on the standard skeleton, float32.

    Bones keep their directions and take their exact lengths; pelvis, chest and palms take their rigid shapes.
    """
    bones = bones_of(joints)
    fitted = bones.copy()
    fitted[:, :BODY_JOINT_COUNT] = unit(bones[:, :BODY_JOINT_COUNT], default=unit(OFFSETS)) * BONE_LENGTHS[:, None]
    fitted[:, Joint.PELVIS] = bones[:, Joint.PELVIS]
    for body, carried in RIGID_BODIES.items():
        fitted[:, carried] = OFFSETS[carried] @ _rigid_rotation(bones, body).mT
    if bones.shape[1] == HAND_JOINT_COUNT:
        fitted[:, FINGERS] = fit_fingers(bones[:, FINGERS])
    return chain_bones(fitted).astype(np.float32)


def solve_rotations(joints: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """joints: (frames, 22 or 52, 3) -> the pelvis's positions (frames, 3) and local rotations (frames, joints, 3, 3).

    `forward_kinematics` gives back any joints that fit the skeleton. Knees, elbows and fingers bend as hinges.
    Positions do not show how a forearm, a foot or the head is twisted, so those get no twist. With fingers, the
    wrist has the palm's whole rotation.
    """
    bones = bones_of(joints)
    return bones[:, Joint.PELVIS], local_rotations(world_rotations(bones))


def local_rotations(world: np.ndarray) -> np.ndarray:
    """world: (frames, 22 or 52, 3, 3) -> each joint's rotation in its parent's axes."""
    local = world[:, HAND_PARENTS[: world.shape[1]]].mT @ world
    local[:, Joint.PELVIS] = world[:, Joint.PELVIS]
    return local


def world_rotations(bones: np.ndarray) -> np.ndarray:
    """bones: (frames, 22 or 52, 3), as from `bones_of` -> world rotations (frames, joints, 3, 3)."""
    world = np.empty((*bones.shape, 3))

    def swing(joint: Joint, child: Joint) -> None:
        parent = world[:, PARENTS[joint]]
        world[:, joint] = parent @ arc(OFFSETS[child], rotate(parent.mT, bones[:, child]))
        world[:, child] = world[:, joint]

    for body in RIGID_BODIES:
        world[:, body] = _rigid_rotation(bones, body)
    hips, chest = world[:, Joint.PELVIS, :, 0], world[:, Joint.SPINE3, :, 0]
    world[:, Joint.SPINE1] = aim(OFFSETS[Joint.SPINE2], X, bones[:, Joint.SPINE2], 2 * hips + chest)
    world[:, Joint.SPINE2] = aim(OFFSETS[Joint.SPINE3], X, bones[:, Joint.SPINE3], hips + 2 * chest)
    swing(Joint.NECK, Joint.HEAD)
    for pelvis, hip, knee, ankle, foot in (LEFT_LEG, RIGHT_LEG):
        heel = -unit(bones[:, foot])
        world[:, hip] = _limb_rotation(world[:, pelvis], bones, knee, ankle, bend=-Z, middle=Z - Y, hint=heel)
        swing(knee, ankle)
        swing(ankle, foot)
    for _, collar, shoulder, elbow, wrist in (LEFT_ARM, RIGHT_ARM):
        swing(collar, shoulder)
        middle = unit(OFFSETS[elbow]) + 0.5 * (Z - Y)
        world[:, shoulder] = _limb_rotation(world[:, collar], bones, elbow, wrist, bend=Z, middle=middle)
        swing(elbow, wrist)
    if bones.shape[1] == HAND_JOINT_COUNT:
        world[:, WRISTS], world[:, FINGERS] = finger_rotations(bones[:, FINGERS])
    return world


def _rigid_rotation(bones: np.ndarray, body: Joint) -> np.ndarray:
    left, right, above = RIGID_BODIES[body]
    # The hips hang below the pelvis and the collars stand above the chest; either way they lengthen the lever.
    lever = np.sign(OFFSETS[[above, left, right], 1]) * [1, 0.5, 0.5]
    return aim(
        lever @ OFFSETS[[above, left, right]],
        OFFSETS[left] - OFFSETS[right],
        lever @ bones[:, [above, left, right]],
        bones[:, left] - bones[:, right],
    )


def _limb_rotation(
    parent: np.ndarray,
    bones: np.ndarray,
    hinge: Joint,
    end: Joint,
    bend: np.ndarray,
    middle: np.ndarray,
    hint: np.ndarray | None = None,
) -> np.ndarray:
    """The rotation of a thigh or upper arm, rolled so that the limb folds the way that is `bend` in the T-pose.

    `middle` is the middle of the bone's range: a roll measured from there is undefined only where no limb can point.
    A straight limb shows no roll, so it takes that of the frames around it, or the `hint` of where it would fold.
    """
    upper = unit(bones[:, hinge])
    unrolled = parent @ arc(middle, rotate(parent.mT, upper)) @ arc(OFFSETS[hinge], middle)
    ahead = rotate(unrolled, bend)
    aside = cross(upper, ahead)

    def as_roll(direction: np.ndarray) -> np.ndarray:
        return (dot(direction, ahead) + 1j * dot(direction, aside))[:, 0]

    lower = unit(bones[:, end])
    fold = as_roll(lower)
    angle = np.degrees(np.arctan2(length(across(lower, upper)), dot(lower, upper)))[:, 0]
    # A slight fold the wrong way is an overstretched joint, not a limb rolled by half a turn.
    backwards = ramp(np.cos(np.angle(fold)), 0.3, -0.5)
    seen = ramp(angle - 20 * backwards, 4, 30) * np.exp(1j * np.angle(fold))
    guess = 0.02 if hint is None else 0.02 + 0.1 * as_roll(hint)
    nearby = gaussian_filter1d(seen, _ROLL_SMOOTHING_FRAMES, mode="nearest")
    unseen = 1 - np.abs(seen)
    roll = np.unwrap(np.angle(seen + unseen * (nearby + guess)))
    roll = (roll + unseen * (gaussian_filter1d(roll, _ROLL_SMOOTHING_FRAMES, mode="nearest") - roll))[:, None]
    return aim(OFFSETS[hinge], bend, upper, np.cos(roll) * ahead + np.sin(roll) * aside)
