"""What a saved file is to be, and the way from joints to each format."""

import shutil
import tempfile
from collections.abc import Mapping
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np

from motionupg.body.loops import is_closed
from motionupg.body.posing import at_rate, pose_rig
from motionupg.body.skeleton import FPS
from motionupg.body.space import upright_axes
from motionupg.formats.animation import Animation
from motionupg.formats.arrays import write_npy
from motionupg.formats.blender import convert, find_blender
from motionupg.formats.bvh import write_bvh
from motionupg.formats.bvh_export import joints_to_bvh
from motionupg.formats.bvh_rig import animation_of, bind_take
from motionupg.formats.characters import RIG_SUFFIXES, load_character
from motionupg.formats.files import check_suffix
from motionupg.formats.glb import Glb
from motionupg.formats.player import Lines
from motionupg.formats.smpl_export import write_smpl
from motionupg.formats.take import RigOptions, Take

# The options that each format takes, and why it takes no more.
_FORMATS = {
    "bvh": ("fps unit up rig", ""),
    "glb": ("fps rig", "glTF is always in metres with Y up, and importers convert it"),
    "fbx": ("fps unit up rig", ""),
    "npy": ("fps unit up", "it holds our own joints"),
    "npz": ("", "it holds the motion as it is; use .npy or .smpl.npz"),
    "smpl": ("fps up", "SMPL has its own skeleton, in metres"),
    "html": ("", "it plays our own joints"),
    "gif": ("fps", "it is a picture of our own joints"),
    "mp4": ("fps", "it is a picture of our own joints"),
}
SMPL_SUFFIX = ".smpl.npz"
SAVE_SUFFIXES = tuple(f".{name}" for name in _FORMATS if name != "smpl")
MAX_FRAMES = 250_000


@dataclass
class Export:
    """The arguments of `Motion.save`. Making one checks them, and that the tools they need are there."""

    path: Path
    fps: float | None = None
    unit: str | float | None = None
    up: str | None = None
    rig: str | Path | None = None
    joint_map: Mapping[str, str] | str | Path | None = None
    format: str | None = None

    def __post_init__(self) -> None:
        self.kind = self._kind()
        checked = RigOptions(fps=self.fps, unit=self.unit, up=self.up)
        self.metres, self.up = None if checked.unit is None else float(checked.unit), checked.up
        self.rig = (
            self.rig.lower() if isinstance(self.rig, str) and self.rig.lower() in ("source", "standard") else self.rig
        )
        taken, reason = _FORMATS[self.kind]
        ours = {"fps": (self.fps, FPS), "unit": (self.metres, 1), "up": (self.up, "y"), "rig": (self.rig, "standard")}
        for name, (value, usual) in ours.items():
            if value not in (None, usual) and name not in taken.split():
                raise ValueError(f"{self.path}: {name} does not apply to this format: {reason}")
        rig_file = None if self.rig in (None, "source", "standard") else Path(str(self.rig)).expanduser()
        if self.joint_map is not None and not rig_file:
            raise ValueError("a joint map for the output needs a rig file to go with it")
        has_no_mesh = (
            check_suffix(rig_file, RIG_SUFFIXES, "use as a rig") == ".bvh" if rig_file else self.rig == "source"
        )
        if self.kind == "glb" and has_no_mesh:
            raise ValueError(
                f"{self.path}: a BVH rig has no mesh; save as .bvh or .fbx, or give a skinned .glb as the rig"
            )
        if self.kind == "fbx":
            find_blender()
        if self.kind == "mp4":
            from motionupg.formats.video import check_mp4

            check_mp4()
        self.character = load_character(rig_file, self.joint_map) if rig_file else None

    def _kind(self) -> str:
        if self.format is None:
            suffix = check_suffix(self.path, SAVE_SUFFIXES, "write")
            return "smpl" if self.path.name.lower().endswith(SMPL_SUFFIX) else suffix[1:]
        kind = str(self.format).strip().lower().removeprefix(".")
        if kind not in _FORMATS:
            raise ValueError(f"format must be one of {', '.join(_FORMATS)}, not {self.format!r}")
        return kind

    def write_arrays(self, path: Path, joints: np.ndarray) -> None:
        if self.kind == "smpl":
            write_smpl(path, *self._sampled(joints), upright_axes(self.up or "z").T)
            return
        moved = self._sampled(joints)[0] if self.fps else joints
        write_npy(path, (moved @ upright_axes(self.up or "y") / (self.metres or 1)).astype(np.float32))

    def write_video(
        self,
        path: Path,
        joints: np.ndarray,
        caption: str,
        lines: Lines,
        audio: np.ndarray | None,
    ) -> None:
        from motionupg.formats.video import write_gif, write_mp4

        moved, _, fps = self._sampled(joints)
        # A loop's last frame is its first, which a player would show twice.
        moved = moved[:-1] if is_closed(joints) else moved
        if self.kind == "gif":
            write_gif(path, moved, fps, caption, lines)
        else:
            write_mp4(path, moved, fps, caption, lines, audio)

    def write_skeleton(self, path: Path, joints: np.ndarray, take: Take | None) -> None:
        """Write a BVH, GLB or FBX of the joints, or of the take that they came from."""
        source = self._source(take)
        like, fps = (source.bvh, source.fps) if source else (joints_to_bvh(joints), FPS)
        if self.character:
            binding, (moved, turned, fps) = bind_take(self.character.take, where_it_was=False), self._sampled(joints)
            animation = animation_of(binding, pose_rig(binding, moved, turned, fps=fps), fps)
        elif self.kind == "bvh" and not (self.fps or self.metres or self.up):
            write_bvh(replace(like, frame_time=1 / fps), path)
            return
        else:
            # A T-pose in the first frame would be smeared into the frames after it.
            frames = like.values[source.first_frame if source else 0 :]
            animation = Animation.of(replace(like, values=frames), fps)
            animation = animation.at_rate(self._rate(len(frames), fps), is_closed(joints))
        unit, upright = (source.unit, upright_axes(source.up)) if source else (1.0, np.eye(3))
        if self.kind == "bvh":
            axes = upright_axes(self.up).T @ upright if self.up else np.eye(3)
            write_bvh(animation.in_space(axes, unit / (self.metres or unit)).as_bvh(like), path)
        elif self.kind == "glb":
            self._glb(animation).write(path)
        else:
            skinned = not source or (self.character and self.character.skin)
            with tempfile.TemporaryDirectory() as folder:
                draft, result = Path(folder, "Armature.glb" if skinned else "Armature.bvh"), Path(folder, "motion.fbx")
                if skinned:
                    self._glb(animation).write(draft)
                else:
                    write_bvh(animation.in_space(upright, unit).as_bvh(like), draft)
                convert(draft, result, animation.fps, self.metres or 1, self.up or "y")
                shutil.move(result, path)

    def uses(self, take: Take) -> bool:
        """Whether a motion that came from this take is written on the take's own rig."""
        return self.rig == "source" or (take.edited and self.rig is None and self.kind != "glb")

    def _source(self, take: Take | None) -> Take | None:
        """The take whose rig is to be written; None for the standard skeleton."""
        if self.character:
            return self.character.take
        if self.rig == "source" and take is None:
            raise ValueError("the rig 'source' needs a motion that was loaded from a BVH or FBX file")
        return take if take and self.uses(take) else None

    def _glb(self, animation: Animation) -> Glb:
        # The mannequin needs scipy.interpolate and Pillow, which other formats have no need to wait for.
        from motionupg.formats.glb_export import mannequin_glb

        name = self.path.stem
        return (
            self.character.skin.animated(animation, name)
            if self.character and self.character.skin
            else mannequin_glb(animation, name)
        )

    def _sampled(self, joints: np.ndarray) -> tuple[np.ndarray, np.ndarray, float]:
        """The joints and their world rotations at the file's rate, and that rate."""
        fps = self._rate(len(joints), FPS)
        return *at_rate(joints, fps), fps

    def _rate(self, frames: int, fps: float) -> float:
        if self.fps and frames * self.fps / fps > MAX_FRAMES:
            raise ValueError(f"at {self.fps:g} fps the file would have more than {MAX_FRAMES:,} frames")
        return float(self.fps or fps)
