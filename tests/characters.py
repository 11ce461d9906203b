"""Characters as other tools export them, and a reader of GLB animation that shares no code with the writer."""

import numpy as np
import pygltflib
from scipy.spatial.transform import Rotation

from motionupg.body.skeleton import HAND_OFFSETS, HAND_PARENTS, Joint
from motionupg.formats.glb import read_glb
from motionupg.motion.motion import Motion

STUBBY = HAND_OFFSETS.copy()
STUBBY[[Joint.LEFT_KNEE, Joint.RIGHT_KNEE]] *= 0.55
STUBBY[[Joint.LEFT_ANKLE, Joint.RIGHT_ANKLE]] *= 0.75
STUBBY[[Joint.LEFT_HIP, Joint.RIGHT_HIP], 0] *= 1.4
STUBBY[[Joint.LEFT_FOOT, Joint.RIGHT_FOOT], 2] *= 1.3


def t_pose(offsets):
    joints = offsets.copy()
    for joint in range(1, len(joints)):
        joints[joint] += joints[HAND_PARENTS[joint]]
    return joints


def write_character(path, count=52):
    """Short legs, an A-pose, bones with axes of their own, in centimetres under a turned and scaled armature."""
    Motion(t_pose(STUBBY[:count])[None]).save(path)
    glb = read_glb(path)
    nodes, skin = glb.document["nodes"], glb.document["skins"][0]
    axes = Rotation.random(count + 1, rng=0)
    rest = t_pose(np.array([node["translation"] for node in nodes[:count]]))
    for joint, node in enumerate(nodes[:count]):
        parent = axes[HAND_PARENTS[joint]].inv()
        droop = {Joint.LEFT_SHOULDER: -45, Joint.RIGHT_SHOULDER: 45}.get(joint, 0)
        node["translation"] = (100 * parent.apply(node["translation"])).tolist()
        node["rotation"] = (parent * Rotation.from_euler("z", droop, degrees=True) * axes[joint]).as_quat().tolist()
    armature = np.eye(4)
    armature[:3, :3] = 0.01 * axes[-1].as_matrix()
    nodes[count]["matrix"] = armature.T.ravel().tolist()
    bound = np.tile(np.eye(4), (count, 1, 1))
    bound[:, :3, :3], bound[:, :3, 3] = 0.01 * axes[:count].as_matrix(), rest
    skin["inverseBindMatrices"] = glb.add_array(np.linalg.inv(bound).mT)
    glb.document["materials"][0]["extras"] = {"notes": [], "artist": ""}
    glb.write(path)
    return path


def accessor(gltf, index):
    entry = gltf.accessors[index]
    view = gltf.bufferViews[entry.bufferView]
    dtype = {5121: np.uint8, 5123: np.uint16, 5126: np.float32}[entry.componentType]
    return np.frombuffer(gltf.binary_blob()[view.byteOffset :][: view.byteLength], dtype).reshape(entry.count, -1)


def play(path):
    """The file, the times of its keys, and its skin's joints' world matrices at each."""
    gltf = pygltflib.GLTF2.load_binary(path)
    (animation,) = gltf.animations
    times = accessor(gltf, animation.samplers[0].input)[:, 0]
    tracks = {
        (channel.target.node, channel.target.path): accessor(gltf, animation.samplers[channel.sampler].output)
        for channel in animation.channels
    }
    world = {}

    def visit(index, above):
        node, local = gltf.nodes[index], np.tile(np.eye(4), (len(times), 1, 1))
        turn = Rotation.from_quat(np.array(tracks.get((index, "rotation"), node.rotation or (0, 0, 0, 1)), float))
        local[:, :3, :3] = turn.as_matrix() * (node.scale or 1)
        local[:, :3, 3] = tracks.get((index, "translation"), node.translation or 0)
        world[index] = above @ (local @ np.reshape(node.matrix or np.eye(4), (4, 4)).T)
        for child in node.children:
            visit(child, world[index])

    for root in gltf.scenes[0].nodes:
        visit(root, np.eye(4))
    return gltf, times, np.stack([world[joint] for joint in gltf.skins[0].joints], axis=1)


def skinned_vertices(gltf, matrices):
    """matrices: one frame of `play` -> each material's vertices."""
    skinning = matrices @ accessor(gltf, gltf.skins[0].inverseBindMatrices).reshape(-1, 4, 4).mT
    vertices = {}
    for primitive in gltf.meshes[0].primitives:
        points, joints, weights = (
            accessor(gltf, getattr(primitive.attributes, name)) for name in ("POSITION", "JOINTS_0", "WEIGHTS_0")
        )
        blended = np.einsum("vk,vkij->vij", weights, skinning[joints])
        vertices[gltf.materials[primitive.material].name] = (
            np.einsum("vij,vj->vi", blended[:, :3, :3], points) + blended[:, :3, 3]
        )
    return vertices
