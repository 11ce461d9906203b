"""What feature metrics miss. `joints` is (frames, 22 or 52, 3), metres, with the floor at 0. Only the body counts."""

import numpy as np
from scipy.ndimage import uniform_filter1d

from motionupg.body.hands import hand_poses
from motionupg.body.skeleton import BODY_JOINT_COUNT, FPS, Joint

CONTACT_HEIGHT = 0.05
SKATING_SPEED = 0.5


def foot_skating(joints: np.ndarray) -> float:
    """The share of steps in which a toe stays under 5 cm and moves at over 0.5 m/s, also averaged over five steps."""
    toes = joints[:, [Joint.LEFT_FOOT, Joint.RIGHT_FOOT]]
    low = toes[..., 1] < CONTACT_HEIGHT
    speed = np.linalg.norm(np.diff(toes[..., ::2], axis=0), axis=-1) * FPS
    moving = np.minimum(speed, uniform_filter1d(speed, 5, axis=0, mode="constant")) > SKATING_SPEED
    return float((low[:-1] & low[1:] & moving).any(axis=1).mean())


def penetration(joints: np.ndarray) -> float:
    """Millimetres by which the lowest joint is under the floor, averaged over frames."""
    return float(1000 * np.maximum(-joints[:, :BODY_JOINT_COUNT, 1].min(axis=1), 0).mean())


def floating(joints: np.ndarray) -> float:
    """Millimetres by which the lowest joint is above contact height, averaged over frames."""
    return float(1000 * np.maximum(joints[:, :BODY_JOINT_COUNT, 1].min(axis=1) - CONTACT_HEIGHT, 0).mean())


def jerk(joints: np.ndarray) -> float:
    """The mean size of the joints' third derivative, in m/s³."""
    return float(np.linalg.norm(np.diff(joints[:, :BODY_JOINT_COUNT], 3, axis=0), axis=-1).mean() * FPS**3)


def world_error(reference: np.ndarray, joints: np.ndarray) -> float:
    """The mean distance between corresponding joints, in millimetres."""
    return _millimetres(joints[:, :BODY_JOINT_COUNT] - reference[:, :BODY_JOINT_COUNT])


def root_error(reference: np.ndarray, joints: np.ndarray) -> float:
    """The same with each pelvis subtracted, over the other joints. An error of heading counts."""
    errors = joints[:, :BODY_JOINT_COUNT] - reference[:, :BODY_JOINT_COUNT]
    return _millimetres(errors[:, 1:] - errors[:, [Joint.PELVIS]])


def finger_error(reference: np.ndarray, joints: np.ndarray) -> float:
    """The same over the 30 finger joints, from their wrists and in their forearms' axes. Both have 52 joints."""
    return _millimetres((hand_poses(joints) - hand_poses(reference)).reshape(-1, 3))


def _millimetres(errors: np.ndarray) -> float:
    return float(1000 * np.linalg.norm(errors, axis=-1).mean())


PHYSICS = {"foot_skating": foot_skating, "penetration_mm": penetration, "floating_mm": floating, "jerk": jerk}
