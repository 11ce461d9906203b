"""The user's own character, from a BVH, GLB or FBX file, matched to our joints."""

import tempfile
from collections.abc import Mapping
from pathlib import Path
from typing import NamedTuple

from motionupg.body.naming import read_name
from motionupg.body.rig import Rig
from motionupg.formats.blender import convert
from motionupg.formats.bvh import POSITIONS, Bvh, read_bvh
from motionupg.formats.files import check_size, naming
from motionupg.formats.glb import MAX_MB
from motionupg.formats.glb_rig import SkinnedGlb
from motionupg.formats.take import RigOptions, Take, import_bvh

RIG_SUFFIXES = (".bvh", ".glb", ".fbx")
_LIMBS = {"legs": ("hip", "knee", "ankle"), "arms": ("shoulder", "elbow", "wrist")}


class Character(NamedTuple):
    take: Take
    skin: SkinnedGlb | None


def load_character(path: Path, joint_map: Mapping[str, str] | str | Path | None = None) -> Character:
    if not path.is_file():
        raise ValueError(f"the rig {path} does not exist")
    bvh = read_bvh(path, or_rest_pose=True) if path.suffix.lower() == ".bvh" else None
    check_size(path, MAX_MB)
    with naming(path):
        if bvh is not None:
            # Only the shape of a rig matters here, so its Frame Time need not be believable.
            fps = None if len(bvh.values) > 1 else 1
            return Character(_matched(bvh, RigOptions(joint_map, fps=fps, hands=False)), None)
        skin = _read_skin(path)
        return Character(_matched(skin.bvh, RigOptions(joint_map, up="y", hands=False)), skin)


def _read_skin(path: Path) -> SkinnedGlb:
    if path.suffix.lower() == ".glb":
        return SkinnedGlb(path)
    with tempfile.TemporaryDirectory() as folder:
        convert(path, Path(folder, "character.glb"))
        return SkinnedGlb(Path(folder, "character.glb"))


def _matched(bvh: Bvh, options: RigOptions) -> Take:
    try:
        take = import_bvh(bvh, options)[1]
    except ValueError as error:
        missing = _missing_joints(bvh.rig, str(error))
        raise ValueError(f"found no {', '.join(missing)}: {error}" if missing else str(error)) from None
    if not any(set(POSITIONS) <= set(channels) for channels in bvh.channels):
        raise ValueError(f"the rig cannot travel: {bvh.rig.names[0]} has no position channels")
    return take


def _missing_joints(rig: Rig, refusal: str) -> list[str]:
    """The joints of each limb whose end no name marks. Legs are matched first, so a refusal of arms clears them."""
    if "not a humanoid" not in refusal:
        return []
    named = {read_name(name)[:2] for name in rig.names}
    limbs = [_LIMBS["arms"]] if "pair of arms" in refusal else _LIMBS.values()
    return [
        f"{side}_{joint}"
        for limb in limbs
        for side in ("left", "right")
        if (side, limb[-1]) not in named
        for joint in limb
    ]
