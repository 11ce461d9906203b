"""The rows of metadata.jsonl, metadata.csv or metadata.tsv."""

import ast
import csv
import io
import json
import math
import re
from collections.abc import Iterator
from functools import lru_cache
from pathlib import Path
from typing import Any, NamedTuple

from motionupg.data.dataset import SOUNDS
from motionupg.data.splits import split_named
from motionupg.data.takes import Findings, Label, Remark, storable, tidy
from motionupg.formats.files import read_text
from motionupg.motion.finemotion import from_template

METADATA_NAMES = ("metadata.jsonl", "metadata.csv", "metadata.tsv")

_SPELLINGS = {
    "file_name": "filename file filepath path bvh bvhfile motionfile",
    "captions": "caption captions text texts description descriptions prompt prompts label labels",
    "start": "start starts startsec startseconds starttime starttimes from begin",
    "end": "end ends endsec endseconds endtime endtimes to stop",
    "split": "split set subset",
    "plan": "plan",
    "snippets": "snippets",
    "snippets_by": "snippetsby",
    "paragraphs": "paragraph paragraphs",
    "humanml3d_id": "humanmldid",
    "audio": "audio audiofile audiofilename audiopath wav wavfile",
    "sound": "sound soundtype audiotype",
}
_COLUMNS = {spelling: column for column, spellings in _SPELLINGS.items() for spelling in spellings.split()}
_TIME = re.compile(r"(?:(?:(\d+):)?(\d+):)?(\d++\.?\d*(?:e[-+]?\d+)?|\.\d+) ?(?:s|secs?|seconds?)?", re.IGNORECASE)
_NO_VALUE = ("", "nan", "null", "none", "n/a", "na", "-")

Cells = list[tuple[str, Any]]


class Row(NamedTuple):
    file_name: str
    label: Label | None
    """None if the row is bad, and has been reported."""
    split: str | None = None
    clip_id: str = ""
    audio: str = ""
    sound: str = ""


def read_metadata(path: Path, found: Findings) -> list[Row]:
    """The rows that name a file. Bad rows and unknown columns are reported to `found`."""
    rows: list[Row] = []
    unknown: set[str] = set()
    problems: list[str] = []
    for number, cells, problem in _json_rows(path) if path.suffix.lower() == ".jsonl" else _table_rows(path):
        origin = f"{path} line {number}"
        values: dict[str, list[Any]] = {column: [] for column in _SPELLINGS}
        for name, value in cells:
            if not (column := _column(name)):
                unknown.add(tidy(name) or "(unnamed)")
            elif not _blank(value):
                values[column].append(value)
        file_name = str(values["file_name"][0]).strip() if values["file_name"] else ""
        try:
            if problem or not file_name:
                raise ValueError(problem or "the row has no file_name")
            rows.append(_row(origin, file_name, values))
        except ValueError as error:
            problems.append(f"{origin}: {error}")
            rows += [Row(file_name, None)] if file_name else []
    if not rows:
        raise ValueError(problems[0] if problems else f"{path} has no rows; delete it to go without")
    found.skipped += [Remark("bad row", problem) for problem in problems]
    if unknown:
        found.notes.append(Remark("unused columns", f"{path}: {', '.join(sorted(unknown))}"))
    return rows


@lru_cache(maxsize=256)
def _column(name: str) -> str | None:
    """Spacing, case, units in seconds and numbering are ignored: "File Name", "Start (s)", "caption_2"."""
    return _COLUMNS.get(re.sub(r"[^a-z]", "", name.lower()))


def _blank(value: Any) -> bool:
    return not value if isinstance(value, list) else tidy(str(value)).lower() in _NO_VALUE


def _json_rows(path: Path) -> Iterator[tuple[int, Cells, str]]:
    # splitlines() would also break at separators that JSON allows inside a string.
    for number, line in enumerate(read_text(path).split("\n"), 1):
        if not (line := line.strip("\ufeff \t,")):
            continue
        try:
            row = json.loads(line, strict=False)
        except (ValueError, RecursionError):
            row = None
        yield (number, list(row.items()), "") if isinstance(row, dict) else (number, [], "not a JSON object")


def _table_rows(path: Path) -> Iterator[tuple[int, Cells, str]]:
    text = read_text(path)
    reader = csv.reader(io.StringIO(text), delimiter=_delimiter(path, text), skipinitialspace=True, strict=True)
    header: list[str] = []
    number = 1
    try:
        for cells in reader:
            if not header or cells == header:
                header = cells if "file_name" in map(_column, cells) else []
            elif any(cell.strip() for cell in cells):
                spilled = any(cell.strip() for cell in cells[len(header) :])
                problem = f"more cells than columns; put quotes round text with {reader.dialect.delimiter!r} in it"
                named = [(name, cell) for name, cell in zip(header, cells, strict=False) if cell.strip()]
                yield number, named, problem if spilled else ""
            number = reader.line_num + 1
    except csv.Error as error:
        raise ValueError(f"{path} line {number}: a quote is not closed, or text follows it ({error})") from error


def _delimiter(path: Path, text: str) -> str:
    """The delimiter under which some line, perhaps below a title, is a header with a file_name column."""
    for line in text.split("\n", 50)[:50]:
        columns = {mark: {_column(cell) for cell in line.split(mark)} - {None} for mark in ",;\t|"}
        if fitting := [mark for mark in columns if "file_name" in columns[mark]]:
            return max(fitting, key=lambda mark: len(columns[mark]))
    raise ValueError(f"{path} has no header with a file_name column")


def _row(origin: str, file_name: str, values: dict[str, list[Any]]) -> Row:
    for column in ("file_name", "start", "end", "split", "snippets", "audio", "sound"):
        if len(values[column]) > 1:
            raise ValueError(f"two columns give the {column}")
    first = {column: given[0] for column, given in values.items() if given}
    label = Label(
        origin,
        start=_seconds(first.get("start", 0)),
        end=_seconds(first["end"]) if "end" in first else None,
        captions=_texts(values["captions"]),
        snippets=_snippets(first.get("snippets", [])),
        snippets_by=tidy(str(first.get("snippets_by", ""))).lower(),
        paragraphs=_texts(values["paragraphs"]),
        plan="\n".join(text for value in values["plan"] for text in _listed(value)),
    )
    split = split_named(tidy(str(first["split"]))) if "split" in first else None
    sound = tidy(str(first.get("sound", ""))).lower()
    if sound and sound not in SOUNDS:
        raise ValueError(f"unknown sound {sound!r}: use music or speech, and name the file in an audio column")
    return Row(file_name, label, split, str(first.get("humanml3d_id", "")), str(first.get("audio", "")).strip(), sound)


def _seconds(value: Any) -> float:
    text = tidy(str(value))
    if re.fullmatch(r"[1-9]\d{0,2},\d{3}", text):
        raise ValueError(f"the time {text!r} could be thousands or decimals; write {text.replace(',', '.')}")
    match = _TIME.fullmatch(text.replace(",", "."))
    if not match or not math.isfinite(float(match[3])):
        raise ValueError(f"cannot read the time {text!r}; give seconds from the start of the file, such as 1.5")
    hours, minutes, seconds = (float(field or 0) for field in match.groups())
    return 3600 * hours + 60 * minutes + seconds


def _listed(value: Any) -> list[str]:
    """A text or a list of texts. A table holds a list in brackets, as JSON and pandas write it."""
    if isinstance(value, str) and re.fullmatch(r"\[\s*(?:[\"'].*[\"'],?\s*)?\]", value.strip(), re.DOTALL):
        try:
            value = ast.literal_eval(value.strip())
        except (ValueError, SyntaxError, TypeError, MemoryError, RecursionError) as error:
            raise ValueError(f"cannot read the list {tidy(value)[:60]}") from error
    texts = value if isinstance(value, list) else [value]
    if not all(isinstance(text, str) for text in texts):
        raise ValueError(f"expected a text or a list of texts, not {str(value)[:60]}")
    return list(map(storable, texts))


def _texts(values: list[Any]) -> list[str]:
    return [tidied for value in values for text in _listed(value) if (tidied := tidy(text))]


def _snippets(value: Any) -> list[str]:
    texts = _listed(value)
    return from_template(texts[0]) if len(texts) == 1 and texts[0].strip() else [tidy(text) for text in texts]
