"""The prepared dataset: the record that every reader yields, and its form on disk."""

import hashlib
import json
import re
from collections.abc import Iterable, Mapping, Sequence
from contextlib import ExitStack, closing
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np

from motionupg.body.features import WIDTHS
from motionupg.body.skeleton import FPS
from motionupg.formats.audio import AUDIO_RATE, FRAME_SAMPLES, packed_length
from motionupg.formats.files import read_json, replacing

if TYPE_CHECKING:
    from datasets import DatasetDict, Features

FORMAT_VERSION = 1
MAX_FRAMES = 200
CLIPS_PER_BLOCK, CLIPS_PER_FILE = 256, 8192
SPLITS = ("train", "validation", "test")
MANIFEST = "motionupg.json"
GENERIC_CAPTIONS = {"music": "a person dances", "speech": "a person speaks"}
SOUNDS = tuple(GENERIC_CAPTIONS)
_PLAIN_NAME = re.compile(r"\w[\w.-]*")


@dataclass(frozen=True, eq=False)
class Clip:
    """One row of a prepared dataset."""

    id: str
    features: np.ndarray
    """(frames, 263), or (frames, 623) with hands."""
    recording: str = ""
    """The take that the clip comes from; by default the clip is its own."""
    start: float = 0.0
    """Seconds into the recording."""
    captions: Sequence[str] = ()
    snippets: Sequence[str] = ()
    """None at all, or one for each 0.5 s."""
    snippets_by: str = ""
    paragraphs: Sequence[str] = ()
    mirrored: bool = False
    """A mirror image that the source itself holds."""
    excerpt: bool = False
    """Cut from a longer take, whose captions it inherits."""
    segment: bool = False
    """A captioned span of a recording that is also present whole."""
    audio: bytes = b""
    """From `pack_audio`, exactly as long as the clip."""
    sound: str = ""
    """What the audio is: "music" or "speech"."""


def clip_features(row: Mapping[str, Any]) -> np.ndarray:
    """(frames, 263 or 623) float32, from a plain or a numpy-formatted row."""
    return np.asarray(row["features"], dtype=np.float32).reshape(int(row["frames"]), -1)


def row_clip(row: Mapping[str, Any]) -> Clip:
    """The record that a plain or a numpy-formatted row was written from."""
    apart = ("features", "frames", "audio")
    plain = {name: np.asarray(value).tolist() for name, value in row.items() if name not in apart}
    return Clip(features=clip_features(row), audio=bytes(row["audio"]), **plain)


def locate_dataset(name: str | Path) -> Path:
    """A dataset's folder. One that is named by its Hub id is downloaded into the Hub's cache."""
    path, missing = Path(name), f"{name} does not exist"
    if path.exists():
        return path
    if re.fullmatch(r"\w[\w.-]*/[\w.-]+", str(name)) and not path.parent.is_dir():
        from huggingface_hub import snapshot_download

        try:
            return Path(snapshot_download(str(name), repo_type="dataset", allow_patterns=["*.json", "*.arrow"]))
        except OSError:
            missing += " here, nor within reach on the Hub (a private one needs `hf auth login`)"
    raise ValueError(f"{missing}; make a dataset with `motionupg prepare`")


def load_prepared(path: str | Path) -> "DatasetDict":
    """Whichever of train, validation and test a folder or a Hub id has, memory-mapped."""
    manifest = locate_dataset(path) / MANIFEST
    if not manifest.is_file():
        raise ValueError(f"{path} is not a prepared dataset; make one with `motionupg prepare {path} --out DIR`")

    from datasets import DatasetDict

    try:
        version = int(read_json(manifest)["format_version"])
        if version <= FORMAT_VERSION:
            _check_names(manifest.parent)
            return DatasetDict.load_from_disk(str(manifest.parent))
    except (OSError, ValueError, KeyError, TypeError) as error:
        raise ValueError(f"{path} is damaged; prepare it again ({str(error).splitlines()[0]})") from error
    raise ValueError(
        f"{path} has format_version {version}, and this motionupg reads up to {FORMAT_VERSION}: upgrade it"
    )


def _check_names(folder: Path) -> None:
    """`datasets` opens whatever paths its JSON files name."""
    for split in read_json(folder / "dataset_dict.json")["splits"]:
        files = read_json(folder / split / "state.json")["_data_files"] if _PLAIN_NAME.fullmatch(split) else []
        for name in (split, *(file["filename"] for file in files)):
            if not _PLAIN_NAME.fullmatch(name):
                raise ValueError(f"it names {name!r}, which may lie outside it")


def save_prepared(splits: Mapping[str, Iterable[Clip]], out: str | Path) -> None:
    """Write clips by split. For a motion in memory: `Clip("id", motion.features, captions=[motion.caption])`."""
    write_prepared(((split, clip) for split, clips in splits.items() for clip in clips), out)


def write_prepared(clips: Iterable[tuple[str, Clip]], out: str | Path) -> None:
    """Write (split, clip) pairs as they come, holding few in memory. An older dataset at `out` is replaced whole."""
    check_replaceable(out)

    with replacing(out) as draft, ExitStack() as stack:
        writers: dict[str, _SplitWriter] = {}
        for split, clip in clips:
            if split not in SPLITS:
                raise ValueError(f"unknown split {split!r}: use {', '.join(SPLITS)}")
            if split not in writers:
                writers[split] = stack.enter_context(closing(_SplitWriter(draft / split)))
            writers[split].write(clip)
        if not writers:
            raise ValueError(f"there are no clips to write to {out}")
        _write_json(draft / "dataset_dict.json", {"splits": [split for split in SPLITS if split in writers]})
        _write_json(draft / MANIFEST, {"format_version": FORMAT_VERSION})


class _SplitWriter:
    """Writes what `Dataset.save_to_disk` would, which needs all rows in a table first and then maps them all."""

    def __init__(self, folder: Path) -> None:
        folder.mkdir(parents=True)
        self.folder, self.count = folder, 0
        self.files: list[dict[str, str]] = []
        self.shard: Any = None
        # The fingerprint keys every cache made from a split, so it follows the contents and nothing else.
        self.digest = hashlib.sha256()

    def write(self, clip: Clip) -> None:
        from datasets.arrow_writer import ArrowWriter

        row = _row(clip)
        words = json.dumps({**row, "features": None, "audio": None}).encode()
        self.digest.update(words + row["features"].tobytes() + clip.audio)
        if self.count % CLIPS_PER_FILE == 0:
            self._end_shard()
            self.files.append({"filename": f"data-{len(self.files):05d}.arrow"})
            path = str(self.folder / self.files[-1]["filename"])
            self.shard = ArrowWriter(features=_columns(), path=path, writer_batch_size=CLIPS_PER_BLOCK)
        self.shard.write(row)
        self.count += 1

    def close(self) -> None:
        from datasets import DatasetInfo

        self._end_shard()
        DatasetInfo(features=_columns()).write_to_directory(str(self.folder), pretty_print=True)
        state = {"_data_files": self.files, "_fingerprint": self.digest.hexdigest()[:16], "_split": None}
        plain = dict.fromkeys(("_format_columns", "_format_type")) | {
            "_format_kwargs": {},
            "_output_all_columns": False,
        }
        _write_json(self.folder / "state.json", state | plain)

    def _end_shard(self) -> None:
        if self.shard:
            self.shard.finalize()


def _write_json(path: Path, value: object) -> None:
    path.write_text(json.dumps(value) + "\n", encoding="utf-8")


def check_replaceable(out: str | Path) -> None:
    """Refuse an output whose replacement would lose anything but a prepared dataset."""
    folder = Path(out)
    if not folder.exists():
        return
    if not folder.is_dir():
        raise ValueError(f"{out} is a file; a dataset needs a folder")
    names = {entry.name for entry in folder.iterdir()} - {".DS_Store"}
    if names and MANIFEST not in names:
        raise ValueError(f"{out} is not a prepared dataset, so it will not be replaced; choose another folder")
    if others := sorted(names - {MANIFEST, "dataset_dict.json", "evaluator", *SPLITS}):
        raise ValueError(f"{out} also holds {others[0]}, which replacing the dataset would delete; move it first")


def _columns() -> "Features":
    from datasets import Features, List, Value

    text, texts, flag = Value("string"), List(Value("string")), Value("bool")
    return Features(
        id=text,
        recording=text,
        start=Value("float64"),
        frames=Value("int32"),
        features=List(Value("float32")),
        captions=texts,
        snippets=texts,
        snippets_by=text,
        paragraphs=texts,
        mirrored=flag,
        excerpt=flag,
        segment=flag,
        audio=Value("binary"),
        sound=text,
    )


def _row(clip: Clip) -> dict[str, Any]:
    features = np.asarray(clip.features, dtype=np.float32)
    if features.ndim != 2 or features.shape[1] not in WIDTHS or not 0 < len(features) <= MAX_FRAMES:
        expected = f"(1 to {MAX_FRAMES}, {WIDTHS[0]} or {WIDTHS[1]})"
        raise ValueError(f"clip {clip.id} has shape {features.shape}; expected {expected}")
    if clip.sound not in (SOUNDS if clip.audio else ("",)):
        raise ValueError(f"clip {clip.id} has the sound {clip.sound!r}; audio is music or speech, and no audio neither")
    if clip.audio and (samples := packed_length(clip.audio)) != len(features) * FRAME_SAMPLES:
        raise ValueError(f"clip {clip.id} lasts {len(features) / FPS:g} s, and its audio {samples / AUDIO_RATE:g} s")
    if not np.isfinite(features).all():
        raise ValueError(f"clip {clip.id} has NaN or infinite features")
    return {
        **vars(clip),
        "recording": clip.recording or clip.id,
        "frames": len(features),
        "features": features.ravel(),
        "captions": list(clip.captions),
        "snippets": list(clip.snippets),
        "paragraphs": list(clip.paragraphs),
    }
