"""An edit as data: which frames and parts change, and to what words."""

import math
import re
import sys
from dataclasses import dataclass
from numbers import Real
from typing import Any, cast

import numpy as np

from motionupg.body.parts import PART_NAMES
from motionupg.body.skeleton import FPS
from motionupg.formats.bvh import MAX_SECONDS
from motionupg.motion.instructions import at_rest, checked_parts, forbidden, forbids_lowering, parts_moved
from motionupg.motion.plan import SNIPPET_SECONDS, Line, Plan


@dataclass(frozen=True)
class Change:
    """The frames from `start` up to `end` give way to so many new `frames` of these parts.

    wanted: words for the new frames, timed from their start. Without any, replaced parts come to rest, and added time
    is the model's to fill.
    """

    start: int
    end: int
    frames: int
    parts: tuple[str, ...] = PART_NAMES
    wanted: Plan = Plan()  # noqa: RUF009  (a Plan is frozen)

    @property
    def replaces(self) -> bool:
        return self.frames == self.end - self.start

    def applied_to(self, plan: Plan) -> Plan:
        """The plan of the changed motion."""
        start, end, new_end = self.start / FPS, self.end / FPS, (self.start + self.frames) / FPS
        pieces = [plan.crop(0, start), plan.crop(end, math.inf).shift(new_end), self.wanted.shift(start)]
        lines = [line for piece in pieces for line in piece.lines]
        for line in plan.crop(start, end).shift(start).lines if self.replaces else ():
            if rest := ", ".join(clause for clause in clauses(line.text) if not self.takes(clause)):
                lines.append(line._replace(text=rest))
        return Plan(_joined(lines), plan.prose)

    def takes(self, clause: str) -> bool:
        """What is said of the whole body, such as "walk forward", still holds when only some parts change."""
        moved = parts_moved(clause)
        return self.parts == PART_NAMES or (moved != PART_NAMES and bool(set(moved) & set(self.parts)))


def clauses(text: str) -> list[str]:
    return text.split(", ")


def _joined(lines: list[Line]) -> list[Line]:
    """With the pieces of a line that meet again made one."""
    joined: list[Line] = []
    for line in sorted(lines, key=lambda line: (line.text, line.start)):
        if joined and joined[-1].text == line.text and line.start <= joined[-1].end:
            line = Line(joined[-1].start, max(line.end, joined.pop().end), line.text)
        joined.append(line)
    return sorted(joined)


def frames_in(seconds: Any, name: str) -> int:
    """A length that a caller gave, in frames."""
    if not (isinstance(seconds, Real) and 1 / FPS <= cast(float, seconds) <= MAX_SECONDS):
        raise ValueError(f"{name} must be from {1 / FPS:g} to {MAX_SECONDS} seconds, not {seconds!r}")
    return round(float(seconds) * FPS)


def instructed(
    length: int, shown: Plan, text: str, start: Any, end: Any, parts: Any, insert: Any, delete: bool
) -> Change:
    """The change that `pipe.edit`'s arguments ask of a motion of `length` frames, which does what `shown` says."""
    if (timed := Plan.parse(text)).lines:
        if len(timed.lines) > 1 or timed.prose or start is not None or end is not None:
            raise ValueError("an instruction has one span, in its words or as start and end; for more, edit the plan")
        start, end, text = timed.lines[0]
    first, last = _frame(start, "start", 0, length), _frame(end, "end", length, length)
    if (delete or insert is not None) and parts is not None:
        raise ValueError("time is inserted or deleted for the whole body, so give no parts")
    if insert is not None:
        if delete or end is not None or start is None:
            raise ValueError("to insert time, give its start, and neither an end nor delete")
        frames = frames_in(insert, "the time to insert")
        return Change(
            first, first, frames, wanted=_wanted(text if forbidden(text) is None else at_rest(PART_NAMES), frames)
        )
    if first >= last:
        raise ValueError(f"the span from {first / FPS:g} to {last / FPS:g} s is empty: its end must be after its start")
    if delete:
        if text:
            raise ValueError("deleting time takes no instruction")
        if last - first == length:
            raise ValueError("that would delete the whole clip; give a start or an end")
        return Change(first, last, 0)
    if not text:
        raise ValueError("say what to change: give an instruction, an edited plan, or time to insert or delete")
    if verb := re.match(r"(delete|insert)\b", text, re.IGNORECASE):
        raise ValueError(f"to {verb[1].lower()} time, use the option {verb[1].lower()}; words only say how to move")
    unwanted = forbidden(text)
    named = parts_moved(text if unwanted is None else unwanted) if parts is None else checked_parts(parts)
    change = Change(first, last, last - first, named)
    if forbids_lowering(text):
        # Not to lower an arm is to go on doing what it did.
        earlier = shown.crop(first / FPS - SNIPPET_SECONDS, first / FPS + SNIPPET_SECONDS / 2)
        held = [clause for line in earlier.lines for clause in clauses(line.text) if change.takes(clause)]
        text = ", ".join(clause for clause in dict.fromkeys(held) if not forbids_lowering(f"no {clause}"))
    elif unwanted is not None:
        text = ""
    return Change(first, last, last - first, named, _wanted(text, last - first))


def _wanted(text: str, frames: int) -> Plan:
    return Plan([(0, frames / FPS, text)] if text else [])


def _frame(seconds: Any, name: str, default: int, length: int) -> int:
    if seconds is None:
        return default
    if not isinstance(seconds, Real) or not abs(cast(float, seconds)) <= sys.float_info.max / FPS:
        raise ValueError(f"the {name} must be a time in seconds, not {seconds!r}")
    if float(seconds) < 0 or round(float(seconds) * FPS) > length:
        raise ValueError(f"the {name}, {seconds:g} s, is outside the clip, which runs from 0 to {length / FPS:g} s")
    return round(float(seconds) * FPS)


def differences(old: Plan, new: Plan, length: int, new_length: int | None = None) -> list[Change]:
    """The changes, to be made in order, that take a motion of `length` frames from one plan to another."""
    changes = []
    if retiming := _retiming(old, new, length, new_length):
        changes.append(retiming)
        old, length = retiming.applied_to(old), length + retiming.frames - (retiming.end - retiming.start)
    unshared = _unshared(_held(old), _held(new), length)
    moved = {text: parts_moved(text) for text in {span.text for span in unshared}}
    by_part = [_counts([span for span in unshared if name in moved[span.text]], length) for name in PART_NAMES]
    differing = np.stack(by_part, axis=1) > 0
    edges = np.flatnonzero(np.diff(differing.any(axis=1), prepend=False, append=False))
    for start, end in edges.reshape(-1, 2).tolist():
        parts = tuple(PART_NAMES[index] for index in np.flatnonzero(differing[start:end].any(0)))
        change = Change(start, end, end - start, parts)
        lines = new.crop(start / FPS, end / FPS).lines
        said = [(a, b, ", ".join(filter(change.takes, clauses(text)))) for a, b, text in lines]
        changes.append(Change(start, end, end - start, parts, Plan(line for line in said if line[2])))
    return changes


def _held(plan: Plan) -> list[Line]:
    """Each clause's spans, in frames. Those of one clause do not overlap."""
    return _joined(
        [
            Line(round(start * FPS), round(end * FPS), clause.lower().rstrip("."))
            for start, end, text in plan.lines
            for clause in clauses(text)
        ]
    )


def _unshared(was: list[Line], now: list[Line], frames: int, firsts: tuple[int, int] = (0, 0)) -> list[Line]:
    """The spans in which a clause holds in only one of two plans, within so many frames from each one's first."""
    # Each edge of a clause, in either plan, switches between agreeing and differing, so the sorted edges pair up.
    edges = sorted(
        (span.text, min(max(edge - first, 0), frames))
        for spans, first in zip((was, now), firsts, strict=True)
        for span in spans
        for edge in (span.start, span.end)
    )
    return [Line(a, b, text) for (text, a), (_, b) in zip(edges[::2], edges[1::2], strict=True) if a < b]


def _counts(spans: list[Line], frames: int) -> np.ndarray:
    """(frames,): how many of the spans hold in each."""
    starts, ends = np.array([span[:2] for span in spans], int).reshape(-1, 2).T
    return np.cumsum(np.bincount(starts, minlength=frames + 1) - np.bincount(ends, minlength=frames + 1))[:-1]


def _retiming(old: Plan, new: Plan, length: int, new_length: int | None) -> Change | None:
    """The one insertion or deletion that best explains the new plan's times, if its length calls for one.

    A plan that merely ends sooner may have lost a movement and not time, so later lines must have moved up as well.
    """
    old_end, new_end = min(round(old.end * FPS), length), round(new.end * FPS)
    if new_length is not None:
        growths = [new_length - length]
    elif new_end > length:
        growths = [new_end - length, new_end - old_end]
    else:
        growths = [0, new_end - old_end] if 0 < new_end < old_end else [0]
    was, now, options = _held(old), _held(new), []
    for growth in growths:
        shared = min(length, length + growth)
        ahead = _counts(_unshared(was, now, shared), shared)
        behind = _counts(_unshared(was, now, shared, (length - shared, length + growth - shared)), shared)
        misses = np.r_[0, ahead.cumsum()] + np.r_[behind[::-1].cumsum()[::-1], 0]
        at = shared - int(misses[::-1].argmin())
        if growth >= 0 or new_length is not None or at < new_end:
            options.append((int(misses[at]), abs(growth), growth, at))
    _, _, growth, at = min(options)
    if growth <= 0:
        return Change(at, at - growth, 0) if growth else None
    return Change(at, at, growth, wanted=Plan(new.crop(at / FPS, (at + growth) / FPS).lines))
