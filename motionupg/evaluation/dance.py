"""The published dance metrics, slips included, since scores are compared with theirs.

`joints` is (frames, 22, 3), metres, at the protocol's frame rate.
"""

from typing import NamedTuple

import numpy as np
from scipy.ndimage import convolve1d, gaussian_filter1d
from scipy.signal import argrelmin
from scipy.spatial.distance import pdist

from motionupg.body.rotations import Y, cross, dot, length, unit
from motionupg.body.skeleton import BODY_JOINT_COUNT, FPS
from motionupg.body.skeleton import Joint as J
from motionupg.body.transforms import resample
from motionupg.evaluation.beats import alignment
from motionupg.evaluation.metrics import fid, require


class DanceProtocol(NamedTuple):
    name: str
    fps: int
    frames: int
    """Features are of this many frames at most."""
    from_pelvis: bool
    """Whether the other joints are taken relative to each frame's pelvis."""


PROTOCOLS = {
    "lodge": DanceProtocol("LODGE", 30, 1024, from_pelvis=True),
    "bailando": DanceProtocol("Bailando", 60, 1200, from_pelvis=False),
}
# The published code assumes these rates, whatever the motion's own.
KINETIC_RATE, GEOMETRIC_RATE = 60, 120
HUMERUS, SHOULDERS, HIPS = 0.25684, 0.39085, 0.11925
SMOOTHING_FRAMES, SIGMA_FRAMES = 5, 3


def dance_features(joints: np.ndarray, protocol: DanceProtocol) -> dict[str, np.ndarray]:
    """joints: at 20 fps, as for `beat_align_score`."""
    joints = _at_rate(joints, protocol)[: protocol.frames]
    joints = joints - joints[0, J.PELVIS]
    if protocol.from_pelvis:
        joints[:, 1:] -= joints[:, :1]
    return {"kinetic": kinetic_features(joints), "geometric": geometric_features(joints)}


def kinetic_features(joints: np.ndarray) -> np.ndarray:
    """(66,): each joint's horizontal and vertical energy, and the size of its acceleration."""
    velocity = np.diff(joints, axis=0) * KINETIC_RATE
    # The published code misplaces a bracket here, which makes the figure depend on position.
    acceleration = (velocity[1:] - joints[1:-1] + joints[:-2] * KINETIC_RATE) * KINETIC_RATE
    energy = _running_mean(velocity, len(velocity)) ** 2
    values = energy[..., 0] + energy[..., 2], energy[..., 1], length(_running_mean(acceleration, len(velocity)))
    return np.stack([value.mean(axis=0).ravel() for value in values], axis=1).ravel()


def _running_mean(values: np.ndarray, frames: int) -> np.ndarray:
    """Over those of five frames that have a value."""
    padded = np.pad(values, [(0, frames - len(values)), (0, 0), (0, 0)])
    counts = convolve1d((np.arange(frames) < len(values)) * 1.0, np.ones(5), mode="constant")
    return convolve1d(padded, np.ones(5), axis=0, mode="constant") / counts[:, None, None]


def geometric_features(joints: np.ndarray) -> np.ndarray:
    """(32,): the share of frames that pass each of Müller's tests, as the AIST++ API has them."""
    at, velocity = joints[1:].swapaxes(0, 1), np.diff(joints, axis=0).swapaxes(0, 1) * GEOMETRIC_RATE
    speed, height = np.linalg.norm(velocity, axis=-1), at[..., 1] - at[..., 1].min(axis=0)

    def along(vectors: np.ndarray, direction: np.ndarray) -> np.ndarray:
        return dot(vectors, unit(direction)).ravel()

    def off_plane(of: np.ndarray, a: J, b: J, c: J, joint: J) -> np.ndarray:
        return along(of[joint] - of[a], cross(at[c] - at[a], at[b] - at[a]))

    def beyond(of: np.ndarray, a: J, b: J, origin: J, joint: J) -> np.ndarray:
        return along(of[joint] - of[origin], at[b] - at[a])

    def angled(first: np.ndarray, second: np.ndarray, low: float, high: float) -> np.ndarray:
        degrees = np.degrees(np.arccos(along(unit(first), second).clip(-1, 1)))
        return (low < degrees) & (degrees < high)

    def bent(root: J, middle: J, end: J) -> np.ndarray:
        return angled(at[root] - at[middle], at[end] - at[middle], 0, 110)

    down = at[J.PELVIS] - at[J.NECK]
    tests = [
        off_plane(velocity, J.NECK, J.RIGHT_HIP, J.LEFT_HIP, J.RIGHT_WRIST) > 1.8 * HUMERUS,
        off_plane(velocity, J.NECK, J.LEFT_HIP, J.RIGHT_HIP, J.LEFT_WRIST) > 1.8 * HUMERUS,
        beyond(at, J.SPINE3, J.NECK, J.NECK, J.RIGHT_WRIST) > 0.2 * HUMERUS,
        beyond(at, J.SPINE3, J.NECK, J.NECK, J.LEFT_WRIST) > 0.2 * HUMERUS,
        *[beyond(velocity, J.SPINE1, J.SPINE3, J.SPINE1, J.SPINE3) > 1.8 * HUMERUS] * 2,
        bent(J.RIGHT_SHOULDER, J.RIGHT_ELBOW, J.RIGHT_WRIST),
        bent(J.LEFT_SHOULDER, J.LEFT_ELBOW, J.LEFT_WRIST),
        beyond(at, J.LEFT_SHOULDER, J.RIGHT_SHOULDER, J.LEFT_WRIST, J.RIGHT_WRIST) > 2.5 * SHOULDERS,
        beyond(velocity, J.LEFT_WRIST, J.RIGHT_WRIST, J.LEFT_WRIST, J.RIGHT_WRIST) > 1.4 * HUMERUS,
        beyond(velocity, J.RIGHT_WRIST, J.PELVIS, J.RIGHT_WRIST, J.LEFT_WRIST) > 1.4 * HUMERUS,
        beyond(velocity, J.LEFT_WRIST, J.PELVIS, J.LEFT_WRIST, J.RIGHT_WRIST) > 1.4 * HUMERUS,
        speed[J.RIGHT_WRIST] > 2.5 * HUMERUS,
        speed[J.LEFT_WRIST] > 2.5 * HUMERUS,
        off_plane(at, J.PELVIS, J.LEFT_HIP, J.LEFT_FOOT, J.RIGHT_ANKLE) > 0.38 * HUMERUS,
        off_plane(at, J.PELVIS, J.RIGHT_HIP, J.RIGHT_FOOT, J.LEFT_ANKLE) > 0.38 * HUMERUS,
        height[J.RIGHT_ANKLE] > 1.2 * HUMERUS,
        height[J.LEFT_ANKLE] > 1.2 * HUMERUS,
        beyond(at, J.LEFT_HIP, J.RIGHT_HIP, J.LEFT_ANKLE, J.RIGHT_ANKLE) > 2.1 * HIPS,
        bent(J.RIGHT_HIP, J.RIGHT_KNEE, J.RIGHT_ANKLE),
        bent(J.LEFT_HIP, J.LEFT_KNEE, J.LEFT_ANKLE),
        speed[J.RIGHT_ANKLE] > 2.5 * HUMERUS,
        speed[J.LEFT_ANKLE] > 2.5 * HUMERUS,
        angled(down, at[J.RIGHT_ELBOW] - at[J.RIGHT_SHOULDER], 25, 180),
        angled(down, at[J.LEFT_ELBOW] - at[J.LEFT_SHOULDER], 25, 180),
        angled(down, at[J.RIGHT_KNEE] - at[J.RIGHT_HIP], 50, 180),
        angled(down, at[J.LEFT_KNEE] - at[J.LEFT_HIP], 50, 180),
        off_plane(at, J.RIGHT_ANKLE, J.NECK, J.LEFT_ANKLE, J.PELVIS) > 0.5 * HUMERUS,
        angled(down, Y, 70, 110),
        height[J.RIGHT_WRIST] < 1.2 * HUMERUS,
        height[J.LEFT_WRIST] < 1.2 * HUMERUS,
        speed[J.PELVIS] > 2.3 * HUMERUS,
    ]
    return np.mean(tests, axis=1)


def feature_fid(real: np.ndarray, generated: np.ndarray) -> float:
    """FID_k or FID_g. real, generated: (dances, features)."""
    require("FID_k and FID_g", min(len(real), len(generated)), 2, "dances")
    return fid(_standardised(real, real), _standardised(generated, real))


def feature_diversity(real: np.ndarray, generated: np.ndarray) -> float:
    """DIV_k or DIV_g: the mean distance over all pairs of generated dances."""
    require("DIV_k and DIV_g", min(len(real), len(generated)), 2, "dances")
    return float(pdist(_standardised(generated, real)).mean())


def _standardised(features: np.ndarray, real: np.ndarray) -> np.ndarray:
    """A feature that no real dance varies in is dropped: the published code would multiply it by 1e10."""
    varies = real.std(axis=0) > 1e-8
    return ((features - real.mean(axis=0)) / (real.std(axis=0) + 1e-10))[:, varies]


def kinematic_beats(joints: np.ndarray, protocol: DanceProtocol) -> np.ndarray:
    """The seconds at which the body, at 20 fps, is slowest."""
    speed = np.linalg.norm(np.diff(_at_rate(joints, protocol), axis=0), axis=-1).mean(axis=1)
    return argrelmin(gaussian_filter1d(speed, SMOOTHING_FRAMES))[0] / protocol.fps


def beat_align_score(joints: np.ndarray, beats: np.ndarray, protocol: DanceProtocol) -> float:
    """BAS. joints: (frames, 22 or 52, 3) at 20 fps; beats: the music's, in seconds. NaN if there are none."""
    return alignment(beats[beats < len(joints) / FPS], kinematic_beats(joints, protocol), SIGMA_FRAMES / protocol.fps)


def _at_rate(joints: np.ndarray, protocol: DanceProtocol) -> np.ndarray:
    return resample(joints[:, :BODY_JOINT_COUNT].astype(np.float64), FPS, protocol.fps)
