"""Import exported GLB, BVH and FBX files in Blender, and compare its bones' heads with `motion.joints`."""

import sys
import tempfile
from pathlib import Path

import numpy as np
from samples import sample_motions

from motionupg.apps.cli import one_line_errors
from motionupg.body.skeleton import FPS, HAND_JOINT_NAMES
from motionupg.formats.blender import convert, find_blender
from motionupg.formats.glb_export import MIXAMO_NAMES
from motionupg.motion.motion import Motion

TOLERANCE_MM = 5
CASES = ((".glb", {}), (".bvh", {}), (".fbx", {}), (".fbx", {"fps": 60, "unit": "cm", "up": "z"}))


def worst_error(motion: Motion, path: Path, options: dict) -> float:
    """In millimetres, over all joints and frames."""
    fps = options.get("fps", FPS)
    convert(motion.save(path, **options), path.with_suffix(".npz"), fps)
    names = (HAND_JOINT_NAMES if path.suffix == ".bvh" else MIXAMO_NAMES)[: motion.joints.shape[1]]
    with np.load(path.with_suffix(".npz")) as bones:
        found = bones["poses"][:: fps // FPS, [bones["names"].tolist().index(name) for name in names]][..., :3, 3]
    if found.shape != motion.joints.shape:
        raise ValueError(f"Blender found {len(found)} frames in {path.name}, not {len(motion)}")
    return 1000 * float(np.linalg.norm(found - motion.joints, axis=-1).max())


def main() -> None:
    motions, errors = sample_motions(__doc__), []
    find_blender()
    with tempfile.TemporaryDirectory() as folder:
        for name, motion in motions.items():
            for suffix, options in CASES:
                errors.append(worst_error(motion, Path(folder, f"motion{suffix}"), options))
                print(f"{name}, {suffix} {options or ''}: {errors[-1]:.3f} mm", flush=True)
    sys.exit(not all(error <= TOLERANCE_MM for error in errors))


if __name__ == "__main__":
    with one_line_errors():
        main()
