"""The bones of a glTF or FBX file, restated as a BVH: in the world's axes, with no joint turned at rest."""

from collections.abc import Sequence

import numpy as np
from scipy.spatial.transform import Rotation

from motionupg.body.naming import read_name
from motionupg.body.rig import Rig, depth_first
from motionupg.body.rotations import length
from motionupg.body.turns import local_pose
from motionupg.formats.animation import Animation
from motionupg.formats.bvh import MAX_DEPTH, MAX_NODES, POSITIONS, Bvh, rest_frame

_ROTATIONS = ("Zrotation", "Xrotation", "Yrotation")
_TIP_SHARE = 0.1


def bones_to_bvh(
    names: Sequence[str], parents: Sequence[int], rest: np.ndarray, poses: np.ndarray, fps: float
) -> tuple[Bvh, list[int]]:
    """rest: (bones, 4, 4) and poses: (frames, bones, 4, 4), in the world -> the file, and each bone's node in it."""
    count = len(names)
    if count > MAX_NODES:
        raise ValueError(f"the rig has more than {MAX_NODES} joints")
    if list(parents).count(-1) > 1:
        names, parents = [*names, "root"], [*(count if parent < 0 else parent for parent in parents), -1]
        rest, poses = (np.insert(matrices, count, np.eye(4), axis=-3) for matrices in (rest, poses))
    order = list(depth_first(parents, list(parents).index(-1)))
    node_of = {bone: node for node, (bone, tip) in enumerate(order) if not tip}
    bones, tips = [bone for bone, _ in order], np.array([tip for _, tip in order])
    above = tuple(node_of.get(bone if tip else parents[bone], -1) for bone, tip in order)
    places = np.vstack([rest[:, :3, 3], np.zeros(3)])
    offsets = (places[:-1] - places[list(parents)])[bones] * np.where(tips, _TIP_SHARE, 1)[:, None]
    labels = tuple(
        "" if tip else " ".join(names[bone].replace("{", "(").split()) or f"joint{bone}" for bone, tip in order
    )
    rig = Rig(labels, above, offsets)
    if max(len(rig.lineages[node]) for node in node_of.values()) > MAX_DEPTH:
        raise ValueError(f"the rig nests its joints more than {MAX_DEPTH} deep")

    turns = (_rotations(poses) @ _rotations(rest).mT)[:, bones]
    translations, rotations = local_pose(above, poses[:, bones][..., :3, 3], turns)
    moves = length(translations - offsets).max(axis=0)[:, 0] > 1e-4 * np.ptp(places[:-1], axis=0).max()
    channels = tuple(
        POSITIONS * bool(node == 0 or moves[node] or read_name(name)[:2] == ("", "pelvis")) + _ROTATIONS if name else ()
        for node, name in enumerate(labels)
    )
    like = rest_frame(rig, channels, 1 / fps)
    return Animation(rig, translations, rotations, fps).as_bvh(like), [node_of[bone] for bone in range(count)]


def on_own_axes(parents: Sequence[int], pose: np.ndarray) -> np.ndarray:
    """pose: (bones, 4, 4), parents first -> a rest pose for `bones_to_bvh` that leaves each bone its own axes."""
    places, turns = pose[:, :3, 3], _rotations(pose)
    rest = np.tile(np.eye(4), (len(pose), 1, 1))
    for bone, parent in enumerate(parents):
        if parent >= 0:
            rest[bone, :3, 3] = rest[parent, :3, 3] + (places[bone] - places[parent]) @ turns[parent]
    return rest


def _rotations(matrices: np.ndarray) -> np.ndarray:
    linear = matrices[..., :3, :3]
    sizes = np.cbrt(np.linalg.det(linear))[..., None, None]
    if not (sizes > 0).all() or not np.allclose(linear @ linear.mT / sizes**2, np.eye(3), atol=0.05):
        raise ValueError("the skeleton is mirrored or scaled unevenly; apply its scale before exporting it")
    return Rotation.from_matrix(linear / sizes).as_matrix()
