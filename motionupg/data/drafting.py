"""A first metadata.csv for a folder of takes that has no words, with captions read from the file names."""

import csv
import re
import unicodedata
from collections.abc import Sequence
from pathlib import Path

from motionupg.data.metadata import METADATA_NAMES
from motionupg.data.takes import Remark, Take
from motionupg.motion.motion import TAKE_SUFFIXES

DRAFT = "metadata.csv"
# What a file's name says about the file and not about the movement.
BOOKKEEPING = re.compile(r"take|tk|v|ver|version|final|copy|new|clean(ed)?|edit(ed)?|export|mocap|anim|clip|fps|bvh")


def caption_from(name: str) -> str:
    """Its words, without numbers: "ZombieWalk_take03" gives "zombie walk"."""
    spaced = re.sub(r"(?<=[a-z])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z])", " ", unicodedata.normalize("NFC", name))
    words = [{"l": "left", "r": "right"}.get(word, word) for word in re.findall(r"[^\W\d_]+", spaced.lower())]
    return " ".join(word for word in words if not BOOKKEEPING.fullmatch(word))


def draft_metadata(folder: Path, takes: Sequence[Take]) -> list[Remark]:
    """Write the draft and give the takes its captions, if `takes`, which are all of the folder's, have no labels."""
    plain = all(take.path.suffix.lower() in TAKE_SUFFIXES and not (take.sound or take.audio) for take in takes)
    labelled = any(each.captions or each.plan or each.snippets or each.paragraphs for t in takes for each in t.labels)
    tables = any(path.name.lower() in METADATA_NAMES for path in folder.rglob("*"))
    captions = [caption_from(take.path.stem) for take in takes]
    if not plain or labelled or not any(captions) or tables:
        return []
    for take, caption in zip(takes, captions, strict=True):
        take.labels[0].captions = [caption] if caption else []
    names = [take.path.relative_to(folder).as_posix() for take in takes]
    try:
        # The byte order mark tells a spreadsheet the encoding, and "./" keeps a name from being taken for a formula.
        with (folder / DRAFT).open("x", encoding="utf-8-sig", errors="replace", newline="") as file:
            rows = (
                [n if n[0].isalnum() else f"./{n}", caption, "", "", ""]
                for n, caption in zip(names, captions, strict=True)
            )
            csv.writer(file).writerows([["file_name", "caption", "start", "end", "split"], *rows])
    except OSError as error:
        return [Remark("captions from file names", f"cannot write {folder / DRAFT} for you to edit: {error.strerror}")]
    return [Remark("captions from file names", f"drafted {folder / DRAFT}; edit it and prepare again")]
