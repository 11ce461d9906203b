"""Motion of SMPL, SMPL-H and SMPL-X bodies, brought onto the standard skeleton. No licensed body model is needed."""

from collections.abc import Mapping
from pathlib import Path

import numpy as np
from numpy.typing import ArrayLike
from scipy.spatial.transform import Rotation

from motionupg.body.floor import find_floor, keep_above_floor
from motionupg.body.kinematics import fit_skeleton, pose_chain
from motionupg.body.matching import leg_length
from motionupg.body.retarget import LEG_LENGTH, retarget
from motionupg.body.rig import Rig
from motionupg.body.rotations import Y
from motionupg.body.skeleton import (
    BODY_JOINT_COUNT,
    FPS,
    HAND_JOINT_COUNT,
    HAND_JOINT_NAMES,
    HAND_PARENTS,
    Joint,
)
from motionupg.body.space import find_up, sample_poses, upright_axes
from motionupg.body.transforms import resample, start_at_origin
from motionupg.formats.arrays import check_duration, check_frames, npz_sizes, read_npz
from motionupg.formats.body_model import FINGER_MATCH, GENERIC_BODY, MATCH, SMPL_JOINTS, load_body_model
from motionupg.formats.files import naming
from motionupg.formats.take import RigOptions, with_fingers

_RATE_KEYS = ("mocap_frame_rate", "mocap_framerate", "fps")
_KEYS = ("poses", "root_orient", "pose_body", "pose_hand", "trans", "betas", *_RATE_KEYS)


def smpl_to_joints(
    poses: ArrayLike,
    trans: ArrayLike,
    fps: float,
    *,
    up: str | None = "y",
    hands: bool | None = None,
    mean_hands: bool = False,
    betas: ArrayLike | None = None,
    body_model: str | Path | None = None,
) -> np.ndarray:
    """Parameters -> joints (frames, 22 or 52, 3) at 20 fps, on the floor, starting at the origin facing +Z.

    poses: axis-angle (frames, 3 J) or (frames, J, 3), or matrices (frames, J, 3, 3), where J is 22, 24, 52 or 55.
    trans: (frames, 3), metres. up: None works it out from the motion. hands: None keeps fingers if they move.
    mean_hands: the finger angles are differences from a slack hand, as BEAT2's are, and not from a flat one.
    betas: the body's shape, which only counts with `body_model`, the path of the user's own SMPL-X .npz.
    """
    options = RigOptions(fps=fps, up=up, hands=hands)
    vectors = _rotation_vectors(_numbers(poses, "poses", fps))
    trans = _numbers(trans, "trans", fps)
    if trans.shape != (len(vectors), 3):
        raise ValueError(f"trans must have the shape ({len(vectors)}, 3), one row a pose, not {trans.shape}")
    body = GENERIC_BODY if body_model is None else load_body_model(body_model)
    count = vectors.shape[1]
    if mean_hands and count == HAND_JOINT_COUNT:
        vectors[:, BODY_JOINT_COUNT:] += body.mean_hands
    rig = Rig(HAND_JOINT_NAMES[:count], HAND_PARENTS[:count], body.offsets(betas)[:count])
    translations = np.tile(rig.offsets, (len(trans), 1, 1))
    translations[:, Joint.PELVIS] += trans
    rotations = Rotation.from_rotvec(vectors.reshape(-1, 3)).as_matrix().reshape(*vectors.shape, 3)
    places, turns = pose_chain(rig.parents, translations, rotations)
    places = places * LEG_LENGTH / leg_length(places[:1], MATCH)
    axes = upright_axes(options.up or find_up(rig, *sample_poses(places, fps), MATCH))
    places = places @ axes.T
    return _finished(retarget(rig, MATCH, places, axes @ turns, fps), places, fps, options.hands)


def positions_to_joints(positions: ArrayLike, fps: float, *, up: str = "y", hands: bool | None = None) -> np.ndarray:
    """positions: (frames, 22, 24, 52 or 55, 3) in SMPL's order and any unit -> joints, as from `smpl_to_joints`."""
    options = RigOptions(fps=fps, up=up, hands=hands)
    places = _our_joints(_numbers(positions, "positions", fps), "positions")
    leg = leg_length(places, MATCH)
    if not leg > 0:
        raise ValueError("the positions are not a body's: its legs have no length")
    places = places @ upright_axes(options.up or "y").T * LEG_LENGTH / leg
    return _finished(places[:, :BODY_JOINT_COUNT], places, fps, options.hands)


def holds_smpl(path: Path) -> bool:
    return not {"poses", "pose_body"}.isdisjoint(npz_sizes(path))


def load_smpl(path: Path, options: RigOptions) -> np.ndarray:
    """An AMASS or BEAT2 style .npz -> joints. Of the options, fps, up, hands and body_model count."""
    arrays = read_npz(path, _KEYS)
    with naming(path):
        return _arrays_to_joints(arrays, set(npz_sizes(path)), options)


def _arrays_to_joints(arrays: Mapping[str, np.ndarray], members: set[str], options: RigOptions) -> np.ndarray:
    names = ["poses"] if "poses" in arrays else ["root_orient", "pose_body", *({"pose_hand"} & arrays.keys())]
    if missing := [name for name in (*names, "trans") if name not in arrays or not arrays[name].size]:
        raise ValueError(f"it holds SMPL poses, but no {missing[0]}")
    rates = [arrays[name].tolist() for name in _RATE_KEYS if name in arrays]
    if not (options.fps or rates):
        raise ValueError("it holds SMPL poses, but no mocap_frame_rate; give the frame rate as fps")
    pieces = [arrays[name] for name in names]
    if len(pieces) > 1 and any(p.dtype.kind not in "fiu" or p.shape[:-1] != pieces[0].shape[:1] for p in pieces):
        raise ValueError(f"{', '.join(names)} must be numbers, with one row for each frame")
    poses = np.hstack(pieces) if len(pieces) > 1 else pieces[0]
    beat2 = {"model", "expressions"} <= members
    amass = not {"dmpls", "surface_model_type"}.isdisjoint(members)
    return smpl_to_joints(
        poses,
        arrays["trans"],
        options.fps or rates[0],
        up=options.up or ("y" if beat2 else "z" if amass else None),
        hands=options.hands,
        mean_hands=beat2,
        # AMASS's SMPL-H files, which have dmpls, give shapes that mean something else to SMPL-X.
        betas=None if "dmpls" in members else arrays.get("betas"),
        body_model=options.body_model,
    )


def _numbers(values: ArrayLike, name: str, fps: float) -> np.ndarray:
    array = np.asarray(values)
    if array.dtype.kind not in "fiu" or array.ndim < 2 or not array.size:
        raise ValueError(f"{name} must be numbers, one row a frame, not {array.dtype} of shape {array.shape}")
    check_duration(len(array), fps)
    check_frames(array, name)
    return array.astype(np.float64)


def _rotation_vectors(poses: np.ndarray) -> np.ndarray:
    if poses.ndim == 4 and poses.shape[2:] == (3, 3):
        if not (np.linalg.det(poses) > 0.5).all():
            raise ValueError("the poses hold matrices that are not rotations")
        poses = Rotation.from_matrix(poses.reshape(-1, 3, 3)).as_rotvec().reshape(poses.shape[:3])
    elif poses.ndim == 2 and poses.shape[1] % 3 == 0:
        poses = poses.reshape(len(poses), -1, 3)
    return _our_joints(poses, "poses")


def _our_joints(values: np.ndarray, name: str) -> np.ndarray:
    if values.shape[2:] != (3,) or values.shape[1] not in SMPL_JOINTS:
        raise ValueError(f"{name} of shape {values.shape} are not those of 22, 24 (SMPL), 52 or 55 (SMPL-X) joints")
    return values[:, SMPL_JOINTS[values.shape[1]]]


def _finished(body: np.ndarray, places: np.ndarray, fps: float, hands: bool | None) -> np.ndarray:
    fingers = FINGER_MATCH if places.shape[1] == HAND_JOINT_COUNT else {}
    joints = start_at_origin(fit_skeleton(resample(with_fingers(body, places, MATCH, fingers, hands), fps, FPS)))
    return keep_above_floor(joints - find_floor(joints) * Y).astype(np.float32)
