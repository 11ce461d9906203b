"""Changes made to features directly, without the way through joints."""

from functools import cache

import numpy as np

from motionupg.body.features import FeatureLayout, layout_of
from motionupg.body.rotations import turn_about_y
from motionupg.body.skeleton import HAND_MIRRORED


@cache
def _mirror_tables(layout: FeatureLayout) -> tuple[np.ndarray, np.ndarray]:
    order, signs = np.arange(layout.width), np.ones(layout.width, np.float32)
    partners = np.array(HAND_MIRRORED[: layout.joint_count])
    for block, joints, flips in (
        (layout.positions, partners[1:] - 1, [-1, 1, 1]),
        (layout.rotations, partners[1:] - 1, [1, -1, -1, -1, 1, 1]),
        (layout.steps, partners, [-1, 1, 1]),
        (layout.contacts, np.array([1, 0]), [1, 1]),
    ):
        order[block] = order[block].reshape(len(joints), -1)[joints].ravel()
        signs[block] = np.tile(flips, len(joints))
    signs[[layout.turn.start, layout.travel.start]] = -1
    return order, signs


def mirror_features(features: np.ndarray) -> np.ndarray:
    """features: (..., 263 or 623) -> those of the motion with left and right exchanged."""
    order, signs = _mirror_tables(layout_of(features))
    return features[..., order] * signs


def settle_ends(features: np.ndarray) -> np.ndarray:
    """features: (frames, 263 or 623) -> the same motion, turned about its start, with ends that look like its middle.

    The format forces row 0's heading to zero, which puts a jolt in that row, and the last row has no step to hold.
    """
    settled = np.array(features, dtype=np.float32)
    if len(settled) < 3:
        return settled
    layout = layout_of(settled)
    jolt = 2 * (settled[0, layout.turn] - settled[1, layout.turn])
    settled[0, layout.turn], settled[0, layout.rotations] = settled[1, layout.turn], settled[1, layout.rotations]
    for block in (layout.positions, layout.steps):
        settled[0, block] = turn_about_y(settled[0, block].reshape(-1, 3), jolt).ravel()
    for block in (layout.turn, layout.travel, layout.steps, layout.contacts):
        settled[-1, block] = settled[-2, block]
    return settled
