import numpy as np
import poses
import pytest

from motionupg.body.loops import close_cycle, find_cycle, is_closed, without_travel
from motionupg.body.rotations import turn_about_y
from motionupg.body.skeleton import Joint
from motionupg.motion.motion import Motion

FEET = [Joint.LEFT_ANKLE, Joint.RIGHT_ANKLE, Joint.LEFT_FOOT, Joint.RIGHT_FOOT]


def twice(cycle):
    return np.vstack([cycle[:-1], cycle + cycle[-1, 0] - cycle[0, 0]])


def accelerations(joints):
    return np.linalg.norm(np.diff(joints, 2, axis=0), axis=-1).max(axis=1)


def foot_steps(joints):
    return np.linalg.norm(np.diff(joints[:, FEET], axis=0), axis=-1)


def test_a_walk_loops_on_one_stride_and_heads_along_z():
    loop = Motion(turn_about_y(poses.walking(4.3), 1.0) + np.array([3, 0, 2])).loop()
    assert len(loop) == 21
    assert np.abs(loop.joints[-1] - loop.joints[0] - (0, 0, 1)).max() < 0.02
    assert np.abs(loop.joints[0, 0, ::2]).max() < 1e-6


def test_the_cycle_holds_the_action_and_not_the_standing_round_it():
    joints = np.vstack([poses.standing(2), poses.jumping(), poses.standing(2)])
    first, last = find_cycle(joints)
    assert first < joints[:, 0, 1].argmax() < last
    assert last - first < 50


def test_ends_that_differ_are_joined_with_no_jolt_no_sliding_and_no_stretching():
    joints = poses.walking()
    cycle = close_cycle(joints, 22, 44)
    assert np.ptp(cycle[-1] - cycle[0], axis=0).max() < 1e-5
    assert np.ptp(joints[44] - joints[22], axis=0).max() > 0.1
    assert accelerations(twice(cycle)).max() < 1.5 * accelerations(joints).max()
    assert foot_steps(cycle)[foot_steps(joints[22:45]) < 1e-4].mean() < 0.002
    assert np.abs(poses.bone_lengths(cycle) - poses.bone_lengths(joints[:1])).max() < 1e-4


def test_a_real_walk_and_a_real_dance_with_fingers_loop_smoothly(shared):
    for name, hands in (("cmu_12_01_walk", None), ("jesse_dance", True)):
        motion = Motion.load(shared / "bvh" / f"{name}.bvh", hands=hands)
        cycle = motion.loop().joints
        assert is_closed(cycle)
        assert cycle.shape[1:] == motion.joints.shape[1:]
        seam = accelerations(twice(cycle))[len(cycle) - 3 : len(cycle)]
        assert seam.max() < 1.5 * np.percentile(accelerations(motion.joints), 99)


def test_in_place_keeps_the_pose_and_the_height_and_a_loop_stays_closed():
    loop = Motion(poses.walking()).loop()
    still = loop.in_place().joints
    assert np.abs(still[:, 0, ::2]).max() < 0.04
    assert np.allclose(still - still[:, :1], loop.joints - loop.joints[:, :1], atol=1e-6)
    assert np.allclose(still[..., 1], loop.joints[..., 1])
    assert np.abs(still[-1] - still[0]).max() < 1e-5


def test_someone_who_only_sways_keeps_their_feet_still_in_place():
    joints = poses.standing()
    joints[:, Joint.PELVIS, 0] += 0.06 * np.sin(np.linspace(0, 2 * np.pi, len(joints)))
    assert foot_steps(without_travel(joints)).max() < 1e-6


def test_a_chosen_span_takes_its_words_and_sound_along():
    wave = np.linspace(-1, 1, 4 * 24000)
    loop = Motion(poses.walking(), "1-2s: step; 3-4s: stop", "walks", wave).loop(start=1, end=3)
    assert (len(loop), str(loop.plan), loop.caption) == (41, "0-1s: step", "walks")
    assert loop.audio[0] == pytest.approx(-0.5, abs=1e-3)


@pytest.mark.parametrize("span", [{"start": 3, "end": 9}, {"start": -1}, {"start": 1, "end": 1.2}, {"end": np.nan}])
def test_a_span_outside_the_clip_or_too_short_is_refused(span):
    with pytest.raises(ValueError, match=r"0\.5 s"):
        Motion(poses.walking()).loop(**span)
