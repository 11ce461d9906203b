"""A user's skinned GLB as a rig to be posed. Everything in the file but its animations is kept."""

from itertools import islice
from pathlib import Path
from typing import Any

import numpy as np
from scipy.spatial.transform import Rotation

from motionupg.body.kinematics import pose_chain
from motionupg.body.rotations import TINY, length
from motionupg.body.skeleton import FPS
from motionupg.formats.animation import Animation
from motionupg.formats.bones import bones_to_bvh
from motionupg.formats.bvh import MAX_DEPTH, MAX_NODES, MAX_VALUE
from motionupg.formats.glb import Glb, read_glb

_NO_NODE = -1


class SkinnedGlb:
    """`bvh` is its skeleton at rest, as one frame of a BVH."""

    def __init__(self, path: Path) -> None:
        self.glb = read_glb(path)
        try:
            self._read_skeleton(self.glb.document)
        except (KeyError, IndexError, TypeError):
            raise ValueError("the file's nodes or skins are damaged") from None

    def _read_skeleton(self, document: dict[str, Any]) -> None:
        joints = {joint for skin in document.get("skins", []) for joint in skin["joints"]}
        if not joints:
            raise ValueError("the file has no skin, so it has no skeleton to pose")
        if "uri" in document.get("buffers", [{}])[0]:
            raise ValueError("the file keeps its data in another file; export it as one self-contained GLB")
        nodes = document["nodes"]
        self._parent = {child: node for node, entry in enumerate(nodes) for child in entry.get("children", [])}
        if not all(type(node) is int and 0 <= node < len(nodes) for node in (*joints, *self._parent)):
            raise ValueError("the file's nodes or skins are damaged: they name a node that it does not have")
        # Enough to tell that there are too many.
        lineages = [self._lineage(joint) for joint in islice(joints, 2 * MAX_NODES)]
        used = sorted({lineage[: k + 1] for lineage in lineages for k in range(len(lineage))})
        if len(used) > 2 * MAX_NODES:
            raise ValueError(f"the rig has more than {MAX_NODES} joints")
        self._world = {_NO_NODE: np.eye(4)}
        for *_, parent, node in used[1:]:
            self._world[node] = self._world[parent] @ _matrix(nodes[node])
            if np.abs(self._world[node]).max() > MAX_VALUE:
                raise ValueError("a joint's position or scale is absurdly large")
        # Sorted lineages are in depth-first order. The rig starts at the last node that all the joints share.
        shared = max(k for k in range(min(map(len, lineages))) if len({lineage[k] for lineage in lineages}) == 1)
        bones = [lineage[-1] for lineage in used[shared:] if lineage[-1] != _NO_NODE]
        place = {node: k for k, node in enumerate(bones)}
        rest = np.array([self._world[node] for node in bones])
        names = [str(nodes[node].get("name", "")) for node in bones]
        parents = [place.get(self._parent.get(node, _NO_NODE), -1) for node in bones]
        self.bvh, index = bones_to_bvh(names, parents, rest, rest[None], FPS)
        self._index = dict(zip(bones, index, strict=True))

    def _lineage(self, node: int) -> tuple[int, ...]:
        lineage = [node]
        while lineage[-1] != _NO_NODE:
            if len(lineage) > MAX_DEPTH:
                raise ValueError(f"the rig nests its joints more than {MAX_DEPTH} deep")
            lineage.append(self._parent.get(lineage[-1], _NO_NODE))
        return tuple(reversed(lineage))

    def animated(self, animation: Animation, name: str) -> Glb:
        """The file, with an animation of the rig of `bvh` in place of its own."""
        places, turns = pose_chain(animation.rig.parents, animation.translations, animation.rotations)
        frames, nodes = len(places), self.glb.document["nodes"]
        matrices = {node: np.broadcast_to(matrix, (frames, 4, 4)) for node, matrix in self._world.items()}
        translations, rotations = {}, {}
        for node, index in self._index.items():
            matrices[node] = matrices[node].copy()
            matrices[node][:, :3, :3] = turns[:, index] @ self._world[node][:3, :3]
            matrices[node][:, :3, 3] = places[:, index]
            local = np.linalg.solve(matrices[self._parent.get(node, _NO_NODE)], matrices[node])
            rest = _matrix(nodes[node])
            rotations[node] = local[:, :3, :3] / length(local[:, :3, :3].mT).mT
            if not np.allclose(local[:, :3, 3], rest[:3, 3], atol=1e-5 * length(rest[:3, 3])[0] + 1e-9):
                translations[node] = local[:, :3, 3]
            if "matrix" in nodes[node]:
                _split_matrix(nodes[node])
        self.glb.animate(name, animation.fps, translations, rotations)
        return self.glb


def _matrix(node: dict[str, Any]) -> np.ndarray:
    if "matrix" in node:
        return _numbers(node, "matrix", np.eye(4).ravel().tolist()).reshape(4, 4).T
    matrix, quaternion = np.eye(4), _numbers(node, "rotation", [0, 0, 0, 1])
    if length(quaternion) < TINY:
        raise ValueError("a node's rotation is all zeros")
    matrix[:3, :3] = Rotation.from_quat(quaternion).as_matrix() * _numbers(node, "scale", [1, 1, 1])
    matrix[:3, 3] = _numbers(node, "translation", [0, 0, 0])
    return matrix


def _numbers(node: dict[str, Any], name: str, default: list[float]) -> np.ndarray:
    values = node.get(name, default)
    if len(values) != len(default) or not all(abs(value) <= MAX_VALUE for value in values):
        raise ValueError(f"a node's {name} is not {len(default)} usable numbers")
    return np.array(values, dtype=float)


def _split_matrix(node: dict[str, Any]) -> None:
    """glTF forbids a matrix on a node that is animated."""
    matrix = _matrix(node)
    scale = length(matrix[:3, :3].T)[:, 0]
    rotation = Rotation.from_matrix(matrix[:3, :3] / scale).as_quat()
    del node["matrix"]
    node.update(translation=matrix[:3, 3].tolist(), rotation=rotation.tolist(), scale=scale.tolist())
