import numpy as np
import poses
import pytest
from handed import grasping, grasping_rotations
from scipy.spatial.transform import Rotation

from motionupg.body.feature_edits import mirror_features, settle_ends
from motionupg.body.features import HAND_LAYOUT, body_features, features_to_joints, joints_to_features
from motionupg.body.footlock import lock_feet
from motionupg.body.hands import attach_hands, hand_poses
from motionupg.body.kinematics import fit_skeleton, forward_kinematics, solve_rotations
from motionupg.body.skeleton import FINGERS, HAND_JOINT_NAMES, HAND_OFFSETS, HAND_PARENTS, WRISTS
from motionupg.body.transforms import mirror_joints
from motionupg.describing.operators import measure
from motionupg.evaluation.checks import CHECKS
from motionupg.evaluation.physics import PHYSICS

JOINTS = grasping()
BODY = JOINTS[:, :22]


def length_error(joints):
    lengths = np.linalg.norm(joints - joints[:, HAND_PARENTS], axis=-1)
    return np.abs(lengths - np.linalg.norm(HAND_OFFSETS, axis=-1))[:, 1:].max()


def test_the_joints_and_columns_are_in_the_published_order():
    assert [HAND_JOINT_NAMES[joint] for joint in (22, 28, 36, 37)] == [
        "left_index1",
        "left_pinky1",
        "left_thumb3",
        "right_index1",
    ]
    assert HAND_PARENTS[22:26] + HAND_PARENTS[49:] == (20, 22, 23, 20, 21, 49, 50)
    assert [block.stop for block in HAND_LAYOUT.blocks.values()] == [1, 3, 4, 157, 463, 619, 623]
    assert body_features(np.arange(623)).tolist() == np.r_[:67, 157:283, 463:529, 619:623].tolist()


def test_features_give_the_fingers_back_and_hold_the_bodys_unchanged():
    features = joints_to_features(JOINTS)
    np.testing.assert_allclose(features_to_joints(features), JOINTS, atol=1e-5)
    np.testing.assert_array_equal(body_features(features), joints_to_features(BODY))
    np.testing.assert_array_equal(body_features(settle_ends(features)), settle_ends(joints_to_features(BODY)))


def test_mirrored_features_are_those_of_the_mirrored_joints():
    mirrored = joints_to_features(mirror_joints(JOINTS))
    np.testing.assert_allclose(mirror_features(joints_to_features(JOINTS)), mirrored, atol=1e-5)


def test_a_t_pose_has_the_left_hands_offsets_on_both_sides():
    rest = forward_kinematics(np.zeros((1, 3)), np.tile(np.eye(3), (1, 52, 1, 1)))
    left = HAND_OFFSETS[FINGERS[0]].cumsum(axis=1).ravel()
    np.testing.assert_allclose(hand_poses(rest)[0], [left, left], atol=1e-6)


def test_hand_poses_do_not_depend_on_the_arm_and_swap_in_a_mirror():
    other = attach_hands(poses.turning(degrees=720)[: len(BODY)], hand_poses(JOINTS))
    np.testing.assert_allclose(hand_poses(other), hand_poses(JOINTS), atol=1e-5)
    np.testing.assert_allclose(hand_poses(mirror_joints(JOINTS))[:, ::-1], hand_poses(JOINTS), atol=2e-3)
    np.testing.assert_allclose(attach_hands(BODY, hand_poses(JOINTS)), JOINTS, atol=1e-5)


@pytest.mark.parametrize("kept", [0, 1])
def test_rough_hand_poses_get_exact_bones(kept):
    rough = kept * (hand_poses(JOINTS) + np.random.default_rng(0).normal(0, 0.005, (len(BODY), 2, 45)))
    assert length_error(attach_hands(BODY, rough)) < 1e-5


def test_the_solved_wrists_and_fingers_turn_as_the_true_ones_did():
    true, solved = grasping_rotations(poses.walking(2))[1], solve_rotations(JOINTS)[1]
    joints = [*WRISTS, *FINGERS[:, :4].ravel()]
    miss = Rotation.from_matrix((true.mT @ solved)[:, joints].reshape(-1, 3, 3)).magnitude()
    assert np.degrees(miss).max() < 1


def test_any_fitted_hand_is_met_exactly_by_its_rotations():
    fitted = fit_skeleton(JOINTS + np.random.default_rng(0).normal(0, 0.02, JOINTS.shape))
    assert length_error(fitted) < 1e-5
    np.testing.assert_allclose(forward_kinematics(*solve_rotations(fitted)), fitted, atol=1e-5)


def test_fingers_change_nothing_for_the_body():
    joints = grasping(poses.crawling())
    body = joints[:, :22]
    for change in (fit_skeleton, lock_feet):
        np.testing.assert_array_equal(change(joints)[:, :22], change(body))
        assert length_error(change(joints)) < 1e-5
    assert measure(joints) == measure(body)
    assert [score(joints) for score in PHYSICS.values()] == [score(body) for score in PHYSICS.values()]
    for joints in (JOINTS, grasping(poses.standing())):
        assert [check(joints, "left") for check in CHECKS.values()] == [
            check(joints[:, :22], "left") for check in CHECKS.values()
        ]
