"""What holds for any motion. Plans and layouts have such tests beside their others."""

import numpy as np
import pybvh
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays
from scipy.spatial.transform import Rotation

from motionupg import Motion
from motionupg.body.features import LAYOUT, body_features, features_to_joints, joints_to_features
from motionupg.body.kinematics import forward_kinematics
from motionupg.body.skeleton import HAND_JOINT_NAMES, Joint
from motionupg.body.transforms import start_at_origin

seeded = settings(max_examples=30, deadline=None, derandomize=True)
# Quarter turns put bones exactly along and against the axes, where rotations have their special cases.
ANGLES = st.one_of(st.sampled_from([0.0, 90.0, -90.0, 180.0]), st.floats(-180, 180))


@st.composite
def motions(draw):
    """Joints (frames, 22 or 52, 3) of our skeleton in any poses, humanly possible or not, anywhere."""
    frames, count = draw(st.integers(1, 6)), draw(st.sampled_from([22, 52]))
    angles = draw(arrays(float, (frames, count, 3), elements=ANGLES))
    # Our fingers are hinges, so only they are not turned freely.
    angles[:, 22:] = 0
    root = draw(arrays(float, (frames, 3), elements=st.floats(-10, 10)))
    return forward_kinematics(root, Rotation.from_euler("xyz", angles, degrees=True).as_matrix())


@seeded
@given(motions())
def test_features_give_back_the_joints_but_for_where_they_start(joints):
    start = joints[0, Joint.PELVIS] * (1, 0, 1)
    assert np.abs(features_to_joints(joints_to_features(joints)) + start - joints).max() < 1e-4


@seeded
@given(motions(), st.floats(-50, 50), st.floats(-50, 50))
def test_features_do_not_depend_on_the_place_on_the_floor_nor_the_bodys_on_the_fingers(joints, x, z):
    joints = joints.astype(float)
    # Noise keeps a bone off the exact opposite of its reference, where its roll is arbitrary.
    joints += np.random.default_rng(0).normal(0, 0.01, joints.shape)
    moved = body_features(joints_to_features(joints + np.array([x, 0, z])))
    assert np.allclose(moved, joints_to_features(joints[:, :22]), atol=1e-4)


@seeded
@given(motions())
def test_rotation_columns_are_rotations_that_point_a_thigh_along_its_bone(joints):
    joints = start_at_origin(joints)
    sixes = body_features(joints_to_features(joints))[:, LAYOUT.rotations].reshape(len(joints), 21, 2, 3)
    assert np.allclose(sixes @ sixes.mT, np.eye(2), atol=1e-5)
    matrices = np.concatenate([sixes, np.cross(sixes[:, :, :1], sixes[:, :, 1:])], axis=2).mT[0]
    thigh = joints[0, Joint.LEFT_KNEE] - joints[0, Joint.LEFT_HIP]
    pointed = matrices[Joint.LEFT_HIP - 1] @ matrices[Joint.LEFT_KNEE - 1] @ (0, -1, 0)
    assert np.allclose(pointed, thigh / np.linalg.norm(thigh), atol=1e-4)


@pytest.mark.filterwarnings("ignore::UserWarning")
@seeded
@given(joints=motions(), mirrored=st.booleans())
def test_we_and_pybvh_find_the_joints_of_any_saved_bvh(tmp_path_factory, joints, mirrored):
    motion = Motion(joints).mirror() if mirrored else Motion(joints)
    path = motion.save(tmp_path_factory.getbasetemp() / "any.bvh")
    assert np.abs(Motion.load(path).joints - motion.joints).max() < 1e-4
    theirs = pybvh.read_bvh_file(path)
    order = [theirs.joint_names.index(name) for name in HAND_JOINT_NAMES[: joints.shape[1]]]
    assert np.abs(theirs.joint_positions()[:, order] - motion.joints).max() < 1e-4
