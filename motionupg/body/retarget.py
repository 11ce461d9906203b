"""Put another rig's motion on the standard skeleton."""

from functools import cache

import numpy as np
from scipy.spatial.transform import Rotation

from motionupg.body.floor import planted_frames
from motionupg.body.kinematics import RIGID_BODIES, chain_bones
from motionupg.body.matching import Match, middle, trunk_of
from motionupg.body.rig import Rig
from motionupg.body.rotations import Y, across, arc, basis, cross, dot, length, rotate, unit
from motionupg.body.skeleton import BONE_LENGTHS, LEFT_ARM, LEFT_LEG, OFFSETS, RIGHT_ARM, RIGHT_LEG, Joint

LEG_LENGTH = float(BONE_LENGTHS[[*LEFT_LEG[2:4], *RIGHT_LEG[2:4]]].sum() / 2)

_REST = chain_bones(OFFSETS[None])[0]
_HIPS = _REST[[Joint.LEFT_HIP, Joint.RIGHT_HIP]].mean(axis=0)
_SHOULDERS = _REST[[Joint.LEFT_SHOULDER, Joint.RIGHT_SHOULDER]].mean(axis=0)
# How far up the trunk, from hips to shoulders, the middle of each of our two free spine bones lies.
_SPINE_SHARES = {
    joint: (_REST[joint, 1] - OFFSETS[joint, 1] / 2 - _HIPS[1]) / (_SHOULDERS - _HIPS)[1]
    for joint in (Joint.SPINE2, Joint.SPINE3)
}
_SAMPLED_FRAMES = 64


def retarget(rig: Rig, match: Match, places: np.ndarray, turns: np.ndarray, fps: float) -> np.ndarray:
    """places: (frames, nodes, 3), Y up and scaled to our leg length; turns: (frames, nodes, 3, 3), in the world.

    Returns joints (frames, 22, 3). Limbs keep their directions. Pelvis, chest and head keep their rotations instead,
    because where a rig puts the joints inside them differs from rig to rig.
    """
    bones = np.zeros((len(places), len(Joint), 3))
    shares, spine = _spine_rotations(rig, match, places, turns)
    pelvis, chest = spine[0], spine[-1]
    bones[:, Joint.PELVIS] = middle(places, match, Joint.LEFT_HIP, Joint.RIGHT_HIP) - pelvis @ _HIPS
    for body, rotation in ((Joint.PELVIS, pelvis), (Joint.SPINE3, chest)):
        bones[:, RIGID_BODIES[body]] = OFFSETS[RIGID_BODIES[body]] @ rotation.mT
    for joint, share in _SPINE_SHARES.items():
        weights = [np.interp(share, shares, chosen) for chosen in np.eye(len(shares))]
        bones[:, joint] = unit(np.tensordot(weights, spine, 1) @ OFFSETS[joint]) * BONE_LENGTHS[joint]
    bones[:, Joint.HEAD] = _head_rotation(match, turns, chest) @ OFFSETS[Joint.HEAD]

    def follow(parent: Joint, joint: Joint) -> None:
        bones[:, joint] = unit(places[:, match[joint]] - places[:, match[parent]]) * BONE_LENGTHS[joint]

    for _, collar, shoulder, elbow, wrist in (LEFT_ARM, RIGHT_ARM):
        if collar in match:
            follow(collar, shoulder)
        else:
            bones[:, shoulder] = chest @ OFFSETS[shoulder]
        follow(shoulder, elbow)
        follow(elbow, wrist)
    for leg in (LEFT_LEG, RIGHT_LEG):
        _, hip, knee, ankle, foot = leg
        follow(hip, knee)
        follow(knee, ankle)
        # Our hips are narrower than most. Swinging the whole leg keeps the feet apart and planted ones still, and
        # cannot pop the knee. A folded leg would have to swing far, so it does less.
        reach = bones[:, knee] + bones[:, ankle]
        miss = places[:, match[ankle]] - bones[:, Joint.PELVIS] - bones[:, hip] - reach
        swing = arc(reach, reach + miss * np.minimum(2 * length(reach) / LEG_LENGTH, 1) ** 2)
        bones[:, [knee, ankle]] = bones[:, [knee, ankle]] @ swing.mT
        bones[:, foot] = _foot(rig, match, places, turns, leg, pelvis[..., 0], fps)
    return chain_bones(bones)


def _sample(values: np.ndarray) -> np.ndarray:
    return values[:: -(-len(values) // _SAMPLED_FRAMES)]


def _spine_rotations(rig: Rig, match: Match, places: np.ndarray, turns: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """How far up the trunk the middle of each of the rig's spine bones lies, and its rotation from upright."""
    pelvis, chest = match[Joint.PELVIS], match[Joint.SPINE3]
    hips = places[:, match[Joint.LEFT_HIP]] - places[:, match[Joint.RIGHT_HIP]]
    shoulders = places[:, match[Joint.LEFT_SHOULDER]] - places[:, match[Joint.RIGHT_SHOULDER]]
    base, trunk = middle(places, match, Joint.LEFT_HIP, Joint.RIGHT_HIP), trunk_of(places, match)
    inner = rig.between(rig.fork(pelvis, chest), chest)[:-1]
    nodes = [pelvis, *([match[joint] for joint in (Joint.SPINE1, Joint.SPINE2) if joint in match] or inner), chest]
    path = np.stack([base, *(places[:, node] for node in nodes[1:]), base + trunk], axis=1)
    rise = np.maximum(dot(_sample(np.diff(path, axis=1)), unit(_sample(trunk))[:, None]).mean(axis=0)[:, 0], 1e-6)
    shares = (np.cumsum(rise) - rise / 2) / rise.sum()
    rotations = []
    for k, node in enumerate(nodes):
        # A spine bone may be short or have no length at all, so some of the whole trunk's direction steadies it.
        up = path[:, k + 1] - path[:, k] + 0.3 * trunk
        along = k / (len(nodes) - 1)
        rotations.append(_upright_rotation(turns[:, node], (1 - along) * unit(hips) + along * unit(shoulders), up))
    return shares, np.stack(rotations)


def _upright_rotation(turns: np.ndarray, left: np.ndarray, up: np.ndarray) -> np.ndarray:
    """A node's rotations, restated so that they are the identity when its part of the body is upright, facing +Z.

    `left` and `up` are rough directions in the world. Rigs lay their joints' axes along the body, though not in the
    same order, so a rough direction near an axis means that axis.
    """
    local = unit(np.stack([_sample(left), _sample(up)], axis=1)) @ _sample(turns)
    mean = local.mean(axis=0)
    if length(mean).min() < (0.9995 if _is_fixed(turns) else 0.85):
        # The rig moves this part by positions, and its rotations say nothing.
        return basis(left, up)
    local_up, local_left = _snap(unit(mean[1])), _snap(unit(mean[0]))
    return turns @ basis(across(local_left, local_up), local_up)


def _is_fixed(turns: np.ndarray) -> bool:
    return bool(np.ptp(_sample(turns), axis=0).max() < 1e-6)


def _snap(direction: np.ndarray) -> np.ndarray:
    """The nearest axis to a unit direction, if one is within about 30 degrees."""
    return np.round(direction / np.abs(direction).max() * 0.6) if np.abs(direction).max() > 0.85 else direction


@cache
def _quarter_turns() -> np.ndarray:
    return Rotation.create_group("O").as_matrix()


def _head_rotation(match: Match, turns: np.ndarray, chest: np.ndarray) -> np.ndarray:
    node = match.get(Joint.HEAD, match.get(Joint.NECK))
    if node is None or (_is_fixed(turns[:, node]) and not _is_fixed(chest)):
        return chest
    usual = (_sample(turns[:, node]).mT @ _sample(chest)).mean(axis=0)
    # Most rigs give the head the chest's axes. Only a head that would be bent double throughout has its own.
    axes = turns[0, match[Joint.SPINE3]].T @ chest[0]
    if np.sum(axes * usual) < 1.3:
        options = _quarter_turns() @ axes
        axes = options[np.sum(options * usual, axis=(1, 2)).argmax()]
    return turns[:, node] @ axes


def _foot(
    rig: Rig, match: Match, places: np.ndarray, turns: np.ndarray, leg: tuple[Joint, ...], left: np.ndarray, fps: float
) -> np.ndarray:
    """Our foot bone, which slopes as in our T-pose when the rig's foot is flat, whatever the slope of the rig's."""
    _, _, knee, ankle, foot = leg
    shin = unit(places[:, match[knee]] - places[:, match[ankle]])
    planted = planted_frames(places[:, match[ankle]], shin, fps)
    if foot not in match:
        upright = basis(across(left, Y), Y)[planted] if planted.any() else basis(across(left, shin), shin)
        ankles = turns[planted if planted.any() else slice(None), match[ankle]]
        local = rotate(ankles.mT, upright @ OFFSETS[foot]).mean(axis=0)
        return turns[:, match[ankle]] @ unit(local) * BONE_LENGTHS[foot]
    toes = unit(places[:, match[foot]] - places[:, match[ankle]])
    ours = np.arcsin(OFFSETS[foot, 1] / BONE_LENGTHS[foot])
    flat = np.arcsin(toes[planted, 1])
    flat = flat[(flat > np.radians(-42)) & (flat < np.radians(15))]
    lift = ours - (np.median(flat) if len(flat) else _rest_slope(rig, match, leg, ours))
    instep = unit(cross(toes, cross(shin, toes) + 0.3 * left), default=Y)
    return (np.cos(lift) * toes + np.sin(lift) * instep) * BONE_LENGTHS[foot]


def _rest_slope(rig: Rig, match: Match, leg: tuple[Joint, ...], default: float) -> float:
    """The slope of the foot in the rest pose, if that stands."""
    hip, ankle, foot = rig.rest_pose[[match[joint] for joint in (leg[1], *leg[3:])]]
    slope = np.arcsin(np.clip(unit(foot - ankle) @ _snap(unit(hip - ankle)), -1, 1))
    return float(slope) if np.radians(-42) < slope <= 0 else default
