"""Constructed motion whose content is known. Each function returns joints (frames, 22, 3) float32 at 20 fps."""

import numpy as np
from scipy.spatial.transform import Rotation

from motionupg.body.floor import ANKLE_HEIGHT
from motionupg.body.kinematics import forward_kinematics
from motionupg.body.rotations import turn_about_y
from motionupg.body.skeleton import FPS, LEFT_LEG, OFFSETS, PARENTS, RIGHT_LEG, Joint

PELVIS_HEIGHT = ANKLE_HEIGHT - OFFSETS[list(LEFT_LEG[1:4]), 1].sum()
ARMS_DOWN = {Joint.LEFT_SHOULDER: (0, 0, -80), Joint.RIGHT_SHOULDER: (0, 0, 80)}


def clock(seconds):
    return np.arange(round(seconds * FPS)) / FPS


def ease(times, start, end):
    share = np.clip((times - start) / (end - start), 0, 1)
    return share * share * (3 - 2 * share)


def _columns(values, frames):
    return np.stack([np.broadcast_to(value, frames) for value in values], axis=1).astype(float)


def pose(frames, angles=None, root=(0, PELVIS_HEIGHT, 0)):
    """`angles`: joint -> degrees about x, then y, then z; those and the root's x, y, z are numbers or one a frame."""
    rotations = np.tile(np.eye(3), (frames, len(Joint), 1, 1))
    for joint, degrees in (ARMS_DOWN | (angles or {})).items():
        rotations[:, joint] = Rotation.from_euler("xyz", _columns(degrees, frames), degrees=True).as_matrix()
    return forward_kinematics(_columns(root, frames), rotations)


def _leg_angles(leg, ahead, height):
    """The angles that put a flat foot `ahead` of its hip, with the pelvis `height` above its sole."""
    _, hip, knee, ankle, _ = leg
    thigh, shin = -OFFSETS[knee, 1], -OFFSETS[ankle, 1]
    down = height + OFFSETS[hip, 1] - ANKLE_HEIGHT
    reach = np.minimum(np.hypot(ahead, down), thigh + shin - 1e-9)
    bend = 180 - np.degrees(np.arccos((thigh**2 + shin**2 - reach**2) / (2 * thigh * shin)))
    lift = np.degrees(np.arctan2(ahead, down) + np.arccos((thigh**2 + reach**2 - shin**2) / (2 * thigh * reach)))
    return {hip: (-lift, 0, 0), knee: (bend, 0, 0), ankle: (lift - bend, 0, 0)}


def standing(seconds=2.0):
    return pose(len(clock(seconds)))


def walking(seconds=4.0, speed=1.0, lift=0.1):
    """Along +Z, or backwards if the speed is negative. Each foot is exactly still for 0.6 s of every second."""
    times = clock(seconds)
    height = PELVIS_HEIGHT - 0.015 - 0.055 * speed**2 * np.cos(2 * np.pi * (times - 0.05)) ** 2
    swing = 25 * speed * np.cos(2 * np.pi * times)
    angles = {
        Joint.LEFT_SHOULDER: (0, swing, -80),
        Joint.RIGHT_SHOULDER: (0, swing, 80),
        Joint.LEFT_ELBOW: (0, -20, 0),
        Joint.RIGHT_ELBOW: (0, 20, 0),
    }
    for leg, lag in ((LEFT_LEG, 0), (RIGHT_LEG, 0.5)):
        phase = (times + lag) % 1
        carried = ease(phase, 0.6, 1)
        angles |= _leg_angles(leg, speed * (0.3 - phase + carried), height - lift * np.sin(np.pi * carried))
    return pose(len(times), angles, (0, height, speed * times))


def turning(seconds=4.0, degrees=180.0):
    """On the spot, to the left; to the right if the angle is negative."""
    joints = standing(seconds)
    return turn_about_y(joints, np.radians(np.linspace(0, degrees, len(joints)))[:, None]).astype(np.float32)


def raising_hand(seconds=3.0, side="left", start=0.5, end=1.5):
    """The hand goes out and up above the head between `start` and `end`, and stays there."""
    times = clock(seconds)
    joint, sign = (Joint.LEFT_SHOULDER, 1) if side == "left" else (Joint.RIGHT_SHOULDER, -1)
    return pose(len(times), {joint: (0, 0, sign * (160 * ease(times, start, end) - 80))})


def jumping(seconds=2.0, height=0.3):
    """Crouches, leaves the floor at 0.7 s, and lands in the same place."""
    times = clock(seconds)
    flight = np.sqrt(8 * height / 9.81)
    air = np.maximum(9.81 / 2 * (times - 0.7) * (0.7 + flight - times), 0)
    crouch = (
        ease(times, 0.1, 0.5) - ease(times, 0.5, 0.7) + ease(times - flight, 0.7, 0.9) - ease(times - flight, 0.9, 1.3)
    )
    hips = PELVIS_HEIGHT - 0.2 * crouch
    return pose(len(times), _leg_angles(LEFT_LEG, 0, hips) | _leg_angles(RIGHT_LEG, 0, hips), (0, hips + air, 0))


def crawling(seconds=4.0, speed=0.4):
    """On hands and knees, along +Z."""
    times = clock(seconds)
    swing = 15 * np.sin(2 * np.pi * times)
    angles = {
        Joint.PELVIS: (85, 0, 0),
        Joint.LEFT_HIP: (swing - 85, 0, 0),
        Joint.RIGHT_HIP: (-swing - 85, 0, 0),
        Joint.LEFT_KNEE: (90 - swing, 0, 0),
        Joint.RIGHT_KNEE: (90 + swing, 0, 0),
        Joint.LEFT_ANKLE: (60, 0, 0),
        Joint.RIGHT_ANKLE: (60, 0, 0),
        Joint.LEFT_SHOULDER: (0, -85, swing),
        Joint.RIGHT_SHOULDER: (0, 85, swing),
    }
    return pose(len(times), angles, (0, 0.44, speed * times))


def lying(seconds=2.0):
    """On the back, with the feet towards +Z."""
    angles = {Joint.PELVIS: (-90, 0, 0), Joint.LEFT_ANKLE: (30, 0, 0), Joint.RIGHT_ANKLE: (30, 0, 0)}
    return pose(len(clock(seconds)), angles, (0, 0.07, 0))


def bone_lengths(joints):
    return np.linalg.norm(joints[:, 1:] - joints[:, list(PARENTS[1:])], axis=-1)
