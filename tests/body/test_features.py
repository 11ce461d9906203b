import numpy as np
import poses
import pytest

from motionupg.body.features import LAYOUT, features_to_joints, joints_to_features
from motionupg.body.parts import PARTS
from motionupg.body.rotations import turn_about_y
from motionupg.body.skeleton import BONE_LENGTHS, Joint


@pytest.fixture
def published(shared):
    return [np.load(shared / "humanml3d" / folder / "012314.npy") for folder in ("new_joints", "new_joint_vecs")]


def test_published_features_give_the_published_joints(published):
    joints, features = published
    assert np.abs(features_to_joints(features) - joints).max() < 1e-5


def test_published_joints_give_the_published_features(published):
    joints, features = published
    error = np.abs(joints_to_features(joints) - features)[:-1]
    # From row 88 on, the published heading was smoothed with a last frame that the published joints lack.
    assert error[:88].max() < 1e-5
    assert error.max() < 0.014
    assert error[:, LAYOUT.contacts].max() == 0


def test_the_skeleton_has_the_published_bone_lengths(published):
    assert np.abs(poses.bone_lengths(published[0]) - BONE_LENGTHS[1:]).max() < 1e-5


@pytest.mark.parametrize("degrees", [200, -200, 900])
def test_a_walk_that_turns_past_half_a_circle_comes_back_within_a_millimetre(degrees):
    walk = poses.walking(10)
    joints = turn_about_y(walk, np.radians(np.linspace(0, degrees, len(walk)))[:, None])
    features = joints_to_features(joints)
    assert np.abs(features_to_joints(features) - joints).max() < 1e-3
    assert np.abs(features[1:, LAYOUT.turn]).max() < np.radians(abs(degrees)) / len(walk)


def test_the_published_clip_that_crosses_half_a_circle_comes_back_within_a_millimetre(shared):
    joints = features_to_joints(np.load(shared / "humanml3d/new_joint_vecs/000612.npy"))
    assert np.abs(features_to_joints(joints_to_features(joints)) - joints).max() < 1e-3


def test_a_steady_walk_travels_its_speed_and_the_last_row_rests():
    features = joints_to_features(poses.walking(speed=1.0))
    assert features.shape == (80, 263)
    assert np.allclose(features[:-1, LAYOUT.travel], [0, 0.05], atol=1e-5)
    assert not features[-1, LAYOUT.steps].any()


@pytest.mark.parametrize(
    "joints",
    [
        poses.pose(3, {Joint.LEFT_SHOULDER: (0, 0, 90), Joint.LEFT_HIP: (180, 0, 0)}),
        poses.pose(3, {Joint.PELVIS: (0, 180, 0)}),
        poses.pose(1, {Joint.PELVIS: (0, 0, 90)}),
        np.zeros((2, 22, 3)),
    ],
    ids=["limbs straight up", "facing backwards", "one frame on its side", "all at one point"],
)
def test_opposite_and_missing_directions_give_true_rotations(joints):
    features = joints_to_features(joints)
    assert np.isfinite(features).all()
    assert np.allclose(np.linalg.norm(features[:, LAYOUT.rotations].reshape(-1, 3), axis=1), 1, atol=1e-5)
    assert np.allclose(features_to_joints(features), joints, atol=1e-5)


def test_a_batch_decodes_as_its_clips_do():
    clips = np.stack([poses.walking(), poses.turning()])
    assert np.allclose(features_to_joints(np.stack([joints_to_features(clip) for clip in clips])), clips, atol=1e-5)


def test_the_parts_share_out_every_column_once():
    assert sorted(np.concatenate([LAYOUT.columns(part.joints) for part in PARTS])) == list(range(263))
    assert LAYOUT.columns([Joint.LEFT_FOOT], ["positions", "contacts"]).tolist() == [31, 32, 33, 260]
