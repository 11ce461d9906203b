"""Find the fingers of a rig, and put their motion on ours."""

from itertools import combinations

import numpy as np

from motionupg.body.fingers import REST, THUMB, fit_fingers, palm_rotations
from motionupg.body.hands import RELAXED_FINGERS
from motionupg.body.matching import Match
from motionupg.body.naming import finger_named
from motionupg.body.rig import Rig
from motionupg.body.rotations import aim, dot, length, rotate, unit
from motionupg.body.skeleton import FINGER_NAMES, FINGERS, WRISTS

FingerMatch = dict[int, int]
"""The rig's node for each finger joint of ours that it has."""

_ACROSS_THE_PALM = [FINGER_NAMES.index(name) for name in ("index", "middle", "ring", "pinky")]
_SEGMENTS = FINGERS.shape[-1]
# About a degree. Rounding in a file stays well below it.
_LEAST_MOVEMENT = 0.02


def match_fingers(rig: Rig, poses: np.ndarray, match: Match, given: FingerMatch) -> FingerMatch:
    """poses: (some frames, nodes, 3). Empty unless each hand has two digits or more, of two bones or more."""
    fingers: FingerMatch = {}
    for wrist, hand in zip(WRISTS, FINGERS, strict=True):
        points = poses - poses[:, [match[wrist]]]
        chains = [chain for chain in _chains(rig, match[wrist]) if len(_spaced(points, chain)) >= _SEGMENTS]
        for finger, chain in (_by_name(rig, chains) or _by_place(points, chains)).items():
            fingers |= zip(hand[finger].tolist(), _joints_of(points, chain, finger == THUMB), strict=True)
    fingers |= given
    whole = np.isin(FINGERS, list(fingers)).all(axis=2)
    return {joint: fingers[joint] for joint in FINGERS[whole].ravel().tolist()} if whole.sum(axis=1).min() > 1 else {}


def _chains(rig: Rig, palm: int) -> list[tuple[int, ...]]:
    """Each digit's nodes down to its tip, without the nodes of the palm that several digits hang from."""

    def longest(node: int) -> tuple[int, ...]:
        return (node, *max((rig.between(node, below) for below in rig.below(node)), key=len, default=()))

    chains = []
    for child in rig.children[palm]:
        further = _chains(rig, child)
        chains += further if len(further) > 1 else [longest(child)]
    return [chain for chain in chains if len(chain) >= _SEGMENTS]


def _spaced(points: np.ndarray, chain: tuple[int, ...]) -> list[int]:
    """The chain with only the last of any nodes that lie on one point."""
    gaps = length(np.diff(points[:, chain], axis=1)).mean(axis=0)[:, 0]
    return [node for node, apart in zip(chain, [*(gaps > 0.01 * gaps.max()), gaps.any()], strict=True) if apart]


def _joints_of(points: np.ndarray, chain: tuple[int, ...], thumb: bool) -> list[int]:
    nodes = _spaced(points, chain)
    # A metacarpal starts nearer the wrist than it is long. Only a thumb's counts as one of its joints.
    start, size = length(np.diff(points[:, nodes[:2]], axis=1, prepend=0)).mean(axis=0)[:, 0]
    inside_palm = start < (0.01 if thumb else 1) * size and len(nodes) > _SEGMENTS
    return nodes[int(inside_palm) :][:_SEGMENTS]


def _by_name(rig: Rig, chains: list[tuple[int, ...]]) -> dict[int, tuple[int, ...]]:
    names = [finger_named(rig.names[chain[1]]) for chain in chains]
    named = {FINGER_NAMES.index(name): chain for name, chain in zip(names, chains, strict=True) if name}
    return named if len(named) > 1 else {}


def _by_place(points: np.ndarray, chains: list[tuple[int, ...]]) -> dict[int, tuple[int, ...]]:
    """The thumb starts nearest the wrist, and the fingers follow it across the palm."""
    if not 1 < len(chains) <= len(FINGER_NAMES):
        return {}
    knuckles = {chain: points[:, _joints_of(points, chain, thumb=False)[0]] for chain in chains}
    thumb, *others = sorted(chains, key=lambda chain: length(knuckles[chain]).mean())
    if len(others) > 1:
        ends = max(combinations(others, 2), key=lambda pair: length(knuckles[pair[0]] - knuckles[pair[1]]).mean())
        sideways = unit(knuckles[ends[0]] - knuckles[ends[1]])
        beside = {chain: dot(knuckles[chain] - knuckles[thumb], sideways).mean() for chain in others}
        others.sort(key=beside.__getitem__, reverse=bool(sum(beside.values()) < 0))
    return {THUMB: thumb, **dict(zip(_ACROSS_THE_PALM, others, strict=False))}


def finger_bones(places: np.ndarray, match: Match, fingers: FingerMatch) -> np.ndarray:
    """places: (frames, nodes, 3) -> our finger bones (frames, 2, 5, 3, 3), with the directions of the rig's.

    A finger that the rig lacks moves with its neighbour, and a missing thumb is slack.
    """
    bones = np.empty((len(places), *REST.shape))
    for side, (wrist, hand) in enumerate(zip(WRISTS, FINGERS, strict=True)):
        present = [finger for finger in (THUMB, *_ACROSS_THE_PALM) if hand[finger, 0] in fingers]
        nodes = [[match[wrist], *(fingers[joint] for joint in hand[finger])] for finger in present]
        bones[:, side, present] = np.diff(places[:, nodes], axis=2)
        row = [finger for finger in present if finger != THUMB]
        edges = row if len(row) > 1 else present
        ours, theirs = REST[side, :, 0], bones[:, side, :, 0]
        palm = aim(
            ours[row].sum(axis=0),
            ours[edges[0]] - ours[edges[-1]],
            theirs[:, row].sum(axis=1),
            theirs[:, edges[0]] - theirs[:, edges[-1]],
        )
        for place, finger in enumerate(_ACROSS_THE_PALM):
            nearest = min(row, key=lambda other: abs(_ACROSS_THE_PALM.index(other) - place))
            bones[:, side, finger] = bones[:, side, nearest]
        if THUMB not in present:
            slack = RELAXED_FINGERS.reshape(*REST.shape, 3)[side, THUMB, 0]
            bones[:, side, THUMB] = REST[side, THUMB] @ (palm @ slack).mT
        bones[:, side, :, 0] = ours @ palm.mT
    return fit_fingers(bones)


def fingers_move(bones: np.ndarray) -> bool:
    """bones: as from `finger_bones`. Most rigs with fingers were captured without them, and hold them rigid."""
    on_palm = rotate(palm_rotations(bones[:, :, :, 0]).mT[:, :, None, None], unit(bones))
    return bool(np.ptp(on_palm, axis=0).max() > _LEAST_MOVEMENT)
