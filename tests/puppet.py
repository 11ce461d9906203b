"""A stick figure that acts out the prompt checks, so that their answers are known by construction."""

import numpy as np

from motionupg.body.skeleton import OFFSETS, PARENTS, Joint

SIDES = {"left": 1, "right": -1}
# Leftward and forward metres a second.
TRAVEL = {"walks_forward": (0, 1.0), "walks_backward": (0, -0.7), "runs": (0, 3.0), "steps_sideways": (0.5, 0)}
# Where the straight arm points: outwards, up, forward.
ARMS = {
    "raises_hand": (0.3, 1, 0.3),
    "hand_overhead": (0.1, 1, 0),
    "waves": (0.5, 0.8, 0),
    "reaches_forward": (0, 0, 1),
    "arm_out": (1, 0, 0),
    "punches": (0, 0, 1),
}
# Degrees forward of straight down, for the thigh and the shin.
LEGS = {"kicks": (80, 80), "lifts_leg": (85, 0), "crouches": (70, -45), "sits": (88, 0)}


def perform(seconds, *actions):
    """actions: (check, side, start s, end s). Returns (frames, 22, 3) at 20 fps."""
    time = np.arange(round(seconds * 20)) / 20
    zero = np.zeros_like(time)
    velocity, turn, hop, tilt = np.zeros((len(time), 2)), zero.copy(), zero.copy(), zero.copy()
    arms = {side: np.tile([0.1, -1.0, 0.0], (len(time), 1)) for side in SIDES}
    folds = {side: zero.copy() for side in SIDES}
    legs = {side: np.zeros((len(time), 2)) for side in SIDES}
    for name, named, start, end in actions:
        on = (time >= start) & (time < end)
        ease = np.clip(np.minimum(time - start, end - time) / 0.5, 0, 1)[:, None]
        if name in TRAVEL:
            velocity[on] = np.multiply(TRAVEL[name], (SIDES.get(named, 1), 1))
        if name in ("turns", "turns_around"):
            turn += on * SIDES.get(named, 2) * np.pi / 2 / on.sum()
        if name == "jumps":
            hop += np.maximum(0, 0.3 - 4.9 * (time - (start + end) / 2) ** 2)
        if name == "bends_over":
            tilt += ease[:, 0] * 1.3
        for side, sign in SIDES.items():
            if name in TRAVEL:
                legs[side] += (on * sign * 20 * np.sin(2 * np.pi * (time - start)))[:, None]
            if named in (side, "both", "") and name in ARMS:
                sway = (name == "waves") * 0.4 * np.sin(4 * np.pi * time)[:, None] * (1, 0, 0)
                arms[side] += ease * (ARMS[name] + sway - arms[side])
            if named == side and name == "punches":
                folds[side] += on * (time < (start + end) / 2)
            if named in (side, "") and name in LEGS:
                legs[side] += ease * LEGS[name]

    bones = np.tile(OFFSETS, (len(time), 1, 1))
    trunk = [Joint.SPINE1, Joint.SPINE2, Joint.SPINE3, Joint.NECK, Joint.HEAD, Joint.LEFT_COLLAR, Joint.RIGHT_COLLAR]
    up_forward = (bones[:, trunk, 1] + 1j * bones[:, trunk, 2]) * np.exp(1j * tilt)[:, None]
    bones[:, trunk, 1], bones[:, trunk, 2] = up_forward.real, up_forward.imag
    for side, sign in SIDES.items():
        directions = {"ELBOW": arms[side] * (sign, 1, 1) - folds[side][:, None] * (0, 3, 0)}
        directions["WRIST"] = arms[side] * (sign, 1, 1) + folds[side][:, None] * (0, 3, 0)
        for name, angle in zip(("KNEE", "ANKLE"), np.radians(legs[side]).T, strict=True):
            directions[name] = np.stack([zero, -np.cos(angle), np.sin(angle)], axis=1)
        for name, direction in directions.items():
            joint = Joint[f"{side.upper()}_{name}"]
            bones[:, joint] = direction / np.linalg.norm(direction, axis=1)[:, None] * np.linalg.norm(OFFSETS[joint])
    joints = np.zeros_like(bones)
    for joint in range(1, 22):
        joints[:, joint] = joints[:, PARENTS[joint]] + bones[:, joint]
    joints[..., 1] += (hop - joints[..., 1].min(axis=1))[:, None]
    spin = np.exp(1j * turn.cumsum())
    path = np.cumsum((velocity[:, 1] + 1j * velocity[:, 0]) * spin) / 20
    floor = (joints[..., 2] + 1j * joints[..., 0]) * spin[:, None] + (path - path[0])[:, None]
    joints[..., 2], joints[..., 0] = floor.real, floor.imag
    return joints.astype(np.float32)
