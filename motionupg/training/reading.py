"""Reading a memory-mapped dataset of any size in a fixed amount of memory."""

import pickle
from collections.abc import Iterator
from typing import Any

from datasets import Dataset

READS_PER_MAP = 128
ROWS_PER_SCAN = 8192


class Reader:
    """A page of a mapped file counts as a process's memory from its first reading, so this maps afresh now and then."""

    def __init__(self, rows: Dataset) -> None:
        # `datasets` hands a dataset to another process as its files' names, and maps them again there.
        self._handle = pickle.dumps(rows)
        self._length, self._reads = len(rows), 0
        self._rows: Dataset | None = None

    def __len__(self) -> int:
        return self._length

    def __getitem__(self, index: int) -> dict[str, Any]:
        if self._rows is None or self._reads == READS_PER_MAP:
            self._rows, self._reads = self._mapped(), 0
        self._reads += 1
        return self._rows[index]

    def scan(self, column: str) -> Iterator[tuple[int, list]]:
        """A column in pieces, each with the number of its first row."""
        for first in range(0, len(self), ROWS_PER_SCAN):
            yield first, self._mapped().select_columns(column)[first : first + ROWS_PER_SCAN][column]

    def _mapped(self) -> Dataset:
        return pickle.loads(self._handle)
