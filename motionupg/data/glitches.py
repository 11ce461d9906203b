"""Capture faults that no body could have performed, and that a model would learn to repeat."""

from typing import NamedTuple

import numpy as np

from motionupg.body.skeleton import FPS, JOINT_NAMES, Joint

# Metres a second. In CMU's training takes, clean landings jolt the pelvis by up to 3, and punches and baseball
# pitches jolt a hand by up to 14, and the feet of a kip-up come to 17.
FASTEST_JOINT = 22.0
HARDEST_JOLT = 18.0
HARDEST_PELVIS_JOLT = 7.0


class Glitch(NamedTuple):
    """A fault in the step from `frame` to the next."""

    frame: int
    cause: str

    def __str__(self) -> str:
        return f"{self.cause} at {self.frame / FPS:g} s"


def find_glitches(joints: np.ndarray) -> list[Glitch]:
    """joints: (frames, 22, 3), metres. A jolt is the change of a joint's velocity from one frame to the next."""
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
