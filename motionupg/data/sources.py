"""Finds what each source holds, and hands it to its reader."""

import glob
import os
from collections import Counter
from collections.abc import Iterator, Sequence
from pathlib import Path

from motionupg.data.aistpp import read_aistpp
from motionupg.data.amass import adopt_amass, is_body_shape
from motionupg.data.beat2 import read_beat2
from motionupg.data.finedance import read_finedance
from motionupg.data.finemotion import is_finemotion, join_finemotion
from motionupg.data.folder import read_folder
from motionupg.data.humanml3d import is_humanml3d, read_humanml3d
from motionupg.data.metadata import METADATA_NAMES
from motionupg.data.motionx import read_motionx
from motionupg.data.splits import drawn_split, most_held_out
from motionupg.data.takes import Findings, Remark, Take
from motionupg.formats.audio import AUDIO_SUFFIXES
from motionupg.motion.motion import LOAD_SUFFIXES

_OTHER_MOCAP = (".c3d", ".amc", ".glb", ".gltf", ".trc", ".pkl")


def find_takes(
    sources: Sequence[Path], follow_links: bool = False, sound: str | None = None
) -> tuple[Findings, dict[str, str]]:
    """The takes of all sources, and the drawn split of each recording whose takes were given none."""
    for source in sources:
        if not source.exists():
            raise ValueError(f"{source} does not exist")
    found = Findings()
    finemotion: list[Path] = []
    drawn: dict[str, str] = {}
    groups: list[tuple[Path, list[Take]]] = []
    seen: set[Path] = set()
    for source in sources:
        before = len(found.takes)
        paths = _read_source(source, found, follow_links, sound)
        finemotion += [path for path in paths if is_finemotion(path)]
        found.takes[before:] = [take for take in found.takes[before:] if take.path.resolve() not in seen]
        seen.update(take.path.resolve() for take in found.takes[before:])
        groups.append((source, found.takes[before:]))
    join_finemotion(finemotion, found)

    taken: set[str] = set()
    for source, takes in groups:
        own = _settle_splits(takes)
        prefix = ""
        while any(prefix + take.recording in taken for take in takes):
            prefix = f"{source.resolve().name}/{prefix}"
        for take in takes:
            take.id, take.recording = prefix + take.id, prefix + take.recording
        taken.update(take.recording for take in takes)
        drawn.update({prefix + recording: split for recording, split in own.items()})
    repeats = Counter(take.id for take in found.takes)
    copies: Counter[str] = Counter()
    for take in found.takes:
        take.id += take.path.suffix if repeats[take.id] > 1 else ""
        copies[take.id] += 1
        take.id += f"~{copies[take.id]}" if copies[take.id] > 1 else ""
        if sound == "none":
            take.audio = None
    return found, drawn


def _read_source(source: Path, found: Findings, follow_links: bool, sound: str | None) -> list[Path]:
    """Read the takes of a folder or of one file, and return the files that were looked at."""
    root = source if source.is_dir() else source.parent
    found.fence = None if follow_links else root
    if source.is_dir():
        paths = list(_walk(source, source.resolve(), found))
    elif source.suffix.lower() in LOAD_SUFFIXES:
        namesakes = source.parent.glob(f"{glob.escape(source.stem)}.*")
        beside = sorted(p for p in namesakes if p.stem == source.stem and p.suffix.lower() in (".txt", *AUDIO_SUFFIXES))
        beside = [path for path in beside if not _barred(path, found)]
        paths = [path for path in (source, *beside) if path.is_file()]
    elif is_finemotion(source):
        return [source]
    else:
        hint = (
            "give its folder"
            if source.name.lower() in METADATA_NAMES
            else "give a folder, or BVH, FBX, npy or npz files"
        )
        raise ValueError(f"{source} is not a motion file: {hint}")
    rest = [path for path in paths if not is_body_shape(path)]
    for reader in (read_beat2, read_aistpp, read_finedance, read_motionx):
        claimed = reader(rest, found)
        rest = [path for path in rest if path not in claimed]
    others = [path for path in rest if path.suffix.lower() in _OTHER_MOCAP]
    found.skipped += [Remark("other format", f"{path}: export it as BVH or FBX") for path in others]
    before = len(found.takes)
    read_folder(root, rest, found, sound)
    adopt_amass(found.takes[before:])
    return paths


def _walk(folder: Path, root: Path, found: Findings) -> Iterator[Path]:
    """The files under a folder, in a fixed order. A HumanML3D folder is read on the way, and only its JSON returned."""
    paths = _files_in(folder, root, found)
    if is_humanml3d(folder):
        paths = iter([path for path in paths if path.suffix == ".json"])
        read_humanml3d(folder, found)
    return paths


def _files_in(folder: Path, root: Path, found: Findings) -> Iterator[Path]:
    if not os.access(folder, os.R_OK | os.X_OK):
        found.skipped.append(Remark("unreadable file", f"cannot read {folder}: permission denied"))
        return
    for path in sorted(folder.iterdir()):
        if path.name.startswith(".") or path.name == "__MACOSX" or _barred(path, found):
            continue
        if path.is_dir():
            loops = any(path.resolve() == above.resolve() for above in path.absolute().parents)
            if not (loops or (path.is_symlink() and path.resolve().is_relative_to(root))):
                yield from _walk(path, root, found)
        elif path.is_file():
            yield path


def _barred(path: Path, found: Findings) -> bool:
    """Whether the path is a link that cannot or may not be followed, which is then reported."""
    if not path.is_symlink():
        return False
    if not path.exists():
        found.skipped.append(Remark("unreadable file", f"{path} is a link to nothing"))
    elif found.leads_outside(path):
        found.skipped.append(Remark("link", f"{path} leads outside the folder; pass --follow-links to read it"))
    else:
        return False
    return True


def _settle_splits(takes: Sequence[Take]) -> dict[str, str]:
    """Give all takes of a recording one split, and return a drawn split for each recording that has none."""
    named: dict[str, str] = {}
    for take in takes:
        if take.split:
            named[take.recording] = most_held_out([take.split, named.get(take.recording, "train")])
    # A source that chooses its own test set gets nothing added to it.
    rest = "train" if set(named.values()) - {"train"} else None
    for take in takes:
        take.split = named.get(take.recording, rest)
    return {take.recording: drawn_split(take.recording) for take in takes if not take.split}
