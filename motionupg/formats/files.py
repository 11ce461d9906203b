"""Reading text as people save it, and writing outputs whole or not at all."""

import json
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import yaml

MAX_TEXT_MB = 2048
MAX_TYPED_MB = 4
"""For what a person types: a plan, one take's captions, a joint map, a config."""


def check_size(path: Path, megabytes: int, advice: str = "") -> None:
    if path.is_file() and path.stat().st_size > megabytes * 2**20:
        raise ValueError(f"{path}: the file is larger than {megabytes:,} MB{advice}")


def read_text(path: str | Path, megabytes: int = MAX_TEXT_MB, first: int = -1) -> str:
    """The text of a UTF-8 file, or its `first` characters, without a byte order mark and with plain line ends."""
    try:
        check_size(Path(path), megabytes)
        with Path(path).open(encoding="utf-8-sig") as file:
            return file.read(first)
    except UnicodeDecodeError as error:
        raise ValueError(f"{path} is not UTF-8 text (at byte {error.start}); save it as UTF-8") from error
    except FileNotFoundError as error:
        raise ValueError(f"{path} does not exist") from error
    except OSError as error:
        raise ValueError(f"cannot read {path}: {error.strerror}") from error


def read_json(path: str | Path, megabytes: int = MAX_TEXT_MB) -> Any:
    text = read_text(path, megabytes)
    try:
        return json.loads(text)
    except (ValueError, RecursionError) as error:
        raise ValueError(f"{path} is cut off or is not valid JSON: {error}") from error


def read_yaml(path: str | Path) -> Any:
    return parse_yaml(read_text(path, MAX_TYPED_MB), path)


def parse_yaml(text: str, origin: object) -> Any:
    try:
        return yaml.safe_load(text)
    except (yaml.YAMLError, RecursionError) as error:
        raise ValueError(f"{origin} is not valid YAML: {error}") from error


@contextmanager
def naming(path: str | Path) -> Iterator[None]:
    """Put the file's name before any refusal."""
    try:
        yield
    except ValueError as error:
        raise ValueError(f"{path}: {error}") from None


@contextmanager
def replacing(path: str | Path) -> Iterator[Path]:
    """Yield an unused path of the same name; the file or folder made there takes the place of `path` on success."""
    target = Path(path).resolve()
    try:
        target.parent.mkdir(parents=True, exist_ok=True)
        # Beside the target, because a rename is atomic only within one file system.
        scratch = tempfile.TemporaryDirectory(prefix=".partial-", dir=target.parent)
    except OSError as error:
        raise ValueError(f"cannot write {path}: {error.strerror}") from error
    with scratch:
        draft = Path(scratch.name) / target.name
        yield draft
        if target.exists() and target.is_dir() != draft.is_dir():
            raise ValueError(f"cannot write {path}: a {'folder' if target.is_dir() else 'file'} has that name")
        if target.is_dir():
            _swap_folder(draft, target)
        else:
            draft.replace(target)


def write_text(path: str | Path, text: str) -> None:
    with replacing(path) as draft:
        draft.write_text(text, encoding="utf-8", errors="replace")


def _swap_folder(draft: Path, target: Path) -> None:
    previous = draft.with_name(f"{draft.name}.previous")
    try:
        target.rename(previous)
        draft.rename(target)
    finally:
        if not target.exists():
            previous.rename(target)


def check_suffix(path: str | Path, suffixes: tuple[str, ...], verb: str) -> str:
    """The path's suffix in lower case, which must be one of those given."""
    suffix = Path(path).suffix.lower()
    if suffix not in suffixes:
        raise ValueError(f"{path}: cannot {verb} {suffix or 'a name without a suffix'}; use {', '.join(suffixes)}")
    return suffix
