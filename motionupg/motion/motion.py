"""A clip of human motion, with the words that go with it."""

from collections.abc import Mapping
from dataclasses import fields, replace
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from motionupg.body.features import WIDTHS, FeatureLayout, body_features, features_to_joints, joints_to_features
from motionupg.body.loops import SHORTEST_CYCLE, close_cycle, find_cycle, without_travel
from motionupg.body.rotations import length
from motionupg.body.skeleton import FPS, JOINT_COUNTS, Joint
from motionupg.body.transforms import mirror_joints, resample
from motionupg.formats.arrays import check_duration, check_frames, read_npy, read_npz, write_npz
from motionupg.formats.audio import FRAME_SAMPLES, read_audio
from motionupg.formats.bvh_rig import retake
from motionupg.formats.export import Export
from motionupg.formats.fbx import load_fbx
from motionupg.formats.files import check_suffix, naming, replacing
from motionupg.formats.player import player_html
from motionupg.formats.smpl import holds_smpl, load_smpl
from motionupg.formats.take import RigOptions, Take, choose_hands, load_take
from motionupg.motion.plan import Plan
from motionupg.motion.words import mirror_words

TAKE_SUFFIXES = (".bvh", ".fbx")
LOAD_SUFFIXES = (*TAKE_SUFFIXES, ".npy", ".npz")
_SHAPES: dict[str, list[tuple[int, ...]]] = {
    "joints": [(count, 3) for count in JOINT_COUNTS],
    "features": [(width,) for width in WIDTHS],
}
_MAX_THIGH = 5


class Motion:
    """joints: (frames, 22 or 52, 3) float32: HumanML3D's, then any fingers; metres, Y up, 20 fps.

    audio: a mono float32 wave at `AUDIO_RATE` that starts with the first frame, or None.
    """

    fps = FPS

    def __init__(
        self, joints: ArrayLike, plan: Plan | str | None = None, caption: str = "", audio: ArrayLike | None = None
    ) -> None:
        self.joints = _checked(joints, "joints")
        self.plan = Plan.parse(plan) if isinstance(plan, str) else plan or Plan()
        self.caption = caption
        self.audio = None if audio is None else _checked_wave(audio)
        self._earlier_take: Take | None = None

    @classmethod
    def from_features(
        cls, features: ArrayLike, plan: Plan | str | None = None, caption: str = "", audio: ArrayLike | None = None
    ) -> "Motion":
        """features: (frames, 263 or 623), not normalised. They are kept as given."""
        features = _checked(features, "features")
        motion = cls(features_to_joints(features), plan, caption, audio)
        motion.features = features
        return motion

    @classmethod
    def load(cls, path: str | Path, **overrides: Any) -> "Motion":
        """Read a .bvh or .fbx on any humanoid rig, a .npy of joints or features, or a .npz of those or of SMPL's.

        The overrides are the fields of `RigOptions`. Joints and features are on our skeleton already, and take only
        fps and hands; SMPL parameters also take up and body_model.
        """
        path = Path(path).expanduser()
        suffix = check_suffix(path, LOAD_SUFFIXES, "read")
        known = [field.name for field in fields(RigOptions)]
        if unknown := overrides.keys() - known:
            raise ValueError(f"{min(unknown)} is not an override; they are {', '.join(known)}")
        options = RigOptions(**overrides)
        if suffix in TAKE_SUFFIXES:
            joints, take = (load_take if suffix == ".bvh" else load_fbx)(path, options)
            motion = cls(joints)
            motion.take = take
            return motion
        # A body model does no harm to a file that needs none, so one set of overrides serves a mixed folder.
        usable = RigOptions(fps=options.fps, hands=options.hands, body_model=options.body_model)
        if suffix == ".npz" and holds_smpl(path):
            if options != replace(usable, up=options.up):
                raise ValueError(f"{path}: of the overrides, only fps, up, hands and body_model apply to SMPL poses")
            return cls(load_smpl(path, options))
        if options != usable:
            raise ValueError(f"{path}: of the overrides, only fps and hands apply to a {suffix} file")
        arrays = read_npz(path) if suffix == ".npz" else {"joints": read_npy(path)}
        with naming(path):
            return cls._from_arrays(arrays, options.fps)._with_hands(options.hands)

    @classmethod
    def _from_arrays(cls, arrays: dict[str, np.ndarray], fps: float | None) -> "Motion":
        array = arrays.get("joints", arrays.get("features"))
        if array is None:
            raise ValueError(f"it holds neither joints nor features, only {', '.join(arrays) or 'nothing'}")
        fps = fps or RigOptions(fps=arrays.get("fps", np.array(FPS)).tolist()).fps or FPS
        check_duration(len(np.atleast_1d(array)), fps)
        plan, caption = str(arrays.get("plan", "")), str(arrays.get("caption", ""))
        audio = (
            read_audio((arrays["audio"], arrays["audio_rate"].tolist()))
            if {"audio", "audio_rate"} <= arrays.keys()
            else None
        )
        if array.shape[1:] in _SHAPES["features"]:
            motion = cls.from_features(array, plan, caption, audio)
        elif array.shape[1:] in _SHAPES["joints"]:
            motion = cls(array, plan, caption, audio)
        else:
            shapes = " nor ".join(f"{name} {_shapes(name)}" for name in _SHAPES)
            raise ValueError(f"an array of shape {array.shape} is neither {shapes}")
        thigh = np.median(length(motion.joints[:, Joint.LEFT_HIP] - motion.joints[:, Joint.LEFT_KNEE]))
        if thigh > _MAX_THIGH:
            raise ValueError(f"the thigh is {thigh:.3g} long, but joints must be in metres")
        stored = arrays.get("features")
        if stored is not None and stored.shape == (len(motion), FeatureLayout(motion.joints.shape[1]).width):
            # Features from a model or a dataset hold more than joints can give back, so keep those that match.
            twin = cls.from_features(stored)
            if np.allclose(twin.joints, motion.joints, atol=1e-4):
                motion.features = twin.features
        return motion if fps == FPS else cls(resample(motion.joints, fps, FPS), plan, caption, audio)

    def _with_hands(self, hands: bool | None) -> "Motion":
        joints = choose_hands(self.joints, hands)
        if joints.shape != self.joints.shape:
            self.features, self.joints = body_features(self.features), joints
        return self

    @cached_property
    def features(self) -> np.ndarray:
        """(frames, 263 or 623) float32. They hold all of the joints but where on the floor the clip starts."""
        return joints_to_features(self.joints)

    @cached_property
    def take(self) -> Take | None:
        """The BVH that the motion was loaded from, with its own rig and rotations."""
        # Posing the rig takes far longer than the change that calls for it, and most outputs do not need it.
        return retake(self._earlier_take, self.joints) if self._earlier_take else None

    @property
    def _latest_take(self) -> Take | None:
        """`take`, or else the one that it would be solved from."""
        return vars(self).get("take", self._earlier_take)

    @property
    def duration(self) -> float:
        return len(self) / FPS

    def __len__(self) -> int:
        return len(self.joints)

    def __repr__(self) -> str:
        return f"Motion({len(self)} frames, {self.duration:g} s" + (f", {self.caption!r})" if self.caption else ")")

    def mirror(self) -> "Motion":
        """The motion and its words, with left and right exchanged."""
        mirrored = self._changed(mirror_joints(self.joints), self.plan.mirror(), self.audio)
        mirrored.caption = mirror_words(self.caption)
        return mirrored

    def loop(self, start: float | None = None, end: float | None = None) -> "Motion":
        """A cycle whose last frame is its first, moved along the floor: the best one, or that between two times."""
        if start is None and end is None:
            first, last = find_cycle(self.joints)
        else:
            start, end = start or 0, self.duration if end is None else end
            if not (start >= 0 and end <= self.duration and round((end - start) * FPS, 6) >= SHORTEST_CYCLE):
                raise ValueError(
                    f"a loop must last {SHORTEST_CYCLE / FPS:g} s or more within the clip's {self.duration:g} s, "
                    f"not run from {start:g} to {end:g} s"
                )
            first, last = round(start * FPS), min(round(end * FPS), len(self) - 1)
        audio = None if self.audio is None else self.audio[first * FRAME_SAMPLES : (last + 1) * FRAME_SAMPLES]
        return self._changed(close_cycle(self.joints, first, last), self.plan.crop(first / FPS, last / FPS), audio)

    def in_place(self) -> "Motion":
        """The motion without its travel over the floor, for an engine that moves the character itself."""
        return self._changed(without_travel(self.joints), self.plan, self.audio)

    def _changed(self, joints: np.ndarray, plan: Plan, audio: np.ndarray | None) -> "Motion":
        motion = Motion(joints, plan, self.caption, audio if audio is not None and len(audio) else None)
        motion._earlier_take = self._latest_take
        return motion

    def save(
        self,
        path: str | Path,
        *,
        fps: float | None = None,
        unit: str | float | None = None,
        up: str | None = None,
        rig: str | Path | None = None,
        joint_map: Mapping[str, str] | str | Path | None = None,
        format: str | None = None,
    ) -> Path:
        """Write .bvh, .glb, .fbx, .html, .gif, .mp4, .npy (joints), .npz (everything) or .smpl.npz.

        rig: a character's .bvh, .glb or .fbx, with `joint_map` if its joints need naming; "source" for the rig that
        the motion was loaded from, which is the default for an edited take; or "standard".
        """
        export = Export(Path(path).expanduser(), fps, unit, up, rig, joint_map, format)
        with replacing(export.path) as draft:
            if export.kind == "npz":
                write_npz(draft, self.joints, self.features, str(self.plan), self.caption, self.audio)
            elif export.kind == "html":
                draft.write_text(player_html(self.joints, self.caption, self.plan.lines, self.audio), encoding="utf-8")
            elif export.kind in ("gif", "mp4"):
                export.write_video(draft, self.joints, self.caption, self.plan.lines, self.audio)
            elif export.kind in ("npy", "smpl"):
                export.write_arrays(draft, self.joints)
            else:
                own_rig = self._latest_take and export.uses(self._latest_take)
                export.write_skeleton(draft, self.joints, self.take if own_rig else None)
        return export.path


def _shapes(name: str) -> str:
    return " or ".join(f"(frames, {', '.join(map(str, shape))})" for shape in _SHAPES[name])


def _checked_wave(audio: ArrayLike) -> np.ndarray:
    wave = np.asarray(audio)
    if wave.dtype.kind != "f" or wave.ndim != 1 or not len(wave) or not np.isfinite(wave).all():
        raise ValueError("audio must be a mono wave of finite floats, as `motionupg.formats.audio.read_audio` gives")
    return wave.astype(np.float32)


def _checked(values: ArrayLike, name: str) -> np.ndarray:
    array = np.asarray(values)
    if array.dtype.kind not in "fiu":
        raise ValueError(f"{name} must be numbers, not {array.dtype}")
    if array.shape[1:] not in _SHAPES[name]:
        raise ValueError(f"{name} must have the shape {_shapes(name)}, not {array.shape}")
    if not len(array):
        raise ValueError("the motion has no frames")
    check_frames(array, name)
    return array.astype(np.float32)
