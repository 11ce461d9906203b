"""Constructed motion, written as the BVH text that other tools would export."""

import numpy as np
from scipy.spatial.transform import Rotation

from motionupg.body.kinematics import bones_of, world_rotations
from motionupg.body.skeleton import JOINT_NAMES, OFFSETS, PARENTS, Joint

_CENTRE = ("pelvis", "spine1", "spine2", "spine3", "neck", "head")
_SIDED = ("hip", "knee", "ankle", "foot", "collar", "shoulder", "elbow", "wrist")
# For each convention: the names along the centre, those of a side, and how the two sides are written.
_CONVENTIONS = {
    "mixamo": (
        "mixamorig:{}", "Hips,Spine,Spine1,Spine2,Neck,Head",
        "{}UpLeg,{}Leg,{}Foot,{}ToeBase,{}Shoulder,{}Arm,{}ForeArm,{}Hand", "Left,Right",
    ),
    "daz": (
        "{}", "hip,abdomen,abdomen2,chest,neck,head",
        "{}Thigh,{}Shin,{}Foot,{}Toe,{}Collar,{}Shldr,{}ForeArm,{}Hand", "l,r",
    ),
    "acclaim": (
        "{}", "root,lowerback,upperback,thorax,lowerneck,head",
        "{}femur,{}tibia,{}foot,{}toes,{}clavicle,{}humerus,{}radius,{}wrist", "l,r",
    ),
    "biped": (
        "Bip01 {}", "Pelvis,Spine,Spine1,Spine2,Neck,Head",
        "{} Thigh,{} Calf,{} Foot,{} Toe0,{} Clavicle,{} UpperArm,{} Forearm,{} Hand", "L,R",
    ),
    "unreal": (
        "{}", "pelvis,spine_01,spine_02,spine_03,neck_01,head",
        "thigh_{},calf_{},foot_{},ball_{},clavicle_{},upperarm_{},lowerarm_{},hand_{}", "l,r",
    ),
    "rigify": (
        "DEF-{}", "spine,spine.001,spine.002,spine.003,spine.004,spine.006",
        "thigh.{},shin.{},foot.{},toe.{},shoulder.{},upper_arm.{},forearm.{},hand.{}", "L,R",
    ),
    "xsens": (
        "{}", "Hips,Chest,Chest2,Chest3,Neck,Head",
        "{}Hip,{}Knee,{}Ankle,{}Toe,{}Collar,{}Shoulder,{}Elbow,{}Wrist", "Left,Right",
    ),
    "vrm": (
        "J_Bip_{}", "C_Hips,C_Spine,C_Chest,C_UpperChest,C_Neck,C_Head",
        "{}_UpperLeg,{}_LowerLeg,{}_Foot,{}_ToeBase,{}_Shoulder,{}_UpperArm,{}_LowerArm,{}_Hand", "L,R",
    ),
    "smpl": (
        "m_avg_{}", "Pelvis,Spine1,Spine2,Spine3,Neck,Head",
        "{}_Hip,{}_Knee,{}_Ankle,{}_Foot,{}_Collar,{}_Shoulder,{}_Elbow,{}_Wrist", "L,R",
    ),
}  # fmt: skip
CONVENTIONS = (*_CONVENTIONS, "meaningless")
_HINGES_AND_ENDS = [joint for joint in Joint if joint.name.endswith(("KNEE", "ANKLE", "ELBOW", "WRIST"))]


def names_in(convention):
    """The convention's name for each of our joints."""
    if convention == "meaningless":
        return [f"Bone.{7 * joint % 22:03}" for joint in Joint]
    pattern, centre, sided, sides = _CONVENTIONS[convention]
    names = dict(zip(_CENTRE, centre.split(","), strict=True))
    for side, written in zip(("left", "right"), sides.split(","), strict=True):
        names |= {f"{side}_{ours}": name.format(written) for ours, name in zip(_SIDED, sided.split(","), strict=True)}
    return [pattern.format(names[name]) for name in JOINT_NAMES]


def bvh_text(
    joints, convention="mixamo", *, unit=0.01, world=None, shift=(0, 0, 0), fps=20, without=(), twists=None,
    own_axes=False, positions=None, offsets=OFFSETS,
):  # fmt: skip
    """`world` turns the motion, but not the rest pose, and `shift` then moves it, in metres.

    `twists` is a pattern for the names of joints that divide each limb bone. `own_axes` gives each joint other axes,
    so that the offsets form no pose. `positions` is "instead" of the offsets, "added" to them, or "only".
    """
    turns = world_rotations(bones_of(joints))
    if world is not None:
        turns, joints = world @ turns, joints @ np.transpose(world)
    quarter_turns = Rotation.create_group("O").as_matrix()
    axes = quarter_turns[[5 * joint % 24 for joint in Joint]] if own_axes else np.tile(np.eye(3), (22, 1, 1))
    names, lines, columns = names_in(convention), ["HIERARCHY"], []

    def open_node(name, offset, moved, local):
        moves = moved is not None
        lines.extend([f"{'JOINT' if columns else 'ROOT'} {name}", "{", "OFFSET {} {} {}".format(*offset / unit)])
        lines.append(
            f"CHANNELS {3 + 3 * moves} {'Xposition Yposition Zposition ' * moves}Zrotation Yrotation Xrotation"
        )
        angles = Rotation.from_matrix(local).as_euler("ZYX", degrees=True, suppress_warnings=True)
        columns.extend([np.broadcast_to(moved / unit, angles.shape), angles] if moves else [angles])

    def write(joint, parent, offset):
        children = [child for child in Joint if PARENTS[child] == joint]
        if joint in without:
            for child in children:
                write(child, parent, offset + offsets[child])
            return
        local, depth, moved = turns[:, joint] @ axes[joint], 1, joints[:, joint] + shift
        if parent is not None:
            local, offset = (turns[:, parent] @ axes[parent]).mT @ local, axes[parent].T @ offset
            if twists and joint in _HINGES_AND_ENDS:
                offset, depth = offset / 2, 2
                open_node(twists.format(names[parent]), offset, None, np.tile(np.eye(3), (len(joints), 1, 1)))
            stretched = joints[:, joint] - joints[:, parent]
            moved = {None: None, "instead": offset, "added": 0 * offset, "only": stretched}[positions]
        open_node(names[joint], offset, moved, 0 * local + np.eye(3) if positions == "only" else local)
        for child in reversed(children):
            write(child, joint, offsets[child])
        if not set(children) - set(without):
            lines.extend(["End Site", "{", "OFFSET 0 0 0", "}"])
        lines.extend("}" * depth)

    write(Joint.PELVIS, None, np.zeros(3))
    lines += ["MOTION", f"Frames: {len(joints)}", f"Frame Time: {1 / fps:.6f}"]
    return "\n".join(lines + [" ".join(f"{value:.5f}" for value in row) for row in np.hstack(columns)]) + "\n"
