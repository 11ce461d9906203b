"""AIST++: street and jazz dance to 60 pieces of music."""

import re
from collections.abc import Sequence
from pathlib import Path

import numpy as np

from motionupg.data.pickles import read_pickled_arrays
from motionupg.data.splits import listed_names, listed_splits
from motionupg.data.takes import Findings, Label, Remark, Take, files_under, folder_of
from motionupg.formats.arrays import read_npy
from motionupg.formats.audio import AUDIO_SUFFIXES
from motionupg.formats.smpl import positions_to_joints, smpl_to_joints
from motionupg.formats.take import RigOptions

AISTPP_NAME = r"g[A-Z]{2}_s[A-Z]{2}_cAll_d\d+_m[A-Z]{2}\d_ch\d+"

_MOTIONS = {("motions", ".pkl"), ("joints", ".npy")}
_EXTRAS = ("keypoints2d", "keypoints3d", "cameras", "splits", "ignore_list.txt")


def music_of(clip_id: str) -> str | None:
    """The piece, such as "mBR0", that an AIST++ clip or recording was danced to; None for any other."""
    return match[0].split("_")[4] if (match := re.search(AISTPP_NAME, clip_id)) else None


def tempo_of(clip_id: str) -> int | None:
    """That piece's beats a minute."""
    if not (music := music_of(clip_id)):
        return None
    return 110 + 5 * int(music[-1]) if music.startswith("mHO") else 80 + 10 * int(music[-1])


def read_aistpp(paths: Sequence[Path], found: Findings) -> set[Path]:
    """Add AIST++'s takes among `paths`, and return all the files that are AIST++'s."""
    motions = [
        path
        for path in paths
        if (folder_of(path).name, path.suffix) in _MOTIONS and re.fullmatch(AISTPP_NAME, path.stem)
    ]
    # The music is a separate download, with no fixed place.
    audio = {path.stem: path for path in paths if path.suffix.lower() in AUDIO_SUFFIXES}
    claimed = set(motions)
    for root in sorted({folder_of(path).parent for path in motions}):
        splits = listed_splits(root / "splits", found, prefix="crossmodal_")
        ignored = listed_names(root / "ignore_list.txt", found)
        claimed |= files_under(paths, [root / name for name in _EXTRAS])
        for path in (path for path in motions if folder_of(path).parent == root):
            native, piece = path.suffix == ".pkl", audio.get(music_of(path.stem) or "")
            claimed |= {file for file in (audio.get(path.stem), piece) if file}
            if path.stem in ignored:
                found.skipped.append(Remark("on the dataset's ignore list", str(path)))
            elif splits and path.stem not in splits:
                found.skipped.append(Remark("in no split", f"{path} is in none of splits/crossmodal_*.txt"))
            else:
                name = path.stem if native else f"joints/{path.stem}"
                take = Take(name, path.stem, path, [Label(str(path))], splits.get(path.stem), sound="music")
                take.load = _load_parameters if native else _load_joints
                take.audio, take.whole_song = audio.get(path.stem, piece), path.stem not in audio
                if not take.audio:
                    found.notes.append(Remark("kept without audio", f"{path}: found no {music_of(name)}.wav or .mp3"))
                found.takes.append(take)
    return claimed


def _load_parameters(path: Path, _: RigOptions) -> np.ndarray:
    arrays = read_pickled_arrays(path)
    if missing := {"smpl_poses", "smpl_trans", "smpl_scaling"} - arrays.keys():
        raise ValueError(f"it holds no {min(missing)}")
    if arrays["smpl_scaling"].size != 1 or not arrays["smpl_scaling"].item() > 0:
        raise ValueError("its smpl_scaling is not one positive number")
    return smpl_to_joints(arrays["smpl_poses"], arrays["smpl_trans"] / arrays["smpl_scaling"].item(), 60)


def _load_joints(path: Path, _: RigOptions) -> np.ndarray:
    # AIST++ captured no fingers, whatever a converted file holds.
    return positions_to_joints(read_npy(path), 30, hands=False)
