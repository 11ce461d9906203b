import numpy as np
import pytest
from scipy.ndimage import gaussian_filter1d
from scipy.signal import argrelmin
from takes import gliding, rows_of

from motionupg.body.features import features_to_joints, joints_to_features
from motionupg.body.skeleton import Joint
from motionupg.data.dataset import Clip, clip_features, save_prepared
from motionupg.data.soundtracks import make_soundtracks
from motionupg.data.timing import dance_warp
from motionupg.formats.audio import unpack_audio

ARMS = [Joint.LEFT_ELBOW, Joint.RIGHT_ELBOW, Joint.LEFT_WRIST, Joint.RIGHT_WRIST]


def performing(sway, wave, seed=0):
    """Standing with hands by the hips. Body and arms wander by so many metres, to no regular beat."""
    joints = np.repeat(gliding(1), 200, axis=0)
    joints[:, ARMS] = joints[:, :1] + np.array([[0.25, 0.2, 0], [-0.25, 0.2, 0], [0.25, 0, 0.1], [-0.25, 0, 0.1]])
    paths = gaussian_filter1d(np.random.default_rng(seed).normal(size=(200, 2, 3)), 3, axis=0)
    paths /= paths.std()
    joints[:, ARMS] += wave * paths[:, :1]
    return joints + sway * paths[:, 1:] * [1, 0, 1]


def speeds(joints):
    return np.linalg.norm(np.gradient(joints, axis=0), axis=-1).mean(axis=1) * 20


def frames_of(row):
    """A row's joints, and the power of its sound in each frame."""
    return features_to_joints(clip_features(row)), np.square(unpack_audio(row["audio"])).reshape(-1, 1200).mean(axis=1)


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    def clip(name, caption, *how):
        return Clip(name, joints_to_features(performing(*how)), captions=[caption], snippets=["nod"] * 20)

    folder = tmp_path_factory.mktemp("soundtracks")
    train = [
        clip("salsa", "Salsa steps", 0.08, 0.1),
        clip("talk", "explains a point", 0, 0.08),
        clip("idle", "stands there", 0, 0.002),
        clip("box", "shadow boxing", 0.08, 0.1),
        clip("shy", "refuses to dance", 0, 0.002),
    ]
    save_prepared({"train": train, "test": [clip("waltz", "a waltz", 0.08, 0.1, 1)]}, folder / "in")
    make_soundtracks(folder / "in", folder / "out", music=30, speech=16)
    return folder


@pytest.fixture(scope="module")
def rows(folder):
    return list(rows_of(folder / "out").values())


def test_clips_are_cast_by_caption_and_movement_and_keep_their_recording_and_split(rows):
    assert len(rows) == 46
    assert {(row["recording"], row["split"], row["sound"], *row["captions"], *row["snippets"]) for row in rows} == {
        ("salsa", "train", "music", "a person dances", "Salsa steps"),
        ("waltz", "test", "music", "a person dances", "a waltz"),
        ("talk", "train", "speech", "a person speaks", "explains a point"),
        ("idle", "train", "music", "a person dances", "a person stands still"),
        ("idle", "train", "speech", "a person speaks", "a person stands still"),
    }


def test_a_warp_runs_forward_at_a_bounded_speed_and_puts_slow_moments_on_beats():
    joints, rng, own, other = performing(0.08, 0.1), np.random.default_rng(0), [], []
    for _ in range(40):
        warp = dance_warp(joints, rng)
        times = warp.times()
        assert 0 <= times[0] < times[-1] < 10 and -1e-9 <= np.diff(times).min() <= np.diff(times).max() < 2.4 / 20
        speed = np.interp(times, np.arange(200) / 20, speeds(joints)) * np.gradient(times)
        slow = argrelmin(gaussian_filter1d(speed, 1.5))[0] / 20
        for scores, beats in ((own, warp.spans[:, 0]), (other, 0.8 * warp.spans[:, 0])):
            beats = beats[(beats > 0.2) & (beats < len(times) / 20 - 0.2)]
            scores += list(np.exp(-(np.abs(beats[:, None] - slow).min(axis=1) ** 2) / (2 * 0.05**2)))
    assert np.mean(own) > 0.75 > 0.35 > np.mean(other)


def test_a_dancer_is_slowest_at_the_strongest_hits(rows):
    ratios = []
    for joints, power in (frames_of(row) for row in rows if row["recording"] in ("salsa", "waltz")):
        hits = np.argsort(np.diff(power, prepend=0))[-5:]
        ratios.append(speeds(joints)[hits].mean() / speeds(joints).mean())
    assert np.median(ratios) < 0.5


def test_arms_move_while_the_voice_is_on(rows):
    voiced, paused = [], []
    for joints, power in (frames_of(row) for row in rows if row["recording"] == "talk"):
        on = np.convolve(power, np.ones(5), "same") > power.max() / 50
        voiced += list(speeds(joints[:, ARMS])[on])
        paused += list(speeds(joints[:, ARMS])[~on])
    assert np.mean(voiced) > 4 * np.mean(paused)


def test_standing_still_is_silent(rows):
    for joints, power in (frames_of(row) for row in rows if row["recording"] == "idle"):
        assert power.max() < 1e-6 and speeds(joints).max() < 0.05 and len(joints) >= 80


def test_the_seed_decides_the_result(folder):
    made = []
    for seed in (0, 0, 1):
        make_soundtracks(folder / "in", folder / "again", music=2, speech=1, seed=seed)
        made.append(rows_of(folder / "again"))
    assert made[0] == made[1] != made[2]


def test_the_source_is_never_replaced_and_one_without_dances_is_refused(folder):
    with pytest.raises(ValueError, match="the dataset itself"):
        make_soundtracks(folder / "in", folder / "in")
    with pytest.raises(ValueError, match="no captioned dances"):
        make_soundtracks(folder / "out", folder / "none")
