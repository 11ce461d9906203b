"""Tie somebody else's rig to our skeleton, by finding how its joints are turned when it stands in our T-pose."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from motionupg.body.finger_matching import FingerMatch
from motionupg.body.fingers import THUMB
from motionupg.body.floor import ANKLE_HEIGHT, TOE_HEIGHT, planted_frames
from motionupg.body.kinematics import bones_of, pose_chain, world_rotations
from motionupg.body.matching import Match, leg_length, middle, trunk_of
from motionupg.body.retarget import LEG_LENGTH, retarget
from motionupg.body.rig import Rig
from motionupg.body.rotations import X, Y, Z, across, aim, arc, basis, cross, dot, in_axes, length, ramp, rotate, unit
from motionupg.body.skeleton import (
    FINGERS,
    HAND_OFFSETS,
    LEFT_ARM,
    LEFT_LEG,
    OFFSETS,
    RIGHT_ARM,
    RIGHT_LEG,
    SPINE,
    WRISTS,
    Joint,
)
from motionupg.body.turns import local_pose, mean_rotation

_CALIBRATION_FRAMES = 600
_LEGS: tuple[tuple[Joint, ...], ...] = (LEFT_LEG, RIGHT_LEG)
_PAIRS = ((LEFT_LEG, RIGHT_LEG, 1), (LEFT_ARM, RIGHT_ARM, 2))


@dataclass(frozen=True, eq=False)
class Binding:
    """A point of the rig's file lies in our world at `turn_about_y(scale * axes @ point - origin, -heading)`.

    The arrays are in our axes and at our size. Rotations of the file become ours as `axes @ rotation @ axes.T`.
    """

    rig: Rig
    match: Match
    fingers: FingerMatch
    mover: int
    """The node whose position carries the body."""
    translations: np.ndarray
    """(nodes, 3): each node from its parent, in the parent's axes."""
    t_pose: np.ndarray
    """(nodes, 3, 3): each node's world rotation when the rig stands in our T-pose."""
    at_ease: np.ndarray
    """(nodes, 3, 3): the local rotations that nodes keep when no joint of ours drives them."""
    axes: np.ndarray
    scale: float
    origin: np.ndarray
    heading: float

    @cached_property
    def spine(self) -> tuple[int, ...]:
        """The nodes between pelvis and chest."""
        pelvis, chest = self.match[Joint.PELVIS], self.match[Joint.SPINE3]
        return self.rig.between(self.rig.fork(pelvis, chest), chest)[:-1]

    @cached_property
    def neck(self) -> tuple[int, ...]:
        """The nodes between the head and the last one that carries the arms."""
        if Joint.HEAD not in self.match:
            return ()
        head = self.match[Joint.HEAD]
        return self.rig.between(self.rig.fork(head, self.match[Joint.LEFT_SHOULDER]), head)[:-1]


def bind(
    rig: Rig,
    match: Match,
    fingers: FingerMatch,
    places: np.ndarray,
    turns: np.ndarray,
    *,
    fps: float,
    mover: int,
    axes: np.ndarray,
    scale: float | None = None,
    origin: np.ndarray | None = None,
    heading: float = 0.0,
    keep_shoulders: bool = False,
) -> Binding:
    """places: (frames, nodes, 3) and turns: (frames, nodes, 3, 3) are whatever poses the rig's file holds, even one.

    Without an `origin`, our floor is the file's zero and the rig stands on it. Collars take the directions of
    ours, as reading a take gives ours theirs; with `keep_shoulders` they only turn from their rest as ours do.
    """
    every = slice(None, None, -(-len(places) // _CALIBRATION_FRAMES))
    scale = scale or LEG_LENGTH / leg_length(places[every], match)
    places = places @ (scale * axes.T)
    flat = {leg: _flat_frames(places, match, leg, fps)[every] for leg in _LEGS}
    places, turns = places[every], in_axes(turns[every].astype(np.float64), axes)
    moved, turned = local_pose(rig.parents, places, turns)
    # Position channels may overrule an offset, but only those that stay put say how the rig is built.
    fixed = np.ptp(moved, axis=0).max(axis=-1, keepdims=True) < 0.01
    translations = np.where(fixed, moved[0], rig.offsets @ (scale * axes.T))

    at_ease = np.tile(np.eye(3), (len(rig.names), 1, 1))
    rest_places, rest_turns = pose_chain(rig.parents, translations[None], at_ease[None])
    if (len(places) == 1 and _stands(places, match)) or not _stands(rest_places, match):
        at_ease = mean_rotation(turned)
        rest_places, rest_turns = pose_chain(rig.parents, translations[None], at_ease[None])
    stands = _stands(rest_places, match) and (len(places) == 1 or np.allclose(at_ease, np.eye(3)))
    facing = _facing(rest_places, match, snap=stands).T
    straightening = _Straightening(rig, match, translations, facing @ rest_turns[0], places, turns)

    if not stands:
        straightening.trunk(fps)
    for arm in (LEFT_ARM, RIGHT_ARM):
        straightening.arm(arm, keep_shoulders)
    for wrist, hand in zip(WRISTS, FINGERS, strict=True) if fingers else ():
        straightening.hand(
            match[wrist],
            {finger: [fingers[j] for j in joints] for finger, joints in enumerate(hand) if joints[0] in fingers},
            HAND_OFFSETS[hand],
        )
    for leg, frames in flat.items():
        straightening.leg(leg, frames, stands)
    t_pose = straightening.world
    if origin is None:
        origin = (_ankle_height(straightening, flat) - ANKLE_HEIGHT) * Y
    return Binding(rig, match, fingers, mover, translations, t_pose, at_ease, axes, scale, origin, heading)


def _flat_frames(places: np.ndarray, match: Match, leg: tuple[Joint, ...], fps: float) -> np.ndarray:
    _, _, knee, ankle, foot = leg
    flat = planted_frames(places[:, match[ankle]], unit(places[:, match[knee]] - places[:, match[ankle]]), fps)
    if foot in match:
        slope = unit(places[:, match[foot]] - places[:, match[ankle]])[:, 1]
        flat &= (slope > -0.7) & (slope < 0.25)
    return flat


def _stands(pose: np.ndarray, match: Match) -> bool:
    """Whether a pose, (1, nodes, 3), has straight legs under its trunk and no arm above its head, as at rest."""
    up = unit(trunk_of(pose, match))

    def slope(upper: Joint, lower: Joint) -> float:
        return float(dot(unit(pose[:, match[upper]] - pose[:, match[lower]]), up)[0, 0])

    legs = [slope(leg[k], leg[k + 1]) for leg in (LEFT_LEG, RIGHT_LEG) for k in (1, 2)]
    return min(legs) > 0.8 and min(slope(arm[2], arm[3]) for arm in (LEFT_ARM, RIGHT_ARM)) > -0.5


def _facing(pose: np.ndarray, match: Match, snap: bool) -> np.ndarray:
    """The body's left, up and forward, as columns. A rig at rest stands along an axis, even if it leans."""
    up = unit(pose[0, [match[Joint.LEFT_SHOULDER], match[Joint.RIGHT_SHOULDER]]].mean(axis=0) - _ankles(pose, match))
    left = unit(np.sum([pose[0, match[a[k]]] - pose[0, match[b[k]]] for a, b, k in _PAIRS], axis=0))
    if snap:
        up, left = (np.round(axis) if np.abs(axis).max() > 0.97 else axis for axis in (up, left))
    return aim(Y, X, up, left)


def _ankles(pose: np.ndarray, match: Match) -> np.ndarray:
    return middle(pose, match, Joint.LEFT_ANKLE, Joint.RIGHT_ANKLE)[0]


@dataclass
class _Straightening:
    """Takes a rig from its rest pose to our T-pose, from the trunk outwards."""

    rig: Rig
    match: Match
    translations: np.ndarray
    world: np.ndarray
    places: np.ndarray
    turns: np.ndarray

    def __post_init__(self) -> None:
        self.rest = self.world.copy()

    def pose(self) -> np.ndarray:
        steps = rotate(self.world[list(self.rig.parents)], self.translations)
        return Rig(self.rig.names, self.rig.parents, steps).rest_pose

    def bone(self, start: int, end: int) -> np.ndarray:
        pose = self.pose()
        return pose[end] - pose[start]

    def turn(self, node: int, rotation: np.ndarray) -> None:
        """Turn a node with all that hangs from it."""
        carried = [node, *self.rig.below(node)]
        self.world[carried] = rotation @ self.world[carried]

    def set(self, node: int, rotation: np.ndarray) -> None:
        self.turn(node, rotation @ self.world[node].T)

    def trunk(self, fps: float) -> None:
        """With no upright rest pose to go by, take for upright what reading the file's own frames takes for it."""
        ours = world_rotations(bones_of(retarget(self.rig, self.match, self.places, self.turns, fps)[:, : len(Joint)]))
        pelvis, chest = self.match[Joint.PELVIS], self.match[Joint.SPINE3]
        spine = self.rig.between(self.rig.fork(pelvis, chest), chest)
        joints = {node: SPINE[round(3 * (k + 1) / len(spine))] for k, node in enumerate(spine)}
        joints |= {self.match[joint]: joint for joint in (Joint.PELVIS, Joint.HEAD) if joint in self.match}
        for node, joint in sorted(joints.items()):
            self.set(node, mean_rotation(ours[:, joint].mT @ self.turns[:, node]))

    def arm(self, arm: tuple[Joint, ...], keep_shoulders: bool) -> None:
        _, collar, shoulder, elbow, wrist = (self.match.get(joint, -1) for joint in arm)
        if collar >= 0 and not keep_shoulders:
            self.turn(collar, arc(self.bone(collar, shoulder), OFFSETS[arm[2]]))
        self.limb(shoulder, elbow, wrist, unit(OFFSETS[arm[3]]), fold=Z)

    def hand(self, wrist: int, digits: dict[int, list[int]], bones: np.ndarray) -> None:
        """digits: each finger's three nodes; bones: (5, 3, 3), ours."""
        row = sorted(digits.keys() - {THUMB}, key=lambda finger: bones[finger, 0, 2])
        edges = (row[0], row[-1] if len(row) > 1 else THUMB)

        def axes(knuckles: dict[int, np.ndarray]) -> tuple[np.ndarray, np.ndarray]:
            return np.sum([knuckles[finger] for finger in row], axis=0), knuckles[edges[1]] - knuckles[edges[0]]

        theirs = {finger: self.bone(wrist, nodes[0]) for finger, nodes in digits.items()}
        self.turn(wrist, aim(*axes(theirs), *axes(dict(enumerate(bones[:, 0])))))
        for finger, nodes in digits.items():
            ends = [*nodes[1:], *self.rig.children[nodes[-1]][:1]]
            for node, end, ours in zip(nodes, ends, bones[finger, [1, 2, 2]], strict=False):
                self.turn(node, arc(unit(self.bone(node, end), default=ours), ours))

    def leg(self, leg: tuple[Joint, ...], flat: np.ndarray, stands: bool) -> None:
        _, hip, knee, ankle, foot = (self.match.get(joint, -1) for joint in leg)
        self.limb(hip, knee, ankle, -Y, fold=-Z)
        if flat.any():
            up = self.world[ankle] @ unit(self.turns[flat, ankle, 1].mean(axis=0))
            self.turn(ankle, arc(up, Y))
        elif stands:
            self.set(ankle, self.rest[ankle])
        elif foot >= 0:
            self.turn(ankle, arc(self.bone(ankle, foot), OFFSETS[leg[4]]))
        if foot >= 0:
            self.turn(ankle, aim(Y, across(self.bone(ankle, foot), Y), Y, Z))

    def limb(self, top: int, hinge: int, end: int, direction: np.ndarray, fold: np.ndarray) -> None:
        """Point both bones along a direction, rolled so that the hinge folds as the file's frames show it to."""
        self.turn(top, arc(self.bone(top, hinge), direction))
        self.turn(hinge, arc(self.bone(hinge, end), direction))
        upper, lower = (unit(self.places[:, b] - self.places[:, a]) for a, b in ((top, hinge), (hinge, end)))
        axis = cross(upper, lower)
        seen = rotate(self.turns[:, top].mT, unit(axis) * ramp(length(axis), 0.35, 0.6)).sum(axis=0)
        usual = cross(direction, fold)
        self.turn(top, basis(direction, usual) @ basis(direction, self.world[top] @ seen + 0.02 * usual).T)


def _ankle_height(rig: _Straightening, flat: dict[tuple[Joint, ...], np.ndarray]) -> float:
    """How high the ankles are over the soles: as in the file, if it stands on zero, or else by the feet's shape."""
    pose, ankles = rig.pose(), [rig.match[leg[3]] for leg in flat]
    drop = max(pose[ankle, 1] - pose[[ankle, *rig.rig.below(ankle)], 1].min() for ankle in ankles)
    stood = np.concatenate([rig.places[frames, rig.match[leg[3]], 1] for leg, frames in flat.items()])
    if len(stood) and drop - 0.02 < np.median(stood) < drop + 0.12:
        return float(np.median(stood))
    return max(drop + TOE_HEIGHT, ANKLE_HEIGHT)
