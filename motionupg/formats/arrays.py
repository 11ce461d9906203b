"""NumPy files: .npy with joints or features, and .npz with joints, words and sound. Nothing is ever unpickled."""

import zipfile
from collections.abc import Collection, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import numpy as np

from motionupg.body.skeleton import FPS
from motionupg.formats.audio import AUDIO_RATE
from motionupg.formats.bvh import MAX_SECONDS

MAX_MB = 512  # an hour with fingers and half an hour of sound, which `write_npz` may be given, take 380
_MAX_VALUE = 1e6


@contextmanager
def _reading(path: Path) -> Iterator[None]:
    try:
        yield
    except FileNotFoundError:
        raise ValueError(f"{path} does not exist") from None
    except OSError as error:
        raise ValueError(f"{path}: cannot be read: {error.strerror or 'it is damaged'}") from None
    # Between them, NumPy's header parser and zipfile's decompressors raise nearly every kind of error.
    except Exception:
        raise ValueError(
            f"{path}: not a plain {path.suffix} file: it is empty, cut off, of another format, or holds pickled objects"
        ) from None


def _check_size(path: Path, size: int) -> None:
    if size > MAX_MB * 2**20:
        raise ValueError(f"{path}: the file holds more than {MAX_MB} MB")


def check_duration(frames: int, fps: float) -> None:
    if frames / fps > MAX_SECONDS:
        raise ValueError(f"the motion lasts longer than {MAX_SECONDS} s")


def check_frames(array: np.ndarray, name: str) -> None:
    usable = (np.abs(array, dtype=np.float64) < _MAX_VALUE).reshape(len(array), -1).all(axis=1)
    if not usable.all():
        raise ValueError(f"frame {usable.argmin() + 1} of the {name} holds NaN, infinity or an absurd value")


def read_npy(path: Path) -> np.ndarray:
    """A read-only view of the file, so that one of the wrong shape or length is refused unread."""
    with _reading(path):
        # Mapping the file checks the header's claims against its size before anything is allocated.
        array = np.lib.format.open_memmap(path, mode="r")
    _check_size(path, array.nbytes)
    return np.asarray(array)


def npz_sizes(path: Path) -> dict[str, int]:
    """The bytes in each member, once unpacked."""
    with _reading(path), zipfile.ZipFile(path) as archive:
        return {member.filename.removesuffix(".npy"): member.file_size for member in archive.infolist()}


def read_npz(path: Path, names: Collection[str] | None = None) -> dict[str, np.ndarray]:
    """All members, or those of the names that it has. Others may then hold pickles, since they are not opened."""
    sizes = {name: size for name, size in npz_sizes(path).items() if names is None or name in names}
    _check_size(path, sum(sizes.values()))
    with _reading(path), np.load(path, allow_pickle=False) as arrays:
        return {name: np.asarray(arrays[name]) for name in sizes}


def write_npy(path: Path, joints: np.ndarray) -> None:
    # Given a name instead of a file, NumPy would add its own suffix to it.
    with path.open("wb") as file:
        np.save(file, joints)


def write_npz(
    path: Path, joints: np.ndarray, features: np.ndarray, plan: str, caption: str, audio: np.ndarray | None = None
) -> None:
    sound: dict[str, Any] = {} if audio is None else {"audio": audio, "audio_rate": AUDIO_RATE}
    with path.open("wb") as file:
        np.savez_compressed(file, joints=joints, features=features, fps=FPS, plan=plan, caption=caption, **sound)
