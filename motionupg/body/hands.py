"""Hands apart from the body that carries them."""

import numpy as np

from motionupg.body.fingers import REST, curl, fit_fingers
from motionupg.body.kinematics import bones_of, world_rotations
from motionupg.body.rotations import rotate
from motionupg.body.skeleton import BODY_JOINT_COUNT, FINGERS, HAND_JOINT_COUNT, SIDE_SIGNS, WRISTS

POSE_WIDTH = FINGERS[0].size * 3

# Degrees of curl, by finger and segment. A slack hand closes more and more towards its little finger.
_RELAXED = np.radians([(22, 35, 12), (30, 40, 16), (38, 35, 22), (34, 42, 20), (20, 8, 22)])
RELAXED_FINGERS = np.stack([curl(_RELAXED[:, segment]) for segment in range(3)], axis=2).reshape(-1, 3, 3)
"""(30, 3, 3): the local rotations of the finger joints of two slack hands."""


def hand_poses(joints: np.ndarray) -> np.ndarray:
    """joints: (frames, 52, 3) -> (frames, 2, 45) float32, metres: each hand's 15 joints from its wrist, left first.

    The axes are the forearm's: in a T-pose they are the world's. The right hand is mirrored to look like a left one.
    """
    if np.shape(joints)[1:] != (HAND_JOINT_COUNT, 3):
        raise ValueError(f"hand poses need joints of shape (frames, {HAND_JOINT_COUNT}, 3), not {np.shape(joints)}")
    hands = joints[:, FINGERS.reshape(2, -1)] - joints[:, WRISTS, None]
    return (hands @ _forearms(joints) * SIDE_SIGNS[:, None]).reshape(-1, 2, POSE_WIDTH).astype(np.float32)


def attach_hands(joints: np.ndarray, poses: np.ndarray) -> np.ndarray:
    """joints: (frames, 22 or 52, 3); poses: as from `hand_poses` -> that body with those hands, (frames, 52, 3).

    Palms take their standard shape and fingers their exact lengths, however rough the poses are.
    """
    if np.shape(poses) != (len(joints), 2, POSE_WIDTH):
        raise ValueError(f"hand poses must have the shape ({len(joints)}, 2, {POSE_WIDTH}), not {np.shape(poses)}")
    hands = np.reshape(poses, (-1, *REST.shape)) * SIDE_SIGNS[:, None, None]
    hands = fit_fingers(np.diff(hands, axis=3, prepend=0)).cumsum(axis=3)
    hands = rotate(_forearms(joints)[:, :, None, None], hands) + joints[:, WRISTS, None, None]
    return np.concatenate([joints[:, :BODY_JOINT_COUNT], hands.reshape(len(joints), -1, 3)], axis=1, dtype=np.float32)


def _forearms(joints: np.ndarray) -> np.ndarray:
    """(frames, 2, 3, 3). They come from the body alone, so a hand's pose holds the turn of its wrist."""
    return world_rotations(bones_of(joints[:, :BODY_JOINT_COUNT]))[:, WRISTS]
