"""Pickled NumPy arrays, read without running any code that the file names."""

import io
import pickle
import pickletools
from pathlib import Path
from typing import Any

import numpy as np

from motionupg.formats.arrays import MAX_MB
from motionupg.formats.files import check_size

MAX_OPCODES = 10_000


class _Dtype:
    """Stands in for numpy.dtype, whose own unpickling can be made to treat bytes as pointers."""

    def __init__(self, code: str, *_: Any) -> None:
        self.plain = np.dtype(code)
        if self.plain.kind not in "biuf":
            raise ValueError(f"it holds an array of {self.plain}, not of numbers")

    def __setstate__(self, state: tuple[Any, ...]) -> None:
        self.plain = self.plain.newbyteorder(state[1])


class _Array:
    def __init__(self, *_: Any) -> None:
        self.values = np.zeros(0)

    def __setstate__(self, state: tuple[Any, ...]) -> None:
        shape, dtype, fortran, data = state[-4:]
        self.values = _from_buffer(data, dtype, shape, "F" if fortran else "C")


def _from_buffer(data: bytes | str, dtype: _Dtype, shape: tuple[int, ...] = (), order: Any = "C") -> np.ndarray:
    return np.frombuffer(_bytes(data) if isinstance(data, str) else data, dtype.plain).reshape(shape, order=order)


def _bytes(text: str, *_: Any) -> bytes:
    """Old protocols hold bytes as text."""
    return text.encode("latin1")


_ALLOWED = {
    "numpy.dtype": _Dtype,
    "numpy.ndarray": _Array,
    "numpy.core.multiarray._reconstruct": _Array,
    "numpy.core.multiarray.scalar": lambda dtype, data: _from_buffer(data, dtype),
    "numpy.core.numeric._frombuffer": _from_buffer,
    "_codecs.encode": _bytes,
}


class _Unpickler(pickle.Unpickler):
    def find_class(self, module: str, name: str) -> Any:
        if not (stand_in := _ALLOWED.get(f"{module}.{name}".replace("numpy._core", "numpy.core"))):
            raise ValueError(f"it asks to run {module}.{name}")
        return stand_in


def _check_opcodes(data: bytes) -> None:
    """The unpickler allocates whatever size or slot a file names, and deep nesting overflows its stack."""
    for count, (opcode, argument, _) in enumerate(pickletools.genops(data)):
        if max(count, int(argument or 0) if opcode.name.endswith("PUT") else 0) > MAX_OPCODES:
            raise ValueError(f"it holds more than {MAX_OPCODES:,} items")


def read_pickled_arrays(path: Path) -> dict[str, np.ndarray]:
    """The numbers and numeric arrays of a pickled dictionary."""
    check_size(path, MAX_MB)
    try:
        data = path.read_bytes()
        _check_opcodes(data)
        entries = _Unpickler(io.BytesIO(data), encoding="latin1").load().items()
    # A damaged pickle can raise nearly anything.
    except Exception as error:
        cause = " ".join(str(error).split())[:200]
        raise ValueError(f"{path} is not a pickled dictionary of NumPy arrays: {cause}") from None
    numeric = {key: value.values if isinstance(value, _Array) else value for key, value in entries}
    return {key: np.asarray(value) for key, value in numeric.items() if isinstance(value, np.ndarray | int | float)}
