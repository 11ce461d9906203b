"""Runs inside Blender, with the arguments SOURCE TARGET FPS UNIT UP LIMIT after `--`. It cannot import this package."""

import sys
from importlib import import_module
from io import StringIO
from pathlib import Path

import bpy
import numpy as np
from mathutils import Matrix

# Blender 3's add-ons use these names, which the NumPy that Linux distributions give it has dropped.
np.__dict__.setdefault("bool", bool)
np.__dict__.setdefault("float", float)


def load(source: Path, fps: float) -> None:
    """A frame rate of 0 takes the file's own."""
    bpy.ops.wm.read_factory_settings(use_empty=True)
    scene, kind = bpy.context.scene, source.suffix.lower()
    if fps:
        scene.render.fps, scene.render.fps_base = round(fps), round(fps) / fps
    if kind == ".glb":
        # This keeps the file's bone axes. Turned along the limbs, collars sit where FBX's Euler angles lock.
        bpy.ops.import_scene.gltf(filepath=str(source), bone_heuristic="BLENDER")
    elif kind == ".bvh":
        # Blender 3.4's importer asks for the file mode "rU", which the Python 3.11 that Debian gives it has dropped.
        vars(import_module("io_anim_bvh.import_bvh"))["open"] = lambda path, *_, **__: _text_of(path)
        bpy.ops.import_anim.bvh(filepath=str(source), frame_start=0)
    else:
        bpy.ops.import_scene.fbx(filepath=str(source), anim_offset=0)
    # Newer importers add a sphere to draw bones with, which is no part of the character.
    for shape in {bone.custom_shape for thing in scene.objects if thing.pose for bone in thing.pose.bones} - {None}:
        bpy.data.objects.remove(shape)
    animated = [thing.animation_data.action for thing in scene.objects if thing.animation_data]
    frames = [round(frame) for action in animated if action for frame in action.frame_range] or [0]
    scene.frame_start, scene.frame_end = min(frames), max(frames)


def _text_of(path: str) -> StringIO:
    return StringIO(Path(path).read_text(encoding="utf-8"))


def skeleton() -> bpy.types.Object:
    armatures = [thing for thing in bpy.context.scene.objects if thing.type == "ARMATURE"]
    if not armatures:
        raise ValueError("the file has no skeleton")
    return max(armatures, key=lambda armature: len(armature.data.bones))


def write_fbx(target: Path, unit: float, up: str) -> None:
    scene = bpy.context.scene
    scene.unit_settings.scale_length = unit
    # The current frame becomes the file's default pose, from which engines build their avatar: make it the rest pose.
    for bone in skeleton().pose.bones:
        bone.matrix_basis = Matrix()
        for channel in ("location", "rotation_quaternion", "rotation_euler"):
            bone.keyframe_insert(channel, frame=scene.frame_start - 1)
    scene.frame_set(scene.frame_start - 1)
    bpy.ops.export_scene.fbx(
        filepath=str(target),
        object_types={"ARMATURE", "MESH", "EMPTY"},
        global_scale=1 / unit,
        apply_scale_options="FBX_SCALE_UNITS",
        axis_up=up,
        axis_forward="Y" if "Z" in up else "-Z",
        add_leaf_bones=False,
        bake_anim_use_all_actions=False,
        bake_anim_use_nla_strips=False,
        bake_anim_simplify_factor=0,
        path_mode="COPY",
        embed_textures=True,
    )


def write_poses(target: Path, limit: int) -> None:
    """Each bone's world matrix at rest and in each frame. Blender's BVH exporter would drop the object's own motion."""
    scene, armature = bpy.context.scene, skeleton()
    bones, y_up = armature.pose.bones, Matrix.Rotation(-np.pi / 2, 4, "X")
    if (scene.frame_end - scene.frame_start + 1) * len(bones) > limit:
        raise ValueError(f"the take is too long: the limit is {limit:,} joints times frames; cut it into shorter ones")
    poses = []
    for frame in range(scene.frame_start, scene.frame_end + 1):
        scene.frame_set(frame)
        poses.append([np.array(y_up @ armature.matrix_world @ bone.matrix) for bone in bones])
    np.savez(
        target,
        names=[bone.name for bone in bones],
        parents=[bones.find(bone.parent.name) if bone.parent else -1 for bone in bones],
        rest=[np.array(y_up @ armature.matrix_world @ bone.bone.matrix_local) for bone in bones],
        poses=poses,
        fps=scene.render.fps / scene.render.fps_base,
    )


def main(source: str, target: str, fps: str, unit: str, up: str, limit: str) -> None:
    load(Path(source), float(fps))
    kind = Path(target).suffix.lower()
    if kind == ".fbx":
        write_fbx(Path(target), float(unit), up)
    elif kind == ".glb":
        skeleton()
        bpy.ops.export_scene.gltf(filepath=target, export_animations=False)
    else:
        write_poses(Path(target), int(limit))


if __name__ == "__main__":
    main(*sys.argv[sys.argv.index("--") + 1 :])
