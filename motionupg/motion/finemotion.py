"""FineMotion's template, which writes a clip's snippets as one text."""

import re
from collections.abc import Sequence

MOTIONLESS = "<Motionless>"
SEPARATOR = "<SEP>"
EMPTY = "<EMPTY>"


def to_template(snippets: Sequence[str]) -> str:
    """Join one text for each 0.5 s. A blank snippet is `<Motionless>`; no snippets at all are `<EMPTY>`."""
    return f" {SEPARATOR} ".join(" ".join(text.split()) or MOTIONLESS for text in snippets) or EMPTY


def from_template(text: str) -> list[str]:
    """The snippets of a template, whose markers may be in any letter case."""
    if text.strip().upper() in ("", EMPTY):
        return []
    snippets = (" ".join(piece.split()) for piece in re.split(SEPARATOR, text, flags=re.IGNORECASE))
    return ["" if snippet.lower() == MOTIONLESS.lower() else snippet for snippet in snippets]
