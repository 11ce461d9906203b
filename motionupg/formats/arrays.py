"""NumPy files: .npy with joints or features, and .npz with joints and their words. Nothing is ever unpickled."""

import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from tokenize import TokenError

import numpy as np

from motionupg.body.skeleton import FPS

MAX_BYTES = 256 * 2**20


@contextmanager
def _reading(path: Path) -> Iterator[None]:
    try:
        yield
    except FileNotFoundError:
        raise ValueError(f"{path} does not exist") from None
    except OSError as error:
        raise ValueError(f"{path}: cannot be read: {error.strerror}") from None
    except (ValueError, EOFError, MemoryError, TokenError, zipfile.BadZipFile, zlib.error):
        raise ValueError(
            f"{path}: not a plain {path.suffix} file: it is empty, cut off, of another format, or holds pickled objects"
        ) from None


def _check_size(path: Path, size: int) -> None:
    if size > MAX_BYTES:
        raise ValueError(f"{path}: the file holds more than {MAX_BYTES // 2**20} MB")


def read_npy(path: Path) -> np.ndarray:
    with _reading(path):
        # Mapping the file checks the header's claims against its size before anything is allocated.
        array = np.lib.format.open_memmap(path, mode="r")
    _check_size(path, array.nbytes)
    return np.array(array)


def read_npz(path: Path) -> dict[str, np.ndarray]:
    with _reading(path), zipfile.ZipFile(path) as archive:
        size = sum(member.file_size for member in archive.infolist())
    _check_size(path, size)
    with _reading(path), np.load(path, allow_pickle=False) as arrays:
        return {name: np.asarray(arrays[name]) for name in arrays}


def write_npy(path: Path, joints: np.ndarray) -> None:
    # Given a name instead of a file, NumPy would add its own suffix to it.
    with path.open("wb") as file:
        np.save(file, joints)


def write_npz(path: Path, joints: np.ndarray, features: np.ndarray, plan: str, caption: str) -> None:
    with path.open("wb") as file:
        np.savez_compressed(file, joints=joints, features=features, fps=FPS, plan=plan, caption=caption)
