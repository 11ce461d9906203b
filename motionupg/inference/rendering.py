"""From codes to finished joints, a block at a time, in memory that does not grow with the motion."""

import numpy as np

from motionupg.body.features import LAYOUT, body_features, features_to_joints
from motionupg.body.footlock import lock_feet
from motionupg.body.grounding import stop_gliding, stop_hovering
from motionupg.body.kinematics import fit_skeleton
from motionupg.body.placing import onto
from motionupg.body.rotations import ramp
from motionupg.body.skeleton import FPS
from motionupg.body.transforms import start_at_origin
from motionupg.codecs.configuration import FRAMES_PER_STEP

REACH_STEPS = 10
"""How far the decoder is shown the codes on either side of a block. Its true reach, 14, adds next to nothing."""

_FADE_FRAMES = 8
# A planted foot is held where it landed, however long ago that was.
_LOCK_FRAMES = 20 * FPS


class Renderer:
    """One motion's frames. Those near the end of what has been decoded are held back until more is known."""

    def __init__(self, frames: int, locks_feet: bool, keeps_height: bool = False) -> None:
        """keeps_height: for a body that may stand on something: an edited take's, or one that is told to climb."""
        self.frames, self.locks_feet, self.keeps_height = frames, locks_feet, keeps_height
        self.given_out = 0
        self._first = 0
        self._joints = self._contacts = self._held_back = np.zeros(0)

    @property
    def first_step(self) -> int:
        """The step from which the next block must be decoded."""
        return max(self.given_out // FRAMES_PER_STEP - REACH_STEPS, 0)

    def render(self, features: np.ndarray) -> np.ndarray:
        """features: decoded from `first_step` on -> the frames that are now final, (frames, 22 or 52, 3)."""
        features = features[self.given_out - self.first_step * FRAMES_PER_STEP :]
        joints = fit_skeleton(features_to_joints(features))
        if self.locks_feet:
            joints = stop_gliding(joints)
        contacts = body_features(features)[:, LAYOUT.contacts].clip(0, 1)
        past = self.given_out - self._first
        if past:
            guessed = self._joints[past:]
            joints = np.concatenate([self._joints[:past], _faded(guessed, onto(joints[0], guessed[0])(joints))])
            contacts = np.concatenate([self._contacts[:past], contacts])
        else:
            joints = start_at_origin(joints)
        finished = joints
        if self.locks_feet:
            finished = lock_feet(joints if self.keeps_height else stop_hovering(joints), contacts)
        new = _faded(self._held_back, finished[past:])

        known = self.given_out + len(new)
        ahead = min(known // FRAMES_PER_STEP // 2, REACH_STEPS) * FRAMES_PER_STEP
        count = (self.frames if known >= self.frames else known - ahead) - self.given_out
        dropped = max(past + count - _LOCK_FRAMES, 0)
        self._joints, self._contacts, self._held_back = joints[dropped:], contacts[dropped:], new[count:]
        self._first += dropped
        self.given_out += count
        return new[:count].astype(np.float32)


def _faded(guessed: np.ndarray, joints: np.ndarray) -> np.ndarray:
    """The joints, setting out from the earlier guess at them, which the frames before were made to lead into."""
    count = min(len(guessed), _FADE_FRAMES)
    if not count:
        return joints
    share = ramp(np.arange(count), 0, count)[:, None, None]
    return np.concatenate([fit_skeleton(guessed[:count] + share * (joints[:count] - guessed[:count])), joints[count:]])
