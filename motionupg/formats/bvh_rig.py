"""A user's BVH as a rig to be posed."""

from dataclasses import replace

import numpy as np

from motionupg.body.binding import Binding, bind
from motionupg.body.matching import Match
from motionupg.body.posing import RigPose, at_rate, pose_rig
from motionupg.body.rig import Rig
from motionupg.body.skeleton import Joint
from motionupg.formats.animation import Animation
from motionupg.formats.bvh import POSITIONS, Bvh
from motionupg.formats.bvh_channels import columns_of, write_position
from motionupg.formats.take import Take


def bind_take(take: Take, *, where_it_was: bool = True) -> Binding:
    """With `where_it_was`, the take's own motion lands back on its path; without, on the floor at the file's zero."""
    places, turns = (values[take.first_frame :] for values in take.bvh.pose())
    origin, heading = (take.origin, take.heading) if where_it_was else (None, 0.0)
    return bind(
        take.bvh.rig,
        take.match,
        take.fingers,
        places,
        turns,
        fps=take.fps,
        mover=_mover(take),
        axes=take.axes,
        scale=take.scale,
        origin=origin,
        heading=heading,
        keep_shoulders=len(places) == 1 and not where_it_was,
    )


def _carriers(rig: Rig, match: Match) -> tuple[int, ...]:
    """The nodes, from the root down, that the whole body hangs from."""
    return rig.lineages[rig.fork(match[Joint.PELVIS], match[Joint.SPINE3])]


def _mover(take: Take) -> int:
    """Of the nodes that could carry the body, the one that the file itself moves most, or else the lowest."""
    bvh = take.bvh
    travel = {
        node: np.ptp(bvh.values[take.first_frame :, columns_of(bvh, node, POSITIONS)], axis=0).max()
        for node in reversed(_carriers(bvh.rig, take.match))
        if set(POSITIONS) <= set(bvh.channels[node])
    }
    return max(travel, key=travel.__getitem__, default=0)


def animation_of(binding: Binding, pose: RigPose, fps: float) -> Animation:
    translations = np.tile(binding.translations @ binding.axes / binding.scale, (len(pose.path), 1, 1))
    translations[:, binding.mover] = pose.path
    return Animation(binding.rig, translations, pose.rotations, fps)


def write_path(bvh: Bvh, values: np.ndarray, binding: Binding, path: np.ndarray) -> None:
    """Set the mover's position channels in `values`, (frames, channels), to `RigPose.path`."""
    write_position(bvh, values, binding.mover, path, bvh.rig.offsets[binding.mover])


def retake(take: Take, joints: np.ndarray) -> Take:
    """The take with all its frames replaced by these joints, (frames, 22 or 52, 3) at 20 fps, at its own rate."""
    binding = bind_take(take)
    pose = pose_rig(binding, *at_rate(joints, take.fps), fps=take.fps)
    return replace(take, bvh=animation_of(binding, pose, take.fps).as_bvh(take.bvh), first_frame=0)
