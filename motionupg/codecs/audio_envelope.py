"""Loudness and onset strength, measured against the loudest sound nearby."""

import math

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from motionupg.formats.audio import AUDIO_RATE

CODE_RATE = 40
CODE_SAMPLES = AUDIO_RATE // CODE_RATE

_WINDOW = 1024
_SPECTRA_PER_CODE = 3
_BLOCK = 1024
# Bins of 23 Hz. The lowest two hold offset and rumble; bands a sixth of an octave wide show a change of note.
_BAND_EDGES = np.unique(np.geomspace(2, _WINDOW // 2, 49).astype(int))[:-1]
# A band must rise above all that it held from 33 to 75 ms before, which noise and vibrato seldom do.
_EARLIER_SPECTRA = range(4, 10)
_RANGE_DB = 36.0
# Slow enough to span a pause, and fast enough that a clip measures as it does within its song.
_FADE_DB_PER_SECOND = 2.0
# Sound that is nowhere louder than this is not turned up further, and 10 dB below it is silence.
_QUIETEST_DB = -46.0
_WEAKEST_ONSET = 0.3


def envelope(wave: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Loudness and onset strength from 0 to 1, each CODE_RATE times a second. wave: mono at AUDIO_RATE."""
    bands = _band_amplitudes(wave)
    padded = np.pad(bands, ((max(_EARLIER_SPECTRA), 0), (0, 0)))
    earlier = np.zeros_like(bands)
    for lag in _EARLIER_SPECTRA:
        np.maximum(earlier, padded[-lag - len(bands) : -lag], out=earlier)
    level = _decibels(np.square(bands).sum(axis=1).reshape(-1, _SPECTRA_PER_CODE).mean(axis=1))
    rise = _decibels(np.square((bands - earlier).clip(min=0)).sum(axis=1).reshape(-1, _SPECTRA_PER_CODE).max(axis=1))
    reference = _reference(level)
    loudness = 1 + (level - reference) / _RANGE_DB
    onset = (10 ** ((rise - reference) / 40) - _WEAKEST_ONSET) / (1 - _WEAKEST_ONSET)
    return loudness.clip(0, 1), onset.clip(0, 1)


def _band_amplitudes(wave: np.ndarray) -> np.ndarray:
    """(spectra, bands), whose squares add up to the wave's mean square."""
    from scipy.fft import rfft

    hop = CODE_SAMPLES // _SPECTRA_PER_CODE
    count = math.ceil(len(wave) / CODE_SAMPLES) * _SPECTRA_PER_CODE
    padded = np.pad(np.asarray(wave, np.float32), ((_WINDOW - hop) // 2, _WINDOW + CODE_SAMPLES))
    frames = sliding_window_view(padded, _WINDOW)[::hop][:count]
    taper = np.hanning(_WINDOW).astype(np.float32)
    taper *= math.sqrt(2 / _WINDOW / np.square(taper).sum())
    blocks = (np.abs(rfft(frames[at : at + _BLOCK] * taper)) ** 2 for at in range(0, count, _BLOCK))
    return np.sqrt(np.concatenate([np.add.reduceat(power, _BAND_EDGES, axis=1) for power in blocks]))


def _decibels(power: np.ndarray) -> np.ndarray:
    return 10 * np.log10(power.astype(np.float64) + 1e-14)


def _reference(level: np.ndarray) -> np.ndarray:
    """The loudest level before or after each moment, less a fade for its distance."""
    fade = np.arange(len(level)) * _FADE_DB_PER_SECOND / CODE_RATE
    past = np.maximum.accumulate(level + fade) - fade
    future = np.maximum.accumulate((level - fade)[::-1])[::-1] + fade
    loudest = np.maximum(past, future)
    return loudest + (_QUIETEST_DB - loudest).clip(min=0) * _RANGE_DB / 10
