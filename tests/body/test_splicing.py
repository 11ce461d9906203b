import numpy as np
import pytest
from handed import grasping
from poses import bone_lengths, jumping, lying, pose, raising_hand, standing, turning, walking
from scipy.spatial.transform import Rotation

from motionupg.body.kinematics import solve_rotations
from motionupg.body.parts import PARTS
from motionupg.body.placing import Move, after, onto
from motionupg.body.seams import accelerations, smooth_seams
from motionupg.body.skeleton import Joint
from motionupg.body.splicing import splice
from motionupg.body.transforms import facing, start_at_origin

ELSEWHERE = Move(2.0, np.array([3.0, 0, -4.0]))


def replaced(clip, made, start, parts=tuple(part.name for part in PARTS)):
    end = start + len(made)
    return splice(clip[:start], clip[start:end], made, clip[end:], parts).joints


def test_a_step_between_two_held_values_becomes_a_smooth_rise():
    values = smooth_seams(np.repeat([0.0, 1.0], 20), [20], slice(10, 30), fps=20)
    np.testing.assert_array_equal(values[[*range(10), *range(30, 40)]], np.repeat([0, 1], 10))
    np.testing.assert_allclose(values + values[::-1], 1, atol=1e-9)
    assert np.abs(np.diff(values, 2)).max() < 0.1


def test_a_straight_line_has_no_seam_to_smooth():
    line = np.linspace([0, 5], [3, 1], 30)
    np.testing.assert_allclose(smooth_seams(line, [9, 20], slice(2, 28), fps=20, calm=100), line, atol=1e-9)


@pytest.mark.parametrize("clip", [walking(1), lying(1)])
def test_a_moved_pose_is_laid_back_on_itself(clip):
    np.testing.assert_allclose(onto(ELSEWHERE(clip[0]), clip[0])(ELSEWHERE(clip)), clip, atol=1e-5)


def test_the_rest_of_a_walk_is_put_back_where_it_was():
    walk = walking(3)
    np.testing.assert_allclose(after(walk[:30], ELSEWHERE(walk[30:]))(ELSEWHERE(walk[30:])), walk[30:], atol=0.01)


@pytest.mark.parametrize("clip", [walking(6), grasping(walking(6))])
def test_a_new_arm_leaves_every_other_joint_and_frame_alone(clip):
    result = replaced(clip, ELSEWHERE(raising_hand(2.5, start=0.2, end=1)), 30, ["left_arm"])
    arm = [Joint.LEFT_SHOULDER, Joint.LEFT_ELBOW, Joint.LEFT_WRIST, *range(22, 37)]
    moved = np.linalg.norm(result - clip, axis=-1) > 1e-5
    assert set(np.flatnonzero(moved.any(axis=0))) <= set(arm)
    assert set(np.flatnonzero(moved.any(axis=1))) <= set(range(26, 85))
    assert result[55, Joint.LEFT_WRIST, 1] > result[55, Joint.HEAD, 1]
    np.testing.assert_allclose(bone_lengths(result[:, :22]), bone_lengths(clip[:, :22]), atol=1e-5)


def test_a_new_torso_leaves_the_feet_planted():
    clip = standing(5)
    result = replaced(clip, lying(2), 30, ["torso"])
    np.testing.assert_allclose(result[:, PARTS[1].joints], clip[:, PARTS[1].joints], atol=1e-5)
    assert result[50, Joint.HEAD, 1] < clip[50, Joint.HEAD, 1] - 0.3


def test_after_a_turn_the_walk_goes_on_in_the_new_direction():
    walk = walking(6)
    result = replaced(walk, ELSEWHERE(turning(2, 90)), 40)
    np.testing.assert_array_equal(result[:36], walk[:36])
    np.testing.assert_allclose(start_at_origin(result[85:]), start_at_origin(walk[85:]), atol=1e-4)
    assert np.degrees(facing(result[-1]) - facing(walk[-1])) == pytest.approx(90, abs=5)


def test_a_calm_clip_gets_calm_seams_and_still_the_movement():
    clip = standing(6) + 0.03 * np.sin(np.arange(120) / 2.5)[:, None, None] * [1, 0, 0]
    held_up = raising_hand(3, start=-2, end=-1)
    result = replaced(clip, held_up, 30, ["left_arm"])
    assert accelerations(result)[np.r_[25:36, 85:96]].max() < 1.5 * np.percentile(accelerations(clip), 99)
    assert result[60, Joint.LEFT_WRIST, 1] > result[60, Joint.HEAD, 1]


def test_time_put_before_a_clip_leaves_the_clip_in_its_place():
    walk = ELSEWHERE(walking(3)).astype(np.float32)
    result = splice(walk[:0], None, jumping(2), walk).joints
    np.testing.assert_array_equal(result[45:], walk[5:])
    assert np.linalg.norm(np.diff(result[:, Joint.PELVIS, ::2], axis=0), axis=1).max() < 0.07


def test_deleting_a_whole_stride_leaves_the_same_walk():
    walk = walking(5)
    np.testing.assert_allclose(splice(walk[:45], None, walk[:0], walk[65:]).joints, walk[:80], atol=0.03)


def test_a_new_leg_stays_out_of_the_floor():
    crouching = jumping(2)[[9] * 100]
    result = replaced(crouching, standing(2), 30, ["left_leg"])
    assert crouching[0, Joint.PELVIS, 1] < standing(1)[0, Joint.PELVIS, 1] - 0.08
    assert result[40:60, :, 1].min() > -0.005
    np.testing.assert_allclose(result[:, PARTS[2].joints], crouching[:, PARTS[2].joints], atol=1e-5)


def test_an_elbow_that_suddenly_folds_the_other_way_does_not_flip_the_arm():
    def quickest_turn(joints):
        turns = solve_rotations(joints)[1][:, Joint.LEFT_SHOULDER]
        return np.degrees(Rotation.from_matrix(turns[:-1].mT @ turns[1:]).magnitude()).max()

    made = pose(50, {Joint.LEFT_SHOULDER: (np.repeat([-60, 70], 25), 0, 0), Joint.LEFT_ELBOW: (0, -50, 0)})
    assert quickest_turn(made) > 100
    assert quickest_turn(replaced(pose(100), made, 25, ["left_arm"])) < 30
