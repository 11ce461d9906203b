import numpy as np
import pytest
from handed import grasping
from poses import pose, standing, walking
from tiny_audio import clicks

from motionupg.body.rotations import turn_about_y
from motionupg.body.transforms import resample
from motionupg.evaluation import dance, gesture
from motionupg.evaluation.beats import alignment, music_beats, speech_onsets
from motionupg.evaluation.metrics import TooFewClips, fid
from motionupg.evaluation.physics import finger_error, root_error

LODGE = dance.PROTOCOLS["lodge"]


def swinging(seconds, period, phase=0.0):
    """The upper body sways, and is at rest at `phase` and every `period` after it."""
    joints, times = standing(seconds), np.arange(round(20 * seconds)) / 20
    upper = [9, *range(12, 22)]
    joints[:, upper, 2] += 0.1 * np.cos(np.pi * (times[:, None] - phase) / period)
    return joints


def test_dance_features_match_the_aist_api(shared):
    joints = np.load(shared / "aistpp/joints/gLO_sBM_cAll_d15_mLO2_ch02.npy")[:, :22].astype(float)
    kinetic, geometric = dance.kinetic_features(joints), dance.geometric_features(joints)
    assert (kinetic.shape, geometric.shape) == ((66,), (32,))
    assert [*kinetic[:3], kinetic.sum()] == pytest.approx([0.00382809, 0.00234741, 3442.869, 76455.56], rel=2e-6)
    assert [*geometric[:3], geometric.sum()] == pytest.approx([0.055749, 0.184669, 0.114983, 3.519164], abs=1e-6)


def test_a_glide_has_its_speed_squared_as_energy_and_lodge_sees_it_in_the_pelvis_alone():
    glide = standing(40) + np.arange(800)[:, None, None] / 20 * [1.5, 0, 0]
    bailando, lodge = (dance.dance_features(glide, dance.PROTOCOLS[name])["kinetic"] for name in ("bailando", "lodge"))
    np.testing.assert_allclose(bailando[::3], 1.5**2, rtol=1e-4)
    np.testing.assert_allclose(lodge[::3], [3.0**2] + [0] * 21, atol=1e-3)  # 30 fps, read as if it were 60


def test_dance_distances_are_in_units_of_the_real_spread_and_ignore_a_test_that_no_real_dance_passes():
    real = np.array([[0.0, 0], [4, 0]])
    generated = np.array([[6.0, 1], [10, 0]])
    assert dance.feature_fid(real, generated) == pytest.approx(3**2)
    assert dance.feature_diversity(real, generated) == pytest.approx(2)
    with pytest.raises(TooFewClips, match="at least 2 dances"):
        dance.feature_fid(real, generated[:1])


def test_alignment_is_a_mean_over_the_heard_beats():
    assert alignment(np.array([1.0, 2.1]), np.array([1.0, 2.0, 5.0]), 0.1) == pytest.approx((1 + np.exp(-0.5)) / 2)
    assert alignment(np.array([1.0]), np.zeros(0), 0.1) == 0
    assert np.isnan(alignment(np.zeros(0), np.array([1.0]), 0.1))


def test_bas_is_high_for_stops_on_the_beat_and_low_between_beats():
    beats = np.arange(1, 9) * 0.8
    assert dance.beat_align_score(swinging(8, 0.8, 0.01), np.r_[beats, 50], LODGE) > 0.93
    assert dance.beat_align_score(swinging(8, 0.8, 0.41), beats, LODGE) < 0.01


def test_beats_and_onsets_are_found_where_the_clicks_are_and_not_in_silence():
    times = np.arange(1, 15) * 0.6
    for found in (music_beats(clicks(times, 9), 30), speech_onsets(clicks(times, 9))):
        gaps = np.abs(found[:, None] - times)
        assert (gaps.min(axis=0) < 0.07).sum() >= len(times) - 2
        assert (gaps.min(axis=1) > 0.07).sum() <= 1
    assert not len(music_beats(clicks([], 4), 30))
    assert not len(speech_onsets(clicks([], 4)))


def test_bc_counts_the_joints_that_stop_at_onsets():
    onsets, usual = np.arange(1, 5) * 1.5, np.full(22, 0.01)
    # A beat is 2 s after the speed that lets it count, and the two lowest joints of the spine do not move.
    on, off = (gesture.beat_constancy(gesture.rooted(swinging(12, 1.5, at)), onsets, usual) for at in (2, 2.75))
    assert on == pytest.approx(11 / 13, abs=0.02)
    assert off == pytest.approx(11 / 13 * np.exp(-(0.75**2) / 0.18), abs=0.02)
    assert gesture.beat_constancy(gesture.rooted(swinging(12, 1.5, 2)), onsets, np.full(22, 10)) == 0


def test_diversity_is_blind_to_travel_and_turning():
    sway = swinging(12, 1.5)
    carried = turn_about_y(sway, np.linspace(0, 3, 240)[:, None]) + np.linspace(0, 5, 240)[:, None, None] * [1, 0, 0]
    for joints in (sway, carried):
        assert gesture.l1_diversity(gesture.rooted(joints)) == pytest.approx(11 * 0.1 * 2 / np.pi, rel=0.02)


def test_fgd_puts_real_gestures_nearer_than_frozen_or_shaken_ones(shared):
    takes = [resample(np.load(path)[:, :22], 30, 20) for path in sorted((shared / "beat2/clips").glob("*.npy"))]
    encoder, rng = gesture.GestureEncoder(takes[:4]), np.random.default_rng(0)

    def fgd(spoil):
        real, spoilt = [take[:100] for take in takes[4:]], [spoil(take[100:]) for take in takes[4:]]
        return fid(*(np.concatenate([*map(encoder, clips)]) for clips in (real, spoilt)))

    assert encoder(takes[0]).shape == (18, 240)
    real = fgd(lambda take: take)
    assert fgd(lambda take: pose(len(take))) > 2 * real
    assert fgd(lambda take: take + rng.normal(0, 0.03, take.shape)) > 1.3 * real


def test_body_errors_ignore_fingers_and_finger_errors_ignore_the_body():
    hands = grasping(walking(1))
    moved = hands.copy()
    moved[:, 22:, 1] += 0.01
    assert root_error(hands, moved) == root_error(hands[:, :22], moved) == 0
    assert finger_error(hands, moved) == pytest.approx(10, abs=0.01)
    assert finger_error(hands, turn_about_y(hands, 1.0) + 1) < 0.01
