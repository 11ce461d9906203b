"""The line that prepares a dataset."""

import tempfile
import warnings
from collections.abc import Iterator
from pathlib import Path

import pybvh

from benchmarks.speed.timing import Row, seconds
from motionupg.data.prepare import prepare


def preparing(folder: Path) -> Iterator[Row]:
    def read() -> None:
        for path in sorted(folder.rglob("*.bvh")):
            pybvh.read_bvh_file(path).node_positions()

    with tempfile.TemporaryDirectory() as out:
        ours = seconds(lambda: prepare(folder, Path(out, "data")))
    with warnings.catch_warnings(action="ignore"):
        theirs = seconds(read)
    yield Row("`prepare` on a folder of BVH files", ours, "pybvh, reading and posing", theirs, share=True)
