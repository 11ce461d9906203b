"""A HumanML3D folder as its authors publish it."""

import math
import re
from pathlib import Path

import numpy as np

from motionupg.body.skeleton import FPS
from motionupg.data.splits import listed_splits
from motionupg.data.takes import Findings, Label, Remark, Take, tidy
from motionupg.formats.files import MAX_TYPED_MB, read_text

_TIME = r"\s*+(nan|-?\d++\.?\d*+|)\s*+"
_CAPTION = re.compile(rf"(.*)#[^#]*#{_TIME}#{_TIME}", re.IGNORECASE)
_MIRROR = re.compile(r"M(?=\d+$)")


def is_humanml3d(folder: Path) -> bool:
    return (folder / "new_joint_vecs").is_dir() or ((folder / "new_joints").is_dir() and (folder / "texts").is_dir())


def read_humanml3d(folder: Path, found: Findings) -> None:
    """Add a take for each clip that has features. A mirror belongs to its original's recording."""
    arrays = folder / ("new_joint_vecs" if (folder / "new_joint_vecs").is_dir() else "new_joints")
    paths = {path.stem: path for path in arrays.glob("[!.]*.npy") if found.may_read(path)}
    texts = {path.stem: path for path in (folder / "texts").glob("[!.]*.txt") if found.may_read(path)}
    listed = listed_splits(folder, found)
    splits = {_MIRROR.sub("", name): split for name, split in listed.items()} | listed
    for name in sorted({*paths, *texts, *listed}):
        recording = _MIRROR.sub("", name)
        split = splits.get(name) or splits.get(recording)
        if name not in paths:
            found.skipped.append(Remark("no motion", f"{arrays / name}.npy does not exist in the folder"))
        elif listed and not split:
            found.skipped.append(Remark("in no split", f"{paths[name]} is in none of train.txt, val.txt and test.txt"))
        else:
            try:
                labels = read_captions(texts[name]) if name in texts else [Label(str(paths[name]))]
            except ValueError as error:
                found.skipped.append(Remark("bad captions", str(error)))
                continue
            found.takes.append(Take(name, recording, paths[name], labels, split, name != recording, published=True))


def read_captions(path: Path) -> list[Label]:
    """The whole clip's label, then one for each line that has times, as the standard evaluation counts them."""
    whole = Label(str(path))
    labels = [whole]
    for number, line in enumerate(read_text(path, MAX_TYPED_MB).splitlines(), 1):
        match = _CAPTION.fullmatch(line)
        caption = tidy(match[1] if match else line)
        if not caption:
            continue
        start, end = map(_seconds, match.groups()[1:]) if match else (0.0, 0.0)
        if start == end == 0:
            whole.captions.append(caption)
        else:
            labels.append(Label(f"{path} line {number}", start, end, [caption]))
    return labels


def _seconds(text: str) -> float:
    """The published loader reads nan as 0, and rounds times down to a frame."""
    seconds = float(text or 0)
    return 0.0 if math.isnan(seconds) else float(np.trunc(seconds * FPS)) / FPS
