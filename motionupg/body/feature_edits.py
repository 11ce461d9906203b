"""Changes made to features directly, without the way through joints."""

import numpy as np

from motionupg.body.features import LAYOUT
from motionupg.body.rotations import turn_about_y
from motionupg.body.skeleton import MIRRORED


def _mirror_tables() -> tuple[np.ndarray, np.ndarray]:
    order, signs = np.arange(LAYOUT.width), np.ones(LAYOUT.width, np.float32)
    partners = np.array(MIRRORED)
    for block, joints, flips in (
        (LAYOUT.positions, partners[1:] - 1, [-1, 1, 1]),
        (LAYOUT.rotations, partners[1:] - 1, [1, -1, -1, -1, 1, 1]),
        (LAYOUT.steps, partners, [-1, 1, 1]),
        (LAYOUT.contacts, np.array([1, 0]), [1, 1]),
    ):
        order[block] = order[block].reshape(len(joints), -1)[joints].ravel()
        signs[block] = np.tile(flips, len(joints))
    signs[[LAYOUT.turn.start, LAYOUT.travel.start]] = -1
    return order, signs


_MIRROR_ORDER, _MIRROR_SIGNS = _mirror_tables()


def mirror_features(features: np.ndarray) -> np.ndarray:
    """features: (..., 263) -> those of the motion with left and right exchanged."""
    return features[..., _MIRROR_ORDER] * _MIRROR_SIGNS


def settle_ends(features: np.ndarray) -> np.ndarray:
    """features: (frames, 263) -> the same motion, turned about its start, with ends that look like its middle.

    The format forces row 0's heading to zero, which puts a jolt in that row, and the last row has no step to hold.
    """
    settled = np.array(features, dtype=np.float32)
    if len(settled) < 3:
        return settled
    jolt = 2 * (settled[0, LAYOUT.turn] - settled[1, LAYOUT.turn])
    settled[0, LAYOUT.turn], settled[0, LAYOUT.rotations] = settled[1, LAYOUT.turn], settled[1, LAYOUT.rotations]
    for block in (LAYOUT.positions, LAYOUT.steps):
        settled[0, block] = turn_about_y(settled[0, block].reshape(-1, 3), jolt).ravel()
    for block in (LAYOUT.turn, LAYOUT.travel, LAYOUT.steps, LAYOUT.contacts):
        settled[-1, block] = settled[-2, block]
    return settled
