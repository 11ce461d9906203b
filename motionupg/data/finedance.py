"""FineDance: whole dances with fingers, and their music."""

import re
from collections.abc import Sequence
from pathlib import Path

import numpy as np

from motionupg.body.rotations import across, unit
from motionupg.data.takes import Findings, Label, Remark, Take, files_under, folder_of
from motionupg.formats.arrays import check_frames, read_npy
from motionupg.formats.smpl import smpl_to_joints
from motionupg.formats.take import RigOptions

# The authors' split by genre, which is in their code and not among the files.
TEST = (12, 36, 37, 63, 65, 92, 98, 109, 120, 130, 132, 137, 143, 144, 161, 179, 193, 198, 204, 211)
IGNORED = (*range(116, 124), 130, 202)

_EXTRAS = ("music_wav", "music_npy", "label_json")
# The column at which the translation starts, by width: two later forms put four foot contacts first.
_FIRST_COLUMN = {315: 0, 319: 4, 139: 4}


def read_finedance(paths: Sequence[Path], found: Findings) -> set[Path]:
    """Add FineDance's takes among `paths`, and return all the files that are FineDance's."""
    motions = [
        path
        for path in paths
        if re.fullmatch(r"\d{3}\.npy", path.name)
        and folder_of(path).name == "motion"
        and any((folder_of(path).parent / name).is_dir() for name in _EXTRAS)
    ]
    for path in motions:
        if int(path.stem) in IGNORED:
            found.skipped.append(Remark("on the dataset's ignore list", str(path)))
            continue
        name, split = f"finedance/{path.stem}", "test" if int(path.stem) in TEST else "train"
        take = Take(name, name, path, [Label(str(path))], split, load=_load, sound="music")
        take.expect_audio(folder_of(path).parent / "music_wav" / f"{path.stem}.wav", found)
        found.takes.append(take)
    return {*motions, *files_under(paths, {folder_of(path).parent / name for path in motions for name in _EXTRAS})}


def _load(path: Path, options: RigOptions) -> np.ndarray:
    array = read_npy(path)
    if array.ndim != 2 or not len(array) or array.shape[1] not in _FIRST_COLUMN:
        raise ValueError(f"FineDance's motion has the shape (frames, 315), not {array.shape}")
    check_frames(array, "motion")
    trans, sixes = np.hsplit(array[:, _FIRST_COLUMN[array.shape[1]] :].astype(np.float64), [3])
    # The six numbers are a matrix's first two rows, where most code keeps columns.
    rows = sixes.reshape(len(array), -1, 2, 3)
    first = unit(rows[:, :, 0])
    second = unit(across(rows[:, :, 1], first))
    matrices = np.stack([first, second, np.cross(first, second)], axis=2)
    return smpl_to_joints(matrices, trans, 30, hands=options.hands, body_model=options.body_model)
