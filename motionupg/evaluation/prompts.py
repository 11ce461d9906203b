"""Sets of prompts and plans, and the verdict on whether a motion obeys one."""

import json
from collections.abc import Sequence
from dataclasses import dataclass
from importlib.resources import files
from typing import Any, NamedTuple

import numpy as np

from motionupg.body.skeleton import BODY_JOINT_COUNT, FPS
from motionupg.evaluation.checks import CHECKS, SIGN, other, stands_still
from motionupg.evaluation.protocol import PROMPT_SETS, check_choices

# Seconds by which an action may spill out of its span, and by which it may start early.
SLACK = 0.25
EARLY = 0.75
# The named side must lead the other by this share of the pass mark, so that using both or neither is no success.
SIDE_LEAD = 0.2
SHORTEST = FPS // 2


@dataclass(frozen=True)
class Expectation:
    check: str
    side: str = ""
    span: Sequence[float] | None = None

    def amount(self, joints: np.ndarray, side: str | None = None) -> float:
        if len(joints) < SHORTEST:
            return 0.0
        sides = list(SIGN) if self.side == "both" else [side or self.side]
        return min(CHECKS[self.check](joints, one) for one in sides)

    def during(self, joints: np.ndarray) -> np.ndarray:
        if self.span is None:
            return joints
        # Stillness must hold throughout where an action need only occur, so its slack goes inwards.
        slack = -SLACK if CHECKS[self.check] is stands_still else SLACK
        return joints[max(0, round((self.span[0] - slack) * FPS)) : round((self.span[1] + slack) * FPS)]

    def met(self, joints: np.ndarray) -> bool:
        before = joints[: max(0, round((self.span[0] - EARLY) * FPS)) if self.span else 0]
        return self.amount(self.during(joints)) >= 1 > self.amount(before)

    def on_its_side(self, joints: np.ndarray) -> bool:
        joints = self.during(joints)
        return self.amount(joints) > max(self.amount(joints, other(self.side)), 0) + SIDE_LEAD


class Verdict(NamedTuple):
    obeys: bool
    named_side: bool | None  # None where the item names no side


@dataclass(frozen=True)
class Item:
    duration: float
    expect: Sequence[Expectation]
    prompt: str = ""
    plan: str = ""
    in_order: bool = False

    @property
    def text(self) -> str:
        return " | ".join(filter(None, [self.prompt, *self.plan.splitlines()]))

    def judge(self, joints: np.ndarray) -> Verdict:
        """joints: (frames, 22 or 52, 3), metres. A motion with a NaN fails."""
        finite, joints = bool(np.isfinite(joints).all()), joints[:, :BODY_JOINT_COUNT]
        sided = [one for one in self.expect if one.side in SIGN]
        obeys = finite and all(one.met(joints) for one in self.expect) and (not self.in_order or self._ordered(joints))
        return Verdict(obeys, (finite and all(one.on_its_side(joints) for one in sided)) if sided else None)

    def _ordered(self, joints: np.ndarray) -> bool:
        first, second = self.expect
        cuts = range(SHORTEST, len(joints), FPS // 4)
        return any(first.amount(joints[:cut]) >= 1 and second.amount(joints[cut:]) >= 1 for cut in cuts)


def load_items(name: str) -> list[Item]:
    check_choices("prompt set", [name], PROMPT_SETS)
    rows = json.loads((files("motionupg.evaluation") / f"prompts_{name}.json").read_text(encoding="utf-8"))["items"]
    return [Item(**{**row, "expect": [Expectation(**one) for one in row["expect"]]}) for row in rows]


def rates(verdicts: Any) -> dict[str, float]:
    """The share of verdicts that obey and, if any names a side, the share of those that use it."""
    obeys, named_side = np.array(verdicts, dtype=float).T
    sided = named_side[~np.isnan(named_side)]
    return {"obeys": float(obeys.mean()), **({"named_side": float(sided.mean())} if len(sided) else {})}
