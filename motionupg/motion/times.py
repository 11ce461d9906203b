"""Times in a plan, read as people type them."""

import math
import re
from typing import NamedTuple

MOMENT_SECONDS = 1.0

_NUMBER = r"(?:\d{1,9}(?::[0-5]\d){0,2}(?:[.,]\d{1,20})?|\.\d{1,20})"
_UNIT = r"(?:milliseconds?|msecs?|ms|seconds?|secs?|s|minutes?|mins?)\b"
_DASH = r"[-\u2010-\u2015\u2212]"
_RANGE = (
    rf"(?:(?:from|between|seconds?|t ?=) ?)?(?P<start>{_NUMBER}) ?(?P<start_unit>{_UNIT})?"
    rf" ?(?:{_DASH}{{1,2}}>?|\u2192|~|\.{{2,3}}|to|until|till|through|and) ?"
    rf"(?:(?P<end>{_NUMBER}) ?(?P<unit>{_UNIT})?|(?:the )?end\b)"
)
_MOMENT = (
    r"(?:(?P<word>at|@|from|after|until|(?:for |in |during )?the (?:first|last)|first|last) ?)?"
    rf"(?P<time>{_NUMBER}) ?(?P<unit>{_UNIT})?(?: onwards?\b)?"
)
_MARK = rf"(?P<mark>(?: ?[\])])? ?(?:(?<!\d):|:(?!\d)|[,|=\uff1a](?!\d)|{_DASH}>? |\u2192)| ?[\])]|\. )"
_LEADING = [re.compile(rf"[\[(]? ?{time}(?:{_MARK}| |$) ?(?P<text>.*)", re.IGNORECASE) for time in (_RANGE, _MOMENT)]
_TRAILING = [
    re.compile(rf"(?P<text>.*?[^\W\d])[,:]? (?:{_DASH} |at (?=\S+{_DASH}))?[\[(]?{time}[\])]?\.?", re.IGNORECASE)
    for time in (_RANGE, _MOMENT)
]
_COUNTED = re.compile(
    r"(?:\w+ )?(?:times|steps|paces|strides|jumps|hops|kicks|punches|claps|turns|spins|squats|jacks|laps|circles|"
    r"reps|degrees|met(?:er|re)s|feet|inches|people)\b",
    re.IGNORECASE,
)
_MEANT_AS_TIME = re.compile(
    rf"[\[(]?(?:from |at )?(?:{_DASH} ?)?\.?\d[^ ]{{0,24}}(?: ?(?:{_DASH}|to ) ?[^ ]{{0,24}})?(?: ?{_UNIT})?[\])]? ?:"
    rf"|[^:]{{0,24}}(?:[\d ?]{_UNIT}|{_DASH} ?\d+)[\])]? ?:"
    rf"|[\[(]?(?:\w|nan|inf){_DASH}(?:\w|nan|inf)s?[\])]? ?:"
    rf"|[\[(]?{_DASH}?\d[^ ]{{0,24}}{_DASH}[^ ]{{0,24}}\d{_UNIT}(?! of )"
    r"|seconds? \d[^:]{0,12}:",
    re.IGNORECASE,
)
_UNNAMED_RANGE = re.sub(r"\?P<\w+>", "?:", _RANGE)
# Where a further line begins within a row: "0-2s: walk, then 2-4s: sit".
NEXT_TIME = re.compile(
    rf"(?<=[^\W\d])(?<!\bfrom)(?<!\bbetween)(?<!\bseconds)(?<!\bsecond)(?<!\bat)[,.]? (?:and )?(?:then )?"
    rf"(?=[\[(]?{_UNNAMED_RANGE}[\])]? ?:(?!\d))",
    re.IGNORECASE,
)


class Timed(NamedTuple):
    start: float
    end: float
    text: str


def read_timed(entry: str, duration: float | None) -> Timed | None:
    """The span and the words of one entry with single spaces, or None if it is prose."""
    if ":" not in entry and not re.search(r"\d", entry):
        return None
    for pattern in _LEADING:
        match = pattern.fullmatch(entry)
        if match and _leads_with_a_time(match):
            return Timed(*_span(match, duration), match["text"])
    if _MEANT_AS_TIME.match(entry):
        raise ValueError("cannot read the time (write it as in '1-3s: wave')")
    for pattern in _TRAILING:
        match = pattern.fullmatch(entry)
        if match and _ends_with_a_time(match):
            return Timed(*_span(match, duration), match["text"])
    return None


def _has_unit(found: dict[str, str]) -> bool:
    return bool(found["unit"] or found.get("start_unit") or ":" in (found.get("start") or found["time"]))


def _leads_with_a_time(match: re.Match[str]) -> bool:
    found = match.groupdict()
    if "start" in found:
        return bool(_has_unit(found) or found["mark"] or not _COUNTED.match(found["text"]))
    if found["text"][:1].isdigit() and not found["word"] and ":" not in (found["mark"] or ""):
        return False
    if re.match(rf"{_DASH}|to |of |[^ ]{{0,24}}:", found["text"]) and ":" not in (found["mark"] or ""):
        return False
    return _has_unit(found) and bool(found["word"] or found["mark"] or ":" in found["time"])


def _ends_with_a_time(match: re.Match[str]) -> bool:
    found = match.groupdict()
    # "Walk for 2-3 seconds" and "stop after 2 seconds" give a length, not a place on the timeline.
    if re.search(r"\b(?:for|about|around|every|within|in|after|lasting)$", found["text"], re.IGNORECASE):
        return False
    return _has_unit(found) and ("start" in found or (found["word"] or "after").lower() != "after")


def _span(match: re.Match[str], duration: float | None) -> tuple[float, float]:
    found = match.groupdict()
    if "start" in found:
        start = _seconds(found["start"], found["start_unit"] or found["unit"])
        return start, _seconds(found["end"], found["unit"] or found["start_unit"]) if found["end"] else _end(duration)
    time, word = _seconds(found["time"], found["unit"]), (found["word"] or "at").lower().split()[-1]
    if word in ("until", "first"):
        return 0.0, time
    if word == "last":
        return _end(duration) - time, _end(duration)
    if word == "from" or (word == "after" and duration is not None):
        return time, _end(duration)
    limit = duration if duration is not None and time < duration else math.inf
    return time, min(time + MOMENT_SECONDS, limit)


def _end(duration: float | None) -> float:
    if duration is None:
        raise ValueError("the end is open, so give an end time or a duration")
    return duration


def _seconds(number: str, unit: str | None) -> float:
    value = sum(float(field) * 60**place for place, field in enumerate(reversed(number.replace(",", ".").split(":"))))
    unit = (unit or "s").lower()
    if ":" in number or unit.startswith("s"):
        return value
    return value * 60 if unit.startswith("min") else value / 1000
