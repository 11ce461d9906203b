import numpy as np
import pytest
import torch
from tiny_audio import clicks, save_tiny_wavtokenizer

from motionupg.codecs.audio import load_audio_tokenizer
from motionupg.formats.audio import AUDIO_RATE, read_audio

ENVELOPE = load_audio_tokenizer("envelope")
NOISE = np.random.default_rng(0).normal(size=50 * AUDIO_RATE).astype(np.float32)


def levels(wave):
    return divmod(ENVELOPE.encode(wave).ravel(), 8)


@pytest.fixture(scope="module")
def tiny(tmp_path_factory):
    return load_audio_tokenizer(save_tiny_wavtokenizer(tmp_path_factory.mktemp("wavtokenizer")))


@pytest.fixture
def speech(shared):
    return read_audio(shared / "beat2/wave16k/2_scott_0_1_1.wav")


@pytest.mark.parametrize(("samples", "steps"), [(1, 1), (4800, 1), (4801, 2), (240000, 50)])
def test_a_step_is_eight_codes_for_each_started_fifth_of_a_second(tiny, samples, steps):
    for tokenizer in (ENVELOPE, tiny):
        codes = tokenizer.encode(0.1 * NOISE[:samples])
        assert codes.shape == (steps, 8)
        assert 0 <= codes.min() <= codes.max() < len(tokenizer.codebook)


@pytest.mark.parametrize("wave", [np.zeros(24000), 1e-3 * NOISE[:24000]])
def test_silence_and_faint_hiss_are_code_zero(wave):
    assert not ENVELOPE.encode(wave).any()


def test_hits_over_a_held_tone_are_marked_to_within_one_code():
    times = np.arange(0.31, 5.8, 0.467)
    _, onset = levels(clicks(times, 6) + 0.1 * np.sin(2 * np.pi * 330 * np.arange(6 * AUDIO_RATE) / AUDIO_RATE))
    marked = np.flatnonzero(onset[4:-2] > 2) + 4
    distances = np.abs(marked[:, None] - (times * 40).astype(int))
    assert distances.min(axis=0).max() <= 1
    assert distances.min(axis=1).max() <= 1


def test_a_change_of_note_at_constant_loudness_is_an_onset():
    loudness, onset = levels(0.3 * np.sin(2 * np.pi * np.cumsum(np.repeat([220, 277], AUDIO_RATE)) / AUDIO_RATE))
    assert set(loudness[2:-2]) == {15}
    assert abs(np.argmax(onset[4:-4]) + 4 - 40) <= 1


def test_the_codes_of_speech_depend_little_on_its_level_or_on_what_surrounds_it(speech):
    assert (ENVELOPE.encode(speech) == ENVELOPE.encode(speech / 10)).mean() > 0.99
    for whole, clip in zip(levels(speech), levels(speech[20 * AUDIO_RATE : 30 * AUDIO_RATE]), strict=True):
        assert np.abs(whole[800:1200] - clip).mean() < 0.25


def test_pauses_in_real_speech_are_far_below_it(speech):
    power = np.square(speech[: 64 * AUDIO_RATE]).reshape(-1, 4800).mean(axis=1)
    loudness = levels(speech)[0].reshape(-1, 8).mean(axis=1)[: len(power)]
    assert loudness[power < np.percentile(power, 10)].mean() < 2
    assert loudness[power > np.median(power)].mean() > 10


def test_a_long_wave_is_encoded_in_windows_that_agree_with_one_pass(tiny):
    wave = NOISE * np.repeat(np.random.default_rng(1).uniform(0.01, 0.2, 500), 2400).astype(np.float32)
    with torch.no_grad():
        whole = tiny.model(torch.from_numpy(wave)[None, None]).audio_codes.ravel().numpy()
    lengths = []
    with tiny.model.encoder.register_forward_pre_hook(lambda _, inputs: lengths.append(inputs[0].shape[-1])):
        codes = tiny.encode(wave).ravel()
    assert max(lengths) <= 24 * AUDIO_RATE
    assert len(set(codes)) > 50
    assert (codes == whole).mean() > 0.99


def test_the_fingerprint_follows_the_weights(tiny, tmp_path):
    assert load_audio_tokenizer(tiny.name).fingerprint() == tiny.fingerprint()
    assert load_audio_tokenizer(save_tiny_wavtokenizer(tmp_path, seed=1)).fingerprint() != tiny.fingerprint()


def test_a_missing_checkpoint_is_one_line_that_names_the_alternative(tmp_path):
    for name in (tmp_path, tmp_path / "absent"):
        with pytest.raises(ValueError, match=r'^cannot use the WavTokenizer .*"envelope" needs no weights$'):
            load_audio_tokenizer(name)
