"""What a mocap file leaves unsaid: which way is up, its unit, and whether its first frame belongs to the take."""

import numpy as np

from motionupg.body.matching import Limb, Match, handedness, middle, trunk_of
from motionupg.body.retarget import LEG_LENGTH
from motionupg.body.rig import Rig
from motionupg.body.rotations import X, Y, Z, across, arc, length, ramp, unit
from motionupg.body.skeleton import FPS, LEFT_LEG, RIGHT_LEG, Joint

UP_AXES = {"y": Y, "z": Z, "x": X, "-y": -Y, "-z": -Z, "-x": -X}
UNITS = {"m": 1.0, "dm": 0.1, "cm": 0.01, "mm": 0.001, "in": 0.0254, "ft": 0.3048, "cmu": 0.0254 / 0.45}

# The evidence that each axis needs before it is believed.
_DOUBT = np.array([0, 0.2, 0.7, 0.7, 0.6, 0.7])
_SAMPLED_FRAMES = 48


def sample_poses(places: np.ndarray, fps: float) -> tuple[np.ndarray, np.ndarray]:
    """places: (frames, nodes, 3) -> those of a few frames spread over the take, and each node's speed in them."""
    frames = len(places)
    # Frame 0 may be a T-pose, placed anywhere.
    sampled = np.arange(min(1, frames - 1), frames, -(-frames // _SAMPLED_FRAMES))
    poses = places[sampled]
    lag = max(round(fps / FPS), 1)
    return poses, length(places[np.minimum(sampled + lag, frames - 1)] - poses)[..., 0] * fps / lag


def find_up(rig: Rig, poses: np.ndarray, speeds: np.ndarray, match: Match) -> str:
    """poses: (some frames, nodes, 3), scaled to our leg length; speeds: (those frames, nodes) -> a key of `UP_AXES`.

    The rest pose is a poor guide, since rigs that rest Y up are often animated Z up. So is the trunk, which lies flat
    in a crawl. Under the true axis a body stands on a flat, still foot, and its lowest point stays level, near zero.
    """
    axes = np.array(list(UP_AXES.values()))
    lowest = (poses[:, list(match.values())] @ axes.T).min(axis=1)
    low, high = np.percentile(lowest, [10, 70], axis=0)
    standing = _standing(poses, match, axes)
    still = ramp(speeds[:, [match[Joint.LEFT_ANKLE], match[Joint.RIGHT_ANKLE]]].min(axis=1), 0.4, 0.1)
    hips = middle(poses, match, Joint.LEFT_HIP, Joint.RIGHT_HIP)
    # Someone who lies or swims can look like someone who stands, but one who gets about that way does stand.
    travel = np.array([length(across(hips - hips[0], axis)).max() for axis in axes])
    score = standing.mean(axis=0) * (0.2 + 1.5 * ramp(travel, 0.4, 1.5))
    # The root makes a moment of standing count for much, the more so if it is at zero.
    score += np.sqrt(still @ (standing * (1 + 4 * ramp(np.abs(lowest), 0.16, 0.08))) / len(poses))
    score -= 0.9 * ramp(np.abs(low), 0.08, 0.5) + 0.4 * ramp(high - low, 0.03, 0.3)
    score += 0.5 * _standing(rig.rest_pose[None], match, axes)[0]
    return list(UP_AXES)[np.argmax(score - _DOUBT)]


def _standing(poses: np.ndarray, match: Match, axes: np.ndarray) -> np.ndarray:
    """(frames, axes): how well, from 0 to 1, the body would be standing on one of its feet if that axis were up."""

    def slope(lower: Joint, upper: Joint) -> np.ndarray:
        return unit(poses[:, match[upper]] - poses[:, match[lower]]) @ axes.T

    legs = [
        ramp(slope(ankle, hip), 0.7, 0.92) * (ramp(slope(foot, ankle), 0.75, 0.5) if foot in match else 1)
        for _, hip, _, ankle, foot in (LEFT_LEG, RIGHT_LEG)
    ]
    return np.maximum(*legs) * ramp(unit(trunk_of(poses, match)) @ axes.T, 0.2, 0.7)


def find_axes(rig: Rig, poses: np.ndarray, match: Match, up: str, reflect: bool) -> np.ndarray:
    """The matrix that takes the rig's world to ours. It includes a reflection if that world is left-handed."""
    axes = upright_axes(up)
    left, right = (Limb(*(match[joint] for joint in leg[1:4])) for leg in (LEFT_LEG, RIGHT_LEG))
    return np.diag([-1, 1, 1]) @ axes if reflect and handedness(rig, poses, left, right) < -0.2 else axes


def find_unit(leg: float) -> float:
    """Metres in one unit of a rig whose leg is so long: the usual unit that gives it an adult's size, if one does."""
    nearest = min(UNITS.values(), key=lambda metres: abs(np.log(leg * metres / LEG_LENGTH)))
    return nearest if 0.7 < leg * nearest / LEG_LENGTH < 1.3 else LEG_LENGTH / leg


def starts_with_rest_pose(poses: np.ndarray) -> bool:
    """Whether the first frame stands apart, as a T-pose does. poses: (the first few frames, nodes, 3), metres."""
    steps = length(np.diff(poses, axis=0)).max(axis=(1, 2))
    return len(steps) > 1 and bool(steps[0] > max(0.15, 5 * np.median(steps[1:])))


def upright_axes(up: str) -> np.ndarray:
    """The rotation (3, 3) that takes one of UP_AXES to Y."""
    return np.round(arc(UP_AXES[up], Y))
