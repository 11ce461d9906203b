"""Babble with the rhythm and loudness of speech, and no words."""

import numpy as np

from motionupg.data.synthetic_music import add_sound, gain
from motionupg.formats.audio import AUDIO_RATE


def synthesize_speech(phrases: np.ndarray, samples: int, rng: np.random.Generator) -> np.ndarray:
    """Syllables that fill each of `phrases`, (count, 2) starts and ends in seconds, with silence between them."""
    wave = np.zeros(samples, np.float32)
    voice, pace, echo = rng.uniform(90, 240), rng.uniform(0.13, 0.22), rng.uniform(0.012, 0.05)
    for start, end in phrases:
        count = max(1, round((end - start) / pace))
        shares = rng.lognormal(0, 0.4, count)
        lengths = shares / shares.sum() * (end - start)
        level = gain(rng, -4, 0)
        for time, length in zip(start + np.cumsum(lengths) - lengths, lengths, strict=True):
            # A voice sinks in pitch and in level through a phrase.
            through = (time - start) / (end - start)
            pitch = voice * rng.lognormal(0.1 - 0.2 * through, 0.1)
            syllable = _syllable(length, pitch, echo, rng)
            add_sound(wave, level * gain(rng, -10, 0) * (1 - 0.4 * through) * syllable, time)
        if rng.random() < 0.3:
            breath = np.hanning(AUDIO_RATE // 4) * rng.uniform(-1, 1, AUDIO_RATE // 4)
            add_sound(wave, gain(rng, -42, -28) * breath, start - 0.3)
    return wave


def _syllable(seconds: float, pitch: float, echo: float, rng: np.random.Generator) -> np.ndarray:
    """Perhaps a stop or a hiss, then a vowel that dies away in the room."""
    t = np.arange(round((seconds + 4 * echo) * AUDIO_RATE), dtype=np.float32) / AUDIO_RATE
    lead = min(rng.uniform(0.03, 0.12), seconds / 2) * (rng.random() < 0.65)
    harmonics = np.arange(1, 13)[:, None]
    formants = np.array([rng.uniform(300, 800), rng.uniform(900, 2200)])
    resonances = np.array([1, 0.4]) / (1 + ((harmonics * pitch - formants) / 150) ** 2)
    weights = resonances.sum(axis=1) + 0.1 / harmonics[:, 0]
    cycle = weights @ np.sin(harmonics * np.linspace(0, 2 * np.pi, 256, endpoint=False)) / np.linalg.norm(weights)
    phase = pitch * t * (1 + rng.normal(0, 0.25) * t)
    attack = np.clip((t - lead) / rng.uniform(0.015, 0.07), 0, 1)
    sag = np.exp(-rng.uniform(0, 1.2) * t / seconds - np.maximum(t - 0.9 * seconds, 0) / echo)
    sound = cycle[(phase * 256).astype(int) % 256] * attack * sag
    hiss = round(lead * AUDIO_RATE)
    sound[:hiss] += gain(rng, -30, -6) * np.hanning(hiss) * rng.uniform(-1, 1, hiss)
    return sound
