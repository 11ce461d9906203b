"""A folder of motion files, labelled by metadata, by sidecar text files or not at all."""

import os
import unicodedata
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from pathlib import Path

from motionupg.data.dataset import SOUNDS
from motionupg.data.humanml3d import read_captions
from motionupg.data.metadata import METADATA_NAMES, Row, read_metadata
from motionupg.data.splits import SPLIT_NAMES, most_held_out
from motionupg.data.takes import Findings, Label, Remark, Take, folder_of, storable
from motionupg.formats.audio import AUDIO_SUFFIXES
from motionupg.formats.files import naming
from motionupg.motion.motion import LOAD_SUFFIXES
from motionupg.motion.plan import Plan

# Lets "from 2s: wave" be told from a caption before the motion has been read.
_ANY_DURATION = 1e9
# Paired like the rest, so that the user hears that they cannot be read.
_OTHER_AUDIO = (".m4a", ".aac", ".aif", ".aiff", ".opus", ".wma")


def read_folder(root: Path, paths: Sequence[Path], found: Findings, sound: str | None = None) -> None:
    """Add a take for each motion file among `paths`, the files under `root`. `sound` is as in `prepare`."""
    motions = [path for path in paths if path.suffix.lower() in LOAD_SUFFIXES]
    as_bvh = {_key(path.with_suffix(".fbx")) for path in motions if path.suffix.lower() == ".bvh"}
    found.notes += [Remark("not read: an FBX beside its BVH", str(path)) for path in motions if _key(path) in as_bvh]
    motions = [path for path in motions if _key(path) not in as_bvh]
    sidecars = _sidecars(motions, [path for path in paths if path.suffix.lower() == ".txt"])
    used = set(sidecars.values())
    for path in paths:
        stray = path.suffix.lower() == ".txt" or path.stem.lower() in ("metadata", "captions")
        if stray and motions and path not in used and path.name.lower() not in METADATA_NAMES:
            found.notes.append(Remark("not read: neither a motion's name nor metadata.jsonl or .csv", str(path)))
    # Of two with one name, the later is used.
    waves = [path for kind in (_OTHER_AUDIO, AUDIO_SUFFIXES) for path in paths if path.suffix.lower() in kind]
    tables = [path for path in paths if path.name.lower() in METADATA_NAMES]
    rows, beside = _rows_by_file(motions, waves, tables, found), _sidecars(motions, waves)
    before = len(found.takes)
    for path in motions:
        name = path.relative_to(root)
        good = [row for row in rows[path] if row.label]
        if rows[path] and not good:
            continue
        try:
            labels = _merged([Row(path.name, label) for label in _read_sidecar(sidecars.get(path))] + good)
        except ValueError as error:
            found.skipped.append(Remark("bad captions", str(error)))
            continue
        named = {row.split for row in good if row.split}
        if len(named) > 1:
            message = f"{path} is labelled {' and '.join(sorted(named))}; all of it is in {most_held_out(named)}"
            found.notes.append(Remark("one recording in two splits", message))
        split = most_held_out(named) if named else SPLIT_NAMES.get(name.parts[0].lower())
        recording = storable(name.with_suffix("").as_posix())
        take = Take(recording, recording, path, labels or [Label(str(path))], split)
        if sound != "none" and not _add_audio(take, good, beside.get(path), sound):
            found.skipped.append(Remark("bad row", f"the rows for {path} name several audio files or sounds"))
            continue
        found.takes.append(take)
    if motions and sound != "none":
        unused = set(waves) - {take.audio for take in found.takes[before:]}
        found.notes += [Remark("not read: audio that belongs to no motion", str(path)) for path in sorted(unused)]


def _add_audio(take: Take, rows: Sequence[Row], beside: Path | None, default: str | None) -> bool:
    """Give the take its audio and its kind of sound, unless its rows disagree."""
    files, sounds = {row.audio for row in rows} - {""}, {row.sound for row in rows} - {""}
    if len(files) > 1 or len(sounds) > 1:
        return False
    take.audio = Path(files.pop()) if files else beside
    folders = {folder_of(path).name.lower() for path in (take.path, take.audio) if path} & set(SOUNDS)
    take.sound = sounds.pop() if sounds else ""
    take.sound_if_heard = folders.pop() if len(folders) == 1 else default or ""
    if take.audio and not (take.sound or take.sound_if_heard):
        raise ValueError(f"is {take.audio} music or speech? Say so in a sound column, or pass --sound")
    return True


def _key(path: Path | str) -> str:
    """Names match as they would on macOS or Windows, where most metadata is typed."""
    return unicodedata.normalize("NFKC", str(path)).casefold()


def _sidecars(motions: Sequence[Path], texts: Sequence[Path]) -> dict[Path, Path]:
    """Each motion's text (or audio): walk.txt or walk.bvh.txt beside it, or the one walk.txt for the one walk.bvh."""
    beside = {_key(text.with_suffix("")): text for text in texts}
    names = Counter(_key(path.stem) for path in [*motions, *texts])
    apart = {_key(text.stem): text for text in texts if names[_key(text.stem)] == 2}
    return {
        path: text
        for path in motions
        if (text := beside.get(_key(path.with_suffix(""))) or beside.get(_key(path)) or apart.get(_key(path.stem)))
    }


def _rows_by_file(
    motions: Sequence[Path], waves: Sequence[Path], tables: Iterable[Path], found: Findings
) -> dict[Path, list[Row]]:
    """Each motion's rows, with the path of any audio that they name."""
    motion_index, audio_index = _index(motions), _index(waves)
    rows: dict[Path, list[Row]] = defaultdict(list)
    for table in tables:
        folder = table.parent.absolute()
        for row in read_metadata(table, found):
            path = None
            try:
                path = _look_up(motion_index, folder, row.file_name, "a motion")
                audio = str(_look_up(audio_index, folder, row.audio, "an audio")) if row.audio else ""
                rows[path].append(row._replace(audio=audio))
            except ValueError as error:
                if path:
                    rows[path].append(Row(row.file_name, None))
                if row.label:
                    found.skipped.append(Remark("bad row", f"{row.label.origin}: {error}"))
    return rows


def _index(paths: Iterable[Path]) -> dict[str, list[Path]]:
    index: dict[str, list[Path]] = defaultdict(list)
    for path in paths:
        index[_key(path.absolute())].append(path)
        index[_key(path.absolute().with_suffix(""))].append(path)
    return index


def _look_up(index: dict[str, list[Path]], folder: Path, name: str, kind: str) -> Path:
    """A name is only ever looked up among the files that were found, so it cannot lead anywhere else."""
    if not (wanted := _within(folder, name)):
        raise ValueError(f"{name!r} lies outside the folder")
    matches = index.get(_key(wanted), [])
    matches = [path for path in matches if path.absolute() == wanted] or matches
    if len(matches) != 1:
        raise ValueError(f"{name!r} " + ("could be several files" if matches else f"is not {kind} file in the folder"))
    return matches[0]


def _within(folder: Path, file_name: str) -> Path | None:
    base = os.path.normpath(folder)
    wanted = Path(os.path.normpath(Path(base, file_name.replace("\\", "/"))))
    return folder / wanted.relative_to(base) if wanted.is_relative_to(base) else None


def _read_sidecar(path: Path | None) -> list[Label]:
    """A caption on each line, in HumanML3D's form or plain. Lines with times, as in a plan, make up the plan."""
    if path is None:
        return []
    whole, *spans = read_captions(path)
    with naming(path):
        timed = {line: bool(Plan.parse(line, duration=_ANY_DURATION).lines) for line in whole.captions}
    whole.plan = "\n".join(line for line in whole.captions if timed[line])
    whole.captions = [line for line in whole.captions if not timed[line]]
    return [whole, *spans]


def _merged(rows: Iterable[Row]) -> list[Label]:
    """Rows for one span are its several captions, unless they are different HumanML3D clips or time their own words."""
    spans: dict[tuple[float, float | None, str], list[Label]] = defaultdict(list)
    for row in rows:
        if (label := row.label) is None:
            continue
        same = spans[label.start, label.end, row.clip_id]
        if not same or ((label.snippets or label.plan) and (same[0].snippets or same[0].plan)):
            same.append(label)
            continue
        same[0].captions += [caption for caption in label.captions if caption not in same[0].captions]
        same[0].paragraphs += label.paragraphs
        if label.snippets or label.plan:
            same[0].snippets, same[0].snippets_by, same[0].plan = label.snippets, label.snippets_by, label.plan
            same[0].origin = label.origin
    return [label for same in spans.values() for label in same]
