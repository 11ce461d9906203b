import numpy as np
import poses
import pytest

from motionupg.body.rotations import turn_about_y
from motionupg.body.skeleton import Joint
from motionupg.body.transforms import mirror_joints, resample, start_at_origin


def test_a_raised_left_hand_mirrors_to_a_raised_right_hand():
    mirrored = mirror_joints(poses.raising_hand(side="left"))
    # The skeleton's two sides differ by a centimetre or two.
    assert np.abs(mirrored - poses.raising_hand(side="right")).max() < 0.03


def test_mirroring_twice_restores_the_motion():
    joints = poses.walking()
    assert np.array_equal(mirror_joints(mirror_joints(joints)), poses.walking())


def test_a_clip_placed_anywhere_returns_to_the_origin():
    joints = poses.walking()
    assert np.allclose(start_at_origin(turn_about_y(joints, 2.5) + np.array([3, 0, -7])), joints, atol=1e-4)
    assert joints[0, Joint.LEFT_HIP, 0] > 0


@pytest.mark.parametrize("fps", [12, 24, 29.97, 120])
def test_resampling_follows_slow_motion_to_its_ends(fps):
    def path(times):
        return 3 * times + 0.2 * np.sin(2 * np.pi * times)

    result = resample(path(np.arange(int(4 * fps) + 1) / fps), fps, 20)
    assert len(result) in (80, 81)
    assert np.abs(result - path(np.arange(len(result)) / 20)).max() < 1e-3


@pytest.mark.parametrize("hertz", [12, 19, 41])
def test_a_tremor_too_quick_for_the_new_rate_does_not_alias(hertz):
    tremor = np.sin(2 * np.pi * hertz * np.arange(481) / 120)
    assert np.abs(tremor[::6]).max() > 0.9
    assert np.abs(resample(tremor, 120, 20))[6:-6].max() < 0.02


def test_a_rate_of_zero_is_refused():
    with pytest.raises(ValueError, match="positive"):
        resample(poses.standing(), 0, 20)
