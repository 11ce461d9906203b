"""SMPL-H parameters under AMASS's keys, for a body of average shape."""

from pathlib import Path
from typing import Any

import numpy as np

from motionupg.body.binding import bind
from motionupg.body.posing import pose_rig
from motionupg.body.rig import Rig
from motionupg.body.skeleton import FPS, HAND_JOINT_COUNT, HAND_JOINT_NAMES, HAND_PARENTS, Joint
from motionupg.body.turns import to_vectors
from motionupg.formats.body_model import FINGER_MATCH, GENERIC_BODY, MATCH

_BETAS, _DMPLS = 16, 8


def write_smpl(path: Path, joints: np.ndarray, world: np.ndarray, fps: float, axes: np.ndarray) -> None:
    """joints and their world rotations are at `fps`; `axes` takes our world to the file's."""
    rig = Rig(HAND_JOINT_NAMES, HAND_PARENTS, GENERIC_BODY.rest)
    at_rest = rig.rest_pose[None], np.tile(np.eye(3), (1, HAND_JOINT_COUNT, 1, 1))
    binding = bind(rig, MATCH, FINGER_MATCH, *at_rest, fps=FPS, mover=Joint.PELVIS, axes=np.eye(3))
    pelvis, rotations = pose_rig(binding, joints, world, fps=fps)
    # The body model itself stays Y up: only its root is turned.
    rotations[:, Joint.PELVIS] = axes @ rotations[:, Joint.PELVIS]
    arrays: dict[str, Any] = {
        "poses": to_vectors(rotations).reshape(len(joints), -1),
        "trans": pelvis @ axes.T - rig.offsets[Joint.PELVIS],
        "betas": np.zeros(_BETAS),
        "gender": np.array("neutral"),
        "mocap_framerate": np.array(fps),
        "mocap_frame_rate": np.array(fps),
    }
    # Readers know AMASS by this key, and then take Z for up.
    if axes[2, 1] == 1:
        arrays["dmpls"] = np.zeros((len(joints), _DMPLS))
    with path.open("wb") as file:
        np.savez_compressed(file, **arrays)
