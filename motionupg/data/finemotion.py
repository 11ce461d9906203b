"""FineMotion's snippets (BPMSD) and paragraphs (BPMP), joined to HumanML3D by id."""

import re
from collections.abc import Sequence
from pathlib import Path

from motionupg.data.takes import Findings, Remark, tidy
from motionupg.formats.files import read_json

_NAME = re.compile(r"(BPMSD|BPMP)[-_ ](human|auto).*\.json", re.IGNORECASE)


def is_finemotion(path: Path) -> bool:
    return bool(_NAME.fullmatch(path.name))


def join_finemotion(paths: Sequence[Path], found: Findings) -> None:
    """Give each HumanML3D take its snippets and paragraphs: those that people wrote, or else the automatic ones."""
    labels = {take.id: take.labels[0] for take in found.takes if take.published}
    files = [(path, match[1].upper(), match[2].lower()) for path in paths if (match := _NAME.fullmatch(path.name))]
    for path, kind, author in sorted(files, key=lambda file: file[2] == "human"):
        entries = _read_entries(path)
        if not labels.keys() & entries.keys():
            found.skipped.append(Remark("no motion", f"{path} describes HumanML3D clips, and no source has them"))
        for name in sorted(labels.keys() & entries.keys()):
            texts = entries[name]
            if not (isinstance(texts, list) and all(isinstance(text, str) for text in texts)):
                found.skipped.append(Remark("bad row", f"{path}: {name} is not a list of texts"))
                continue
            texts = [tidy(text) for text in texts]
            # A blank snippet says that nothing moves; a blank paragraph says nothing.
            if kind == "BPMSD" and texts:
                labels[name].snippets, labels[name].snippets_by = texts, author
            elif kind == "BPMP" and any(texts):
                labels[name].paragraphs = [text for text in texts if text]


def _read_entries(path: Path) -> dict[str, object]:
    entries = read_json(path)
    if not isinstance(entries, dict):
        raise ValueError(f"{path} should map HumanML3D ids to lists of texts")
    return entries
