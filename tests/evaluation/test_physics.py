import numpy as np
import pytest
from puppet import perform

from motionupg.body.features import joints_to_features
from motionupg.body.transforms import mirror_joints
from motionupg.evaluation import physics
from motionupg.evaluation.copying import TrainingBank

STILL = perform(3).astype(np.float64)
TIME = np.arange(60)[:, None, None] / 20
UP, FORWARD = np.array([0, 1, 0]), np.array([0, 0, 1])


def test_only_a_low_fast_toe_skates():
    assert physics.foot_skating(STILL + TIME * FORWARD) == 1
    assert physics.foot_skating(STILL + 0.4 * TIME * FORWARD) == 0
    assert physics.foot_skating(STILL + TIME * FORWARD + 0.06 * UP) == 0
    assert physics.foot_skating(STILL + np.minimum(TIME, 1) * FORWARD) == pytest.approx(20 / 59)
    assert physics.foot_skating(STILL + (TIME > 1) * 0.05 * FORWARD) == 0


def test_penetration_and_floating_measure_the_lowest_joint():
    heights = {-0.03: (30, 0), 0.02: (0, 0), 0.25: (0, 200)}
    for height, expected in heights.items():
        joints = STILL + height * UP
        assert (physics.penetration(joints), physics.floating(joints)) == pytest.approx(expected, abs=1e-3)


def test_the_jerk_of_a_cubic_is_six_times_its_coefficient():
    assert physics.jerk(STILL + 2 * TIME**3 * FORWARD) == pytest.approx(12)


def test_a_shift_is_an_error_in_the_world_but_not_from_the_root():
    moved = STILL + 0.1 * FORWARD
    assert (physics.world_error(STILL, moved), physics.root_error(STILL, moved)) == pytest.approx((100, 0))
    moved[:, 20] += 0.21 * UP
    assert physics.root_error(STILL, moved) == pytest.approx(10)


def test_jitter_and_shuffled_frames_raise_jerk_and_skating():
    rng = np.random.default_rng(0)
    real = perform(4, ("waves", "left", 0, 4), ("turns", "left", 0, 4))
    for spoilt in (real + rng.normal(0, 0.02, real.shape), rng.permutation(real)):
        assert physics.jerk(spoilt) > 5 * physics.jerk(real)
        assert physics.foot_skating(spoilt) > physics.foot_skating(real) + 0.2


def test_a_copy_is_found_at_any_offset_and_in_the_mirror():
    take = perform(8, ("waves", "left", 0, 5), ("kicks", "left", 2, 4), ("reaches_forward", "right", 3, 8))
    features = joints_to_features(take)
    bank = TrainingBank([joints_to_features(STILL), features])
    for start in (3, 11, 24):
        assert bank.distance(features[start : start + 70]) < 0.01
    assert bank.distance(joints_to_features(mirror_joints(take))[7:90]) < 0.01
    assert bank.distance(joints_to_features(perform(4, ("crouches", "", 0, 4)))) > 100


def test_the_distance_to_the_training_set_is_in_millimetres_a_joint():
    bank = TrainingBank([joints_to_features(STILL)])
    assert bank.distance(joints_to_features(STILL + 0.04 * UP)) == pytest.approx(40, abs=0.01)
