"""Splits by recording, so that no take is both trained on and tested on."""

import hashlib
import unicodedata
from collections.abc import Iterable
from pathlib import Path

from motionupg.data.dataset import SPLITS
from motionupg.data.takes import Findings
from motionupg.formats.files import read_text

SPLIT_NAMES = {
    **dict.fromkeys(("train", "training"), "train"),
    **dict.fromkeys(("validation", "val", "valid", "dev"), "validation"),
    **dict.fromkeys(("test", "testing"), "test"),
}
HELD_OUT_SHARE = 0.05


def split_named(text: str) -> str:
    if text.lower() not in SPLIT_NAMES:
        raise ValueError(f"unknown split {text!r}: use train, validation or test")
    return SPLIT_NAMES[text.lower()]


def listed_splits(folder: Path, found: Findings, prefix: str = "") -> dict[str, str]:
    """The split of each name in train.txt, val.txt and test.txt. Later lists win, so a name in two is held out."""
    lists = {folder / f"{prefix}{name}.txt": split for name, split in SPLIT_NAMES.items()}
    return {name: split for path, split in lists.items() for name in listed_names(path, found)}


def listed_names(path: Path, found: Findings) -> list[str]:
    return read_text(path).split() if found.has_list(path) else []


def drawn_split(recording: str) -> str:
    """The split follows from the name alone, so it stays put when files are added or the folder is moved."""
    digest = hashlib.sha256(unicodedata.normalize("NFC", recording).encode(errors="replace")).digest()
    draw = int.from_bytes(digest[:4]) / 2**32
    return "test" if draw < HELD_OUT_SHARE else "validation" if draw < 2 * HELD_OUT_SHARE else "train"


def most_held_out(splits: Iterable[str]) -> str:
    """Where labels disagree, a recording that any of them holds out must not be trained on."""
    return max(splits, key=SPLITS.index)
