"""EMAGE's gesture metrics on our skeleton. `joints` is (frames, 22 or 52, 3), metres, at 20 fps."""

from collections.abc import Sequence

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from scipy.linalg import eigh
from scipy.signal import argrelmin

from motionupg.body.kinematics import solve_rotations
from motionupg.body.skeleton import BODY_JOINT_COUNT, FPS, Joint
from motionupg.body.transforms import resample
from motionupg.evaluation.beats import alignment
from motionupg.evaluation.metrics import require

RATE = 30
TRIMMED_SECONDS = 2
UPPER_BODY = [Joint.SPINE1, Joint.SPINE2, Joint.SPINE3, *range(Joint.NECK, BODY_JOINT_COUNT)]
BEAT_REACH_FRAMES = 7
SLOWEST_BEAT = 0.1
SIGMA_SECONDS = 0.3
WINDOW = 16
LATENTS = 240
TRAINING_WINDOWS = 3000


def rooted(joints: np.ndarray) -> np.ndarray:
    """At 30 fps, with the pelvis neither moving nor turning."""
    joints = resample(joints.astype(np.float64), FPS, RATE)
    pelvis, rotations = solve_rotations(joints[:, :BODY_JOINT_COUNT])
    return (joints - pelvis[:, None]) @ rotations[:, Joint.PELVIS]


def l1_diversity(poses: np.ndarray) -> float:
    """How far all coordinates together stray from their means in a frame. poses: from `rooted`."""
    return float(np.abs(poses - poses.mean(axis=0)).sum(axis=(1, 2)).mean())


def joint_speeds(poses: np.ndarray) -> np.ndarray:
    """(frames, 22), m/s. poses: from `rooted`."""
    return np.linalg.norm(np.gradient(poses[:, :BODY_JOINT_COUNT], axis=0), axis=-1) * RATE


def beat_constancy(poses: np.ndarray, onsets: np.ndarray, mean_speeds: np.ndarray) -> float:
    """BC. poses: from `rooted`; onsets: seconds, in the sound without its first and last two. NaN if there are none."""
    trimmed, scores = TRIMMED_SECONDS * RATE, []
    for speed, usual in zip(joint_speeds(poses).T[UPPER_BODY], mean_speeds[UPPER_BODY], strict=True):
        (beats,) = argrelmin(speed[trimmed:-trimmed], order=BEAT_REACH_FRAMES)
        # The published code reads the speed two seconds before the beat. A joint that is fixed to the pelvis has none.
        scores.append(alignment(onsets, beats[speed[beats] > max(SLOWEST_BEAT * usual, 1e-4)] / RATE, SIGMA_SECONDS))
    return float(np.mean(scores))


class GestureEncoder:
    """Stands in for FGD's published encoder: as that does, it gives 240 values for 16 frames of 6D rotations.

    It is the best linear autoencoder of the training clips. That has a closed form, so it needs no seed and no file.
    """

    def __init__(self, clips: Sequence[np.ndarray]) -> None:
        each = -(-TRAINING_WINDOWS // max(len(clips), 1))
        pieces = [own[:: -(-len(own) // each)].copy() for own in map(_windows, clips) if len(own)]
        require("FGD's encoder", sum(map(len, pieces)), 2, "stretches of training speech")
        windows = np.concatenate([own.reshape(len(own), -1) for own in pieces])
        self.mean = windows.mean(axis=0)
        windows -= self.mean
        # There are fewer windows than columns, so the smaller problem is the one between windows.
        largest = max(len(windows) - LATENTS, 0), len(windows) - 1
        energies, mixes = eigh(windows @ windows.T, subset_by_index=largest)
        kept = energies > 1e-9 * max(energies[-1], 1)
        axes = windows.T @ mixes[:, kept] / np.sqrt(energies[kept])
        # An axis has no sign of its own, and cached batches from any machine must agree.
        self.axes = axes * np.sign(axes.sum(axis=0))

    def __call__(self, joints: np.ndarray) -> np.ndarray:
        """(windows, up to 240)"""
        return (_windows(joints)[::WINDOW].reshape(-1, len(self.mean)) - self.mean) @ self.axes


def _windows(joints: np.ndarray) -> np.ndarray:
    """(starts, 6 for each joint, 16)"""
    _, rotations = solve_rotations(resample(joints.astype(np.float64), FPS, RATE))
    rows = rotations[..., :2, :].reshape(len(rotations), -1).astype(np.float64)
    return sliding_window_view(rows, WINDOW, axis=0) if len(rows) >= WINDOW else np.zeros((0, rows.shape[1], WINDOW))
