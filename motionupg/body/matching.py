"""Find a human body in a rig.

Names are trusted for wrists, ankles, head and sides. Everything else, and those too where the names say nothing,
comes from the hierarchy and from which bones stay straight as the rig moves.
"""

from collections.abc import Mapping
from itertools import combinations
from typing import NamedTuple

import numpy as np

from motionupg.body.naming import read_name, without_namespace
from motionupg.body.rig import Rig
from motionupg.body.rotations import across, cross, dot, length, unit
from motionupg.body.skeleton import HAND_JOINT_NAMES, JOINT_NAMES, LEFT_ARM, LEFT_LEG, RIGHT_ARM, RIGHT_LEG, Joint

Match = dict[Joint, int]
"""The rig's node for each joint of ours that it has."""

_LEGS = (LEFT_LEG[1:4], RIGHT_LEG[1:4])
_ARMS = (LEFT_ARM[2:], RIGHT_ARM[2:])
_ADVICE = "if it is a person, name its joints with a joint map"
# Twist joints lie on the bone that they divide; no real joint stays this straight for a whole take.
_STRAIGHT = 0.9995
_MOST_NODES_IN_A_BONE = 5
_LIMBS_COMPARED = 40


class Limb(NamedTuple):
    top: int
    hinge: int
    end: int


def match_joints(rig: Rig, poses: np.ndarray, joint_map: Mapping[str, str]) -> Match:
    """poses: (some frames, nodes, 3), in the rig's own unit and axes. `joint_map` fixes any joints by name."""
    given = {Joint(joint): node for joint, node in read_map(rig, joint_map).items() if joint < len(Joint)}
    match: Match = {}
    for sides, role in ((_LEGS, "ankle"), (_ARMS, "wrist")):
        for joints, limb in zip(sides, _find_limbs(rig, poses, sides, role, given, match), strict=True):
            match |= zip(joints, limb, strict=True)
    _find_trunk(rig, poses, match, given)
    _find_toes_and_collars(rig, poses, match)
    match |= given
    _check_proportions(poses, match, trusted=bool(given))
    return match


def leg_length(poses: np.ndarray, match: Match) -> float:
    """Thigh and shin together, in the unit of the poses."""
    return _limb_length(poses, match, _LEGS)


def middle(poses: np.ndarray, match: Match, left: Joint, right: Joint) -> np.ndarray:
    return (poses[:, match[left]] + poses[:, match[right]]) / 2


def trunk_of(poses: np.ndarray, match: Match) -> np.ndarray:
    """From between the hips to between the shoulders."""
    shoulders = middle(poses, match, Joint.LEFT_SHOULDER, Joint.RIGHT_SHOULDER)
    return shoulders - middle(poses, match, Joint.LEFT_HIP, Joint.RIGHT_HIP)


def handedness(rig: Rig, poses: np.ndarray, left: Limb, right: Limb) -> float:
    """Positive if the legs are on the sides that they are said to be, judging by knees and toes; up to about 1."""
    sideways = unit(poses[:, left.top] - poses[:, right.top])
    votes = []
    for hip, knee, ankle in (left, right):
        thigh, shin = unit(poses[:, knee] - poses[:, hip]), unit(poses[:, ankle] - poses[:, knee])
        votes.append(dot(cross(thigh, shin), sideways))
        if foot := rig.below(ankle):
            toes = unit(poses[:, foot].mean(axis=1) - poses[:, ankle], default=np.zeros(3))
            votes.append(dot(cross(toes, shin), sideways))
    return float(np.mean(votes))


def read_map(rig: Rig, joint_map: Mapping[str, str]) -> dict[int, int]:
    """The node for each of the 52 joints that the map names."""
    given: dict[int, int] = {}
    for ours, theirs in joint_map.items():
        if not (isinstance(ours, str) and isinstance(theirs, str) and theirs.strip()):
            raise ValueError(f"the joint map must pair names with names, not {ours!r} with {theirs!r}")
        key = ours.strip().lower().replace(" ", "_")
        if key not in HAND_JOINT_NAMES:
            raise ValueError(
                f"the joint map's key {ours!r} is not one of {', '.join(JOINT_NAMES)}, or a finger such as left_index1"
            )
        wanted = theirs.strip().casefold()
        nodes = [node for node, name in enumerate(rig.names) if name == theirs] or [
            node
            for node, name in enumerate(rig.names)
            if wanted in (name.casefold(), without_namespace(name).casefold())
        ]
        if len(nodes) != 1:
            raise ValueError(
                f"the joint map names {theirs!r}, but the rig has {len(nodes) or 'no'} joints of that name"
            )
        if nodes[0] in given.values():
            raise ValueError(f"the joint map uses {theirs!r} twice")
        given[HAND_JOINT_NAMES.index(key)] = nodes[0]
    return given


def _distance(poses: np.ndarray, first: int, second: int) -> float:
    return float(length(poses[:, first] - poses[:, second]).mean())


def _limb_length(poses: np.ndarray, match: Match, sides: tuple[tuple[Joint, ...], ...]) -> float:
    return sum(_distance(poses, match[side[k]], match[side[k + 1]]) for side in sides for k in (0, 1)) / 2


def _bone_starts(rig: Rig, poses: np.ndarray, end: int) -> dict[int, float]:
    """The nodes from which one straight bone reaches this one, with the length of each such bone."""
    chain = [node for node in rig.lineages[end][-2::-1] if not read_name(rig.names[node]).helper]
    chain = chain[: _MOST_NODES_IN_A_BONE if rig.names[end] else 1]
    direct = length(poses[:, chain] - poses[:, [end]])[..., 0]
    along = np.cumsum(length(np.diff(poses[:, [end, *chain]], axis=1))[..., 0], axis=1)
    straight = (direct >= _STRAIGHT * along).all(axis=0)
    return {node: size for node, size, ok in zip(chain, direct.mean(axis=0), straight, strict=True) if ok}


def _limbs_ending_at(rig: Rig, poses: np.ndarray, end: int) -> dict[Limb, float]:
    """Each way to reach the node by two bones, scored by the shorter: limbs are long and bend in the middle."""
    return {
        Limb(top, hinge, end): min(upper, lower) * 0.9 ** len(rig.between(top, end))
        for hinge, lower in _bone_starts(rig, poses, end).items()
        for top, upper in _bone_starts(rig, poses, hinge).items()
    }


def _named(rig: Rig, side: str, role: str) -> int | None:
    """The node of that name; where a rig has both a wrist and a hand, or an ankle and a foot, the upper one."""
    nodes = [node for node, name in enumerate(rig.names) if read_name(name)[:2] == (side, role)]
    tops = [node for node in nodes if not any(above in nodes for above in rig.lineages[node][:-1])]
    return max(tops, key=lambda node: len(rig.lineages[node]), default=None)


def _find_limbs(
    rig: Rig, poses: np.ndarray, sides: tuple[tuple[Joint, ...], ...], role: str, given: Match, legs: Match
) -> tuple[Limb, Limb]:
    limbs = []
    for side, joints in zip(("left", "right"), sides, strict=True):
        end = given.get(joints[2], _named(rig, side, role))
        options = {} if end is None else _limbs_ending_at(rig, poses, end)
        if options:
            best = max(options, key=options.__getitem__)
            limbs.append(Limb(*(given.get(joint, node) for joint, node in zip(joints, best, strict=True))))
    if len(limbs) == 2:
        return limbs[0], limbs[1]
    first, second = _longest_pair(rig, poses, legs)
    said = [{read_name(rig.names[node]).side for node in limb} - {""} for limb in (first, second)]
    if sorted(map(sorted, said)) == [["left"], ["right"]]:
        first_is_left = said[0] == {"left"}
    elif legs:
        hips = poses[:, legs[Joint.LEFT_HIP]] - poses[:, legs[Joint.RIGHT_HIP]]
        first_is_left = bool(dot(poses[:, first.top] - poses[:, second.top], hips).mean() > 0)
    else:
        first_is_left = handedness(rig, poses, first, second) > 0
    return (first, second) if first_is_left else (second, first)


def _longest_pair(rig: Rig, poses: np.ndarray, legs: Match) -> tuple[Limb, Limb]:
    """The two longest limbs of one size that are not the legs already found."""
    hips = [legs[side[0]] for side in _LEGS if legs]
    scores = {
        limb: score
        for end in range(len(rig.names))
        if not any(rig.is_under(end, hip) for hip in hips)
        for limb, score in _limbs_ending_at(rig, poses, end).items()
        if score > 0
    }
    best = sorted(scores, key=scores.__getitem__, reverse=True)[:_LIMBS_COMPARED]
    pairs = [
        (first, second)
        for first, second in combinations(best, 2)
        if scores[second] > 0.8 * scores[first]
        and rig.fork(first.end, second.end) < min(first.top, second.top)
        # Long collar bones that start from one point are not upper arms.
        and _distance(poses, first.top, second.top) > 0.1 * scores[first]
    ]
    if not pairs:
        raise ValueError(f"the rig is not a humanoid: it has no pair of {'arms' if legs else 'legs'}; {_ADVICE}")
    return max(pairs, key=lambda pair: scores[pair[1]])


def _find_trunk(rig: Rig, poses: np.ndarray, match: Match, given: Match) -> None:
    pelvis = rig.fork(match[Joint.LEFT_HIP], match[Joint.RIGHT_HIP])
    chest = rig.fork(match[Joint.LEFT_SHOULDER], match[Joint.RIGHT_SHOULDER])
    # 3ds Max's Biped hangs the thighs from the first spine joint and the collars from the neck.
    if pelvis and read_name(rig.names[pelvis]).role != "pelvis" == read_name(rig.names[rig.parents[pelvis]]).role:
        pelvis = rig.parents[pelvis]
    if chest and read_name(rig.names[chest]).role == "neck":
        chest = rig.parents[chest]
    match[Joint.PELVIS], match[Joint.SPINE3] = given.get(Joint.PELVIS, pelvis), given.get(Joint.SPINE3, chest)
    head = _named(rig, "", "head")
    if head is None:
        head = _unnamed_head(rig, poses, match)
    if head is not None:
        match[Joint.HEAD] = head


def _unnamed_head(rig: Rig, poses: np.ndarray, match: Match) -> int | None:
    """Going up from the chest, the first joint that is well above the shoulders, or else the last."""
    chest, trunk = match[Joint.SPINE3], trunk_of(poses, match)
    arms = [match[side[0]] for side in _ARMS]
    nodes = [
        node
        for node in rig.below(chest)
        if rig.names[node] and not any(rig.is_under(node, arm) or rig.is_under(arm, node) for arm in arms)
    ]
    if not nodes:
        return None
    shoulders = poses[:, arms].mean(axis=1, keepdims=True)
    heights = (dot(poses - shoulders, trunk[:, None]) / dot(trunk, trunk)[:, None]).mean(axis=0)[:, 0]
    neck = rig.between(chest, max(nodes, key=heights.__getitem__))
    return next((node for node in neck if heights[node] > 0.25), neck[-1])


def _find_toes_and_collars(rig: Rig, poses: np.ndarray, match: Match) -> None:
    leg = leg_length(poses, match)
    for _, _, knee, ankle, foot in (LEFT_LEG, RIGHT_LEG):
        shin = unit(poses[:, match[ankle]] - poses[:, match[knee]])
        for node in rig.below(match[ankle]):
            # Some rigs put a heel under the ankle, or behind it, before the joint that points forward.
            ahead = length(across(poses[:, node] - poses[:, match[ankle]], shin)).max()
            if ahead > 0.06 * leg and not any("heel" in rig.names[n].lower() for n in (node, rig.parents[node])):
                match[foot] = node
                break
    fork = rig.fork(match[Joint.LEFT_SHOULDER], match[Joint.RIGHT_SHOULDER])
    for _, collar, shoulder, _, _ in (LEFT_ARM, RIGHT_ARM):
        for node in rig.between(fork, match[shoulder]):
            if _distance(poses, node, match[shoulder]) > 0.04 * leg:
                match[collar] = node


def _check_proportions(poses: np.ndarray, match: Match, trusted: bool) -> None:
    leg, arm = leg_length(poses, match), _limb_length(poses, match, _ARMS)
    trunk = trunk_of(poses, match)
    height = length(trunk).max()
    hips = _distance(poses, match[Joint.LEFT_HIP], match[Joint.RIGHT_HIP])
    if not min(leg, arm, height, hips) > 0.01 * max(leg, arm, height):
        raise ValueError("the rig is not a humanoid: its legs, arms, trunk or hips have no size")
    if trusted:
        return
    legs = middle(poses, match, Joint.LEFT_HIP, Joint.RIGHT_HIP) - middle(
        poses, match, Joint.LEFT_ANKLE, Joint.RIGHT_ANKLE
    )
    # A person who crawls has long legs, and a stubby character stands up; only an animal does neither.
    if height / leg > 0.8 and np.median(dot(unit(legs), unit(trunk))) < 0.8:
        raise ValueError(f"the rig is not a humanoid: it has the build and stance of a four-legged animal; {_ADVICE}")
    if not (0.25 < arm / leg < 1.8 and 0.15 < height / leg < 1.6):
        raise ValueError(
            f"the rig is not a humanoid: its arms are {arm / leg:.1f} and its trunk {height / leg:.1f} times as long "
            f"as its legs; {_ADVICE}"
        )
