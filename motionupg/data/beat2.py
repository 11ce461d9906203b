"""BEAT2: speech with gestures."""

import csv
import re
from collections.abc import Sequence
from pathlib import Path

import numpy as np

from motionupg.data.splits import SPLIT_NAMES
from motionupg.data.takes import Findings, Label, Remark, Take, files_under, folder_of
from motionupg.formats.arrays import read_npy, read_npz
from motionupg.formats.files import read_text
from motionupg.formats.smpl import positions_to_joints, smpl_to_joints
from motionupg.formats.take import RigOptions

BEAT2_NAME = r"\d+_[a-z]+(?:_\d+){3}"

_FPS = 30
_MOTIONS = {("smplxflame_30", ".npz"), ("clips", ".npy")}
_EXTRAS = ("wave16k", "textgrid", "sem", "weights", "readme.txt")


def read_beat2(paths: Sequence[Path], found: Findings) -> set[Path]:
    """Add BEAT2's takes among `paths`, and return all the files that are BEAT2's."""
    motions = [
        path
        for path in paths
        if (folder_of(path).name, path.suffix) in _MOTIONS and re.fullmatch(BEAT2_NAME, path.stem)
    ]
    roots = {folder_of(path).parent for path in motions}
    kinds = {root: _read_kinds(root / "train_test_split.csv", found) for root in roots}
    for path in motions:
        root, native = folder_of(path).parent, path.suffix == ".npz"
        kind = kinds[root].get(path.stem)
        if kind not in SPLIT_NAMES and (kind or (native and kinds[root])):
            found.skipped.append(Remark("in no split", f"{path} is {kind or 'not listed'} in train_test_split.csv"))
            continue
        name = path.stem if native else f"clips/{path.stem}"
        take = Take(name, path.stem, path, [Label(str(path))], SPLIT_NAMES.get(kind or ""), sound="speech")
        take.load = _load_parameters if native else _load_joints
        take.expect_audio(root / "wave16k" / f"{path.stem}.wav" if native else path.with_suffix(".wav"), found)
        found.takes.append(take)
    extras = files_under(paths, [root / name for root in roots for name in _EXTRAS])
    return {*motions, *(path.with_suffix(".wav") for path in motions), *extras}


def _read_kinds(table: Path, found: Findings) -> dict[str, str]:
    if not found.has_list(table):
        return {}
    header, *rows = [[cell.strip() for cell in row] for row in csv.reader(read_text(table).lower().split("\n"))]
    if not {"id", "type"} <= set(header):
        raise ValueError(f"{table} should begin with the columns id,type")
    return {row[header.index("id")]: row[header.index("type")] for row in rows if len(row) == len(header)}


def _load_parameters(path: Path, options: RigOptions) -> np.ndarray:
    arrays = read_npz(path, ("poses", "trans", "betas", "mocap_frame_rate"))
    if missing := {"poses", "trans"} - arrays.keys():
        raise ValueError(f"it holds no {min(missing)}")
    return smpl_to_joints(
        arrays["poses"],
        arrays["trans"],
        float(arrays.get("mocap_frame_rate", _FPS)),
        hands=options.hands,
        mean_hands=True,
        betas=arrays.get("betas"),
        body_model=options.body_model,
    )


def _load_joints(path: Path, options: RigOptions) -> np.ndarray:
    return positions_to_joints(read_npy(path), _FPS, hands=options.hands)
