"""Keep arms and legs from flipping about their own length."""

import numpy as np
from scipy.ndimage import gaussian_filter1d

from motionupg.body.kinematics import bones_of, chain_bones, solve_rotations
from motionupg.body.rotations import dot, rotate, unit
from motionupg.body.skeleton import FPS, OFFSETS, Joint
from motionupg.body.turns import from_vectors, to_vectors

_TOPS = [Joint.LEFT_HIP, Joint.RIGHT_HIP, Joint.LEFT_SHOULDER, Joint.RIGHT_SHOULDER]
_HINGES = [Joint.LEFT_KNEE, Joint.RIGHT_KNEE, Joint.LEFT_ELBOW, Joint.RIGHT_ELBOW]
_ENDS = [Joint.LEFT_ANKLE, Joint.RIGHT_ANKLE, Joint.LEFT_WRIST, Joint.RIGHT_WRIST]
_FASTEST = np.radians(400)  # a second
_SPREAD_SECONDS = 0.15
_ROUNDS = 4


def steady_rolls(joints: np.ndarray) -> np.ndarray:
    """joints: (frames, 22 or 52, 3) at 20 fps -> the same, with any sudden roll of a limb spread over half a second.

    A generated elbow or knee can pass through straight and fold another way, which only a flip of the limb explains.
    The forearm or shin is swung about the bone above it, so nothing moves but hands and feet, and those only then.
    """
    for _ in range(_ROUNDS):
        angles = roll_corrections(solve_rotations(joints)[1][:, _TOPS], unit(OFFSETS[_HINGES]), FPS)
        if not angles.any():
            break
        bones = bones_of(joints)
        bones[:, _ENDS] = rotate(from_vectors(angles * unit(bones[:, _HINGES])), bones[:, _ENDS])
        joints = chain_bones(bones)
    return joints


def roll_corrections(rotations: np.ndarray, axes: np.ndarray, fps: float) -> np.ndarray:
    """rotations: (frames, bones, 3, 3) -> (frames, bones, 1), radians about their axes, that spread sudden rolls."""
    earlier = np.concatenate([rotations[:1], rotations[:-1]])
    rolls = dot(to_vectors(earlier.mT @ rotations), axes)
    excess = np.cumsum(rolls - rolls.clip(-_FASTEST / fps, _FASTEST / fps), axis=0)
    return gaussian_filter1d(excess, _SPREAD_SECONDS * fps, axis=0, mode="nearest") - excess
