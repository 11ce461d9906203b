"""Sound from files and arrays, as one mono wave at one rate."""

import io
import math
import os
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from fractions import Fraction
from pathlib import Path
from typing import Any

import numpy as np
import soundfile

from motionupg.body.skeleton import FPS

AUDIO_RATE = 24000
FRAME_SAMPLES = AUDIO_RATE // FPS
AUDIO_SUFFIXES = (".wav", ".flac", ".ogg", ".mp3")
MAX_AUDIO_SECONDS = 30 * 60

AudioSource = str | os.PathLike[str] | tuple[Any, float] | Mapping[str, Any]

_RATES = (1000, 768000)
_MAX_CHANNELS = 64
_BLOCK = 1 << 18


def read_audio(source: AudioSource) -> np.ndarray:
    """Mono float32 at AUDIO_RATE, from a path, (array, rate), or {"array" or "raw", "sampling_rate"}."""
    if isinstance(source, str | os.PathLike):
        return _finished(*_read_file(Path(source).expanduser()), name=str(source))
    if isinstance(source, Mapping) and "sampling_rate" in source and {"array", "raw"} & source.keys():
        samples, rate = source["array" if "array" in source else "raw"], source["sampling_rate"]
    elif isinstance(source, tuple | list) and len(source) == 2 and np.isscalar(source[0]) != np.isscalar(source[1]):
        # Gradio and scipy put the rate first.
        samples, rate = source[::-1] if np.isscalar(source[0]) else source
    else:
        raise ValueError('audio must be a path, (array, rate) or {"array": ..., "sampling_rate": ...}')
    return _finished(_mono(samples, rate), rate, name="the audio")


def pack_audio(wave: np.ndarray) -> bytes:
    """A mono wave at AUDIO_RATE as 16-bit FLAC. One that would clip is turned down."""
    wave = np.asarray(wave, dtype=np.float32)
    if wave.ndim != 1 or not len(wave) or not np.isfinite(wave).all():
        raise ValueError("only a mono wave with samples, none of them NaN or infinite, can be stored")
    packed = io.BytesIO()
    soundfile.write(packed, wave / max(1.0, np.abs(wave).max()), AUDIO_RATE, format="FLAC", subtype="PCM_16")
    return packed.getvalue()


def unpack_audio(packed: bytes) -> np.ndarray:
    """The wave that `pack_audio` stored."""
    with _opened(packed) as file:
        return file.read(dtype="float32")


def packed_length(packed: bytes) -> int:
    """The samples that `pack_audio` stored, without decoding them."""
    with _opened(packed) as file:
        return file.frames


@contextmanager
def _opened(packed: bytes) -> Iterator[soundfile.SoundFile]:
    try:
        # numpy strips the zeros that bytes end in, and one FLAC checksum in 256 ends in a zero.
        with soundfile.SoundFile(io.BytesIO(bytes(packed) + bytes(8))) as file:
            yield file
    except soundfile.SoundFileError as error:
        raise ValueError("the stored audio is empty or damaged") from error


def _read_file(path: Path) -> tuple[np.ndarray, int]:
    if not path.is_file():
        raise ValueError(f"{path} is not an audio file" if path.exists() else f"{path} does not exist")
    if not path.stat().st_size:
        raise ValueError(f"{path} is empty")
    try:
        with path.open("rb") as stream, soundfile.SoundFile(stream) as file:
            _check_size(file.frames, file.samplerate, str(path))
            blocks = [np.zeros(0, np.float32)]
            while len(block := file.read(_BLOCK, dtype="float32", always_2d=True)):
                blocks.append(np.einsum("sc->s", block) / file.channels)
            return np.concatenate(blocks), file.samplerate
    except OSError as error:
        raise ValueError(f"cannot read {path}: {error.strerror}") from error
    except soundfile.SoundFileError as error:
        raise ValueError(f"{path} is damaged, or is not WAV, FLAC, OGG or MP3 audio") from error


def _mono(samples: Any, rate: Any) -> np.ndarray:
    array = np.asarray(samples)
    if array.dtype.kind not in "iuf" or array.ndim not in (1, 2):
        raise ValueError(f"audio must be numbers, (samples,) or (samples, channels), not {array.dtype} {array.shape}")
    if not array.size:
        raise ValueError("the audio is empty")
    array = array.reshape(len(array), -1)
    array = array.T if array.shape[1] > len(array) else array
    if array.shape[1] > _MAX_CHANNELS:
        raise ValueError(f"the audio has shape {np.shape(samples)}; at most {_MAX_CHANNELS} channels are read")
    _check_size(len(array), rate, "the audio")
    # What overflows is refused later, as infinite.
    with np.errstate(over="ignore", invalid="ignore"):
        wave = array.mean(axis=1, dtype=np.float32)
    if array.dtype.kind == "f":
        return wave
    if array.dtype.kind == "u":
        return wave / 2.0 ** (8 * array.itemsize - 1) - 1
    # Wide integers often hold narrow samples, as a list of 16-bit values does.
    peak = max(-int(array.min()), int(array.max()))
    bits = 8 if array.itemsize == 1 else next(bits for bits in (16, 24, 32, 64) if peak <= 2 ** (bits - 1))
    return wave / 2.0 ** (bits - 1)


def _check_size(samples: int, rate: Any, name: str) -> None:
    if not isinstance(rate, int | float | np.number) or not _RATES[0] <= rate <= _RATES[1]:
        raise ValueError(f"{name} has a sampling rate of {rate!r}; expected {_RATES[0]:,} to {_RATES[1]:,} Hz")
    if (seconds := samples / rate) > MAX_AUDIO_SECONDS:
        raise ValueError(f"{name} lasts {math.ceil(seconds / 60):,} minutes; the limit is {MAX_AUDIO_SECONDS // 60}")


def _finished(wave: np.ndarray, rate: Any, name: str) -> np.ndarray:
    if not len(wave):
        raise ValueError(f"{name} is empty")
    if not np.isfinite(wave).all():
        raise ValueError(f"{name} has NaN or infinite samples")
    if rate != AUDIO_RATE:
        from scipy.signal import resample_poly

        # Exact for all usual rates. At an odd one the filter stays small, and 30 minutes drift by under a frame.
        ratio = (AUDIO_RATE / Fraction(float(rate))).limit_denominator(50000)
        wave = resample_poly(wave, ratio.numerator, ratio.denominator)
    return (wave / max(1.0, np.abs(wave).max())).astype(np.float32, copy=False)
