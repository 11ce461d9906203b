"""An FBX take, read through Blender."""

import tempfile
from dataclasses import replace
from pathlib import Path

import numpy as np

from motionupg.formats.blender import convert
from motionupg.formats.bones import bones_to_bvh, on_own_axes
from motionupg.formats.files import check_size, naming
from motionupg.formats.glb import MAX_MB
from motionupg.formats.take import RigOptions, Take, import_bvh


def load_fbx(path: Path, options: RigOptions) -> tuple[np.ndarray, Take]:
    """As `load_take`. The take is the file's largest skeleton with its first animation, in metres and Y up."""
    if not path.is_file():
        raise ValueError(f"{path} does not exist")
    check_size(path, MAX_MB)
    with naming(path):
        with tempfile.TemporaryDirectory() as folder:
            convert(path, Path(folder, "bones.npz"))
            with np.load(Path(folder, "bones.npz")) as bones:
                names, parents, fps = (bones[key].tolist() for key in ("names", "parents", "fps"))
                rest, poses = bones["rest"], bones["poses"]
        # A file without a mesh may have no rest pose but its first frame, which need not be upright.
        if len(poses) > 1 and np.allclose(rest, poses[0], atol=1e-3):
            rest = on_own_axes(parents, rest)
        bvh, _ = bones_to_bvh(names, parents, rest, poses, fps)
        return import_bvh(bvh, replace(options, fps=options.fps or fps))
