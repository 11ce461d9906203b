import numpy as np
import poses
import pytest

from motionupg.body.footlock import LOOK_AHEAD, lock_feet
from motionupg.body.kinematics import fit_skeleton
from motionupg.body.skeleton import BONE_LENGTHS, Joint

STANCE = np.arange(79) % 20 < 11


def sliding_walk():
    """The whole body drifts by 8 mm a frame."""
    return poses.walking() + np.arange(80)[:, None, None] * np.array([0.004, 0, -0.007])


def left_toe_steps(joints):
    return np.linalg.norm(np.diff(joints[:, Joint.LEFT_FOOT, ::2], axis=0), axis=-1)


def left_knee_degrees(joints):
    thigh, shin = np.diff(joints[:, [Joint.LEFT_HIP, Joint.LEFT_KNEE, Joint.LEFT_ANKLE]], axis=1).swapaxes(0, 1)
    return np.degrees(np.arctan2(np.linalg.norm(np.cross(thigh, shin), axis=-1), (thigh * shin).sum(axis=-1)))


def test_sliding_feet_are_held_still_with_exact_bones():
    joints = sliding_walk()
    locked = lock_feet(joints)
    assert left_toe_steps(joints)[STANCE].mean() > 0.008
    assert left_toe_steps(locked)[STANCE].mean() < 0.001
    assert np.abs(poses.bone_lengths(locked) - BONE_LENGTHS[1:]).max() < 1e-5
    assert np.allclose(locked[:, Joint.PELVIS, ::2], joints[:, Joint.PELVIS, ::2], atol=1e-6)


def test_contacts_of_zero_release_the_feet():
    joints = sliding_walk()
    assert np.abs(lock_feet(joints, np.zeros((80, 4))) - joints).max() < 1e-3


@pytest.mark.parametrize("joints", [poses.standing(), poses.walking(), poses.jumping(), poses.lying()])
def test_sound_motion_is_left_nearly_alone(joints):
    assert np.abs(lock_feet(joints) - joints).max() < 0.02


def test_a_dragged_foot_is_lifted_past_the_planted_one_but_two_sliding_feet_are_not():
    dragged = poses.walking(lift=0.015)
    swinging = np.arange(80) % 20 == 16
    assert (
        dragged[swinging, Joint.LEFT_FOOT, 1].max()
        < 0.025
        < 0.045
        < lock_feet(dragged)[swinging, Joint.LEFT_FOOT, 1].min()
    )
    sliding = poses.standing(2) + np.arange(40)[:, None, None] * np.array([0, 0, 0.06])
    assert lock_feet(sliding)[:, [Joint.LEFT_FOOT, Joint.RIGHT_FOOT], 1].max() < 0.01


def test_a_travelling_jump_is_not_glued_even_if_its_contacts_say_so():
    joints = poses.jumping()
    airborne = joints[:, Joint.LEFT_FOOT, 1] > 0.02
    joints[..., 2] += 0.02 * np.cumsum(airborne)[:, None]
    high = joints[:, Joint.LEFT_FOOT, 1] > 0.15
    assert np.abs(lock_feet(joints, np.ones((40, 4))) - joints)[high].max() < 0.02


@pytest.mark.parametrize("height", [-0.04, 0.015])
def test_feet_that_sink_or_hover_are_put_on_the_floor(height):
    locked = lock_feet(poses.standing() + np.array([0, height, 0]))
    assert np.allclose(locked[:, [Joint.LEFT_FOOT, Joint.RIGHT_FOOT], 1], 0.008, atol=0.009)
    assert locked[..., 1].min() > -1e-6


def test_straight_knees_do_not_pop_under_noise():
    rng = np.random.default_rng(0)
    joints = fit_skeleton(poses.standing(5) + np.cumsum(rng.normal(0, 0.002, (100, 1, 3)), axis=0) * [1, 0.3, 1])
    assert np.abs(np.diff(left_knee_degrees(lock_feet(joints)))).max() < 5


def test_later_frames_reach_back_only_so_far():
    joints = fit_skeleton(sliding_walk() + np.random.default_rng(0).normal(0, 0.004, (80, 22, 3)))
    whole = lock_feet(joints)
    for end in range(30, 50):
        assert np.allclose(lock_feet(joints[:end])[:-LOOK_AHEAD], whole[: end - LOOK_AHEAD], atol=1e-6)


def test_one_frame_can_be_locked_and_wrong_contacts_cannot():
    assert np.allclose(lock_feet(poses.standing()[:1]), poses.standing()[:1], atol=0.01)
    with pytest.raises(ValueError, match="contacts"):
        lock_feet(poses.standing(), np.ones((3, 4)))
