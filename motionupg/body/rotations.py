"""Rotation matrices built from directions, on any leading axes. None of them gives NaN for finite input."""

import numpy as np
from numpy.typing import ArrayLike

X, Y, Z = np.eye(3)
LEVEL = X + Z
"""Multiplies a vector, and leaves its part along the floor."""
TINY = 1e-9
_NEXT, _LAST = np.array([1, 2, 0]), np.array([2, 0, 1])


def dot(a: np.ndarray, b: np.ndarray) -> np.ndarray:
    """Dot products over the last axis, which is kept with length 1."""
    return np.einsum("...i,...i->...", a, b)[..., None]


def cross(a: np.ndarray, b: np.ndarray) -> np.ndarray:
    """`np.cross` without its overhead, which outweighs the work on a clip of a few hundred frames."""
    return a[..., _NEXT] * b[..., _LAST] - a[..., _LAST] * b[..., _NEXT]


def length(vectors: np.ndarray) -> np.ndarray:
    """Lengths over the last axis, which is kept with length 1."""
    return np.sqrt(dot(vectors, vectors))


def unit(vectors: np.ndarray, default: np.ndarray = Z) -> np.ndarray:
    """Vectors of length 1; `default` stands in for those that have no direction."""
    size = length(vectors)
    if size.min(initial=1) > TINY:
        return vectors / size
    return np.where(size > TINY, vectors / np.maximum(size, TINY), default)


def across(vectors: np.ndarray, axis: np.ndarray) -> np.ndarray:
    """What is left of the vectors without their part along a unit axis."""
    return vectors - dot(vectors, axis) * axis


def perpendicular(axis: np.ndarray) -> np.ndarray:
    """Some unit vector at right angles to a unit axis: the vertical, where it can be."""
    return unit(across(np.where(np.abs(axis[..., 1:2]) < 0.9, Y, X), axis))


def _unit_across(vectors: np.ndarray, axis: np.ndarray) -> np.ndarray:
    """Unit vectors; those that have no direction take one at right angles to the axis."""
    size = length(vectors)
    return vectors / size if size.min(initial=1) > TINY else unit(vectors, default=perpendicular(axis))


def rotate(matrices: np.ndarray, vectors: np.ndarray) -> np.ndarray:
    return np.einsum("...ij,...j->...i", matrices, vectors)


def in_axes(rotations: np.ndarray, axes: np.ndarray) -> np.ndarray:
    """`axes @ rotations @ axes.T` for one matrix of axes, as a single product and not two for each rotation."""
    return (rotations.reshape(-1, 9) @ np.kron(axes, axes).T.astype(rotations.dtype)).reshape(rotations.shape)


def arc(start: np.ndarray, end: np.ndarray) -> np.ndarray:
    """The shortest rotation from one direction to another; half a turn for opposite ones."""
    start = unit(start)
    return _reflection(halfway(start, end)) @ _reflection(start)


def halfway(start: np.ndarray, end: np.ndarray) -> np.ndarray:
    """The unit vector in the middle of the shortest way from a unit vector to a direction."""
    return _unit_across(start + unit(end), start)


def _reflection(normal: np.ndarray) -> np.ndarray:
    return np.eye(3) - 2 * normal[..., :, None] * normal[..., None, :]


def basis(primary: np.ndarray, secondary: np.ndarray) -> np.ndarray:
    """The right-handed axes, as columns, whose first is along `primary` and whose second is nearest `secondary`."""
    first = unit(primary)
    second = _unit_across(across(secondary, first), first)
    return np.stack(np.broadcast_arrays(first, second, cross(first, second)), axis=-1)


def aim(rest: np.ndarray, rest_hint: np.ndarray, posed: np.ndarray, posed_hint: np.ndarray) -> np.ndarray:
    """The rotation that takes `rest` along `posed`, rolled so that the hints come closest."""
    return basis(posed, posed_hint) @ basis(rest, rest_hint).mT


def turn_about_y(vectors: np.ndarray, angle: ArrayLike) -> np.ndarray:
    """Turn vectors to the left (+Z towards +X) by angles in radians that broadcast against `vectors[..., 0]`."""
    x, z, cos, sin = vectors[..., 0], vectors[..., 2], np.cos(angle), np.sin(angle)
    left = cos * x + sin * z
    turned = np.empty((*left.shape, 3), left.dtype)
    turned[..., 0], turned[..., 1], turned[..., 2] = left, vectors[..., 1], cos * z - sin * x
    return turned


def ramp(values: np.ndarray, zero: float, one: float) -> np.ndarray:
    """A weight that eases from 0 to 1 as the values go from `zero` to `one`."""
    share = np.clip((values - zero) / (one - zero), 0, 1)
    return share * share * (3 - 2 * share)
