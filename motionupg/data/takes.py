"""What the readers find: takes with their labels, before any motion is read."""

import os
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

import numpy as np

from motionupg.formats.take import RigOptions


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
    load: Callable[[Path, RigOptions], np.ndarray] | None = None
    """Gives the joints of a file in a public dataset's own form."""
    audio: Path | None = None
    sound: str = ""
    """What the motion goes with, "music" or "speech", even if the audio is absent."""
    sound_if_heard: str = ""
    """A default that holds only if there is audio, beside the file or in it."""
    whole_song: bool = False
    """The audio is meant to outlast the motion."""

    def expect_audio(self, path: Path, found: "Findings") -> None:
        if found.may_read(path):
            self.audio = path
        else:
            found.notes.append(Remark("kept without audio", f"{path} does not exist in the folder"))


class Remark(NamedTuple):
    """Something that was left out or changed. Remarks with one `kind` are counted together."""

    kind: str
    message: str


@dataclass
class Findings:
    takes: list[Take] = field(default_factory=list)
    skipped: list[Remark] = field(default_factory=list)
    notes: list[Remark] = field(default_factory=list)
    fence: Path | None = None
    """The folder being read, unless its links may be followed out of it."""

    def leads_outside(self, path: Path) -> bool:
        """Whether a name within the folder is, through any chain of links, a file or folder outside it."""
        if self.fence is None or not spelled_out(path).is_relative_to(spelled_out(self.fence)):
            return False
        return not path.resolve().is_relative_to(self.fence.resolve())

    def may_read(self, path: Path) -> bool:
        """For a file that a reader knows by name, and can go without."""
        return path.is_file() and not self.leads_outside(path)

    def has_list(self, path: Path) -> bool:
        """For a dataset's split or ignore list. Going without one would train on takes that it holds out."""
        if path.is_file() and self.leads_outside(path):
            raise ValueError(f"{path} leads outside the folder, and the splits need it; pass --follow-links to read it")
        return os.path.lexists(path)


def storable(text: str) -> str:
    """Half an emoji in JSON, or a file's name that is not UTF-8, gives characters that no dataset can hold."""
    return text.encode(errors="replace").decode()


def tidy(text: str) -> str:
    return " ".join(storable(text).replace("\ufeff", " ").replace("\0", " ").split())


def spelled_out(path: Path) -> Path:
    """Absolute and without dots, but with its links unresolved."""
    return Path(os.path.normpath(path.absolute()))


def folder_of(path: Path) -> Path:
    return spelled_out(path).parent


def files_under(paths: Iterable[Path], places: Iterable[Path]) -> set[Path]:
    """Those of `paths` that are one of the absolute `places`, or lie in one."""
    places = set(places)
    return {path for path in paths if places and not places.isdisjoint((spelled_out(path), *spelled_out(path).parents))}
