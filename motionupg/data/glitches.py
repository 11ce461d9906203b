"""Capture faults that no body could have performed, and that a model would learn to repeat."""

from typing import NamedTuple

import numpy as np
from scipy.ndimage import find_objects, label, median_filter

from motionupg.body.floor import ANKLES, FEET
from motionupg.body.skeleton import BODY_JOINT_COUNT, FPS, JOINT_NAMES, Joint

# Metres a second. In CMU's training takes, clean landings jolt the pelvis by up to 3, and punches and baseball
# pitches jolt a hand by up to 14, and the feet of a kip-up come to 17.
FASTEST_JOINT = 22.0
HARDEST_JOLT = 18.0
HARDEST_PELVIS_JOLT = 7.0
LONGEST_HOVER = 1.5


class Glitch(NamedTuple):
    """A fault in the step from `frame` to the next."""

    frame: int
    cause: str

    def __str__(self) -> str:
        return f"{self.cause} at {self.frame / FPS:g} s"


def find_glitches(joints: np.ndarray) -> list[Glitch]:
    """joints: (frames, 22 or 52, 3), metres. Fingers are not judged."""
    body = joints[:, :BODY_JOINT_COUNT]
    return _jumps(body) + _hovering(body)


def _jumps(joints: np.ndarray) -> list[Glitch]:
    """A jolt is the change of a joint's velocity from one frame to the next."""
    velocity = np.diff(joints, axis=0) * FPS
    speed = np.linalg.norm(velocity, axis=-1)
    limits = np.where(np.arange(len(JOINT_NAMES)) == Joint.PELVIS, HARDEST_PELVIS_JOLT, HARDEST_JOLT)
    jolted = np.linalg.norm(np.diff(velocity, axis=0), axis=-1) > limits
    # A jolt lies between two steps, and the faster of them is the fault.
    quickens = speed[1:] > speed[:-1]
    broken = speed > FASTEST_JOINT
    broken[1:] |= jolted & quickens
    broken[:-1] |= jolted & ~quickens
    return [Glitch(int(frame), _cause(broken[frame], speed[frame])) for frame in np.flatnonzero(broken.any(axis=1))]


def _cause(broken: np.ndarray, speed: np.ndarray) -> str:
    joint = Joint.PELVIS if broken[Joint.PELVIS] else int(np.argmax(speed * broken))
    return f"the {JOINT_NAMES[joint].replace('_', ' ')} jumps {speed[joint] / FPS:.2f} m in one frame"


def _hovering(joints: np.ndarray) -> list[Glitch]:
    """Where a broken root height leaves a body that should lie, kneel or crawl on the floor drifting above it.

    Whoever is on stairs or a platform stands on a still foot, or has the pelvis higher than when standing on the
    floor. Whoever sits, lies or swims on furniture, or falls on a mat, has a pelvis that keeps returning to one
    level, and does not then sink through it.
    """
    longest = round(LONGEST_HOVER * FPS)
    if len(joints) < longest:
        return []
    pelvis, lowest, feet = joints[:, Joint.PELVIS, 1], joints[..., 1].min(axis=1), joints[:, ANKLES + FEET]
    still = np.linalg.norm(np.gradient(feet, axis=0), axis=-1) * FPS < 0.4
    standing = (still & (feet[..., 1] < pelvis[:, None] - 0.6)).any(axis=1)
    glitches = []
    for (run,) in find_objects(label((lowest > 0.08) & ~standing)[0]):
        height = np.median(lowest[run])
        lies = np.median(np.abs(joints[run, Joint.NECK, 1] - pelvis[run])) < 0.25
        if run.stop - run.start < longest or height < (0.15 if lies else 0.2) or pelvis[run].max() > 1.05:
            continue
        # A reflection would count the flight that opens a fall twice.
        drift = np.ptp(median_filter(pelvis[run], longest + 1, mode="wrap"))
        sinking = np.median(pelvis[run]) - pelvis[run.start : run.stop + longest].min()
        if max(drift, sinking) > 0.14:
            cause = f"the body hovers {height:.2f} m above the floor"
            glitches += [Glitch(frame, cause) for frame in range(run.start, run.stop)]
    return glitches
