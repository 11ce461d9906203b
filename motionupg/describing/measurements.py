"""What the states and the operators both measure on a clip, in the body's own frame."""

import numpy as np

from motionupg.body.rotations import LEVEL, dot, length, turn_about_y
from motionupg.body.skeleton import FPS, SIDE_SIGNS, Joint
from motionupg.body.transforms import facing
from motionupg.motion.plan import SNIPPET_FRAMES

OUT, UP, FRONT = range(3)


def snippet_count(frames: int) -> int:
    """A last snippet counts when at least half of it is there, as it does for a plan's times."""
    return max(1, (frames + SNIPPET_FRAMES // 2) // SNIPPET_FRAMES)


class Measurements:
    """joints: (frames, 22, 3), metres, with the floor at 0.

    Positions are taken from the point on the floor under the pelvis, along left, up and forward. A limb's arrays
    have an axis for left and right, and their first coordinate points outwards, so one rule serves both sides.
    """

    def __init__(self, joints: np.ndarray) -> None:
        joints = np.asarray(joints, dtype=np.float64)
        if joints.ndim != 3 or len(joints) == 0 or joints.shape[1] < len(Joint) or joints.shape[2] != 3:
            raise ValueError(f"joints must have the shape (frames, {len(Joint)}, 3), not {joints.shape}")
        if not np.isfinite(joints).all():
            raise ValueError("the joints hold values that are not finite")
        self.count = snippet_count(len(joints))
        self.world = joints[: self.count * SNIPPET_FRAMES, : len(Joint)]
        self._starts = np.arange(self.count) * SNIPPET_FRAMES
        self._sizes = np.minimum(len(self.world) - self._starts, SNIPPET_FRAMES)

        heading = facing(self.world)
        root = self.world[:, Joint.PELVIS]
        self.local = turn_about_y(self.world - (root * LEVEL)[:, None], -heading[:, None])
        self.pelvis, self.chest, self.neck, self.head = (
            self.local[:, joint] for joint in (Joint.PELVIS, Joint.SPINE3, Joint.NECK, Joint.HEAD)
        )
        self.hips, self.knees, self.ankles, self.toes = map(
            self._pair, (Joint.LEFT_HIP, Joint.LEFT_KNEE, Joint.LEFT_ANKLE, Joint.LEFT_FOOT)
        )
        self.shoulders, self.elbows, self.wrists = map(
            self._pair, (Joint.LEFT_SHOULDER, Joint.LEFT_ELBOW, Joint.LEFT_WRIST)
        )
        self.knee_angles = angle(self.hips, self.knees, self.ankles)
        self.elbow_angles = angle(self.shoulders, self.elbows, self.wrists)

        self.turn = self.mean((step(heading) + np.pi) % (2 * np.pi) - np.pi) * SNIPPET_FRAMES
        """Radians to the left in each snippet."""
        self.travel = self.mean(turn_about_y(step(root), -heading)) * SNIPPET_FRAMES
        """Metres to the left, up and forward in each snippet."""
        self.torso = self.mean(self.neck - self.pelvis)
        self.pelvis_height = self.mean(self.pelvis[:, UP])
        self.clearance = self.toes[..., UP].min(axis=1)
        """The lower toe's height in each frame."""
        self.speeds = size(step(self.world)) * FPS
        """Of each joint in each frame, metres a second."""

    def _pair(self, left: Joint) -> np.ndarray:
        return self.local[:, left : left + 2] * SIDE_SIGNS

    def mean(self, values: np.ndarray) -> np.ndarray:
        """values: (frames, ...) -> (snippets, ...), like `most` and `least`. Of booleans, the share that is true."""
        return (np.add.reduceat(values, self._starts, dtype=np.float64).T / self._sizes).T

    def most(self, values: np.ndarray) -> np.ndarray:
        return np.maximum.reduceat(values, self._starts)

    def least(self, values: np.ndarray) -> np.ndarray:
        return np.minimum.reduceat(values, self._starts)

    def mostly(self, holds: np.ndarray) -> np.ndarray:
        return self.mean(holds) > 0.65

    def retraced(self, values: np.ndarray) -> np.ndarray:
        """How far a value goes there and back again within each snippet and its neighbours."""
        steps = step(values)
        return (around(self.mean(np.abs(steps))) - np.abs(around(self.mean(steps)))) * SNIPPET_FRAMES / 2


def step(values: np.ndarray) -> np.ndarray:
    """The change from each frame to the next; the last frame repeats the one before."""
    if len(values) < 2:
        return np.zeros_like(values)
    steps = values[1:] - values[:-1]
    return np.concatenate([steps, steps[-1:]])


def size(vectors: np.ndarray) -> np.ndarray:
    return length(vectors)[..., 0]


def angle(first: np.ndarray, middle: np.ndarray, last: np.ndarray) -> np.ndarray:
    """Degrees at the middle joint; 180 is straight."""
    a, b = first - middle, last - middle
    return np.degrees(np.arccos(np.clip(dot(a, b)[..., 0] / np.maximum(size(a) * size(b), 1e-9), -1, 1)))


def earlier(values: np.ndarray) -> np.ndarray:
    """Each snippet's predecessor; zero before the first."""
    shifted = np.zeros_like(values)
    shifted[1:] = values[:-1]
    return shifted


def later(values: np.ndarray) -> np.ndarray:
    return earlier(values[::-1])[::-1]


def around(values: np.ndarray) -> np.ndarray:
    """The sum over each snippet and its neighbours; for booleans, whether any holds."""
    total = values.copy()
    total[1:] += values[:-1]
    total[:-1] += values[1:]
    return total


def run_sums(values: np.ndarray, holds: np.ndarray) -> np.ndarray:
    """For each snippet where `holds` is true, the sum of the values over its unbroken run; else 0."""
    labels = np.cumsum(holds & ~earlier(holds)) * holds
    return np.bincount(labels, values * holds)[labels]


def either_way(leftwards: np.ndarray) -> np.ndarray:
    """(n,) towards the left -> (n, 2) towards the left and towards the right."""
    return leftwards[:, None] * SIDE_SIGNS[:, OUT]
