"""Carry a splice over to the file that a motion came from, leaving all other channels and frames as they are."""

import math
from dataclasses import replace

import numpy as np

from motionupg.body.binding import Binding
from motionupg.body.floor import FEET
from motionupg.body.kinematics import pose_chain
from motionupg.body.placing import Move
from motionupg.body.posing import RigPose, at_rate, nodes_driven_by, pose_rig
from motionupg.body.rolls import roll_corrections
from motionupg.body.rotations import Y, rotate, turn_about_y, unit
from motionupg.body.seams import HELD, bridge, bridge_rotations, smooth_rotations, smooth_seams
from motionupg.body.skeleton import BODY_JOINT_COUNT, FPS, WRISTS, Joint
from motionupg.body.splicing import BLEND, Splice
from motionupg.body.turns import from_vectors
from motionupg.formats.animation import Animation
from motionupg.formats.bvh import ROTATIONS
from motionupg.formats.bvh_channels import columns_of, write_rotations
from motionupg.formats.bvh_rig import animation_of, bind_take, retake, write_path
from motionupg.formats.take import Take


def splice_take(take: Take, spliced: Splice, start: int, end: int, frames: int) -> Take:
    """The take whose motion's frames from `start` to `end` gave way to so many `frames` of `spliced`."""
    rate, rows = take.fps / FPS, take.bvh.values[take.first_frame :]
    leads, trails = start > 0, start + frames < len(spliced.joints)
    if not frames:
        before, after = (
            rows[: round(start * rate)],
            rows[min(round(end * rate), len(rows) - 1) if trails else len(rows) :],
        )
        return _with_rows(take, _closed_up(take, before, after, spliced))

    binding = bind_take(take)
    first = min(math.floor(max(start - BLEND, 0) * rate) + 1, len(rows)) if leads else 0
    last = max(min(math.ceil((end + BLEND) * rate), len(rows) - 1), first) if trails else len(rows)
    before, old, after = rows[:first], rows[first:last], rows[last:]
    if spliced.later.shift.any():
        after = _moved(take, binding, after, spliced.later)
    if frames != end - start:
        grown = round((frames - (end - start)) * rate)
        old = _spread(take, rows[[min(first, len(rows) - 1), last - 1]], max(len(old) + grown, 1))
    if len(old):
        new = _posed(take, binding, spliced.joints, first, len(old))
        # Our skeleton cannot turn a toe, nor a wrist that has no fingers.
        idle = [*FEET, *(WRISTS if spliced.joints.shape[1] == BODY_JOINT_COUNT else ())]
        changed = [joint for joint in spliced.changed if joint not in idle]
        old = _blended(take, binding, (before[-HELD:], old, after[:HELD]), new, changed)
    return _with_rows(take, np.concatenate([before, old, after]))


def join_takes(take: Take, frames: int, other: Take | None, joints: np.ndarray) -> Take:
    """The take, whose motion has so many frames, followed at once by other joints: as recorded, if on the same rig."""
    rows = take.bvh.values[take.first_frame :]
    rows = rows.take(np.arange(round(frames * take.fps / FPS)), axis=0, mode="clip")
    if other is None or not _same_rig(take, other):
        return _with_rows(take, np.concatenate([rows, retake(take, joints).bvh.values]))
    # From where the other file lies in this take's world to where its own motion lies.
    shift = turn_about_y(take.origin - other.origin, -other.heading)
    theirs = _moved(
        take, bind_take(take), other.bvh.values[other.first_frame :], Move(take.heading - other.heading, shift)
    )
    return _with_rows(take, np.concatenate([rows, theirs]))


def _same_rig(take: Take, other: Take) -> bool:
    ours, theirs = ((each.bvh.rig.names, each.bvh.channels, each.fps, each.up) for each in (take, other))
    return ours == theirs and np.allclose(take.bvh.rig.offsets, other.bvh.rig.offsets, rtol=1e-3)


def _with_rows(take: Take, rows: np.ndarray) -> Take:
    values = np.concatenate([take.bvh.values[: take.first_frame], rows])
    return replace(take, bvh=replace(take.bvh, values=values), edited=True)


def _read(take: Take, rows: np.ndarray) -> Animation:
    return Animation.of(replace(take.bvh, values=rows), take.fps)


def _world(animation: Animation) -> tuple[np.ndarray, np.ndarray]:
    return pose_chain(animation.rig.parents, animation.translations, animation.rotations)


def _hub(binding: Binding) -> int:
    """The node from which both the legs and the spine hang."""
    return binding.rig.fork(binding.match[Joint.PELVIS], binding.match[Joint.SPINE3])


def _posed(take: Take, binding: Binding, joints: np.ndarray, first: int, count: int) -> Animation:
    """So many of the file's frames, posed from the joints. Only the seconds around them are worked on."""
    second = max(int(first / take.fps) - 1, 0)
    skipped = first - round(second * take.fps)
    around = joints[second * FPS : math.ceil((first + count) / take.fps + 1) * FPS]
    pose = pose_rig(binding, *at_rate(around, take.fps, skipped + count), fps=take.fps)
    return animation_of(binding, RigPose(pose.path[skipped:], pose.rotations[skipped:]), take.fps)


def _spread(take: Take, ends: np.ndarray, count: int) -> np.ndarray:
    """So many rows that ease from one to another: for the channels that no joint of ours drives."""
    turns, rows = _read(take, ends).rotations, bridge(ends[:1], ends[1:], count)
    _write(take, rows, bridge_rotations(turns[:1], turns[1:], count), list(range(turns.shape[1])))
    return rows


def _closed_up(take: Take, before: np.ndarray, after: np.ndarray, spliced: Splice) -> np.ndarray:
    """The rows on both sides of a deletion, blended with each other, so that they keep what our joints cannot show."""
    if not (len(before) and len(after)):
        return np.concatenate([before, after])
    binding, reach = bind_take(take), math.ceil(BLEND * take.fps / FPS) - 1
    rows = np.concatenate([before, _moved(take, binding, after, spliced.later)])
    first = max(len(before) - reach - HELD, 0)
    window, seam = rows[first : len(before) + reach + HELD], len(before) - first
    free = slice(min(HELD, seam), max(len(window) - HELD, seam))
    pose = _read(take, window)
    path = smooth_seams(_world(pose)[0][:, _hub(binding)], [seam], free, take.fps, spliced.calm)
    pose.rotations[:] = smooth_rotations(pose.rotations, [seam], free, take.fps, spliced.calm)
    if len(window[free]):
        _write(take, window[free], pose.rotations[free], list(range(len(pose.rig.names))))
        write_path(take.bvh, window[free], binding, _mover_path(binding, pose, path)[free])
    return rows


def _blended(
    take: Take, binding: Binding, pieces: tuple[np.ndarray, np.ndarray, np.ndarray], new: Animation, changed: list[int]
) -> np.ndarray:
    """The middle one of three pieces of rows, with the changed joints' nodes turned as in `new`."""
    rows, free = np.concatenate(pieces), slice(len(pieces[0]), len(pieces[0]) + len(pieces[1]))
    seams, pose = sorted({free.start, free.stop} - {0, len(rows)}), _read(take, rows)
    rooted, hub = Joint.PELVIS in changed, _hub(binding)
    nodes = sorted({*nodes_driven_by(binding, changed), *([hub] if rooted else [])})
    path = _world(pose)[0][:, hub]
    places, turns = _world(new)
    middle = Animation(pose.rig, pose.translations[free], pose.rotations[free], take.fps)
    _aim(middle, turns, nodes)
    _steady(middle, nodes)
    pose.rotations[:, nodes] = smooth_rotations(pose.rotations[:, nodes], seams, free, take.fps)
    result = pieces[1].copy()
    _write(take, result, pose.rotations[free], nodes)
    if rooted:
        path[free] = places[:, hub]
        write_path(
            take.bvh, result, binding, _mover_path(binding, pose, smooth_seams(path, seams, free, take.fps))[free]
        )
    return result


def _moved(take: Take, binding: Binding, rows: np.ndarray, move: Move) -> np.ndarray:
    """The rows, with the whole body moved as `move` moves the motion."""
    if not len(rows):
        return rows
    pose, hub, axes = _read(take, rows), _hub(binding), take.axes
    places, turns = _world(pose)
    ours = turn_about_y(places[:, hub] @ (take.scale * axes.T) - take.origin, -take.heading)
    path = (turn_about_y(move(ours), take.heading) + take.origin) @ axes / take.scale
    turns[:, hub] = axes.T @ from_vectors(move.angle * Y) @ axes @ turns[:, hub]
    _aim(pose, turns, [hub])
    rows = rows.copy()
    _write(take, rows, pose.rotations, [hub])
    write_path(take.bvh, rows, binding, _mover_path(binding, pose, path))
    return rows


def _aim(pose: Animation, turns: np.ndarray, nodes: list[int]) -> None:
    """Give these nodes, in place, the local rotations with which they have the world rotations in `turns`."""
    world = pose.rotations.copy()
    for node, parent in enumerate(pose.rig.parents[: max(nodes, default=-1) + 1]):
        above = world[:, parent] if parent >= 0 else np.eye(3)
        if node in nodes:
            pose.rotations[:, node] = above.mT @ turns[:, node]
        world[:, node] = above @ pose.rotations[:, node]


def _steady(pose: Animation, nodes: list[int]) -> None:
    """Spread these bones' sudden rolls, in place. No joint moves: the next bone takes up the difference."""
    for node in nodes:
        if len(pose.rig.children[node]) == 1:
            child = pose.rig.children[node][0]
            axis = unit(pose.translations[0, child])
            roll = from_vectors(roll_corrections(pose.rotations[:, [node]], axis, pose.fps)[:, 0] * axis)
            pose.rotations[:, node] = pose.rotations[:, node] @ roll
            if child in nodes:
                pose.rotations[:, child] = roll.mT @ pose.rotations[:, child]


def _mover_path(binding: Binding, pose: Animation, path: np.ndarray) -> np.ndarray:
    """The mover's translations that put the hub on a path in the file's world."""
    places, turns = _world(pose)
    missing, parent = path - places[:, _hub(binding)], binding.rig.parents[binding.mover]
    return pose.translations[:, binding.mover] + (rotate(turns[:, parent].mT, missing) if parent >= 0 else missing)


def _write(take: Take, rows: np.ndarray, rotations: np.ndarray, nodes: list[int]) -> None:
    """Set these nodes' angles, starting within half a turn of those that the rows held."""
    bvh, held = take.bvh, rows[0].copy()
    write_rotations(bvh, rows, rotations, nodes)
    for node in nodes:
        columns = columns_of(bvh, node, [name for name in bvh.channels[node] if name in ROTATIONS])
        rows[:, columns] += 360 * np.round((held[columns] - rows[0, columns]) / 360)
