import numpy as np
import pytest
import soundfile
from takes import gliding, rows_of, write_takes

from motionupg.data.prepare import prepare
from motionupg.formats.audio import unpack_audio
from motionupg.motion.motion import Motion


def write_clock(path, seconds):
    """A wave whose value is the time in hundredths of full scale."""
    soundfile.write(path, np.arange(round(seconds * 24000)) / 24000 / 100, 24000)


def span_heard(row):
    wave = unpack_audio(row["audio"])
    assert len(wave) == row["frames"] * 1200
    return pytest.approx((100 * wave[0], 100 * wave[-1]), abs=0.01)


def prepared(source, **options):
    summary = prepare(source, source.parent / "out", **options)
    return rows_of(source.parent / "out"), summary


@pytest.fixture
def source(tmp_path):
    return write_takes(tmp_path / "takes", a=300)


def test_audio_of_the_same_name_is_cut_with_the_motion(source):
    Motion(gliding(40)).save(source / "b.bvh")
    write_clock(source / "A.WAV", 15)
    write_clock(source / "b.flac", 2)
    (source / "b.txt").write_text("a jig")
    write_takes(source, mute=20)
    rows, summary = prepared(source, sound="music")
    assert [span_heard(rows[name]) for name in ("a:0-150", "a:150-300", "b")] == [(0, 7.5), (7.5, 15), (0, 2)]
    assert [rows[name]["captions"] for name in ("a:0-150", "b", "mute")] == [["a person dances"], ["a jig"], []]
    assert (rows["mute"]["audio"], rows["mute"]["sound"], summary.notes) == (b"", "", [])
    assert summary.splits["train"].sound_hours == pytest.approx({"music": 17 / 3600, "speech": 0})


def test_metadata_names_the_audio_and_its_kind(source):
    write_clock(source / "mic 1.wav", 15)
    write_takes(source, b=20, c=20)
    (source / "metadata.csv").write_text(
        "file_name;Audio file;Sound;start;end\na;MIC 1.wav;Speech;3;5\nb;gone.wav;speech\nc;mic 1.wav;noise"
    )
    rows, summary = prepared(source)
    assert [(name, row["sound"], span_heard(row)) for name, row in rows.items()] == [("a:60-100", "speech", (3, 5))]
    assert "'gone.wav' is not an audio file" in str(summary) and "unknown sound 'noise'" in str(summary)


def test_the_kind_of_sound_is_asked_for_and_never_guessed(source):
    write_clock(source / "a.wav", 15)
    with pytest.raises(ValueError, match=r"a\.wav music or speech"):
        prepared(source)
    assert {row["audio"] for row in prepared(source, sound="none")[0].values()} == {b""}
    assert {row["sound"] for row in prepared(source.rename(source.parent / "Speech"))[0].values()} == {"speech"}


@pytest.mark.parametrize(("seconds", "frames", "reported"), [(14.6, 292, False), (4, 80, True), (30, 300, True)])
def test_unequal_lengths_are_cut_to_the_shorter(source, seconds, frames, reported):
    write_clock(source / "a.wav", seconds)
    rows, summary = prepared(source, sound="speech")
    assert sum(row["frames"] for row in rows.values()) == frames
    assert (f"lasts 15 s and its audio {seconds:.2f} s" in str(summary)) == reported


def test_a_take_with_unusable_audio_is_skipped_and_reported(source):
    write_takes(source, b=20, c=20, d=20)
    (source / "b.wav").touch()
    (source / "c.m4a").write_bytes(bytes(500))
    write_clock(source / "d.wav", 0.01)
    rows, summary = prepared(source, sound="music")
    assert {row["recording"] for row in rows.values()} == {"a"}
    for cause in ("b.wav is empty", "c.m4a is damaged, or is not WAV", "too short"):
        assert cause in str(summary)


def test_a_saved_motions_own_audio_is_used_once_its_kind_is_given(tmp_path):
    Motion(gliding(40), audio=np.arange(48000) / 24000 / 100).save(tmp_path / "a.npz")
    assert "holds audio" in str(prepared(tmp_path / "a.npz")[1])
    assert span_heard(prepared(tmp_path / "a.npz", sound="music")[0]["a"]) == (0, 2)
