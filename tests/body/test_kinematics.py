import numpy as np
import poses
import pytest
from scipy.spatial.transform import Rotation

from motionupg.body.kinematics import fit_skeleton, forward_kinematics, solve_rotations
from motionupg.body.skeleton import BONE_LENGTHS, Joint


def degrees(matrices):
    return np.degrees(Rotation.from_matrix(matrices.reshape(-1, 3, 3)).as_rotvec()).reshape(matrices.shape[:-1])


def largest_step(rotations):
    return np.linalg.norm(degrees(rotations[:-1].mT @ rotations[1:]), axis=-1).max()


def test_any_pose_of_the_skeleton_is_solved_exactly():
    rotations = Rotation.random(50 * 22, rng=0).as_matrix().reshape(50, 22, 3, 3)
    joints = forward_kinematics(np.ones((50, 3)), rotations)
    assert np.abs(forward_kinematics(*solve_rotations(joints)) - joints).max() < 1e-5


def test_the_published_clip_is_solved_exactly_and_without_flips(shared):
    joints = np.load(shared / "humanml3d/new_joints/012314.npy")
    root, rotations = solve_rotations(joints)
    assert np.abs(forward_kinematics(root, rotations) - joints).max() < 1e-4
    # The clip is a tennis serve, in which the right upper arm really does roll a quarter turn in one frame.
    assert largest_step(np.delete(rotations, Joint.RIGHT_SHOULDER, axis=1)) < 60


def test_the_t_pose_has_no_rotation():
    joints = poses.pose(2, {Joint.LEFT_SHOULDER: (0, 0, 0), Joint.RIGHT_SHOULDER: (0, 0, 0)})
    assert np.abs(degrees(solve_rotations(joints)[1])).max() < 0.1


def test_bent_limbs_give_back_the_angles_that_posed_them():
    angles = {
        Joint.PELVIS: (10, 140, -5),
        Joint.LEFT_HIP: (-50, 25, 10),
        Joint.LEFT_KNEE: (70, 0, 0),
        Joint.RIGHT_SHOULDER: (-40, 30, 50),
        Joint.RIGHT_ELBOW: (0, 100, 0),
    }
    rotations = solve_rotations(poses.pose(3, angles))[1]
    for joint, expected in angles.items():
        assert np.allclose(
            rotations[1, joint], Rotation.from_euler("xyz", expected, degrees=True).as_matrix(), atol=1e-3
        )


def test_limbs_that_straighten_and_overstretch_do_not_flip():
    bend = 25 + 35 * np.cos(np.linspace(0, 4 * np.pi, 120))
    angles = {Joint.LEFT_KNEE: (bend, 0, 0), Joint.LEFT_SHOULDER: (50, 0, -60), Joint.LEFT_ELBOW: (0, -bend, 0)}
    joints = poses.pose(120, angles) + np.random.default_rng(0).normal(0, 0.001, (120, 22, 3))
    assert largest_step(solve_rotations(joints)[1]) < 20


def test_an_arm_that_swings_a_full_circle_does_not_flip():
    joints = poses.pose(80, {Joint.LEFT_SHOULDER: (0, 0, -90)})
    turn = Rotation.from_euler("x", np.linspace(0, 360, 80)[:, None], degrees=True).as_matrix()
    arm, shoulder = [Joint.LEFT_ELBOW, Joint.LEFT_WRIST], joints[:, [Joint.LEFT_SHOULDER]]
    joints[:, arm] = shoulder + (joints[:, arm] - shoulder) @ turn.mT
    assert largest_step(solve_rotations(joints)[1]) < 25


@pytest.mark.parametrize("noise", [0, 0.01])
def test_fitting_gives_exact_bones_near_the_pose(noise):
    joints = poses.walking()
    fitted = fit_skeleton(joints + np.random.default_rng(0).normal(0, noise, joints.shape))
    assert np.abs(poses.bone_lengths(fitted) - BONE_LENGTHS[1:]).max() < 1e-5
    assert np.linalg.norm(fitted - joints, axis=-1).mean() < 3 * noise + 1e-5
    assert np.abs(forward_kinematics(*solve_rotations(fitted)) - fitted).max() < 1e-5
