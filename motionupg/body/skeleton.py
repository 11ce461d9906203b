"""HumanML3D's skeleton of 22 joints, and the 52 that add fingers to it: metres, Y up, facing +Z, left at +X."""

from enum import IntEnum
from itertools import pairwise

import numpy as np

FPS = 20


class Joint(IntEnum):
    PELVIS = 0
    LEFT_HIP = 1
    RIGHT_HIP = 2
    SPINE1 = 3
    LEFT_KNEE = 4
    RIGHT_KNEE = 5
    SPINE2 = 6
    LEFT_ANKLE = 7
    RIGHT_ANKLE = 8
    SPINE3 = 9
    LEFT_FOOT = 10
    RIGHT_FOOT = 11
    NECK = 12
    LEFT_COLLAR = 13
    RIGHT_COLLAR = 14
    HEAD = 15
    LEFT_SHOULDER = 16
    RIGHT_SHOULDER = 17
    LEFT_ELBOW = 18
    RIGHT_ELBOW = 19
    LEFT_WRIST = 20
    RIGHT_WRIST = 21


JOINT_NAMES = tuple(joint.name.lower() for joint in Joint)

LEFT_LEG = (Joint.PELVIS, Joint.LEFT_HIP, Joint.LEFT_KNEE, Joint.LEFT_ANKLE, Joint.LEFT_FOOT)
RIGHT_LEG = (Joint.PELVIS, Joint.RIGHT_HIP, Joint.RIGHT_KNEE, Joint.RIGHT_ANKLE, Joint.RIGHT_FOOT)
SPINE = (Joint.PELVIS, Joint.SPINE1, Joint.SPINE2, Joint.SPINE3, Joint.NECK, Joint.HEAD)
LEFT_ARM = (Joint.SPINE3, Joint.LEFT_COLLAR, Joint.LEFT_SHOULDER, Joint.LEFT_ELBOW, Joint.LEFT_WRIST)
RIGHT_ARM = (Joint.SPINE3, Joint.RIGHT_COLLAR, Joint.RIGHT_SHOULDER, Joint.RIGHT_ELBOW, Joint.RIGHT_WRIST)
CHAINS = (LEFT_LEG, RIGHT_LEG, SPINE, LEFT_ARM, RIGHT_ARM)

_PARENT = {child: int(parent) for chain in CHAINS for parent, child in pairwise(chain)}
PARENTS = tuple(_PARENT.get(joint, -1) for joint in Joint)

# Each joint from its parent, in a T-pose with flat feet. The bone lengths, and the shapes of pelvis and chest, are
# those of HumanML3D's reference clip, which is not quite symmetric.
OFFSETS = np.array(
    [
        (0.0, 0.0, 0.0),  # pelvis
        (0.061394, -0.081425, -0.015000),  # left_hip
        (-0.058734, -0.091650, -0.015000),  # right_hip
        (-0.007809, 0.130431, -0.015398),  # spine1
        (0.0, -0.393623, 0.0),  # left_knee
        (0.0, -0.390188, 0.0),  # right_knee
        (0.0, 0.140410, 0.028082),  # spine2
        (0.0, -0.432433, 0.0),  # left_ankle
        (0.0, -0.425643, 0.0),  # right_ankle
        (0.0, 0.057080, 0.005708),  # spine3
        (0.0, -0.048000, 0.135109),  # left_foot
        (0.0, -0.048000, 0.141499),  # right_foot
        (-0.006664, 0.217197, -0.030000),  # neck
        (0.066138, 0.116384, -0.031353),  # left_collar
        (-0.077655, 0.116384, -0.031353),  # right_collar
        (0.0, 0.090072, 0.050040),  # head
        (0.130377, 0.018000, 0.0),  # left_shoulder
        (-0.121660, 0.018000, 0.0),  # right_shoulder
        (0.256840, 0.0, 0.0),  # left_elbow
        (-0.263092, 0.0, 0.0),  # right_elbow
        (0.266012, 0.0, 0.0),  # left_wrist
        (-0.269876, 0.0, 0.0),  # right_wrist
    ]
)
BONE_LENGTHS = np.linalg.norm(OFFSETS, axis=1)

# The HAND_ tables are for all 52 joints. They begin with the body's, so `table[:count]` serves either skeleton.
FINGER_NAMES = ("index", "middle", "pinky", "ring", "thumb")
HAND_JOINT_NAMES = JOINT_NAMES + tuple(
    f"{side}_{finger}{segment}" for side in ("left", "right") for finger in FINGER_NAMES for segment in (1, 2, 3)
)
BODY_JOINT_COUNT, HAND_JOINT_COUNT = len(JOINT_NAMES), len(HAND_JOINT_NAMES)
JOINT_COUNTS = (BODY_JOINT_COUNT, HAND_JOINT_COUNT)

WRISTS = [Joint.LEFT_WRIST, Joint.RIGHT_WRIST]
FINGERS = np.arange(BODY_JOINT_COUNT, HAND_JOINT_COUNT).reshape(2, len(FINGER_NAMES), 3)
"""The joints by side (left first), finger and segment (knuckle first)."""
KNUCKLES = FINGERS[..., 0]
HAND_PARENTS = PARENTS + tuple(
    int(parent)
    for wrist, hand in zip(WRISTS, FINGERS, strict=True)
    for finger in hand
    for parent in (wrist, *finger[:2])
)

OTHER_SIDE = {"left": "right", "right": "left"}
HAND_MIRRORED = tuple(
    HAND_JOINT_NAMES.index("_".join(OTHER_SIDE.get(word, word) for word in name.split("_")))
    for name in HAND_JOINT_NAMES
)

SIDE_SIGNS = np.array([(1, 1, 1), (-1, 1, 1)])
"""Multiplies a vector of the left side, and gives that of each side."""

# A generic adult's left hand, flat and palm down. The last offset of each finger leads to its tip, which is no joint.
_LEFT_HAND = np.array(
    [
        [(0.096, 0.0, 0.022), (0.036, 0.0, 0.0), (0.023, 0.0, 0.0), (0.021, 0.0, 0.0)],  # index
        [(0.100, 0.002, 0.0), (0.038, 0.0, 0.0), (0.025, 0.0, 0.0), (0.022, 0.0, 0.0)],  # middle
        [(0.083, -0.007, -0.040), (0.026, 0.0, 0.0), (0.018, 0.0, 0.0), (0.019, 0.0, 0.0)],  # pinky
        [(0.094, -0.001, -0.021), (0.034, 0.0, 0.0), (0.024, 0.0, 0.0), (0.022, 0.0, 0.0)],  # ring
        [(0.032, -0.016, 0.024), (0.027, -0.006, 0.024), (0.0225, -0.005, 0.020), (0.018, -0.004, 0.016)],  # thumb
    ]
)
_HANDS = _LEFT_HAND * SIDE_SIGNS[:, None, None]
FINGERTIPS = _HANDS[:, :, 3]
HAND_OFFSETS = np.vstack([OFFSETS, _HANDS[:, :, :3].reshape(-1, 3)])
