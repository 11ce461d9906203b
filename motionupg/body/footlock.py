"""Hold planted feet still and swinging ones clear of the floor, by bending and swinging the legs."""

import numpy as np
from scipy.ndimage import convolve1d, grey_opening

from motionupg.body.features import CONTACT_JOINTS
from motionupg.body.floor import ANKLE_HEIGHT, ANKLES, FEET, HIPS, KNEES, TOE_HEIGHT, envelope, keep_above_floor
from motionupg.body.rotations import X, Y, Z, across, arc, cross, dot, length, ramp, rotate, unit
from motionupg.body.skeleton import FPS

LOOK_AHEAD = 12
"""No frame of the result depends on input more than this many frames after it."""

_MAX_HOLD = 0.08
_MAX_CROUCH = 0.03
_SWING_CLEARANCE = 0.05
_MAX_KNEE_CHANGE = np.radians(25)
_STRAIGHTEST = np.radians(6)
# The share of a foot's correction that is left after each frame in the air.
_RELEASE = 0.6


def lock_feet(joints: np.ndarray, contacts: np.ndarray | None = None) -> np.ndarray:
    """joints: (frames, 22 or 52, 3), metres, with the floor at 0 -> the same with planted feet held still, float32.

    contacts: (frames, 4) from 0 to 1, as in the features. They can only release a foot: HumanML3D's contacts have no
    height test, so they also hold at the top of a jump. Bones keep their lengths.
    """
    joints = np.array(joints, dtype=np.float64)
    heel_and_toe = joints[:, CONTACT_JOINTS].reshape(-1, 2, 2, 3)
    steps = np.diff(heel_and_toe, axis=0, append=heel_and_toe[-1:])
    steps[-1] = steps[max(len(steps) - 2, 0)]
    clearance = heel_and_toe[..., 1] - [ANKLE_HEIGHT, TOE_HEIGHT]
    speed = length(steps * (X + 2 * Y + Z))[..., 0] * FPS
    grip = ramp(speed, 0.9, 0.45) * ramp(clearance, 0.06, 0.03)
    if contacts is not None:
        if np.shape(contacts) != (len(joints), len(CONTACT_JOINTS)):
            raise ValueError(f"contacts must have the shape ({len(joints)}, 4), not {np.shape(contacts)}")
        grip *= ramp(np.reshape(contacts, grip.shape), 0.3, 0.6)
    # A foot that is low and slow for a single frame is only passing.
    planted = grey_opening(grip.max(axis=2), size=(2, 1), mode="nearest")
    # A foot rolls over its heel or its toe, so the one that moves less shows how far it slips.
    pivot = (grip + 1e-9) / (speed + 0.02) ** 2
    slip = across((pivot[..., None] * steps).sum(axis=2) / pivot.sum(axis=2)[..., None], Y)
    sole = clearance.min(axis=2)
    settle = _smooth(-sole * np.where(sole < 0, 1, planted * ramp(sole, 0.05, 0.025)))
    rise = settle + _clear_floor(clearance[..., 1] + settle, steps[..., 1, :], planted)
    _reach_for(joints, joints[:, ANKLES] + _hold(slip, planted) + rise[..., None] * Y, planted)
    return keep_above_floor(joints).astype(np.float32)


def _smooth(values: np.ndarray) -> np.ndarray:
    return convolve1d(values, [0.25, 0.5, 0.25], axis=0, mode="nearest")


def _clear_floor(toes: np.ndarray, steps: np.ndarray, planted: np.ndarray) -> np.ndarray:
    """(frames, 2): how far to lift a foot that swings past the planted one with its toe scraping the floor.

    toes: their clearances. Two feet that slide together are not hidden this way.
    """
    speed = length(across(steps, Y))[..., 0] * FPS
    swinging = ramp(np.minimum(speed, np.concatenate([speed[:1], speed[:-1]])), 0.3, 0.6) * planted[:, ::-1]
    # A toe that is low for a single frame is only leaving or landing.
    wanted = grey_opening(np.maximum(_SWING_CLEARANCE - toes, 0) * swinging, size=(2, 1), mode="nearest")
    return np.maximum(wanted, _smooth(wanted)) * (1 - planted)


def _hold(slip: np.ndarray, planted: np.ndarray) -> np.ndarray:
    """(frames, 2, 3): the shift that undoes each foot's slip since it landed, and fades once it has left."""
    shifts = np.zeros(planted.shape, dtype=complex)
    slips = (slip[..., 0] + 1j * slip[..., 2]) * planted
    kept = _RELEASE + (1 - _RELEASE) * planted
    for foot in range(2):
        shift, history = 0j, []
        for step, keep in zip(slips[:, foot].tolist(), kept[:, foot].tolist(), strict=True):
            history.append(shift)
            shift = shift * keep - step
            shift /= max(abs(shift) / _MAX_HOLD, 1)
        shifts[:, foot] = history
    return shifts.real[..., None] * X + shifts.imag[..., None] * Z


def _reach_for(joints: np.ndarray, targets: np.ndarray, planted: np.ndarray) -> None:
    """Move the ankles, in place, to the targets (frames, 2, 3). The feet keep their directions."""
    thigh, shin = joints[:, KNEES] - joints[:, HIPS], joints[:, ANKLES] - joints[:, KNEES]
    foot = joints[:, FEET] - joints[:, ANKLES]
    # A straight leg does not show its hinge, but its foot does.
    hinge = unit(across(cross(unit(thigh), unit(shin)) + 0.3 * cross(unit(foot), unit(shin)), unit(shin)), default=X)
    behind = cross(hinge, shin)
    cos, sin = dot(thigh, shin), -dot(thigh, behind)
    bend, squares, product = np.arctan2(sin, cos), dot(thigh, thigh) + dot(shin, shin), 2 * np.hypot(cos, sin) + 1e-12
    straightest = np.minimum(np.abs(bend), _STRAIGHTEST)

    beyond = length(targets - joints[:, HIPS]) - np.sqrt(squares + product * np.cos(straightest))
    crouch = envelope(np.clip(beyond[..., 0] * planted, 0, _MAX_CROUCH).max(axis=1), reach=2)
    joints[..., 1] -= crouch[:, None]

    reach = targets - joints[:, HIPS]
    wanted = np.maximum(np.arccos(np.clip((dot(reach, reach) - squares) / product, -1, 1)), straightest)
    # Near full stretch a millimetre of reach is worth degrees of knee, so the knee follows smoothly, and not far.
    change = _smooth(np.clip(wanted - np.abs(bend), -_MAX_KNEE_CHANGE, _MAX_KNEE_CHANGE))
    change = np.maximum(change, np.minimum(-bend, 0))
    shin = np.cos(change) * shin + np.sin(change) * behind
    swing = arc(thigh + shin, reach)
    joints[:, KNEES] = joints[:, HIPS] + rotate(swing, thigh)
    joints[:, ANKLES] = joints[:, KNEES] + rotate(swing, shin)
    joints[:, FEET] = joints[:, ANKLES] + foot
