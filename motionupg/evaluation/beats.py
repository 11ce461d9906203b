"""Beats and onsets as the published metrics find them, with librosa. `wave` is mono at AUDIO_RATE."""

from importlib.util import find_spec

import numpy as np

from motionupg.formats.audio import AUDIO_RATE

HOP = 512
SPEECH_RATE = 16000


def can_find_beats() -> bool:
    return find_spec("librosa") is not None


def music_beats(wave: np.ndarray, fps: int) -> np.ndarray:
    """Seconds, on the frames of a motion at `fps`."""
    import librosa

    rate = fps * HOP
    onsets = librosa.onset.onset_strength(y=librosa.resample(wave, orig_sr=AUDIO_RATE, target_sr=rate), sr=rate)
    if not onsets.any():
        return np.zeros(0)
    (tempo,) = librosa.feature.tempo(y=librosa.resample(wave, orig_sr=AUDIO_RATE, target_sr=22050))
    return librosa.beat.beat_track(onset_envelope=onsets, sr=rate, start_bpm=tempo, tightness=100, units="time")[1]


def speech_onsets(wave: np.ndarray) -> np.ndarray:
    """Seconds."""
    import librosa

    wave = librosa.resample(wave, orig_sr=AUDIO_RATE, target_sr=SPEECH_RATE)
    return librosa.onset.onset_detect(y=wave, sr=SPEECH_RATE, hop_length=HOP, units="time")


def alignment(heard: np.ndarray, moved: np.ndarray, sigma: float) -> float:
    """The mean nearness, from 0 to 1, of each heard beat to a beat of the motion. NaN if nothing is heard."""
    if not len(heard):
        return np.nan
    gaps = np.abs(heard[:, None] - moved).min(axis=1, initial=np.inf)
    return float(np.exp(-(gaps**2) / (2 * sigma**2)).mean())
