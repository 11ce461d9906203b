"""Facts about a motion, measured on its joints."""

import re
from collections.abc import Iterable
from typing import NamedTuple

import numpy as np

from motionupg.describing.atomic_clues import atomic_clues
from motionupg.describing.clues import Activity, whole_body_clues
from motionupg.describing.kinds import ATOMIC, GROUPS, KINDS, kind_name
from motionupg.describing.limb_clues import arm_clues, leg_clues
from motionupg.describing.measurements import Measurements
from motionupg.describing.states import STATES, states_from

_RUN = re.compile("1+")


class Fact(NamedTuple):
    """One of `KINDS`, which holds from snippet `start` up to, but not in, snippet `end`."""

    kind: str
    start: int
    end: int


def measure(joints: np.ndarray, detailed: bool = False) -> list[Fact]:
    """joints: (frames, 22, 3), metres, 20 fps -> facts in time order; with `detailed`, every atomic operator too."""
    body = Measurements(joints)
    states = states_from(body)
    doing = Activity(body, states)
    clues = whole_body_clues(body, doing) | arm_clues(body, doing) | leg_clues(body, doing)
    if detailed:
        clues |= atomic_clues(body, doing)

    # A set of snippets is an integer with one bit for each, which makes a hundred small rules cheap.
    unsaid = {
        (column, value): _bits(states[:, column] == value)
        for column, values in enumerate(STATES.values())
        for value in range(len(values))
    }
    facts = []
    for group, families in GROUPS.items():
        for family in families if detailed or group != ATOMIC else ():
            clue, found = clues.get(family.name), {}
            for index, side in enumerate(family.sides[:2]):
                claims = KINDS[kind_name(family.name, side)].states
                holds = (1 << body.count) - 1
                for claim in claims:
                    holds &= unsaid[claim]
                if holds and clue is not None:
                    holds &= _bits(clue if clue.ndim == 1 else clue[:, index % clue.shape[1]])
                found[side] = holds = _lasting(holds, family.least)
                for claim in claims:
                    unsaid[claim] &= ~holds
            if "both" in family.sides:
                both = found["left"] & found["right"]
                found = {side: holds & ~both for side, holds in found.items()} | {"both": both}
            for side, holds in found.items():
                if holds:
                    name = kind_name(family.name, side)
                    facts += [Fact(name, *run.span()) for run in _RUN.finditer(f"{holds:b}"[::-1])]
    return sorted(facts, key=lambda fact: fact[1:])


def crop_facts(facts: Iterable[Fact], start: int, end: int) -> list[Fact]:
    """The facts of snippets `start` up to `end`, counted from `start`."""
    cropped = (Fact(kind, max(a, start) - start, min(b, end) - start) for kind, a, b in facts)
    return [fact for fact in cropped if fact.start < fact.end]


def _bits(holds: np.ndarray) -> int:
    return int.from_bytes(np.packbits(holds, bitorder="little").tobytes(), "little")


def _lasting(holds: int, least: int) -> int:
    """Without the runs that are shorter than `least`."""
    for _ in range(least - 1):
        holds &= holds >> 1
    for _ in range(least - 1):
        holds |= holds << 1
    return holds
