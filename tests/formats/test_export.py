import re
import shutil
import struct
import sys

import numpy as np
import poses
import pybvh
import pytest
from characters import play, write_character
from PIL import Image
from rigs import bvh_text

from motionupg.body.kinematics import pose_chain
from motionupg.body.skeleton import HAND_PARENTS, JOINT_NAMES
from motionupg.body.turns import from_vectors
from motionupg.formats.blender import SETTING
from motionupg.formats.body_model import GENERIC_BODY
from motionupg.motion.motion import Motion

needs_blender = pytest.mark.skipif(not shutil.which("blender"), reason="Blender is not installed")


def read_with_pybvh(path):
    bvh = pybvh.read_bvh_file(path)
    return bvh.joint_positions()[:, [bvh.joint_names.index(name) for name in JOINT_NAMES]], bvh.frame_time


def test_rate_unit_and_up_axis_reach_a_bvh_and_the_new_frames_keep_the_bones(tmp_path):
    motion = poses.turning(1, 720)
    joints, frame_time = read_with_pybvh(Motion(motion).save(tmp_path / "a.bvh", fps=60, unit="CM", up="Z"))
    joints = joints[..., [0, 2, 1]] * (0.01, 0.01, -0.01)
    assert (len(joints), frame_time) == (58, pytest.approx(1 / 60))
    assert np.abs(joints[::3] - motion).max() < 1e-4
    assert np.abs(joints - poses.turning(58 / 20, 720)).max() < 0.001


def test_joints_take_the_same_options(tmp_path):
    joints = np.load(Motion(poses.walking()).save(tmp_path / "a.npy", fps=40, unit="mm", up="z"))
    assert np.abs(joints[::2, :, [0, 2, 1]] * (1, 1, -1) / 1000 - poses.walking()).max() < 1e-5


def test_a_loop_stays_closed_at_a_rate_that_does_not_divide_it(tmp_path):
    loop = Motion(poses.walking()).loop(start=1, end=2.05).in_place()
    joints = play(loop.save(tmp_path / "a.glb", fps=30))[2][..., :3, 3]
    assert np.abs(joints[-1] - joints[0]).max() < 1e-4


@pytest.mark.parametrize(("name", "options"), [("a.SMPL.npz", {}), ("a.npz", {"format": "smpl", "fps": 60, "up": "y"})])
def test_smpl_parameters_pose_the_smpl_skeleton_and_read_back(name, options, tmp_path):
    motion = poses.walking(2)
    with np.load(Motion(motion).save(tmp_path / name, **options)) as file:
        vectors, trans, fps = file["poses"].reshape(-1, 52, 3), file["trans"], int(file["mocap_framerate"])
        assert (file["betas"].shape, str(file["gender"]), fps) == ((16,), "neutral", options.get("fps", 20))
    translations = np.tile(GENERIC_BODY.rest, (len(trans), 1, 1))
    translations[:, 0] += trans
    joints = pose_chain(HAND_PARENTS, translations, from_vectors(vectors))[0][:: fps // 20, :22]
    joints = joints if options else joints[..., [0, 2, 1]] * (1, 1, -1)
    assert np.linalg.norm(joints - motion, axis=-1).mean() < 0.04
    assert np.linalg.norm(Motion.load(tmp_path / name).joints - motion, axis=-1).mean() < 0.01


def test_a_gif_shows_the_raised_left_hand_and_the_words_at_the_right_speed(tmp_path):
    motion = Motion(poses.raising_hand(1.5, start=0, end=1.5), "1-1.5s: raise it", "café")
    with Image.open(motion.save(tmp_path / "a.gif", fps=15)) as gif:
        frames = [
            (gif.seek(k), np.array(gif.convert("RGB"), int), gif.info["duration"])[1:] for k in range(gif.n_frames)
        ]
    assert sum(duration for _, duration in frames) == pytest.approx(1470, abs=10)
    (first, _), (last, _) = frames[0], frames[-1]

    def top_of_orange(picture):
        return np.nonzero(picture[..., 0] - picture[..., 2] > 120)[0].min()

    assert top_of_orange(last) < top_of_orange(first) - 50
    assert first[:25].min() < 100
    assert last[-25:].min() < 100 < first[-25:].min()


def test_an_mp4_carries_every_frame_and_the_sound(tmp_path):
    av = pytest.importorskip("av")
    tone = 0.5 * np.sin(2 * np.pi * 440 * np.arange(48000) / 24000)
    path = Motion(poses.walking(1), audio=tone).save(tmp_path / "a: b.mp4")
    with av.open(path) as file:
        assert (len(list(file.decode(video=0))), file.streams.video[0].average_rate) == (20, 20)
    with av.open(path) as file:
        sound = np.hstack([frame.to_ndarray()[0] for frame in file.decode(audio=0)])
    assert len(sound) == pytest.approx(24000, abs=1024)
    assert np.corrcoef(sound[:24000], tone[:24000])[0, 1] > 0.95


def test_a_missing_tool_is_named_in_one_line(tmp_path, monkeypatch):
    monkeypatch.setitem(sys.modules, "av", None)
    with pytest.raises(ValueError, match=r"pip install 'motionupg\[video\]'"):
        Motion(poses.standing()).save(tmp_path / "a.mp4")
    monkeypatch.setenv(SETTING, str(tmp_path / "nowhere"))
    with pytest.raises(ValueError, match="nowhere, which is not a program"):
        Motion(poses.standing()).save(tmp_path / "a.fbx")
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize(
    ("name", "options", "message"),
    [
        ("a.glb", {"unit": "cm"}, "always in metres"),
        ("a.glb", {"rig": "rig.bvh"}, "no mesh"),
        ("a.gif", {"rig": "rig.glb"}, "rig does not apply"),
        ("a.gif", {"fps": 60}, "at most 50 fps"),
        ("a.npz", {"fps": 30}, "fps does not apply"),
        ("a.bvh", {"fps": 0}, "fps must be"),
        ("a.bvh", {"unit": "furlong"}, "unit must be"),
        ("a.bvh", {"up": "north"}, "up must be"),
        ("a.bvh", {"rig": "source"}, "loaded from a BVH"),
        ("a.bvh", {"rig": "absent.bvh"}, "does not exist"),
        ("a.bvh", {"rig": "rig.obj"}, r"use \.bvh, \.glb, \.fbx"),
        ("a.bvh", {"joint_map": {"head": "Head"}}, "needs a rig"),
        ("a.bvh", {"format": "usd"}, "format must be"),
    ],
)
def test_a_wrong_option_is_refused_and_the_old_file_stays(name, options, message, tmp_path):
    (tmp_path / name).write_text("old")
    with pytest.raises(ValueError, match=message):
        Motion(poses.standing()).save(tmp_path / name, **options)
    assert [path.read_text() for path in tmp_path.iterdir()] == ["old"]


@needs_blender
def test_an_fbx_with_an_awkward_name_goes_out_and_comes_back(tmp_path):
    motion = poses.walking(1)
    path = Motion(motion).save(tmp_path / '--it\'s "é" $x.FBX', fps=40, unit="cm", up="z")
    data = path.read_bytes()
    assert b"mixamorig:LeftForeArm" in data
    assert re.search(rb"(?s)UpAxisS.*?I(.)\0\0\0", data[data.index(b"GlobalSettings") :])[1] == b"\2"
    assert struct.unpack("<d", re.search(rb"(?s)UnitScaleFactorS.*?D(.{8})", data)[1])[0] == pytest.approx(1)
    again = Motion.load(path)
    assert again.take.fps == 40
    assert np.abs(again.joints - motion).max() < 0.01


@needs_blender
def test_a_character_goes_through_fbx_and_serves_as_a_rig_again(tmp_path):
    motion, rig = Motion(poses.raising_hand(2)), write_character(tmp_path / "rig.glb", 22)
    expected = play(motion.save(tmp_path / "a.glb", rig=rig))
    found = play(motion.save(tmp_path / "b.glb", rig=Motion(poses.standing(0.2)).save(tmp_path / "rig.fbx", rig=rig)))
    names = [[gltf.nodes[joint].name for joint in gltf.skins[0].joints] for gltf, _, _ in (expected, found)]
    assert (
        np.abs(found[2][:, [names[1].index(name) for name in names[0]]][..., :3, 3] - expected[2][..., :3, 3]).max()
        < 0.005
    )


@needs_blender
def test_a_bvh_rig_goes_to_fbx_and_a_file_that_is_no_fbx_is_refused(tmp_path):
    (tmp_path / "rig.bvh").write_text(bvh_text(poses.walking(2), "unreal"))
    again = Motion.load(Motion(poses.jumping()).save(tmp_path / "a.fbx", rig=tmp_path / "rig.bvh"))
    assert again.take.joint_map["left_knee"] == "calf_l"
    assert np.abs(again.joints - poses.jumping()).max() < 0.015
    (tmp_path / "a.fbx").write_text("not one")
    with pytest.raises(ValueError, match=r"a\.fbx: Blender failed: .+"):
        Motion.load(tmp_path / "a.fbx")
