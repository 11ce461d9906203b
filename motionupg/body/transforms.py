"""Whole-clip changes of side, place and frame rate."""

import numpy as np
from scipy.ndimage import convolve1d

from motionupg.body.rotations import LEVEL, turn_about_y
from motionupg.body.skeleton import HAND_MIRRORED, Joint

# The low-pass filter: where it halves the signal, as a share of the new rate, and its reach in new frames.
_CUTOFF = 0.42
_REACH = 6


def mirror_joints(joints: np.ndarray) -> np.ndarray:
    """joints: (..., 22 or 52, 3) -> the same motion with left and right exchanged."""
    mirrored = joints[..., HAND_MIRRORED[: joints.shape[-2]], :]
    mirrored[..., 0] *= -1
    return mirrored


def facing(joints: np.ndarray) -> np.ndarray:
    """joints: (..., 22 or 52, 3) -> the angle from +Z, leftwards in radians, that hips and shoulders face."""
    left = joints[..., [Joint.LEFT_HIP, Joint.LEFT_SHOULDER], :].sum(axis=-2)
    right = joints[..., [Joint.RIGHT_HIP, Joint.RIGHT_SHOULDER], :].sum(axis=-2)
    return np.arctan2(right[..., 2] - left[..., 2], left[..., 0] - right[..., 0])


def start_at_origin(joints: np.ndarray) -> np.ndarray:
    """joints: (frames, 22 or 52, 3) -> the clip moved along the floor so that it starts at the origin, facing +Z."""
    return turn_about_y(joints - joints[0, Joint.PELVIS] * LEVEL, -facing(joints[0])).astype(joints.dtype)


def resample(joints: np.ndarray, source_fps: float, target_fps: float) -> np.ndarray:
    """joints: (frames, ...) -> the same span at another rate, without what is too quick for that rate to show."""
    if not (0 < source_fps < np.inf and 0 < target_fps < np.inf):
        raise ValueError(f"frame rates must be positive, not {source_fps} and {target_fps}")
    if source_fps == target_fps or len(joints) < 2:
        return joints.copy()
    stride = source_fps / target_fps
    times = np.arange(int((len(joints) - 1) / stride + 1e-6) + 1) * stride
    smooth = _low_pass(joints, stride) if stride > 1 else joints
    if stride == round(stride):
        return smooth[:: round(stride)].copy()
    # scipy.interpolate takes a third of a second to import, which most commands have no need to wait for.
    from scipy.interpolate import make_interp_spline

    return make_interp_spline(np.arange(len(joints)), smooth, k=min(3, len(joints) - 1))(times).astype(joints.dtype)


def _low_pass(values: np.ndarray, stride: float) -> np.ndarray:
    reach = round(_REACH * stride)
    kernel = np.sinc(np.arange(-reach, reach + 1) * 2 * _CUTOFF / stride) * np.kaiser(2 * reach + 1, 4)
    # An odd reflection carries the speed past the ends, so the first and last frames stay where they are.
    padded = np.pad(values, [(reach, reach)] + [(0, 0)] * (values.ndim - 1), mode="reflect", reflect_type="odd")
    return convolve1d(padded, kernel / kernel.sum(), axis=0)[reach:-reach]
