"""The mesh of an artist's mannequin, built round a T-pose: turned segments with ball joints, and a trunk that bends."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np
from scipy.interpolate import PchipInterpolator

from motionupg.body.floor import ANKLE_HEIGHT
from motionupg.body.rotations import X, Y, Z, basis, length, ramp, unit
from motionupg.body.skeleton import (
    FINGERS,
    FINGERTIPS,
    HAND_JOINT_COUNT,
    LEFT_ARM,
    LEFT_LEG,
    RIGHT_ARM,
    RIGHT_LEG,
    SPINE,
    Joint,
)

# A profile's rows: the share of the way along, and the half width and half depth there, in metres.
Profile = Sequence[tuple[float, float, float]]

_TRUNK = (
    (0, 0, 0), (0.03, 0.075, 0.055), (0.16, 0.138, 0.095), (0.3, 0.122, 0.088), (0.45, 0.108, 0.078),
    (0.62, 0.126, 0.094), (0.76, 0.15, 0.1), (0.88, 0.166, 0.08), (0.96, 0.1, 0.056), (1, 0, 0),
)  # fmt: skip
_HEAD = ((0, 0, 0), (0.05, 0.034, 0.04), (0.25, 0.062, 0.078), (0.6, 0.077, 0.096), (0.88, 0.056, 0.07), (1, 0, 0))
_NECK = ((0, 0, 0), (0.05, 0.046, 0.046), (0.5, 0.038, 0.04), (0.95, 0.04, 0.04), (1, 0, 0))
_THIGH = ((0, 0, 0), (0.07, 0.06, 0.064), (0.3, 0.069, 0.076), (0.85, 0.05, 0.052), (0.94, 0.04, 0.042), (0.97, 0, 0))
_SHIN = (
    (0.02, 0, 0),
    (0.06, 0.04, 0.042),
    (0.3, 0.051, 0.056),
    (0.8, 0.031, 0.033),
    (0.95, 0.027, 0.028),
    (0.98, 0, 0),
)
_UPPER_ARM = (
    (0.02, 0, 0), (0.1, 0.04, 0.04), (0.35, 0.044, 0.043), (0.85, 0.035, 0.034),
    (0.93, 0.028, 0.028), (0.97, 0, 0),
)  # fmt: skip
_FOREARM = (
    (0.03, 0, 0), (0.08, 0.029, 0.029), (0.3, 0.038, 0.036), (0.85, 0.026, 0.022),
    (0.95, 0.022, 0.019), (0.98, 0, 0),
)  # fmt: skip
_FOOT = (
    (0, 0, 0), (0.04, 0.024, 0.024), (0.22, 0.036, 0.038), (0.6, 0.044, 0.027),
    (0.85, 0.044, 0.018), (0.97, 0.026, 0.012), (1, 0, 0),
)  # fmt: skip
_PALM = ((0, 0, 0), (0.1, 0.024, 0.014), (0.5, 0.041, 0.016), (0.9, 0.041, 0.012), (1, 0, 0))
_FINGER_RADIUS = 0.0095
_SIDES, _RINGS = 20, 24


class Piece(NamedTuple):
    colour: str
    """"left", "right", "centre" or "dark"."""
    vertices: np.ndarray
    triangles: np.ndarray
    weights: np.ndarray
    """(vertices, joints)."""


def mannequin(rest: np.ndarray) -> Iterator[Piece]:
    """rest: (22 or 52, 3), a T-pose in metres."""

    def piece(colour: str, joint: int, shape: tuple[np.ndarray, np.ndarray]) -> Piece:
        return Piece(colour, *shape, np.tile(np.eye(len(rest))[joint], (len(shape[0]), 1)))

    yield _trunk(rest)
    neck, head = rest[Joint.NECK], rest[Joint.HEAD]
    yield piece("dark", Joint.NECK, _turned(neck - 0.06 * Y, head - 0.025 * Z, X, _NECK))
    yield piece(
        "centre", Joint.HEAD, _turned(head + np.array((0, -0.05, 0.005)), head + np.array((0, 0.17, -0.03)), X, _HEAD)
    )
    yield piece("dark", Joint.HEAD, _ball(head + np.array((0, 0.072, 0.035)), (0.068, 0.025, 0.055)))
    yield piece("centre", Joint.HEAD, _ball(head + np.array((0, 0.035, 0.075)), (0.011, 0.022, 0.018)))
    for side, (colour, leg, arm) in enumerate((("left", LEFT_LEG, LEFT_ARM), ("right", RIGHT_LEG, RIGHT_ARM))):
        _, hip, knee, ankle, _ = leg
        _, collar, shoulder, elbow, wrist = arm
        for joint, radius in ((hip, 0.062), (knee, 0.043), (ankle, 0.029), (elbow, 0.031), (wrist, 0.02)):
            yield piece("dark", joint, _ball(rest[joint], (radius,) * 3))
        yield piece("dark", shoulder, _ball(rest[shoulder], (0.052, 0.047, 0.047)))
        yield piece("dark", collar, _capsule(rest[collar], rest[shoulder], 0.034))
        for start, end, wide, profile in (
            (hip, knee, X, _THIGH),
            (knee, ankle, X, _SHIN),
            (shoulder, elbow, Z, _UPPER_ARM),
            (elbow, wrist, Z, _FOREARM),
        ):
            yield piece(colour, start, _turned(rest[start], rest[end], wide, profile))
        yield piece(colour, ankle, _foot(rest[ankle]))
        for carrier, shape in _hand(rest, side, wrist):
            yield piece(colour, carrier, shape)


def _trunk(rest: np.ndarray) -> Piece:
    pelvis, neck = rest[Joint.PELVIS], rest[Joint.NECK]
    vertices, triangles = _turned(pelvis + np.array((0, -0.15, -0.012)), neck + np.array((0, 0.012, 0.008)), X, _TRUNK)
    # The share of each vertex that goes with this spine joint or one above it.
    above = [ramp(vertices[:, 1], rest[joint, 1] - 0.09, rest[joint, 1] + 0.07) for joint in SPINE[1:4]]
    weights = np.zeros((len(vertices), len(rest)))
    weights[:, SPINE[:4]] = -np.diff(np.stack(above, axis=1), prepend=1, append=0)
    for collar, shoulder in (LEFT_ARM[1:3], RIGHT_ARM[1:3]):
        shrug = weights[:, Joint.SPINE3] * ramp(length(vertices - rest[shoulder])[:, 0], 0.14, 0.04)
        weights[:, collar], weights[:, Joint.SPINE3] = shrug, weights[:, Joint.SPINE3] - shrug
    return Piece("centre", vertices, triangles, weights)


def _foot(ankle: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    sole = ankle - ANKLE_HEIGHT * Y
    vertices, triangles = _turned(sole - 0.055 * Z, sole + 0.195 * Z, X, _FOOT)
    rings = vertices[:-2].reshape(-1, _SIDES, 3)
    # Each ring stands on the sole, and is pressed a little flat there.
    rings[..., 1] += np.maximum(0.8 * (sole[1] - rings[..., 1].min(axis=1, keepdims=True)), 0.012)
    vertices[-2:, 1] += 0.012
    vertices[:, 1] = np.maximum(vertices[:, 1], sole[1])
    return vertices, triangles


def _hand(rest: np.ndarray, side: int, wrist: int) -> Iterator[tuple[int, tuple[np.ndarray, np.ndarray]]]:
    start, out = rest[wrist], X * (1 - 2 * side)
    if len(rest) < HAND_JOINT_COUNT:
        yield wrist, _turned(start, start + 0.17 * out - 0.012 * Y, Z, _PALM)
        yield wrist, _capsule(start + 0.04 * out + 0.02 * Z, start + 0.09 * out + 0.058 * Z - 0.018 * Y, 0.012)
        return
    yield wrist, _turned(start, start + 0.108 * out - 0.01 * Z, Z, _PALM)
    for finger, tip in zip(FINGERS[side], FINGERTIPS[side], strict=True):
        points = [*rest[finger], rest[finger[-1]] + 0.7 * tip]
        for k, joint in enumerate(finger):
            yield joint, _capsule(points[k], points[k + 1], _FINGER_RADIUS * (1 - 0.08 * k))


def _ball(centre: np.ndarray, radii: tuple[float, ...]) -> tuple[np.ndarray, np.ndarray]:
    angles = np.linspace(0, np.pi, 13)
    return _rings(
        centre - radii[1] * Y, centre + radii[1] * Y, X, (1 - np.cos(angles)) / 2, np.outer(np.sin(angles), radii[::2])
    )


def _capsule(start: np.ndarray, end: np.ndarray, radius: float) -> tuple[np.ndarray, np.ndarray]:
    angles = np.linspace(0, np.pi / 2, 4)
    cap, radii = np.cos(angles) * radius / max(length(end - start)[0], 1e-3), np.sin(angles) * radius
    return _rings(start, end, Y, np.r_[-cap, 1 + cap[::-1]], np.outer(np.r_[radii, radii[::-1]], (1, 1)))


def _turned(start: np.ndarray, end: np.ndarray, wide: np.ndarray, profile: Profile) -> tuple[np.ndarray, np.ndarray]:
    """A smooth solid from start to end, whose width lies along `wide`."""
    table = np.array(profile)
    shares = table[0, 0] + np.ptp(table[:, 0]) * (1 - np.cos(np.linspace(0, np.pi, _RINGS))) / 2
    # Interpolating the squares of the radii makes the ends round, not pointed.
    squares = PchipInterpolator(table[:, 0], table[:, 1:] ** 2)(shares)
    return _rings(start, end, wide, shares, np.sqrt(np.maximum(squares, 0)))


def _rings(
    start: np.ndarray, end: np.ndarray, wide: np.ndarray, shares: np.ndarray, radii: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """Vertices and outward triangles of a stack of ellipses. The first and last are points, which come last."""
    angles = np.linspace(0, 2 * np.pi, _SIDES, endpoint=False)
    circle = np.stack([np.cos(angles), np.sin(angles)], axis=1)
    centres = start + shares[:, None] * (end - start)
    rings = centres[1:-1, None] + (radii[1:-1, None] * circle) @ basis(unit(end - start), wide)[:, 1:].T
    count = len(rings) * _SIDES
    grid = np.vstack([[count] * _SIDES, np.arange(count).reshape(-1, _SIDES), [count + 1] * _SIDES])
    beside = np.roll(grid, -1, axis=1)
    lower, upper = [grid[1:-1], beside[1:-1], beside[2:]], [grid[:-2], beside[1:-1], grid[1:-1]]
    triangles = np.vstack([np.stack(corners, axis=-1).reshape(-1, 3) for corners in (lower, upper)])
    return np.vstack([rings.reshape(-1, 3), centres[[0, -1]]]), triangles
