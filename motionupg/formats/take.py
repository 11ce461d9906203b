"""A BVH take on any humanoid rig, brought onto the standard skeleton."""

from collections.abc import Mapping
from dataclasses import dataclass
from numbers import Real
from pathlib import Path

import numpy as np

from motionupg.body.finger_matching import FingerMatch, finger_bones, fingers_move, match_fingers
from motionupg.body.floor import find_floor, keep_above_floor
from motionupg.body.kinematics import fit_skeleton
from motionupg.body.matching import Match, leg_length, match_joints, read_map
from motionupg.body.retarget import LEG_LENGTH, retarget
from motionupg.body.rotations import Y, in_axes
from motionupg.body.skeleton import BODY_JOINT_COUNT, FPS, HAND_JOINT_NAMES, WRISTS, Joint
from motionupg.body.space import UNITS, UP_AXES, find_axes, find_unit, find_up, sample_poses, starts_with_rest_pose
from motionupg.body.transforms import facing, resample, start_at_origin
from motionupg.formats.bvh import Bvh, check_length, read_bvh
from motionupg.formats.bvh_export import exported_nodes
from motionupg.formats.files import MAX_TYPED_MB, naming, read_json

FPS_RANGE = (1, 2000)
FIRST_FRAME_CHOICES = ("auto", "keep", "drop")


@dataclass(frozen=True)
class RigOptions:
    """What to assume of a BVH file, or of SMPL parameters. Whatever is left out is worked out from the file."""

    joint_map: Mapping[str, str] | str | Path | None = None
    """Our joint names to the rig's, for some joints or all; or a JSON file that holds them."""
    up: str | None = None
    unit: str | float | None = None
    """A key of `UNITS`, or the metres in one unit."""
    fps: float | None = None
    floor: float | None = None
    """The floor's height along the up axis, in the file's unit."""
    first_frame: str = "auto"
    hands: bool | None = None
    """Whether to keep the fingers. By default they are kept if they move."""
    body_model: str | Path | None = None
    """The user's own SMPL-X .npz, for SMPL parameters."""

    def __post_init__(self) -> None:
        if self.up is not None:
            object.__setattr__(self, "up", str(self.up).strip().lower().removeprefix("+"))
            if self.up not in UP_AXES:
                raise ValueError(f"up must be one of {', '.join(UP_AXES)}, not {self.up!r}")
        if self.unit is not None:
            object.__setattr__(self, "unit", _metres(self.unit))
        if self.fps is not None and not (isinstance(self.fps, Real) and FPS_RANGE[0] <= self.fps <= FPS_RANGE[1]):
            raise ValueError(f"fps must be a number from {FPS_RANGE[0]} to {FPS_RANGE[1]}, not {self.fps!r}")
        if self.floor is not None and not (isinstance(self.floor, Real) and np.isfinite(self.floor)):
            raise ValueError(f"floor must be a finite number, not {self.floor!r}")
        if self.first_frame not in FIRST_FRAME_CHOICES:
            raise ValueError(f"first_frame must be one of {', '.join(FIRST_FRAME_CHOICES)}, not {self.first_frame!r}")
        if self.hands not in (None, True, False):
            raise ValueError(f"hands must be true or false, not {self.hands!r}")
        if self.joint_map is not None:
            object.__setattr__(self, "joint_map", _joint_map(self.joint_map))


def _metres(unit: str | float) -> float:
    name = str(unit).strip().lower()
    name = {"inch": "in", "inches": "in"}.get(name, name)
    try:
        metres = UNITS[name] if name in UNITS else float(name)
    except ValueError:
        metres = 0
    if not 0 < metres < np.inf:
        raise ValueError(f"unit must be one of {', '.join(UNITS)}, or the metres in one unit, not {unit!r}")
    return metres


def _joint_map(source: Mapping[str, str] | str | Path) -> dict[str, str]:
    pairs = read_json(source, MAX_TYPED_MB) if isinstance(source, str | Path) else source
    if not isinstance(pairs, Mapping):
        raise ValueError('the joint map must pair our names with the rig\'s, as in {"left_wrist": "Hand_L"}')
    return dict(pairs)


@dataclass(frozen=True, eq=False)
class Take:
    """A BVH file as it was read, and what was worked out about it.

    A point of the file lies in the motion at `turn_about_y(scale * axes @ point - origin, -heading)`.
    """

    bvh: Bvh
    match: Match
    up: str
    unit: float
    """Metres in one of the file's units."""
    fps: float
    first_frame: int
    """The file's frame at which the motion starts."""
    axes: np.ndarray
    scale: float
    """Takes the rig's leg to the length of ours."""
    origin: np.ndarray
    heading: float
    fingers: FingerMatch
    """The rig's fingers, whether or not the motion kept them."""
    edited: bool = False
    """The channels hold an edit, so saving gives them back on this rig unless another is asked for."""

    @property
    def floor(self) -> float:
        """The floor's height along the up axis, in the file's unit."""
        return float(self.origin[1] / self.scale)

    @property
    def joint_map(self) -> dict[str, str]:
        """The match by name, in the form that `RigOptions.joint_map` takes."""
        names, pairs = self.bvh.rig.names, sorted([*self.match.items(), *self.fingers.items()])
        return {HAND_JOINT_NAMES[joint]: names[node] for joint, node in pairs if names[node]}


def load_take(path: str | Path, options: RigOptions | None = None) -> tuple[np.ndarray, Take]:
    """The joints (frames, 22 or 52, 3) at 20 fps, on the floor, starting at the origin facing +Z; and their source."""
    options = options or RigOptions()
    bvh = read_bvh(path, fps=options.fps)
    with naming(path):
        return import_bvh(bvh, options)


def import_bvh(bvh: Bvh, options: RigOptions) -> tuple[np.ndarray, Take]:
    fps, frames = options.fps or _frame_rate(bvh), len(bvh.values)
    check_length(frames, len(bvh.rig.names), 1 / fps)
    if options.first_frame == "drop" and frames == 1:
        raise ValueError("the take has only the one frame that was to be dropped")
    places, turns = bvh.pose()
    poses, speeds = sample_poses(places, fps)
    joint_map = options.joint_map if isinstance(options.joint_map, Mapping) else {}
    exported = [] if joint_map else exported_nodes(bvh.rig)
    match = dict(zip(Joint, exported, strict=False)) or match_joints(bvh.rig, poses, joint_map)
    fingers = match_fingers(bvh.rig, poses, match, dict(enumerate(exported)) or read_map(bvh.rig, joint_map))
    leg = leg_length(poses, match)
    unit = float(options.unit or (1 if exported else find_unit(leg)))
    if options.unit and not 0.2 < leg * unit < 2:
        raise ValueError(f"with a unit of {unit:g} m the legs would be {leg * unit:.3g} m long; check the unit")
    scale = 1 if exported else LEG_LENGTH / leg
    up = options.up or ("y" if exported else find_up(bvh.rig, poses * scale, speeds * scale, match))
    axes = find_axes(bvh.rig, poses, match, up, reflect=not exported)
    first = int(options.first_frame == "drop")
    if options.first_frame == "auto" and not exported:
        first = int(starts_with_rest_pose(places[:8, list(match.values())] * scale))
    places, turns = places[first:] @ (scale * axes.T), turns[first:]
    if exported:
        joints = resample(choose_hands(places[:, exported], options.hands), fps, FPS)
    else:
        if not np.array_equal(axes, np.eye(3)):
            turns = in_axes(turns, axes)
        joints = with_fingers(retarget(bvh.rig, match, places, turns, fps), places, match, fingers, options.hands)
        joints = fit_skeleton(resample(joints, fps, FPS))
    origin, heading = np.zeros(3), 0.0
    if not exported:
        origin, heading = joints[0, Joint.PELVIS].astype(np.float64), float(facing(joints[0]))
        origin[1] = find_floor(joints)
        joints = start_at_origin(joints)
    if options.floor is not None:
        origin[1] = options.floor * scale
    joints = joints - origin[1] * Y
    if options.floor is None and not exported:
        joints = keep_above_floor(joints)
    return joints.astype(np.float32), Take(bvh, match, up, unit, fps, first, axes, scale, origin, heading, fingers)


def with_fingers(
    body: np.ndarray, places: np.ndarray, match: Match, fingers: FingerMatch, hands: bool | None
) -> np.ndarray:
    """body: (frames, 22, 3); places: the rig's nodes -> the body, with the rig's fingers if `hands` or if they move."""
    if fingers and hands is not False:
        bones = finger_bones(places, match, fingers)
        if hands or fingers_move(bones):
            return np.hstack([body, (body[:, WRISTS, None, None] + bones.cumsum(axis=3)).reshape(len(body), -1, 3)])
    return choose_hands(body, hands)


def choose_hands(joints: np.ndarray, hands: bool | None) -> np.ndarray:
    """joints: (frames, 22 or 52, 3) -> the same, without fingers if `hands` is false. True insists on them."""
    if hands and joints.shape[1] == BODY_JOINT_COUNT:
        raise ValueError("hands were asked for, but no fingers were found")
    return joints if hands or hands is None else joints[:, :BODY_JOINT_COUNT]


def _frame_rate(bvh: Bvh) -> float:
    if not 1 / FPS_RANGE[1] <= bvh.frame_time <= 1 / FPS_RANGE[0]:
        raise ValueError(f"a Frame Time of {bvh.frame_time:g} s is not believable; give the frame rate as fps")
    # Frame times are written with few digits: 0.0333 and 0.033333 both mean 30 frames a second.
    whole = round(1 / bvh.frame_time)
    written = np.format_float_positional(bvh.frame_time).partition(".")[2]
    rounded = abs(1 / whole - bvh.frame_time) < 10.0 ** -max(len(written), 4)
    return float(whole) if rounded else 1 / bvh.frame_time
