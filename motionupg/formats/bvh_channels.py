"""Write poses into the channels of any BVH."""

from collections.abc import Iterable

import numpy as np

from motionupg.formats.bvh import POSITIONS, ROTATIONS, Bvh
from motionupg.formats.bvh_export import continuous_angles


def write_rotations(bvh: Bvh, values: np.ndarray, rotations: np.ndarray, nodes: Iterable[int]) -> None:
    """Set these nodes' rotation channels in `values`, (frames, channels), from rotations (frames, all nodes, 3, 3).

    A node with fewer than three rotation channels loses the rest of its rotation.
    """
    for node in nodes:
        order = "".join(dict.fromkeys(name[0] for name in bvh.channels[node] if name in ROTATIONS))
        if order:
            angles = continuous_angles(rotations[:, [node]], "".join(dict.fromkeys(order + "XYZ")))
            values[:, columns_of(bvh, node, [f"{axis}rotation" for axis in order])] = angles[:, 0, : len(order)]


def write_position(bvh: Bvh, values: np.ndarray, node: int, position: np.ndarray, offset: np.ndarray) -> None:
    """Set a node's position channels, in the way that the file does: instead of its offset, or added to it."""
    names = [name for name in POSITIONS if name in bvh.channels[node]]
    position = position - offset * bvh.adds_positions
    values[:, columns_of(bvh, node, names)] = position[..., [POSITIONS.index(name) for name in names]]


def columns_of(bvh: Bvh, node: int, names: Iterable[str]) -> list[int]:
    first = sum(map(len, bvh.channels[:node]))
    return [first + bvh.channels[node].index(name) for name in names]
