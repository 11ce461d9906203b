import numpy as np
import pytest
import soundfile

from motionupg.formats.audio import AUDIO_RATE, pack_audio, packed_length, read_audio, unpack_audio


def tone(rate, seconds=1.0):
    return 0.4 * np.sin(2 * np.pi * 440 * np.arange(round(rate * seconds)) / rate)


def assert_is_the_tone(wave, tolerance):
    assert (wave.dtype, wave.shape) == (np.float32, (AUDIO_RATE,))
    np.testing.assert_allclose(wave[2000:-2000], tone(AUDIO_RATE)[2000:-2000], atol=tolerance)


@pytest.mark.parametrize(
    ("name", "rate", "channels"),
    [("a é.WAV", 8000, 1), ("a.wav", 96000, 6), ("a.flac", 22050, 2), ("a.ogg", 48000, 2), ("a.mp3", 44100, 2)],
)
def test_files_of_any_rate_and_channel_count_give_the_same_wave(tmp_path, name, rate, channels):
    gains = np.linspace(0, 2, channels + 2)[1:-1]
    soundfile.write(tmp_path / name, tone(rate)[:, None] * gains, rate)
    assert_is_the_tone(read_audio(tmp_path / name), 0.03)


STEREO = tone(16000)[:, None] * [0.5, 1.5]


@pytest.mark.parametrize(
    "source",
    [
        (STEREO, 16000),
        (STEREO.T, 16000.0),
        (16000, (STEREO * 2**15).astype(np.int16)),
        ((STEREO.T * 2**31).astype(np.int32), np.int64(16000)),
        ((STEREO * 128 + 128.5).astype(np.uint8), 16000),
        {"array": (tone(16000) * 2**15).astype(int).tolist(), "sampling_rate": 16000},
        {"raw": tone(AUDIO_RATE)[None], "sampling_rate": AUDIO_RATE},
    ],
)
def test_arrays_of_any_type_and_axis_order_give_the_same_wave(source):
    assert_is_the_tone(read_audio(source), 0.01)


@pytest.mark.parametrize(
    ("source", "cause"),
    [
        (tone(8000), "must be a path"),
        ((np.zeros(0), 8000), "empty"),
        ((tone(8000) * np.nan, 8000), "NaN"),
        ((tone(8000), 0), "sampling rate of 0"),
        ((tone(8000), "fast"), "sampling rate"),
        ((["a", "b"], 8000), "must be numbers"),
        ((np.zeros((100, 100)), 8000), "channels"),
        ((np.broadcast_to(np.float32(0), 8000 * 3600 * 100), 8000), "the limit is 30"),
    ],
)
def test_a_bad_array_is_refused_with_the_cause(source, cause):
    with pytest.raises(ValueError, match=cause):
        read_audio(source)


def test_a_bad_file_is_refused_with_the_cause(tmp_path):
    (tmp_path / "empty.wav").touch()
    (tmp_path / "song.m4a").write_bytes(b"\0\0\0\x20ftypM4A " + bytes(500))
    soundfile.write(tmp_path / "header.wav", np.zeros(0), 8000)
    soundfile.write(tmp_path / "long.flac", np.zeros(1000 * 1900, np.int16), 1000)
    (tmp_path / "cut.flac").write_bytes(pack_audio(tone(AUDIO_RATE))[:4000])
    causes = {"empty.wav": "empty", "header.wav": "empty", "song.m4a": "not WAV", "cut.flac": "damaged"}
    for name, cause in (causes | {"long.flac": "32 minutes", "none.wav": "does not exist"}).items():
        with pytest.raises(ValueError, match=f"{name}.*{cause}"):
            read_audio(tmp_path / name)


def test_packed_audio_comes_back_even_after_numpy_strips_its_last_zeros():
    waves = (tone(AUDIO_RATE, 0.05) * gain for gain in np.linspace(0.1, 2, 5000))
    wave = next(wave for wave in waves if pack_audio(wave).endswith(b"\0"))
    stripped = np.array([pack_audio(wave)])[0]
    assert len(stripped) < len(pack_audio(wave))
    assert packed_length(stripped) == len(wave)
    np.testing.assert_allclose(unpack_audio(stripped), wave, atol=1e-4)
