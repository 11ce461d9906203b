"""What the readers find: takes with their labels, before any motion is read."""

from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple


@dataclass
class Label:
    """The words for a take, or for its span from `start` to `end` in seconds."""

    origin: str
    """Where a user finds the label, to name it in a report."""
    start: float = 0.0
    end: float | None = None
    captions: list[str] = field(default_factory=list)
    snippets: list[str] = field(default_factory=list)
    snippets_by: str = ""
    paragraphs: list[str] = field(default_factory=list)
    plan: str = ""
    """Like snippets, it counts time from `start`."""

    @property
    def whole(self) -> bool:
        return self.start == 0 and self.end is None


@dataclass
class Take:
    """One motion file."""

    id: str
    recording: str
    path: Path
    labels: list[Label]
    split: str | None = None
    mirrored: bool = False
    published: bool = False
    """A HumanML3D clip, whose features are kept as they are."""


class Remark(NamedTuple):
    """Something that was left out or changed. Remarks with one `kind` are counted together."""

    kind: str
    message: str


@dataclass
class Findings:
    takes: list[Take] = field(default_factory=list)
    skipped: list[Remark] = field(default_factory=list)
    notes: list[Remark] = field(default_factory=list)


def tidy(text: str) -> str:
    return " ".join(text.replace("\ufeff", " ").split())
