"""The tutorial in docs/own-style.md, measured: cut one BVH take into ten files, fine-tune on them, and compare."""

import argparse
import os
import subprocess
import sys
from pathlib import Path

import numpy as np
from scipy.spatial import KDTree

from motionupg.apps.cli import one_line_errors
from motionupg.body.features import LAYOUT
from motionupg.evaluation.checks import jumps, walks_forward
from motionupg.formats.files import read_text
from motionupg.inference.pipeline import load_pipeline
from motionupg.motion.motion import Motion

ROOT = Path(__file__).parents[1]
FILES, SAMPLES = 10, 16


def cut(take: Path, name: str, folder: Path) -> None:
    rig, _, motion = read_text(take).partition("MOTION")
    _, frame_time, *frames = motion.strip().splitlines()
    folder.mkdir(parents=True)
    for number, piece in enumerate(np.array_split(frames, FILES), 1):
        lines = [f"{rig}MOTION", f"Frames: {len(piece)}", frame_time, *piece, ""]
        (folder / f"{name.replace(' ', '_')}_{number:02d}.bvh").write_text("\n".join(lines), encoding="utf-8")


def poses(motions: list[Motion]) -> np.ndarray:
    return np.concatenate([motion.features[:, LAYOUT.positions] for motion in motions])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, epilog="Other flags go to recipes/instruct.py.")
    parser.add_argument("take", type=Path, help="a long BVH take of one style")
    parser.add_argument("name", help='such as "childish walk"')
    parser.add_argument("folder", type=Path, help="a new folder for the files, the dataset and the model")
    args, flags = parser.parse_known_args()
    takes, data, model = (args.folder / name for name in ("takes", "data", "model"))
    cut(args.take, args.name, takes)
    subprocess.run([sys.executable, "-m", "motionupg.apps.cli", "prepare", takes, "--out", data], check=True)
    recipe: list[str | Path] = [ROOT / "recipes/instruct.py", "--config", ROOT / "recipes/configs/own_style.yaml"]
    start = sum(os.times()[2:4])
    subprocess.run([sys.executable, *recipe, "--dataset", data, "--output_dir", model, *flags], check=True)
    print(f"Fine-tuning took {sum(os.times()[2:4]) - start:.0f} s of CPU time.")

    real = Motion.load(args.take)
    style = KDTree(poses([real, real.mirror()]))
    prompts = {args.name: None, "a person walks forward": walks_forward, "a person jumps": jumps}
    for label, name in (("before", "starter"), ("after", model)):
        pipe = load_pipeline(name)
        for prompt, check in prompts.items():
            motions = pipe([prompt] * SAMPLES, duration=4, seed=1000)  # rehearsal clips have the seeds from 0
            apart = 1000 * style.query(poses(motions))[0].mean() / np.sqrt(poses(motions).shape[1] / 3)
            passed = check and sum(check(motion.joints, "") >= 1 for motion in motions)
            does = f", {passed} of {SAMPLES} do it" if check else ""
            print(f"{label}, {prompt!r}: {apart:.0f} mm a joint from the style's nearest pose{does}")


if __name__ == "__main__":
    with one_line_errors():
        main()
