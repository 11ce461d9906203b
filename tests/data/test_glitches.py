import numpy as np
import pytest
from takes import gliding

from motionupg.body.skeleton import Joint
from motionupg.data.glitches import find_glitches

SECONDS = np.arange(40) / 20


def test_a_teleport_is_found_in_the_step_that_makes_it():
    joints = gliding(40)
    joints[20:, :, 0] += 0.5
    assert [str(glitch) for glitch in find_glitches(joints)] == ["the pelvis jumps 0.50 m in one frame at 0.95 s"]


def test_a_limb_that_flips_for_one_frame_is_found():
    joints = gliding(40)
    joints[20, Joint.LEFT_WRIST, 0] -= 0.6
    assert "left wrist" in str(find_glitches(joints)[0])


@pytest.mark.parametrize(
    "joint, axis, path",
    [
        pytest.param(slice(None), 2, 12 * SECONDS, id="a sprint at 12 m/s"),
        pytest.param(slice(None), 1, np.maximum(0, 1.5 - 4.9 * SECONDS**2), id="a dead stop after a fall of 1.5 m"),
        pytest.param(Joint.RIGHT_WRIST, 2, 0.6 * np.sin(2 * np.pi * 3 * SECONDS), id="three wide swings a second"),
    ],
)
def test_fast_real_motion_is_no_glitch(joint, axis, path):
    joints = gliding(40)
    joints[:, joint, axis] = (joints[:, joint, axis].T + path).T
    assert find_glitches(joints) == []


def lying(pelvis_heights):
    joints = gliding(len(pelvis_heights))[..., [0, 2, 1]]
    joints[..., 1] += (pelvis_heights - joints[:, Joint.PELVIS, 1])[:, None]
    return joints


def test_a_lying_body_that_drifts_in_the_air_is_found():
    glitches = find_glitches(lying(np.linspace(0.8, 0.5, 60)))
    assert [glitch.frame for glitch in glitches] == list(range(60))
    assert "hovers" in str(glitches[0])


def test_lying_on_a_bed_and_climbing_stairs_are_no_hovering():
    climbing = gliding(100)
    climbing[..., 1] += np.interp(np.arange(100), [10, 20, 40, 50, 70, 80], [0, 0.2, 0.2, 0.4, 0.4, 0.6])[:, None]
    assert find_glitches(lying(np.full(60, 0.6))) == find_glitches(climbing) == []


def test_a_body_that_lies_level_in_the_air_and_then_sinks_to_the_floor_is_found():
    assert "hovers" in str(find_glitches(lying(np.r_[np.full(60, 0.6), np.linspace(0.6, 0.05, 6)]))[0])


def test_swimming_on_a_stool_and_a_fall_on_a_mat_are_no_hovering():
    swimming = lying(0.6 + 0.1 * np.sin(2 * np.pi * np.arange(200) / 20))
    falling = lying(np.maximum(1 - 4.9 * SECONDS**2, 0.5))
    assert find_glitches(swimming) == find_glitches(falling) == []
