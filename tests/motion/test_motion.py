import subprocess
import sys

import numpy as np
import poses
import pytest
from rigs import bvh_text

from motionupg.apps.cli import COMMANDS
from motionupg.body.features import features_to_joints, joints_to_features
from motionupg.body.rotations import turn_about_y
from motionupg.body.skeleton import Joint
from motionupg.motion.motion import Motion

PLAN = "0.5-1.5s: raise the left hand"


@pytest.fixture
def motion():
    return Motion(poses.raising_hand(side="left"), PLAN, "a person waves with the left hand, café style")


@pytest.mark.parametrize("name", ["a.bvh", "A TAKE.BVH", "a.npy", "a.NPY", "new/folder/a.npz"])
def test_saved_joints_come_back_as_they_were_wherever_they_are(tmp_path, name):
    joints = turn_about_y(poses.jumping(), 2) + np.array([1, 0.3, -2])
    path = Motion(joints).save(tmp_path / name)
    assert np.abs(Motion.load(path).joints - joints).max() < 1e-4
    assert list(path.parent.iterdir()) == [path]


def test_npz_keeps_the_words_and_needs_no_pickle(tmp_path, motion):
    path = motion.save(tmp_path / "a.npz")
    loaded = Motion.load(path)
    assert (str(loaded.plan), loaded.caption, loaded.duration) == (PLAN, motion.caption, 3)
    assert np.load(path, allow_pickle=False)["caption"] == motion.caption


def test_features_are_told_by_their_shape_and_kept_as_given(tmp_path):
    features = joints_to_features(poses.walking())[:-1]
    np.save(tmp_path / "a.npy", features.astype(np.float64))
    loaded = Motion.load(Motion.load(tmp_path / "a.npy").save(tmp_path / "a.npz"))
    assert np.array_equal(loaded.features, features)
    assert np.allclose(loaded.joints, poses.walking()[:-1], atol=1e-5)


def test_a_loaded_bvh_keeps_its_take_and_its_features_agree_with_its_joints(tmp_path):
    (tmp_path / "a.bvh").write_text(bvh_text(poses.walking(), "unreal", shift=(3, 0, 1)))
    loaded = Motion.load(tmp_path / "a.bvh")
    assert loaded.take.bvh.values.shape == (80, 69)
    assert loaded.joints.dtype == loaded.features.dtype == np.float32
    assert np.allclose(features_to_joints(loaded.features), loaded.joints, atol=1e-5)


def test_an_array_at_another_rate_is_resampled(tmp_path):
    np.save(tmp_path / "a.npy", poses.walking())
    np.savez(tmp_path / "a.npz", joints=poses.walking(), fps=40)
    assert len(Motion.load(tmp_path / "a.npy", fps=40)) == len(Motion.load(tmp_path / "a.npz")) == 40


def test_mirroring_exchanges_the_sides_in_joints_and_words(motion):
    mirrored = motion.mirror()
    assert mirrored.joints[-1, Joint.RIGHT_WRIST, 1] > 1.8
    assert str(mirrored.plan) == PLAN.replace("left", "right")
    assert "right hand" in mirrored.caption


def test_the_player_shows_the_words(tmp_path, motion):
    assert "raise the left hand" in motion.save(tmp_path / "a.html").read_text(encoding="utf-8")


@pytest.mark.parametrize(
    ("array", "cause"),
    [
        (np.zeros((5, 24, 3)), r"shape \(5, 24, 3\) is neither"),
        (np.zeros((0, 22, 3)), "no frames"),
        (np.where(np.arange(4)[:, None] == 2, np.nan, np.zeros((4, 263))), "frame 3 of the features holds NaN"),
        (np.full((2, 22, 3), "a"), "must be numbers"),
        (poses.standing() * 100, "in metres"),
        (np.array([{"joints": 1}]), "pickled"),
    ],
)
@pytest.mark.parametrize("suffix", [".npy", ".npz"])
def test_a_bad_array_is_refused_with_its_cause(tmp_path, array, cause, suffix):
    np.save(tmp_path / "a.npy", array)
    np.savez(tmp_path / "a.npz", joints=array)
    with pytest.raises(ValueError, match=cause):
        Motion.load(tmp_path / f"a{suffix}")


@pytest.mark.parametrize("suffix", [".bvh", ".npy", ".npz"])
def test_missing_empty_and_cut_off_files_are_refused(tmp_path, motion, suffix):
    path = tmp_path / f"a{suffix}"
    with pytest.raises(ValueError, match="does not exist"):
        Motion.load(path)
    whole = motion.save(path).read_bytes()
    for size, cause in ((0, "empty"), (60, "cut off"), (len(whole) // 2, "cut off")):
        path.write_bytes(whole[:size])
        with pytest.raises(ValueError, match=cause):
            Motion.load(path)


def test_unknown_formats_and_overrides_are_refused(tmp_path, motion):
    with pytest.raises(ValueError, match=r"cannot write \.usd"):
        motion.save(tmp_path / "a.usd")
    with pytest.raises(ValueError, match="scale is not an override"):
        Motion.load(tmp_path / "a.bvh", scale=2)
    with pytest.raises(ValueError, match="only fps and hands apply"):
        Motion.load(motion.save(tmp_path / "a.npy"), up="z")


def test_a_save_that_fails_leaves_the_old_file(tmp_path, motion):
    path = motion.save(tmp_path / "a.html")
    before = path.read_bytes()
    motion.caption = "half a character: \ud800"
    with pytest.raises(ValueError):
        motion.save(path)
    assert path.read_bytes() == before


def test_motion_and_the_commands_help_need_no_torch():
    commands = ", ".join(f"motionupg.apps.{name}" for name in COMMANDS)
    code = f"import sys, motionupg.motion.motion, {commands}; sys.exit('torch' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code]).returncode == 0


def test_sound_survives_a_mirror_and_an_npz(tmp_path, motion):
    wave = np.random.default_rng(0).uniform(-1, 1, 30000).astype(np.float32)
    path = Motion(motion.joints, audio=wave).mirror().save(tmp_path / "a.npz")
    np.testing.assert_array_equal(Motion.load(path).audio, wave)
    assert Motion.load(motion.save(path)).audio is None


@pytest.mark.parametrize("audio", ["song.wav", np.zeros((9, 2)), [], [np.nan]])
def test_sound_that_is_not_a_mono_wave_is_refused(motion, audio):
    with pytest.raises(ValueError, match="mono wave"):
        Motion(motion.joints, audio=audio)


def test_a_path_may_start_in_the_home_folder(tmp_path, monkeypatch):
    for name in ("HOME", "USERPROFILE"):
        monkeypatch.setenv(name, str(tmp_path))
    assert Motion(poses.standing()).save("~/a.npy") == tmp_path / "a.npy"
    assert np.array_equal(Motion.load("~/a.npy").joints, poses.standing())
