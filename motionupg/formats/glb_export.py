"""Our own skeleton as a GLB: the mannequin, with the bone names that engines know from Mixamo."""

from collections.abc import Sequence
from importlib.metadata import version

import numpy as np

from motionupg.body.floor import ANKLE_HEIGHT, ANKLES
from motionupg.body.rotations import Y, cross, unit
from motionupg.body.skeleton import FINGER_NAMES, HAND_JOINT_NAMES, Joint
from motionupg.formats.animation import Animation
from motionupg.formats.glb import INDICES, VERTICES, Glb
from motionupg.formats.mannequin import Piece, mannequin
from motionupg.formats.picture import COLOURS

_CENTRE = {"pelvis": "Hips", "spine1": "Spine", "spine2": "Spine1", "spine3": "Spine2", "neck": "Neck", "head": "Head"}
_SIDED = {
    "hip": "UpLeg", "knee": "Leg", "ankle": "Foot", "foot": "ToeBase",
    "collar": "Shoulder", "shoulder": "Arm", "elbow": "ForeArm", "wrist": "Hand",
    **{f"{finger}{k}": f"Hand{finger.title()}{k}" for finger in FINGER_NAMES for k in (1, 2, 3)},
}  # fmt: skip
_NAMES = _CENTRE | {
    f"{side.lower()}_{ours}": side + name for side in ("Left", "Right") for ours, name in _SIDED.items()
}
MIXAMO_NAMES = tuple(f"mixamorig:{_NAMES[name]}" for name in HAND_JOINT_NAMES)


def mannequin_glb(animation: Animation, name: str) -> Glb:
    """The animation is of our own skeleton, as `joints_to_bvh` makes it. At rest the mannequin stands on the floor."""
    rig = animation.rig
    nodes = [rig.names.index(joint) for joint in HAND_JOINT_NAMES if joint in rig.names]
    rest = rig.rest_pose[nodes]
    rest += (ANKLE_HEIGHT - rest[ANKLES, 1].mean()) * Y
    offsets = np.vstack([rest[:1], rig.offsets[nodes[1:]]])
    glb = Glb({"asset": {"version": "2.0", "generator": f"motionupg {version('motionupg')}"}, "scene": 0})
    for joint, node in enumerate(nodes):
        children = [nodes.index(child) for child in rig.children[node] if child in nodes]
        entry = {"name": MIXAMO_NAMES[joint], "translation": offsets[joint].tolist()}
        glb.add("nodes", entry | ({"children": children} if children else {}))
    unbind = np.tile(np.eye(4), (len(nodes), 1, 1))
    unbind[:, 3, :3] = -rest
    skin = glb.add("skins", {"joints": list(range(len(nodes))), "inverseBindMatrices": glb.add_array(unbind)})
    pieces = list(mannequin(rest))
    primitives = [_primitive(glb, [piece for piece in pieces if piece.colour == colour]) for colour in COLOURS]
    mesh = glb.add("meshes", {"name": "Mannequin", "primitives": primitives})
    roots: list[dict[str, object]] = [
        {"name": "Armature", "children": [Joint.PELVIS]},
        {"name": "Mannequin", "mesh": mesh, "skin": skin},
    ]
    glb.add("scenes", {"nodes": [glb.add("nodes", root) for root in roots]})

    translations, rotations = animation.translations[:, nodes], animation.rotations[:, nodes]
    moved = {Joint.PELVIS, *np.flatnonzero(np.abs(translations - offsets).max(axis=(0, 2)) > 1e-5).tolist()}
    glb.animate(
        name,
        animation.fps,
        {joint: translations[:, joint] for joint in moved},
        dict(enumerate(rotations.swapaxes(0, 1))),
    )
    return glb


def _primitive(glb: Glb, pieces: Sequence[Piece]) -> dict[str, object]:
    starts = np.cumsum([0, *(len(piece.vertices) for piece in pieces[:-1])])
    triangles = np.vstack([piece.triangles + start for piece, start in zip(pieces, starts, strict=True)])
    vertices, weights = np.vstack([piece.vertices for piece in pieces]), np.vstack([piece.weights for piece in pieces])
    first, second, third = vertices[triangles.T]
    normals = np.zeros(vertices.shape)
    np.add.at(normals, triangles.T, cross(second - first, third - first))
    joints = np.argsort(-weights, axis=1)[:, :4]
    weights = np.take_along_axis(weights, joints, axis=1).round(4).clip(0)
    attributes = {
        "POSITION": glb.add_array(vertices, VERTICES, bounds=True),
        "NORMAL": glb.add_array(unit(1e6 * normals), VERTICES),
        "JOINTS_0": glb.add_array((joints * (weights > 0)).astype(np.uint8), VERTICES),
        "WEIGHTS_0": glb.add_array(weights / weights.sum(axis=1, keepdims=True), VERTICES),
    }
    linear = (np.array([*COLOURS[pieces[0].colour], 255]) / 255) ** 2.2
    surface = {"baseColorFactor": linear.tolist(), "metallicFactor": 0, "roughnessFactor": 0.55}
    return {
        "attributes": attributes,
        "indices": glb.add_array(triangles.ravel().astype(np.uint16), INDICES),
        "material": glb.add("materials", {"name": pieces[0].colour, "pbrMetallicRoughness": surface}),
    }
