import numpy as np
import poses
import pytest

from motionupg.body.grounding import stop_gliding, stop_hovering

SOUND = [poses.standing(), poses.walking(), poses.jumping(), poses.lying(), poses.standing()[:1]]


def lifted(joints, metres):
    return joints + np.reshape(metres, (-1, 1, 1)) * np.array([0, 1, 0])


@pytest.mark.parametrize("correct", [stop_gliding, stop_hovering])
@pytest.mark.parametrize("joints", SOUND)
def test_sound_motion_is_left_nearly_alone(correct, joints):
    assert np.abs(correct(joints) - joints).max() < 0.02


@pytest.mark.parametrize("joints", [poses.standing(4), poses.walking()])
@pytest.mark.parametrize(("step", "left"), [((0, 0, 0.005), 0.05), ((0.02, 0, 0), 0.05), ((0.01, 0, -0.02), 0.33)])
def test_a_drift_of_the_whole_body_is_taken_out(joints, step, left):
    """In a drift against the walk, the swinging foot is at times the slower one, and is taken for the carrying one."""
    drift = np.arange(80)[:, None, None] * np.array(step)
    assert np.abs(stop_gliding(joints + drift) - joints).max() < left * np.abs(drift).max()


def test_a_run_keeps_its_speed():
    joints = poses.walking() + np.arange(80)[:, None, None] * np.array([0, 0, 0.1])
    assert np.allclose(stop_gliding(joints), joints)


def test_a_jump_still_travels_through_the_air():
    joints = poses.jumping()
    joints[..., 2] += 0.05 * np.cumsum(joints[..., 1].min(axis=1) > 0.1)[:, None]
    assert joints[-1, 0, 2] - joints[0, 0, 2] > 0.2
    assert np.abs(stop_gliding(joints) - joints).max() < 0.02


def test_a_body_that_creeps_upwards_is_brought_down_and_keeps_its_jump():
    joints = np.concatenate([poses.standing(), poses.jumping(), poses.standing()])
    assert np.abs(stop_hovering(lifted(joints, np.linspace(0, 0.15, len(joints)))) - joints).max() < 0.025


def test_a_body_on_a_ladder_stays_there():
    joints = lifted(poses.standing(), 0.6)
    assert np.allclose(stop_hovering(joints), joints)
