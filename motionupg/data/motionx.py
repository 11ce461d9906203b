"""Motion-X: SMPL-X parameters with a caption for each clip."""

import re
from collections.abc import Sequence
from functools import cache, partial
from pathlib import Path

import numpy as np

from motionupg.data.humanml3d import read_captions
from motionupg.data.splits import listed_splits
from motionupg.data.takes import Findings, Label, Remark, Take, files_under, spelled_out
from motionupg.formats.arrays import read_npy
from motionupg.formats.smpl import smpl_to_joints
from motionupg.formats.take import RigOptions

# The folders' names differ from release to release.
_MOTION = re.compile(r"(.*?)/(?:motion_data/smplx_322|motion/motion_generation/smplx322|smplx_322)/(.+)\.npy")
_CAPTIONS = ("texts/semantic_labels", "text/semantic_label", "semantic_labels")
_EXTRAS = ("face_motion_data", "texts", "text", "semantic_labels", "face_texts", "train.txt", "val.txt", "test.txt")
_MIRROR = re.compile(r"(?<=/)M(?=\d{6}$)")

_WIDTH, _POSES, _TRANS, _BETAS = 322, slice(0, 156), slice(309, 312), slice(312, 322)


def read_motionx(paths: Sequence[Path], found: Findings) -> set[Path]:
    """Add Motion-X's takes among `paths`, and return all the files that are Motion-X's."""
    motions = {
        path: (Path(match[1]), match[2]) for path in paths if (match := _MOTION.fullmatch(spelled_out(path).as_posix()))
    }
    lists = cache(partial(listed_splits, found=found))
    for path, (root, name) in motions.items():
        if root.name == "face_motion_data":
            continue
        recording = _MIRROR.sub("", name)
        split = lists(root).get(name) or lists(root).get(recording)
        if lists(root) and not split:
            found.skipped.append(Remark("in no split", f"{path} is in none of train.txt, val.txt and test.txt"))
            continue
        text = next((text for folder in _CAPTIONS if found.may_read(text := root / folder / f"{name}.txt")), None)
        try:
            labels = read_captions(text) if text else [Label(str(path))]
        except ValueError as error:
            found.skipped.append(Remark("bad captions", str(error)))
            continue
        found.takes.append(Take(name, recording, path, labels, split, name != recording, load=_load))
    return {*motions, *files_under(paths, {root / name for root, _ in set(motions.values()) for name in _EXTRAS})}


def _load(path: Path, options: RigOptions) -> np.ndarray:
    array = read_npy(path)
    if array.shape[1:] != (_WIDTH,) or not len(array):
        raise ValueError(f"Motion-X's motion has the shape (frames, {_WIDTH}), not {array.shape}")
    return smpl_to_joints(
        array[:, _POSES],
        array[:, _TRANS],
        30,
        up=options.up or "y",
        hands=options.hands,
        betas=array[0, _BETAS],
        body_model=options.body_model,
    )
