import json
from dataclasses import replace

import numpy as np
import pytest
import tiny
from handed import grasping
from poses import turning, walking
from tiny_audio import clicks

from motionupg.body.features import joints_to_features
from motionupg.body.rotations import turn_about_y
from motionupg.body.transforms import start_at_origin
from motionupg.data.dataset import Clip, load_prepared, save_prepared
from motionupg.evaluation import hearing
from motionupg.evaluation.clips import select_clips
from motionupg.evaluation.evaluate import evaluate
from motionupg.evaluation.evaluator_training import train_evaluator
from motionupg.evaluation.recordings import recordings
from motionupg.formats.audio import pack_audio
from motionupg.motion.motion import Motion

SOUND = {"sections": ["speech_to_gesture", "music_to_dance"], "conditions": ["caption"], "repeats": 1, "device": "cpu"}
PERIODS = (0.6, 0.75, 0.9)


def performance(period, seconds=8):
    """A sway that stops at each click."""
    joints, times = grasping(turning(seconds, degrees=0)), np.arange(20 * seconds) / 20
    joints[:, 22:] = joints[:1, 22:]
    joints[:, [9, *range(12, 52)], 2] += 0.15 * period * np.cos(np.pi * times[:, None] / period)
    return joints, clicks(np.arange(period, seconds - 0.2, period), seconds)


@pytest.fixture(scope="module")
def data(tmp_path_factory):
    def clips(split):
        for sound, caption in (("music", "a person dances"), ("speech", "a person speaks")):
            for period in PERIODS:
                joints, wave = performance(period)
                features = joints_to_features(joints if period < 0.8 else joints[:, :22])
                yield Clip(f"{split}{sound}{period}", features, captions=[caption], audio=pack_audio(wave), sound=sound)

    folder = tmp_path_factory.mktemp("hearing") / "data"
    save_prepared({split: clips(split) for split in ("train", "test")}, folder)
    return folder


class Performer:
    """A pipeline that answers a sound with its real motion, after `spoil` has had its way."""

    def __init__(self, spoil=lambda joints, period: joints, **fields):
        real = tiny.pipeline(**fields)
        self.model, self.defaults, self.spoil, self.calls = real.model, real.defaults, spoil, 0

    def __call__(self, prompts, music=(), speech=(), **options):
        self.calls += 1
        waves = [wave for wave, _ in [*music, *speech]]
        periods = [min(PERIODS, key=lambda one: np.abs(performance(one)[1] - wave).sum()) for wave in waves]
        return [Motion(self.spoil(performance(period)[0][:, :22], period)) for period in periods]


def means(report, row):
    return {name: one["mean"] for rows in report["scores"].values() for name, one in rows.get(row, {}).items()}


def test_the_real_motion_scores_as_real_and_better_than_with_another_sound_or_frozen(data, tmp_path):
    report = evaluate(Performer(), data, tmp_path / "true", **SOUND)
    real, model, chance = (means(report, row) for row in ("real", "unplanned", "mismatched"))
    assert model.pop("fgd") < 1e-3
    assert model == pytest.approx(real, abs=0.02)
    assert real.keys() == {"bc", "l1_diversity", "fid_k", "fid_g", "div_k", "div_g", "bas"}
    assert real["bas"] > chance["bas"] + 0.3
    assert real["bc"] > chance["bc"] + 0.05
    frozen = means(evaluate(Performer(lambda j, _: j[[0] * len(j)]), data, tmp_path / "no", **SOUND), "unplanned")
    assert frozen["fgd"] > 0.1
    assert frozen["fid_k"] > real["fid_k"] + 1
    assert (frozen["bc"], frozen["l1_diversity"]) == pytest.approx((0, 0), abs=1e-4)

    page = (tmp_path / "true/report.html").read_text(encoding="utf-8")
    assert "FGD is not comparable with published scores" in page
    assert "interpolated from 20 to 30 fps" in page
    assert (page.count('class="motion-player" data-clip'), page.count('"sound": ""')) == (12, 0)


def test_finished_batches_are_kept_and_nan_samples_are_counted(data, tmp_path):
    performer = Performer(lambda joints, period: joints * (np.nan if period == 0.75 else 1))
    options = SOUND | {"sections": ["music_to_dance"], "batch_size": 2}
    report = evaluate(performer, data, tmp_path, **options)
    assert report["failed"]["music_unplanned"] == 1
    assert means(report, "unplanned")["bas"] > 0.7
    calls = performer.calls
    assert (
        evaluate(performer, data, tmp_path, **options) == report == json.loads((tmp_path / "report.json").read_text())
    )
    assert performer.calls == calls


def test_what_cannot_be_scored_is_named(data, tmp_path, monkeypatch):
    monkeypatch.setattr(hearing, "can_find_beats", lambda: False)
    report = evaluate(Performer(tasks=["Mu2D"]), data, tmp_path, **SOUND)
    assert means(report, "unplanned").keys() == {"fid_k", "fid_g", "div_k", "div_g"}
    assert "BC and BAS need librosa" in " ".join(report["notes"])
    assert "not trained on speech" in " ".join(report["notes"])
    np.save(tmp_path / "speeds.npy", np.ones(3))
    with pytest.raises(ValueError, match="mean speeds of 55 joints"):
        evaluate(Performer(), data, tmp_path, **SOUND, mean_speeds=str(tmp_path / "speeds.npy"))
    with pytest.raises(ValueError, match="no recording with music"):
        evaluate(Performer(), tiny.dataset(tmp_path / "silent"), tmp_path, **SOUND, split="train")


def test_a_take_is_whole_again_and_a_dropped_clip_parts_it(tmp_path):
    joints = turn_about_y(walking(12), np.linspace(0, 1, 240)[:, None])
    wave = clicks([1, 4.5, 11], 12)

    def piece(start):
        features = joints_to_features(start_at_origin(joints[start : start + 61]))[:60]
        audio = pack_audio(wave[start * 1200 :][: 60 * 1200])
        return Clip(f"take:{start}", features, "take", start / 20, excerpt=True, audio=audio, sound="music")

    save_prepared({"test": map(piece, (0, 60, 120, 180)), "train": map(piece, (0, 60, 180))}, tmp_path / "data")
    splits = load_prepared(tmp_path / "data")
    (whole,) = recordings(splits["test"], "music")
    np.testing.assert_allclose(whole.joints(), start_at_origin(joints), atol=0.03)
    np.testing.assert_allclose(whole.wave(), wave, atol=1e-4)
    assert [take.frames for take in recordings(splits["train"], "music")] == [120, 60]
    assert recordings(splits["test"], "speech") == []


def test_every_section_runs_on_rows_with_and_without_hands_and_scores_the_body_alike(acted, tmp_path, monkeypatch):
    def handed(clip):
        return replace(clip, features=joints_to_features(grasping(Motion.from_features(clip.features).joints)))

    clips = select_clips(load_prepared(acted), "test")
    mixed = [handed(clip) if index % 2 == 0 else clip for index, clip in enumerate(clips)]
    save_prepared({"train": mixed, "test": mixed[:2]}, tmp_path / "mixed")
    save_prepared({"train": clips, "test": clips[:2]}, tmp_path / "plain")
    monkeypatch.setattr("motionupg.evaluation.evaluator_training.STEPS", (3, 3))
    evaluator = train_evaluator(load_prepared(tmp_path / "mixed"))
    pipe = tiny.pipeline(tasks=["FT2M"])
    pipe = type(pipe)(pipe.model.grown(tiny.motion_tokenizer(hands=True), None).eval(), pipe.tokenizer)
    options = {"repeats": 1, "conditions": ["caption"], "prompt_set": "basic", "evaluator": evaluator, "device": "cpu"}
    with_hands = evaluate(pipe, tmp_path / "mixed", tmp_path / "out", **options)
    plain = evaluate(pipe, tmp_path / "plain", tmp_path / "out", **options, sections=["realism", "tokenizer"])
    assert len(with_hands["scores"]) == 6
    assert not any(with_hands["failed"].values())
    mixed_scores, plain_scores = means(with_hands, "reconstruction"), means(plain, "reconstruction")
    assert mixed_scores["finger_error_mm"] > 1
    assert "finger_error_mm" not in plain_scores
    for name in ("root_error_mm", "jerk", "nearest_training_mm"):
        assert mixed_scores[name] == pytest.approx(plain_scores[name], rel=0.05)


def test_a_caption_that_every_dance_has_is_no_caption(data):
    assert [clip.captions for clip in select_clips(load_prepared(data), "test")] == [[]] * 6
