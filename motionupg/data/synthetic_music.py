"""Drum tracks with bass and held tones, on beats that the caller sets."""

import numpy as np

from motionupg.formats.audio import AUDIO_RATE

_HIT_SECONDS = 0.4
_NOTES = 2 ** (np.array([0, 3, 5, 7, 10, 12]) / 12)


def synthesize_music(beats: np.ndarray, lengths: np.ndarray, samples: int, rng: np.random.Generator) -> np.ndarray:
    """A track with its main hits on `beats`, which last `lengths` (seconds). Any gap between beats is silent."""
    wave = np.zeros(samples, np.float32)
    count = np.arange(len(beats)) + rng.integers(4)
    kick, snare, hat, click = _kick(rng), _snare(rng), _hat(rng), _click(rng)
    kits = [[kick], [kick, snare], [kick, snare], [kick, kick + snare], [click], [kick, click, snare, click], [snare]]
    kit = kits[rng.integers(len(kits))]
    accents = np.where(count % rng.choice([2, 3, 4, 4]), rng.uniform(0.5, 1), 1) * rng.uniform(0.85, 1, len(beats))
    for beat, number, accent in zip(beats, count, accents, strict=True):
        add_sound(wave, accent * kit[number % len(kit)], beat)

    places = [[], [], [0.5], [0, 0.5], [0, 0.5], [0, 0.25, 0.5, 0.75], [0, 2 / 3]][rng.integers(7)]
    hat *= gain(rng, -20, -4)
    for time in (beats[:, None] + lengths[:, None] * places).ravel():
        add_sound(wave, rng.uniform(0.6, 1) * hat, time)
    if rng.random() < 0.3:
        for time in (beats + lengths * rng.choice([0.5, 0.75]))[count % 4 == rng.integers(4)]:
            add_sound(wave, rng.uniform(0.3, 0.7) * kit[0], time)

    key = rng.uniform(41, 82)
    if rng.random() < 0.45:
        level, held, late = gain(rng, -20, -6), rng.uniform(0.4, 1), 0.5 * (rng.random() < 0.2)
        for beat, length in zip(beats, lengths, strict=True):
            note = _tone(key * rng.choice(_NOTES), length * held * (1 - late), decay=rng.uniform(0.2, 1))
            add_sound(wave, level * note, beat + late * length)
    if rng.random() < 0.4:
        level, pitches = gain(rng, -28, -11), key * 4 * rng.choice(_NOTES, (len(beats) // 4 + 2, 2))
        for bar in np.unique(count // 4):
            for start, end in _runs(beats[count // 4 == bar], lengths[count // 4 == bar]):
                add_sound(wave, level * np.add(*(_tone(pitch, end - start, decay=8) for pitch in pitches[bar])), start)
    if rng.random() < 0.25:
        level = gain(rng, -20, -9)
        for time in (beats[:, None] + lengths[:, None] * [0, 0.5]).ravel():
            if rng.random() < 0.7:
                add_sound(wave, level * _tone(key * 8 * rng.choice(_NOTES), 0.2, decay=0.15), time)
    # A limiter, as in mastered music, brings the rest nearer to the hits.
    return np.tanh(wave * rng.uniform(1, 3)) if rng.random() < 0.3 else wave


def add_sound(wave: np.ndarray, sound: np.ndarray, seconds: float) -> None:
    """Mix in what of the sound lies within the wave."""
    start = round(seconds * AUDIO_RATE)
    sound, span = sound[max(-start, 0) :], wave[max(start, 0) :]
    span[: len(sound)] += sound[: len(span)]


def gain(rng: np.random.Generator, lowest_db: float, highest_db: float) -> float:
    return 10 ** (rng.uniform(lowest_db, highest_db) / 20)


def _runs(beats: np.ndarray, lengths: np.ndarray) -> list[tuple[float, float]]:
    """The start and end of each stretch of beats that follow one another without a rest."""
    ends = beats + lengths
    apart = beats[1:] > ends[:-1] + 1e-3
    return list(zip(beats[np.r_[True, apart]], ends[np.r_[apart, True]], strict=True))


def _clock(seconds: float) -> np.ndarray:
    return np.arange(round(seconds * AUDIO_RATE), dtype=np.float32) / AUDIO_RATE


def _struck(sound: np.ndarray, decay: float) -> np.ndarray:
    t = _clock(_HIT_SECONDS)
    return (sound * np.exp(-t / decay) * np.minimum(1, (_HIT_SECONDS - t) / 0.1)).astype(np.float32)


def _noise(rng: np.random.Generator) -> np.ndarray:
    return rng.uniform(-1, 1, len(_clock(_HIT_SECONDS)))


def _kick(rng: np.random.Generator) -> np.ndarray:
    pitch = rng.uniform(45, 110) + rng.uniform(0, 120) * np.exp(-_clock(_HIT_SECONDS) / 0.03)
    return _struck(np.sin(2 * np.pi * np.cumsum(pitch) / AUDIO_RATE), rng.uniform(0.02, 0.14))


def _snare(rng: np.random.Generator) -> np.ndarray:
    body = rng.uniform(0, 0.6) * np.sin(2 * np.pi * rng.uniform(150, 280) * _clock(_HIT_SECONDS))
    return _struck(rng.uniform(0.5, 1.2) * _noise(rng) + body, rng.uniform(0.02, 0.1))


def _hat(rng: np.random.Generator) -> np.ndarray:
    return _struck(np.diff(_noise(rng), prepend=0) / 1.5, rng.uniform(0.008, 0.05))


def _click(rng: np.random.Generator) -> np.ndarray:
    return _struck(np.sin(2 * np.pi * rng.uniform(300, 2500) * _clock(_HIT_SECONDS)), rng.uniform(0.004, 0.04))


def _tone(pitch: float, seconds: float, decay: float) -> np.ndarray:
    t = _clock(seconds)
    phase = np.float32(2 * np.pi * pitch) * t
    edges = np.minimum(1, np.minimum(t / 0.008, t[::-1] / 0.02))
    return (np.sin(phase) + 0.4 * np.sin(2 * phase)) * np.exp(-t / decay) * edges
