"""Geometric tests of whether a motion does a named thing.

A check maps `joints` (frames, 22, 3), metres, and a side to an amount, scaled so that 1 is the pass mark. Several
conditions are joined by taking the least of their amounts. The thresholds suit HumanML3D's skeleton, and share
nothing with the describer, so that a model cannot pass by learning the describer's own boundaries.
"""

from collections.abc import Callable

import numpy as np
from scipy.ndimage import minimum_filter1d
from scipy.signal import find_peaks

from motionupg.body.rotations import turn_about_y
from motionupg.body.skeleton import FPS, Joint
from motionupg.body.transforms import facing

STANDING_PELVIS = 0.93
ARM_LENGTH = 0.52
RUNNING_SPEED = 2.0
SIGN = {"left": 1, "right": -1}
FEET = [Joint.LEFT_ANKLE, Joint.LEFT_FOOT, Joint.RIGHT_ANKLE, Joint.RIGHT_FOOT]


def other(side: str) -> str:
    return "right" if side == "left" else "left"


def _joint(joints: np.ndarray, side: str, name: str) -> np.ndarray:
    return joints[:, Joint[f"{side.upper()}_{name}"]]


def _as_seen(joints: np.ndarray, vectors: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """The leftward, upward and forward parts of one vector a frame."""
    left, up, forward = turn_about_y(vectors, -facing(joints)).T
    return left, up, forward


def _arm(joints: np.ndarray, side: str) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    return _as_seen(joints, _joint(joints, side, "WRIST") - _joint(joints, side, "SHOULDER"))


def _held(*amounts: np.ndarray, seconds: float = 0.25) -> float:
    """The most that all the per-frame amounts reach together for that long."""
    frames = max(1, round(seconds * FPS))
    return float(minimum_filter1d(np.min(amounts, axis=0), frames, mode="constant", cval=-np.inf).max())


def _travel(joints: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Metres covered leftward and forward by each frame, as the person sees it."""
    pelvis = joints[:, Joint.PELVIS]
    left, _, forward = _as_seen(joints, np.diff(pelvis, axis=0, prepend=pelvis[:1]))
    return left.cumsum(), forward.cumsum()


def _top_speed(joints: np.ndarray) -> float:
    """Metres a second over the fastest half second."""
    path, lag = joints[:, Joint.PELVIS, ::2], min(FPS // 2, len(joints) - 1)
    return float(np.linalg.norm(path[lag:] - path[:-lag], axis=1).max() * FPS / lag)


def _stepping(joints: np.ndarray) -> float:
    """The gap between the ankles changes by 15 cm, which tells steps from gliding."""
    left, _, forward = _as_seen(joints, _joint(joints, "left", "ANKLE") - _joint(joints, "right", "ANKLE"))
    return float(max(np.ptp(left), np.ptp(forward)) / 0.15)


def _goes(joints: np.ndarray, along: np.ndarray, across: np.ndarray, metres: float) -> float:
    furthest = along.argmax()
    return float(min(along[furthest] / max(metres, abs(across[furthest])), _stepping(joints)))


def walks_forward(joints: np.ndarray, side: str) -> float:
    """Steps 0.8 m forward, further than sideways, below running speed."""
    left, forward = _travel(joints)
    return min(_goes(joints, forward, left, 0.8), 2 - _top_speed(joints) / RUNNING_SPEED)


def walks_backward(joints: np.ndarray, side: str) -> float:
    """Steps 0.6 m backward, further than sideways."""
    left, forward = _travel(joints)
    return _goes(joints, -forward, left, 0.6)


def steps_sideways(joints: np.ndarray, side: str) -> float:
    """Steps 0.5 m to that side, further than forward or back."""
    left, forward = _travel(joints)
    return _goes(joints, SIGN[side] * left, forward, 0.5)


def runs(joints: np.ndarray, side: str) -> float:
    """Steps 1.5 m forward and reaches 2 m/s for half a second."""
    left, forward = _travel(joints)
    return min(_goes(joints, forward, left, 1.5), _top_speed(joints) / RUNNING_SPEED)


def jumps(joints: np.ndarray, side: str) -> float:
    """The pelvis peaks 10 cm above standing height and comes down, with both feet 6 cm off the floor."""
    height = joints[:, Joint.PELVIS, 1]
    peaks, found = find_peaks(height, prominence=0.01, wlen=FPS)
    clearance = joints[peaks][:, FEET, 1].min(axis=1)
    amounts = [(height[peaks] - STANDING_PELVIS) / 0.1, found["prominences"] / 0.1, clearance / 0.06]
    return float(np.min(amounts, axis=0).max(initial=0))


def turns(joints: np.ndarray, side: str) -> float:
    """Faces 60 degrees further to that side than at first."""
    heading = np.unwrap(facing(joints))
    return float((SIGN[side] * (heading - heading[0])).max() / np.radians(60))


def turns_around(joints: np.ndarray, side: str) -> float:
    """Turns 135 degrees either way."""
    return float(np.ptp(np.unwrap(facing(joints))) / np.radians(135))


def raises_hand(joints: np.ndarray, side: str) -> float:
    """Holds the wrist at shoulder height or above."""
    return _held(1 + _arm(joints, side)[1] / ARM_LENGTH)


def hand_overhead(joints: np.ndarray, side: str) -> float:
    """Holds the wrist 5 cm above the head joint."""
    return _held(1 + (_joint(joints, side, "WRIST")[:, 1] - joints[:, Joint.HEAD, 1] - 0.05) / ARM_LENGTH)


def waves(joints: np.ndarray, side: str) -> float:
    """The wrist changes direction four times, by 3 cm or more, while at most 15 cm below the shoulder."""
    arm = _arm(joints, side)
    raised = arm[1] > -0.15
    return (
        max(sum(int(raised[find_peaks(way * axis, prominence=0.03)[0]].sum()) for way in (1, -1)) for axis in arm) / 4
    )


def reaches_forward(joints: np.ndarray, side: str) -> float:
    """Holds the wrist 35 cm in front of the shoulder."""
    return _held(_arm(joints, side)[2] / 0.35)


def arm_out(joints: np.ndarray, side: str) -> float:
    """Holds the wrist 38 cm out to the side of the shoulder for 0.5 s."""
    return _held(SIGN[side] * _arm(joints, side)[0] / 0.38, seconds=0.5)


def punches(joints: np.ndarray, side: str) -> float:
    """Within 0.3 s the arm gets 12 cm longer, ending ahead, 38 cm out and within 25 cm of shoulder height."""
    left, up, forward = _arm(joints, side)
    length = np.linalg.norm([left, up, forward], axis=0)
    shortest_lately = minimum_filter1d(length, 7, origin=3, mode="nearest")
    thrust = (length - shortest_lately) / 0.12
    return _held(np.hypot(left, forward) / 0.38, forward / 0.15, 2 - np.abs(up) / 0.25, thrust, seconds=0)


def kicks(joints: np.ndarray, side: str) -> float:
    """The ankle swings 48 cm out from the hip, not behind it, 8 cm above the other ankle. A ball is kicked that low."""
    ankle = _joint(joints, side, "ANKLE")
    left, _, forward = _as_seen(joints, ankle - _joint(joints, side, "HIP"))
    lift = ankle[:, 1] - _joint(joints, other(side), "ANKLE")[:, 1]
    return _held(np.hypot(left, np.maximum(forward, 0)) / 0.48, lift / 0.08, seconds=0)


def lifts_leg(joints: np.ndarray, side: str) -> float:
    """Holds the ankle 20 cm above the other ankle for 0.4 s."""
    return _held((_joint(joints, side, "ANKLE") - _joint(joints, other(side), "ANKLE"))[:, 1] / 0.2, seconds=0.4)


def _lowered(joints: np.ndarray) -> np.ndarray:
    return (STANDING_PELVIS - joints[:, Joint.PELVIS, 1]) / 0.25


def _trunk(joints: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    return _as_seen(joints, joints[:, Joint.NECK] - joints[:, Joint.PELVIS])


def _feet_ahead(joints: np.ndarray) -> np.ndarray:
    ankles = (_joint(joints, "left", "ANKLE") + _joint(joints, "right", "ANKLE")) / 2
    return _as_seen(joints, ankles - joints[:, Joint.PELVIS])[2]


def crouches(joints: np.ndarray, side: str) -> float:
    """Holds the pelvis 25 cm below standing height, within 30 cm of the ankles front to back."""
    return _held(_lowered(joints), 2 - np.abs(_feet_ahead(joints)) / 0.3)


def sits(joints: np.ndarray, side: str) -> float:
    """For 0.5 s the pelvis is 25 cm below standing height, the ankles 15 cm ahead of it and the trunk up."""
    return _held(_lowered(joints), _feet_ahead(joints) / 0.15, _trunk(joints)[1] / 0.35, seconds=0.5)


def bends_over(joints: np.ndarray, side: str) -> float:
    """Holds the trunk 45 degrees forward, with the pelvis at least 40 cm off the floor."""
    _, up, forward = _trunk(joints)
    tilt = np.where((forward > 0) | (up < 0), np.arctan2(np.abs(forward), up), 0)
    return _held(tilt / np.radians(45), joints[:, Joint.PELVIS, 1] / 0.4)


def stands_still(joints: np.ndarray, side: str) -> float:
    """Upright throughout, with no joint more than 15 cm from its usual place."""
    drift = np.linalg.norm(joints - np.median(joints, axis=0), axis=-1)[:, : len(Joint)].max()
    return float(min(2 - drift / 0.15, joints[:, Joint.PELVIS, 1].min() / 0.8, _trunk(joints)[1].min() / 0.4))


Check = Callable[[np.ndarray, str], float]
SIDED: tuple[Check, ...] = (
    steps_sideways,
    turns,
    raises_hand,
    hand_overhead,
    waves,
    reaches_forward,
    arm_out,
    punches,
    kicks,
    lifts_leg,
)
UNSIDED: tuple[Check, ...] = (
    walks_forward,
    walks_backward,
    runs,
    jumps,
    turns_around,
    crouches,
    sits,
    bends_over,
    stands_still,
)
CHECKS = {check.__name__: check for check in SIDED + UNSIDED}
