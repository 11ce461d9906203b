"""Which clips can be given a synthetic soundtrack: dances, gestures, and standing still."""

import re
from collections.abc import Sequence

import numpy as np
from scipy.ndimage import label, uniform_filter1d

from motionupg.body.floor import ANKLES, FEET
from motionupg.body.skeleton import FPS, WRISTS, Joint
from motionupg.data.timing import RESTING_ARMS, arm_speed, body_speed

SHORTEST_FRAMES = 4 * FPS

_SHORTEST_STILLNESS = 3 * FPS // 2
_WORDS = {
    "dance": r"danc|salsa|ballet|waltz|charleston|lambada|cha.?cha|tango|boogie|groov|macarena|shimm|disco\b",
    "gesture": r"\btalk|convers|explain|explan|signal|story|gestur|gesticul|speak|speech|\bargu|quarrel|lectur|scold"
    r"|communicat|shrug|direct\w* traffic|rhyme|sign language",
    "still": r"\bstand|\bstood|\bidle|\bwait|\bstill\b",
}


def roles_named(captions: Sequence[str]) -> list[str]:
    """Those of dance, gesture and still that the captions allow."""
    text = " ".join(captions).lower()
    return [role for role, words in _WORDS.items() if re.search(words, text)]


def fitting_span(role: str, joints: np.ndarray) -> slice | None:
    """The longest span in which the motion is what its captions promise. joints: (frames, 22 or 52, 3)."""
    runs, count = label({"dance": _dancing, "gesture": _gesturing, "still": _still}[role](joints))
    if not count:
        return None
    frames = np.flatnonzero(runs == np.bincount(runs)[1:].argmax() + 1)
    if len(frames) < (_SHORTEST_STILLNESS if role == "still" else SHORTEST_FRAMES):
        return None
    path = joints[frames, Joint.PELVIS, ::2]
    if np.linalg.norm(path - path.mean(axis=0), axis=1).max() > (1.2 if role == "dance" else 0.4):
        return None
    if role == "gesture" and (arm_speed(joints)[frames] > RESTING_ARMS).mean() < 0.5:
        return None
    return slice(frames[0], frames[-1] + 1)


def _dancing(joints: np.ndarray) -> np.ndarray:
    speed = uniform_filter1d(body_speed(joints), FPS)
    # A jump that is slowed down floats.
    grounded = joints[:, FEET, 1].min(axis=1) < 0.2
    return (speed > 0.13) & (speed < 2) & grounded & _upright(joints, pelvis=0.55, back=0.25)


def _gesturing(joints: np.ndarray) -> np.ndarray:
    """Hands before the body or beside it, as in talk, and not overhead or spread wide."""
    wrists = joints[:, WRISTS]
    modest = (wrists[..., 1].max(axis=1) < joints[:, Joint.HEAD, 1] + 0.08) & (_apart(wrists) < 1.2)
    return _standing(joints) & modest & (uniform_filter1d(arm_speed(joints), FPS) < 1.2)


def _still(joints: np.ndarray) -> np.ndarray:
    hands_low = joints[:, WRISTS, 1].max(axis=1) < joints[:, Joint.PELVIS, 1] + 0.1
    return _standing(joints) & hands_low & (body_speed(joints) < 0.08) & (arm_speed(joints) < RESTING_ARMS)


def _standing(joints: np.ndarray) -> np.ndarray:
    stepping = np.linalg.norm(np.gradient(joints[:, ANKLES], axis=0), axis=-1).mean(axis=1) * FPS
    planted = (uniform_filter1d(stepping, FPS) < 0.25) & (_apart(joints[:, ANKLES]) < 0.55)
    return planted & (joints[:, FEET, 1].min(axis=1) < 0.08) & _upright(joints, pelvis=0.8, back=0.44)


def _upright(joints: np.ndarray, pelvis: float, back: float) -> np.ndarray:
    """Whether the pelvis is this high, and the neck this far above it."""
    return (joints[:, Joint.PELVIS, 1] > pelvis) & (joints[:, Joint.NECK, 1] - joints[:, Joint.PELVIS, 1] > back)


def _apart(pair: np.ndarray) -> np.ndarray:
    return np.linalg.norm(pair[:, 0] - pair[:, 1], axis=-1)
