"""A plan: what the body does and when, in words."""

import json
import math
import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import accumulate, groupby
from typing import NamedTuple

from motionupg.body.skeleton import FPS
from motionupg.motion.times import NEXT_TIME, read_timed
from motionupg.motion.words import mirror_words

SNIPPET_SECONDS = 0.5
SNIPPET_FRAMES = round(SNIPPET_SECONDS * FPS)
MAX_CHARACTERS = 1_000_000
MAX_CHARACTERS_AT_ONCE = 20_000

_BULLET = re.compile(r"^(?:[-*+\u2022\u2013\u2014\u25e6\u00b7] |\u2022|\(?\d+[.)] (?=\S)|[Ss]tep \d+[:.] (?=[\[(]?\d))")
_STRING = r'"(?:[^"\\]|\\["\\])*"'
_QUOTED = re.compile(rf"(?:(\d+(?:\.\d+)?)-(\d+(?:\.\d+)?)s: )?({_STRING})")


class Line(NamedTuple):
    """Words that hold from `start` to `end`, in seconds."""

    start: float
    end: float
    text: str

    def __str__(self) -> str:
        return _printed(f"{_number(self.start)}-{_number(self.end)}s: ", self.text, self)


@dataclass(frozen=True, init=False)
class Plan:
    """Timed lines, untimed prose, or both. Lines are kept in order of their start, with times to the millisecond."""

    lines: tuple[Line, ...]
    prose: str

    def __init__(self, lines: Iterable[tuple[float, float, str]] = (), prose: str = "") -> None:
        checked = sorted((_checked(*line) for line in lines), key=lambda line: line.start)
        object.__setattr__(self, "lines", tuple(checked))
        object.__setattr__(self, "prose", " ".join(prose.replace("\ufeff", " ").split()))

    @classmethod
    def parse(cls, text: str, duration: float | None = None) -> "Plan":
        """Read a typed plan. With a `duration` in seconds, a line that ends after it is refused."""
        if len(text) > MAX_CHARACTERS:
            raise ValueError(f"the plan has {len(text):,} characters, and the limit is {MAX_CHARACTERS:,}")
        entries = [entry for row in text.replace("\ufeff", " ").splitlines() for entry in _read_row(row, duration)]
        return cls(
            [entry for entry in entries if isinstance(entry, Line)],
            " ".join(entry for entry in entries if isinstance(entry, str)),
        )

    @classmethod
    def from_snippets(cls, texts: Sequence[str]) -> "Plan":
        """A plan from one text for each 0.5 s. Equal neighbours merge, and blank ones leave a gap."""
        lines, start = [], 0
        for text, run in groupby(" ".join(text.split()) for text in texts):
            end = start + len(list(run))
            if text:
                lines.append((start * SNIPPET_SECONDS, end * SNIPPET_SECONDS, text))
            start = end
        return cls(lines)

    def __bool__(self) -> bool:
        return bool(self.lines or self.prose)

    def __str__(self) -> str:
        prose = [_printed("", self.prose, self.prose)] if self.prose else []
        return "\n".join(prose + [str(line) for line in self.lines])

    @property
    def end(self) -> float:
        """When the last line ends, in seconds; 0 without timed lines."""
        return max((line.end for line in self.lines), default=0.0)

    def crop(self, start: float, end: float) -> "Plan":
        """What holds between two times, with `start` as the new 0."""
        return self._retimed((max(a, start) - start, min(b, end) - start, text) for a, b, text in self.lines)

    def shift(self, seconds: float) -> "Plan":
        """The plan later by `seconds`. What a negative shift moves before 0 is cut off."""
        return self._retimed((max(a + seconds, 0.0), b + seconds, text) for a, b, text in self.lines)

    def stretch(self, factor: float) -> "Plan":
        """The plan with every time multiplied by `factor`."""
        if not factor > 0:
            raise ValueError(f"a plan can only be stretched by a positive factor, not {factor}")
        return self._retimed((a * factor, b * factor, text) for a, b, text in self.lines)

    def mirror(self) -> "Plan":
        """The plan of the mirrored motion."""
        return Plan(((a, b, mirror_words(text)) for a, b, text in self.lines), mirror_words(self.prose))

    def snippets(self, count: int) -> list[str]:
        """All that holds in each of the first `count` snippets.

        A line's ends go to the nearest snippet boundaries. A line too short for that takes the snippet of its middle.
        """
        held: list[dict[str, None]] = [{} for _ in range(count)]
        spans, changes = [], [0] * (count + 1)
        for start, end, text in self.lines:
            first, last = (math.floor(time / SNIPPET_SECONDS + 0.5) for time in (start, end))
            if first >= min(last, count):
                first = int((start + min(end, max(start, count * SNIPPET_SECONDS))) / 2 / SNIPPET_SECONDS)
                last = first + 1
            spans.append((first, last, text))
            changes[min(first, count)] += len(text) + len(", ")
            changes[min(last, count)] -= len(text) + len(", ")
        if max(accumulate(changes)) > MAX_CHARACTERS_AT_ONCE:
            raise ValueError(f"the plan says more than {MAX_CHARACTERS_AT_ONCE:,} characters of one moment")
        for first, last, text in spans:
            for texts in held[first:last]:
                texts[text] = None
        return [", ".join(texts) for texts in held]

    def _retimed(self, lines: Iterable[tuple[float, float, str]]) -> "Plan":
        return Plan((line for line in lines if round(line[1], 3) > round(line[0], 3)), self.prose)


def _number(seconds: float) -> str:
    return f"{seconds:.3f}".rstrip("0").rstrip(".")


def _checked(start: float, end: float, text: str, typed: str = "") -> Line:
    line = Line(round(float(start), 3) + 0.0, round(float(end), 3), " ".join(text.replace("\ufeff", " ").split()))
    if not (line.start >= 0 and math.isfinite(line.end)):
        cause = "times must be finite and not negative"
    elif line.end <= line.start:
        cause = "the end is not after the start"
    elif not line.text:
        cause = "no words follow the time"
    else:
        return line
    raise _refusal(typed or f"{start:g}-{end:g}s: {text}", cause)


def _refusal(typed: str, cause: str) -> ValueError:
    return ValueError(f"plan line {typed if len(typed) <= 200 else typed[:200] + '...'!r}: {cause}")


def _printed(time: str, text: str, meaning: Line | str) -> str:
    """Words that would be read as something else, such as a further time, are put in quotes."""
    try:
        if list(_read_row(time + text, None)) == [meaning]:
            return time + text
    except ValueError:
        pass
    return time + '"' + re.sub(r'(["\\])', r"\\\1", text) + '"'


def _read_row(row: str, duration: float | None) -> Iterator[Line | str]:
    row = " ".join(row.split())
    if quoted := _QUOTED.fullmatch(row):
        text = json.loads(quoted[3], strict=False)
        yield _within(float(quoted[1]), float(quoted[2]), text, row, duration) if quoted[1] else text
        return
    # Words after a semicolon belong to the line before them, or else to the row's prose.
    entries: list[tuple[Line | None, list[str]]] = [(None, [])]
    for piece in NEXT_TIME.sub(";", row).split(";"):
        typed = _BULLET.sub("", piece.replace("**", "").strip())
        try:
            timed = read_timed(typed, duration)
        except ValueError as error:
            raise _refusal(typed, str(error)) from None
        if timed:
            line = _within(*timed, typed, duration)
            entries.append((line, [line.text]))
        elif typed:
            entries[-1][1].append(typed)
    for entry, texts in entries:
        if texts:
            yield entry._replace(text="; ".join(texts)) if entry else "; ".join(texts)


def _within(start: float, end: float, text: str, typed: str, duration: float | None) -> Line:
    line = _checked(start, end, text, typed)
    if duration is not None and line.end > round(duration, 3):
        raise _refusal(typed, f"it ends at {line.end:g} s, after the motion's {duration:g} s")
    return line
