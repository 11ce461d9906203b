"""AMASS: SMPL-H or SMPL-X parameters, in COLLECTION/SUBJECT/TAKE_poses.npz or TAKE_stageii.npz."""

import re
from collections.abc import Iterable
from pathlib import Path

import numpy as np

from motionupg.data.takes import Take, folder_of
from motionupg.formats.smpl import load_smpl
from motionupg.formats.take import RigOptions

# The split that AMASS's authors recommend, by collection.
_COLLECTIONS = {
    **dict.fromkeys(("HumanEva", "HDM05", "SFU", "MoSh"), "validation"),
    **dict.fromkeys(("Transitions", "SSM"), "test"),
    **dict.fromkeys(("ACCAD", "BML", "BMLhandball", "BMLmovi", "BMLrub", "CMU", "CNRS", "DanceDB", "DFaust"), "train"),
    **dict.fromkeys(("EKUT", "EyesJapanDataset", "GRAB", "HUMAN4D", "KIT", "MOYO", "PosePrior", "SOMA"), "train"),
    **dict.fromkeys(("TCDHands", "TotalCapture", "WEIZMANN"), "train"),
}
# The SMPL-H release's folders have older names.
_RENAMED = {
    "BioMotionLab_NTroje": "BMLrub",
    "DFaust_67": "DFaust",
    "Eyes_Japan_Dataset": "EyesJapanDataset",
    "MPI_HDM05": "HDM05",
    "MPI_Limits": "PosePrior",
    "MPI_mosh": "MoSh",
    "SSM_synced": "SSM",
    "TCD_handMocap": "TCDHands",
    "Transitions_mocap": "Transitions",
}
_TAKE = re.compile(r"(.+)_(?:poses|stageii)\.npz")
_SHAPE = re.compile(r"(?:shape|.+_stagei)\.npz")


def is_body_shape(path: Path) -> bool:
    """Whether this is the file of a subject's shape, which holds no motion."""
    return bool(_SHAPE.fullmatch(path.name) and _collection(path))


def adopt_amass(takes: Iterable[Take]) -> None:
    """Give those of a folder's takes that are AMASS's its names, split and axes. They keep the user's captions."""
    for take in takes:
        if (match := _TAKE.fullmatch(take.path.name)) and (collection := _collection(take.path)):
            take.id = take.recording = f"{collection}/{folder_of(take.path).name}/{match[1]}".replace(" ", "_")
            take.split, take.load = take.split or _COLLECTIONS[collection], _load


def _collection(path: Path) -> str | None:
    name = folder_of(path).parent.name
    return name if name in _COLLECTIONS else _RENAMED.get(name)


def _load(path: Path, options: RigOptions) -> np.ndarray:
    return load_smpl(path, RigOptions(up="z", hands=options.hands, body_model=options.body_model))
