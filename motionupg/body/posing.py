"""Put our motion on somebody else's rig: the way back from `retarget`."""

from collections.abc import Iterable
from typing import NamedTuple

import numpy as np

from motionupg.body.binding import Binding
from motionupg.body.floor import ANKLES, FEET, HIPS
from motionupg.body.kinematics import bones_of, pose_chain, world_rotations
from motionupg.body.legs import bend_legs, crouch, near_floor
from motionupg.body.loops import is_closed, loop_rate
from motionupg.body.rotations import X, Y, aim, in_axes, ramp, rotate, turn_about_y
from motionupg.body.skeleton import FPS, HAND_JOINT_COUNT, LEFT_LEG, RIGHT_LEG, SPINE, WRISTS, Joint
from motionupg.body.transforms import resample
from motionupg.body.turns import between, resample_rotations


class RigPose(NamedTuple):
    """In the unit and axes of the rig's file, each node relative to its parent."""

    path: np.ndarray
    """(frames, 3): the position of `Binding.mover`."""
    rotations: np.ndarray
    """(frames, nodes, 3, 3)."""


def pose_rig(
    binding: Binding, joints: np.ndarray, world: np.ndarray, *, fps: float = FPS, plant: bool = True
) -> RigPose:
    """joints: (frames, 22 or 52, 3), metres, at `fps`; world: their world rotations. `at_rate` gives both.

    Every bone turns as ours does. With `plant`, the legs then bend so that the feet go where ours go, whatever the
    rig's proportions; without it each node's rotation depends only on the joints that drive it and its parent.
    """
    joints = np.asarray(joints, dtype=np.float64)
    turns = _carried(binding, _driven(binding, world))
    places = _places(binding, turns)
    hips = [binding.match[joint] for joint in HIPS]
    places += (joints[:, HIPS].mean(axis=1) - places[:, hips].mean(axis=1))[:, None]
    if plant:
        _plant(binding, joints, world, places, turns, fps)
    return _in_file(binding, places, turns)


def at_rate(joints: np.ndarray, fps: float, count: int | None = None) -> tuple[np.ndarray, np.ndarray]:
    """joints: (frames, 22 or 52, 3) at 20 fps -> joints and world rotations at another rate, for `pose_rig`.

    `count` cuts the result to so many frames, or pads it with the last. Without it, a loop stays closed.
    """
    joints = np.asarray(joints, dtype=np.float64)
    rate = loop_rate(len(joints), FPS, fps) if count is None and is_closed(joints) else FPS
    moved, turned = resample(joints, rate, fps), resample_rotations(world_rotations(bones_of(joints)), rate, fps)
    frames = np.minimum(np.arange(count or len(moved)), len(moved) - 1)
    return moved[frames], turned[frames]


def nodes_driven_by(binding: Binding, joints: Iterable[int]) -> list[int]:
    """The rig's nodes that take their rotations from these joints of ours."""
    joints = set(joints)
    nodes = {node for joint, node in (*binding.match.items(), *binding.fingers.items()) if joint in joints}
    nodes.update(binding.spine if joints & {Joint.SPINE1, Joint.SPINE2} else ())
    nodes.update(binding.neck if Joint.NECK in joints else ())
    return sorted(nodes)


def _driven(binding: Binding, world: np.ndarray) -> dict[int, np.ndarray]:
    """For each node that we drive, how it turns from the T-pose."""
    match, rig = binding.match, binding.rig
    pelvis, chest = match[Joint.PELVIS], match[Joint.SPINE3]
    driven = {rig.fork(pelvis, chest): world[:, Joint.PELVIS]}
    for k, node in enumerate(binding.spine, start=1):
        below, share = divmod(3 * k / (len(binding.spine) + 1), 1)
        driven[node] = between(world[:, SPINE[int(below)]], world[:, SPINE[int(below) + 1]], share)
    for k, node in enumerate(binding.neck, start=1):
        driven[node] = between(world[:, Joint.SPINE3], world[:, Joint.NECK], k / len(binding.neck))
    driven |= {node: world[:, joint] for joint, node in match.items() if joint not in (*WRISTS, *FEET)}
    if world.shape[1] == HAND_JOINT_COUNT:
        hands = {joint: match[joint] for joint in WRISTS} | binding.fingers
        driven |= {node: world[:, joint] for joint, node in hands.items()}
    return driven


def _carried(binding: Binding, driven: dict[int, np.ndarray]) -> np.ndarray:
    """(frames, nodes, 3, 3): world rotations, in which the nodes that we do not drive go along with their parents."""
    turns = np.empty((len(next(iter(driven.values()))), *binding.t_pose.shape))
    for node, parent in enumerate(binding.rig.parents):
        if node in driven:
            turns[:, node] = driven[node] @ binding.t_pose[node]
        else:
            turns[:, node] = (turns[:, parent] if node else np.eye(3)) @ binding.at_ease[node]
    return turns


def _places(binding: Binding, turns: np.ndarray) -> np.ndarray:
    places = np.zeros(turns.shape[:-1])
    for node, parent in enumerate(binding.rig.parents[1:], start=1):
        places[:, node] = places[:, parent] + rotate(turns[:, parent], binding.translations[node])
    return places


def _plant(
    binding: Binding, joints: np.ndarray, world: np.ndarray, places: np.ndarray, turns: np.ndarray, fps: float
) -> None:
    """Bend and swing the legs in `turns`, and lower `places` where a foot on the floor would be out of reach."""
    hips, knees, ankles = ([binding.match[leg[k]] for leg in (LEFT_LEG, RIGHT_LEG)] for k in (1, 2, 3))
    thigh, shin = places[:, knees] - places[:, hips], places[:, ankles] - places[:, knees]
    grounded = near_floor(joints)
    targets = joints[:, ANKLES] + grounded * _toe_pivot(binding, joints, world, places)
    places[..., 1] -= crouch(thigh, shin, targets - places[:, hips], grounded, fps)

    fold, swing = bend_legs(thigh, shin, targets - places[:, hips], world[:, HIPS][..., 0])
    for side, (hip, knee, ankle) in enumerate(zip(hips, knees, ankles, strict=True)):
        for start, rotation in ((knee, fold[:, side]), (hip, swing[:, side])):
            nodes = [node for node in (start, *binding.rig.below(start)) if not binding.rig.is_under(node, ankle)]
            turns[:, nodes] = rotation[:, None] @ turns[:, nodes]


def _toe_pivot(binding: Binding, joints: np.ndarray, world: np.ndarray, places: np.ndarray) -> np.ndarray:
    """(frames, 2, 3): how far a foot of another length must move its ankle to keep its toe still as the heel rises."""
    if not all(foot in binding.match for foot in FEET):
        return np.zeros(3)
    theirs = places[:, [binding.match[foot] for foot in FEET]] - places[:, [binding.match[ankle] for ankle in ANKLES]]
    excess = theirs - (joints[:, FEET] - joints[:, ANKLES])
    feet = world[:, ANKLES]
    when_flat = rotate(aim(Y, X, Y, feet[..., 0]) @ feet.mT, excess)
    return (when_flat - excess) * ramp(feet[..., 1, 2:], 0.05, -0.1)


def _in_file(binding: Binding, places: np.ndarray, turns: np.ndarray) -> RigPose:
    """`turns` is overwritten."""
    parents, mover, axes = binding.rig.parents, binding.mover, binding.axes
    # What stands above the mover stays as it is in the file.
    above = list(binding.rig.lineages[mover][:-1])
    fixed_places, fixed_turns = pose_chain(parents, binding.translations, binding.at_ease)
    heading = turn_about_y(np.eye(3), binding.heading).T
    turns[:, above] = heading.T @ fixed_turns[above]
    # In place and from the tips inwards, since the rotations of a long take fill hundreds of megabytes.
    for node in reversed(range(len(parents))):
        turns[:, node] = in_axes((turns[:, parents[node]].mT if node else heading) @ turns[:, node], axes.T)
    path = turn_about_y(places[:, mover], binding.heading) + binding.origin
    if above:
        path = (path - fixed_places[above[-1]]) @ fixed_turns[above[-1]]
    return RigPose(path @ axes / binding.scale, turns)
