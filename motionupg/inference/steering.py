"""Text over sound: the plan that the model wrote for a sound, changed to do what the user's words say."""

from collections.abc import Iterator

from motionupg.motion.instructions import parts_acting
from motionupg.motion.plan import Line, Plan


def wishes(caption: str, plan: Plan, seconds: float) -> Plan:
    """The user's words as timed lines. Those without a time hold throughout."""
    return Plan([*((0, seconds, text) for text in (caption, plan.prose) if text), *plan.lines])


def steer(plan: Plan, wanted: Plan) -> Plan:
    """While a wanted line holds, it takes the place of whatever the plan says of the same body parts."""
    lines = list(plan.lines)
    for wish in wanted.lines:
        lines = [piece for line in lines for piece in _giving_way(line, wish)]
    return Plan([*lines, *wanted.lines], plan.prose)


def _giving_way(line: Line, wish: Line) -> Iterator[Line]:
    taken = set(parts_acting(wish.text))
    rest = ", ".join(clause for clause in line.text.split(", ") if not taken & set(parts_acting(clause)))
    start, end = max(line.start, wish.start), min(line.end, wish.end)
    if start >= end or rest == line.text:
        yield line
        return
    pieces = (Line(line.start, start, line.text), Line(start, end, rest), Line(end, line.end, line.text))
    yield from (piece for piece in pieces if piece.text and piece.start < piece.end)
