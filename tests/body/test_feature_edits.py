import numpy as np
from poses import turning

from motionupg.body.feature_edits import mirror_features, settle_ends
from motionupg.body.features import LAYOUT, features_to_joints, joints_to_features
from motionupg.body.transforms import mirror_joints, start_at_origin


def test_mirrored_features_are_the_features_of_the_mirrored_joints(shared):
    joints = np.load(shared / "humanml3d/new_joints/012314.npy")
    expected = joints_to_features(mirror_joints(joints))
    np.testing.assert_allclose(mirror_features(joints_to_features(joints)), expected, atol=1e-4)


def test_settling_the_ends_removes_the_first_rows_jolt_and_keeps_the_motion():
    joints = turning(2)
    features = joints_to_features(joints)
    settled = settle_ends(features)
    turns = np.abs(features[:, LAYOUT.turn]), np.abs(settled[:, LAYOUT.turn])
    assert turns[0][0] > 3 * turns[0][1:].max()
    assert turns[1][0] <= turns[1][1:].max()
    np.testing.assert_allclose(start_at_origin(features_to_joints(settled)), start_at_origin(joints), atol=1e-4)
