"""Measure loops and retargeting on real takes: how the seam moves, and how far planted feet slip."""

import tempfile
from argparse import ArgumentParser
from pathlib import Path

import numpy as np
from tqdm import tqdm

from motionupg.apps.cli import one_line_errors
from motionupg.body.features import CONTACT_JOINTS
from motionupg.body.footlock import lock_feet
from motionupg.body.loops import close_cycle, find_cycle
from motionupg.body.seams import accelerations
from motionupg.formats.bvh import read_bvh
from motionupg.formats.characters import load_character
from motionupg.motion.motion import Motion

STILL = 0.003


def steps(feet: np.ndarray) -> np.ndarray:
    return np.linalg.norm(np.diff(feet, axis=0), axis=-1)


def report_slip(name: str, pairs: list[tuple[np.ndarray, np.ndarray]]) -> None:
    """pairs: the feet before and after. A foot counts as planted where it moved under 3 mm a frame before."""
    before, after = (1000 * np.concatenate([steps(pair[k])[steps(pair[0]) < STILL] for pair in pairs]) for k in (0, 1))
    print(f"{name}: planted feet move {before.mean():.2f} mm a frame before, {after.mean():.2f} after, ", end="")
    print(f"99th percentile {np.percentile(after, 99):.1f}")


def main() -> None:
    parser = ArgumentParser(description=__doc__)
    parser.add_argument("takes", type=Path, help="a folder of BVH files")
    parser.add_argument("rigs", type=Path, nargs="*", help="BVH rigs to put them on")
    parser.add_argument("--count", type=int, default=100, help="evenly spaced takes, cut to 10 s")
    args = parser.parse_args()
    paths = sorted(args.takes.rglob("*.bvh"))
    clips = [Motion.load(path).joints[:200] for path in paths[:: max(len(paths) // args.count, 1)][: args.count]]
    clips = [lock_feet(joints) for joints in clips if len(joints) > 20]

    seams, pairs = [], []
    for joints in clips:
        first, last = find_cycle(joints)
        cycle = close_cycle(joints, first, last)
        across = np.vstack([cycle[-3:-1], cycle[:3] + cycle[-1, 0] - cycle[0, 0]])
        seams.append(accelerations(across).max() / np.percentile(accelerations(joints)[1:-1], 99))
        pairs.append((joints[first : last + 1, CONTACT_JOINTS], cycle[:, CONTACT_JOINTS]))
    print(f"{len(clips)} loops: the seam's acceleration over the clip's own 99th percentile is ", end="")
    print(f"{np.median(seams):.2f} in the median and {max(seams):.2f} at most")
    report_slip("loops", pairs)

    with tempfile.TemporaryDirectory() as folder:
        for rig in args.rigs:
            take, pairs = load_character(rig).take, []
            feet = [joint for joint in CONTACT_JOINTS if joint in take.match]
            for joints in tqdm(clips, desc=rig.name, leave=False, disable=None):
                places = read_bvh(Motion(joints).save(Path(folder, "out.bvh"), rig=rig)).pose()[0]
                pairs.append((joints[:, feet], take.scale * places[:, [take.match[joint] for joint in feet]]))
            report_slip(rig.name, pairs)


if __name__ == "__main__":
    with one_line_errors():
        main()
