import runpy
import shutil
import sys
from pathlib import Path
from types import SimpleNamespace

import numpy as np
import pytest
import soundfile
from poses import raising_hand, standing

from motionupg.evaluation.beats import music_beats
from motionupg.motion.motion import Motion

BENCHMARKS = Path(__file__).parents[2] / "benchmarks"
SOUND = SimpleNamespace(**runpy.run_path(str(BENCHMARKS / "sound.py")))


def first_figures(lines):
    return [float(figure.split()[0].rstrip(",")) for _, figure in lines]


def test_librosa_hears_the_drums_beats_where_they_are_meant_to_be():
    _, beats, tracks = SOUND.drum_tracks(3, seed=0)
    for own, (wave, _) in zip(beats[1:], tracks[1:], strict=True):
        assert np.median(np.abs(music_beats(wave.astype(np.float32), 30)[:, None] - own).min(axis=1)) < 0.07


def test_a_dancer_who_stops_on_the_beat_wins_and_a_deaf_one_does_not():
    def dancer(beats):
        phase = (np.arange(200) / 20 - beats[0]) / (beats[1] - beats[0])
        return Motion(standing(10) + np.cos(np.pi * phase)[:, None, None] * [0.2, 0, 0])

    args, beats = SimpleNamespace(tracks=8, seed=0), SOUND.drum_tracks(8, 0)[1]
    true, other, *_ = first_figures(SOUND.on_drums(lambda music: [*map(dancer, beats)], args))
    assert true > 0.8 > 0.6 > other
    assert first_figures(SOUND.on_drums(lambda music: [dancer([0.1, 0.65])] * 8, args))[2] == 0


def test_arms_that_move_only_with_the_voice_are_still_in_the_pauses(tmp_path):
    def speaker(wave, _):
        joints = standing(len(wave) / 24000)
        joints[:, 20:22, 2] += np.cumsum(np.abs(wave[: len(joints) * 1200]).reshape(-1, 1200).any(axis=1))[:, None] / 20
        return Motion(joints, audio=wave)

    noise = np.random.default_rng(0).uniform(-0.3, 0.3, 24000 * 6)
    soundfile.write(tmp_path / "talk.wav", noise * (np.arange(len(noise)) // 24000 != 4), 24000)
    args = SimpleNamespace(speech=SOUND.sound_files(tmp_path))
    figures = first_figures(SOUND.on_speech(lambda speech: [speaker(*one) for one in speech], args))
    assert figures == pytest.approx([1, 0, 1] * 2, abs=0.07)


@pytest.mark.parametrize(("side", "raised"), [("left", 0), ("right", 1)])
def test_each_hand_is_counted_for_the_frames_that_it_is_up(side, raised):
    lines = SOUND.with_text(
        lambda *_, music: [Motion(raising_hand(10, side, 4.5, 5))] * 2, SimpleNamespace(tracks=2, seed=0)
    )
    shares = first_figures(lines)
    assert 50 <= shares[raised] <= 55
    assert shares[1 - raised] == 0


def test_a_small_model_fits_real_beat2_clips_by_their_audio(shared, tmp_path, monkeypatch, capsys):
    (tmp_path / "clips").mkdir()
    for path in sorted((shared / "beat2/clips").iterdir())[:4]:
        shutil.copy(path, tmp_path / "clips")
    monkeypatch.setattr(sys, "argv", ["", str(tmp_path), "--tokenizer-steps", "50", "--steps", "80"])
    runpy.run_path(str(BENCHMARKS / "beat2_fit.py"), run_name="__main__")
    figures = [float(line.split()[0]) for line in capsys.readouterr().out.splitlines()]
    clips, guess, own, swapped, _, _, mean_hand, tokenized, _, exported = figures
    assert clips == 2
    assert own < min(guess / 2, swapped - 0.5)
    assert tokenized < 0.7 * mean_hand
    assert exported < 0.1
