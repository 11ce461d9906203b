"""Survey a folder of BVH files, and time reading, skeleton fitting and foot locking on it."""

import argparse
import time
import warnings
from collections import Counter
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

import numpy as np
import pybvh
from tqdm import tqdm

from motionupg.apps.cli import one_line_errors
from motionupg.body.floor import ANKLES, FEET
from motionupg.body.footlock import lock_feet
from motionupg.body.kinematics import fit_skeleton
from motionupg.formats.take import load_take

EVERY = 20


def milliseconds(work: Callable[[Any], object], items: Sequence[Any]) -> float:
    start = time.process_time()
    for item in items:
        work(item)
    return (time.process_time() - start) * 1000 / len(items)


def slip(joints: np.ndarray) -> np.ndarray:
    """(frames - 1, 2): how far the stiller end of each foot moves along the floor, in metres a frame."""
    return np.linalg.norm(np.diff(joints[:, [ANKLES, FEET]][..., ::2], axis=0), axis=-1).min(axis=1)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    folder = parser.parse_args().folder
    if not (paths := sorted(folder.glob("*.bvh"))):
        raise ValueError(f"{folder} is not a folder with .bvh files")
    found: Counter[str] = Counter()
    lowest, clips = [], []
    for index, path in enumerate(tqdm(paths, disable=None)):
        try:
            joints, take = load_take(path)
        except ValueError as error:
            print(error)
            continue
        found[f"{take.up} up, {take.unit:g} m a unit"] += 1
        lowest.append(np.median(joints[..., 1].min(axis=1)))
        if len(joints) >= 200 and index % 5 == 0:
            clips.append(joints[:200])
    print(f"{len(paths)} files: {dict(found)}")
    print(f"usual height of the lowest joint: {np.median(lowest) * 1000:.0f} mm in the median take, ", end="")
    print(f"above 50 mm in {np.mean(np.array(lowest) > 0.05):.1%} of takes")

    warnings.filterwarnings("ignore", module="pybvh")
    ours = milliseconds(load_take, paths[::EVERY])
    theirs = milliseconds(lambda path: pybvh.read_bvh_file(path).node_positions(), paths[::EVERY])
    print(f"a file: {ours:.1f} ms to read and retarget; {theirs:.1f} ms for pybvh to read and compute positions")
    fit, lock = milliseconds(fit_skeleton, clips), milliseconds(lock_feet, clips)
    print(f"200 frames: {fit:.1f} ms to fit the skeleton, {lock:.1f} ms to lock the feet")
    planted = np.concatenate([(slip(clip) < 0.02) & (clip[1:, FEET, 1] < 0.03) for clip in clips])
    before, after = (np.concatenate([slip(clip) for clip in group]) for group in (clips, map(lock_feet, clips)))
    print(
        f"planted feet slip {before[planted].mean() * 1000:.1f} mm a frame, {after[planted].mean() * 1000:.1f} locked"
    )


if __name__ == "__main__":
    with one_line_errors():
        main()
