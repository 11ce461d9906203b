"""Clips for games: cycles that close, and motion on the spot. joints: (frames, 22 or 52, 3), metres, at 20 fps."""

import numpy as np
from scipy.ndimage import gaussian_filter1d
from scipy.spatial.distance import cdist

from motionupg.body.floor import ANKLES, FEET, HIPS, KNEES, keep_above_floor
from motionupg.body.kinematics import bones_of, pose_chain, world_rotations
from motionupg.body.legs import bend_legs, crouch, near_floor
from motionupg.body.rotations import LEVEL, Y, length, ramp, rotate, turn_about_y
from motionupg.body.skeleton import BODY_JOINT_COUNT, FPS, HAND_PARENTS, Joint
from motionupg.body.transforms import facing
from motionupg.body.turns import from_vectors, local_pose, to_vectors

SHORTEST_CYCLE, LONGEST_CYCLE = 10, 200
"""In frames."""

_SEAM_FRAMES = 5
_POSES_COMPARED = 64
_ON_THE_SPOT = 0.15
_MAX_SWAY = 0.04


def find_cycle(joints: np.ndarray) -> tuple[int, int]:
    """The first and last frame of the span whose ends are most alike and that still shows what the clip does."""
    if len(joints) <= SHORTEST_CYCLE:
        raise ValueError(f"a loop needs more than {SHORTEST_CYCLE / FPS:g} s of motion")
    body = np.asarray(joints[:, :BODY_JOINT_COUNT], dtype=np.float64)
    heading = facing(body)[:, None]
    poses = turn_about_y(body - body[:, :1] * LEVEL, -heading)
    # A pose with where it will be three frames on, as a root mean square over the joints.
    steps = turn_about_y(np.gradient(body, axis=0), -heading)
    states = np.hstack([poses, 3 * steps]).reshape(len(body), -1) / np.sqrt(BODY_JOINT_COUNT)
    # The clip's busy moments must have their like in the span, or the best loop would be a moment of standing still.
    busy = np.cumsum(length(np.gradient(poses, axis=0)).mean(axis=(1, 2)) + 1e-9)
    typical = np.searchsorted(busy, (np.arange(_POSES_COMPARED) + 0.5) / _POSES_COMPARED * busy[-1])
    distances = cdist(states, states[typical])
    nearest, best = distances, (np.inf, 0, 0)
    for frames in range(1, min(LONGEST_CYCLE, len(body) - 1) + 1):
        nearest = np.minimum(nearest[:-1], distances[frames:])
        if frames >= SHORTEST_CYCLE:
            turn = np.abs(np.sin((heading[frames:] - heading[:-frames]) / 2))
            seam = length(states[frames:] - states[:-frames]) + 0.2 * turn
            costs = seam[:, 0] + nearest.mean(axis=1) + 0.01 * frames / FPS
            best = min(best, (costs.min(), int(costs.argmin()), frames))
    return best[1], best[1] + best[2]


def close_cycle(joints: np.ndarray, first: int, last: int) -> np.ndarray:
    """The frames from first to last, changed so that the last is the first, moved along the floor.

    What the ends differ by is spread over the cycle's rotations, and taken up by each foot while it is in the air.
    """
    joints = np.asarray(joints, dtype=np.float64)
    parents, span = HAND_PARENTS[: joints.shape[1]], slice(first, last + 1)
    share = np.linspace(0, 1, last - first + 1)[:, None, None]
    heading = np.unwrap(facing(joints))
    drift = (heading[last] - heading[first] + np.pi) % (2 * np.pi) - np.pi
    untwist = -drift * (np.arange(len(joints))[:, None] - first) / (last - first)
    untwist -= (heading + untwist[:, 0])[span].mean()

    world = from_vectors(untwist * Y)[:, None] @ world_rotations(bones_of(joints))
    translations, rotations = local_pose(parents, turn_about_y(joints, untwist), world)
    # Steps are turned, not places, so a foot that stands still goes on standing still.
    tracked = joints[:, [Joint.PELVIS, *ANKLES]]
    paths = np.cumsum(turn_about_y(np.diff(tracked, axis=0, prepend=tracked[:1]), untwist), axis=0)
    paths += turn_about_y(tracked[first] - tracked[first, 0] * LEVEL, untwist[first]) - paths[first]
    translations[:, Joint.PELVIS] = paths[:, 0]
    travel = (paths[last, 0] - paths[first, 0]) * LEVEL
    travel *= length(travel) > _ON_THE_SPOT
    shifts = np.zeros(translations.shape[1:])
    shifts[Joint.PELVIS] = travel
    translations = _closed(translations, span, share, shifts)
    rotations = _closed_rotations(rotations, span, share)

    striding, settling = _foot_shares(paths[span, 1:])
    ankles = _closed(paths[:, 1:], span, striding * LEVEL + settling * Y, travel)
    feet = rotate(_closed_rotations(world[:, ANKLES], span, settling), translations[:, FEET])
    return _standing_on(pose_chain(parents, translations, rotations), ankles, feet).astype(np.float32)


def _foot_shares(ankles: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """ankles: (frames, 2, 3) -> two curves (frames, 2, 1) that rise by 1 while each foot is in the air.

    The first rises in every swing. The second rises only in a swing that an end cuts through, and is 0 between them,
    so that the foot lands at the height and angle that it had.
    """
    airborne = ramp(length(np.diff(ankles, axis=0)) * FPS, 0.25, 1.0)
    at_start, at_end = np.cumprod(airborne > 0, axis=0), np.cumprod(airborne[::-1] > 0, axis=0)[::-1]
    striding, settling = (
        np.cumsum(np.concatenate([0 * steps[:1], steps / steps.sum(axis=0)]), axis=0)
        for steps in (airborne + 1e-3, airborne * np.maximum(at_start, at_end) + 1e-3)
    )
    return striding, settling - np.take_along_axis(settling, at_start.argmin(axis=0)[None], axis=0)


def _seam(share: np.ndarray) -> np.ndarray:
    """A curve that is 0 at both ends and in the middle, with a slope of 1/2 at the start and -1/2 at the end.

    Each half dies away before the share stops growing, so that it does not move a planted foot.
    """
    steps, time = np.diff(share, axis=0), np.arange(len(share))[:, None, None]
    moving, halves = steps > 0.1 * steps.max(axis=0), []
    for running in (moving, moving[::-1]):
        reach = np.clip(np.cumprod(running, axis=0).sum(axis=0), 1, min(_SEAM_FRAMES, len(share) // 2))
        halves.append(time * np.maximum(1 - time / reach, 0) ** 2 / 2)
    return halves[0] + halves[1][::-1]


def _closed(values: np.ndarray, span: slice, share: np.ndarray, shift: np.ndarray) -> np.ndarray:
    """The span of values (frames, n, 3), ending at its start plus the shift, and at the speed with which it starts."""
    speeds, cut = np.gradient(values, axis=0)[span], values[span]
    return cut + share * (cut[0] + shift - cut[-1]) + _seam(share) * (speeds[-1] - speeds[0])


def _closed_rotations(rotations: np.ndarray, span: slice, share: np.ndarray) -> np.ndarray:
    def spin(frame: int) -> np.ndarray:
        before, after = max(frame - 1, 0), min(frame + 1, len(rotations) - 1)
        return to_vectors(rotations[after] @ rotations[before].mT) / (after - before)

    cut, kink = rotations[span], spin(span.stop - 1) - spin(span.start)
    return from_vectors(share * to_vectors(cut[0] @ cut[-1].mT) + _seam(share) * kink) @ cut


def _standing_on(pose: tuple[np.ndarray, np.ndarray], ankles: np.ndarray, feet: np.ndarray) -> np.ndarray:
    joints, world = pose
    thigh, shin = joints[:, KNEES] - joints[:, HIPS], joints[:, ANKLES] - joints[:, KNEES]
    # Three cycles in a row, so that what is smoothed over time closes as well.
    frames = len(joints) - 1
    tiled, middle = np.arange(3 * frames) % frames, slice(frames, 2 * frames + 1)
    reach = ankles - joints[:, HIPS]
    joints[..., 1] -= crouch(thigh[tiled], shin[tiled], reach[tiled], near_floor(joints)[tiled], FPS)[middle]
    fold, swing = bend_legs(thigh, shin, ankles - joints[:, HIPS], world[:, HIPS][..., 0])
    joints[:, KNEES] = joints[:, HIPS] + rotate(swing, thigh)
    joints[:, ANKLES] = joints[:, KNEES] + rotate(swing @ fold, shin)
    joints[:, FEET] = joints[:, ANKLES] + feet
    return joints + (keep_above_floor(joints[tiled]) - joints[tiled])[middle]


def is_closed(joints: np.ndarray) -> bool:
    """Whether the last frame repeats the first, wherever on the floor, after moving in between."""
    poses = joints - joints[:, :1] * LEVEL
    return bool(len(poses) > 2 and np.abs(poses[-1] - poses[0]).max() < 1e-4 < np.abs(poses - poses[0]).max())


def loop_rate(frames: int, fps: float, target_fps: float) -> float:
    """The rate to take a loop for, so that at the target rate its last frame is still a whole frame."""
    return target_fps * (frames - 1) / max(round((frames - 1) * target_fps / fps), 1)


def without_travel(joints: np.ndarray) -> np.ndarray:
    """The motion above the origin, as on a treadmill. The pelvis keeps its height, its turns and a little sway."""
    path = joints[:, Joint.PELVIS] * LEVEL
    wander = path - np.linspace(path[0], path[-1], len(path))
    if length(path - path[0]).max() < _ON_THE_SPOT and length(path[-1] - path[0]) < _MAX_SWAY:
        sway = path - path[0]
    else:
        course = gaussian_filter1d(wander[:-1], FPS / 3, axis=0, mode="wrap")
        sway = wander - np.vstack([course, course[:1]])
        sway /= np.hypot(1, length(sway) / _MAX_SWAY)
    return (joints + (sway - path)[:, None]).astype(np.float32)
