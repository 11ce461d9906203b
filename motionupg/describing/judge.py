"""A language model's scores for descriptions, on MotionUPG's five criteria."""

import re
from collections.abc import Iterable
from dataclasses import dataclass, field, replace

import numpy as np

from motionupg.describing.chat import Chat, Message
from motionupg.describing.describe import describe
from motionupg.describing.frames import LEGEND, frame_sheet
from motionupg.describing.prompts import CRITERIA, JUDGE
from motionupg.describing.writer import Writer
from motionupg.motion.motion import Motion

METHODS = {"without operators": False, "with operators": True}


@dataclass
class Comparison:
    """Scores of the clips for which both methods wrote a description and the judge scored both."""

    judge_sees: bool
    scores: dict[str, list[list[float]]] = field(default_factory=lambda: {method: [] for method in METHODS})
    unwritten: int = 0
    unscored: int = 0

    def __str__(self) -> str:
        width = max(map(len, METHODS))
        rows = ["  ".join([" " * width, *(name.rjust(12) for name in CRITERIA)])]
        for method, scores in self.scores.items():
            errors = np.std(scores, axis=0) / np.sqrt(max(1, len(scores) - 1))
            cells = [f"{mean:.2f} +- {error:.2f}" for mean, error in zip(np.mean(scores, axis=0), errors, strict=True)]
            aligned = (cell.rjust(max(12, len(name))) for cell, name in zip(cells, CRITERIA, strict=True))
            rows.append("  ".join([method.ljust(width), *aligned]))
        rows.append(
            f"Mean and standard error over {len(scores)} clips. Left out: {self.unwritten} with no accepted "
            f"description, {self.unscored} that the judge did not score."
        )
        if not self.judge_sees:
            rows.append("The judge cannot see, so its evidence was the operators' plan, which favours that method.")
        return "\n".join(rows)


def score(judge: Chat, motion: Motion, description: str, attempts: int = 3) -> list[float] | None:
    """A score from 1 to 10 for each of `CRITERIA`, or None if the judge never gives all five."""
    picture = frame_sheet(motion.joints) if judge.sees else None
    evidence = LEGEND if judge.sees else f"Measured from the motion:\n{describe(motion) or 'no movement'}"
    messages = [Message("system", JUDGE), Message("user", f"{evidence}\n\nDescription: {description}", picture)]
    for attempt in range(attempts):
        reply = judge(messages, seed=attempt, temperature=0.7 if attempt else 0.0, max_tokens=120).lower()
        found = [re.findall(rf"{name.replace(' ', '.')}[a-z ]*[^\w\n]+(\d+(?:\.\d+)?)", reply) for name in CRITERIA]
        if all(numbers and 1 <= float(numbers[-1]) <= 10 for numbers in found):
            return [float(numbers[-1]) for numbers in found]
    return None


def compare(writer: Writer, judge: Chat, motions: Iterable[Motion]) -> Comparison:
    """Describe each motion with and without the operators. The judge is not told which is which."""
    writer = replace(writer, count=1)
    result = Comparison(judge.sees)
    for motion in motions:
        texts = [writer.write(motion, operators=operators).descriptions for operators in METHODS.values()]
        if not all(texts):
            result.unwritten += 1
            continue
        scores = [marks for (text,) in texts if (marks := score(judge, motion, text))]
        if len(scores) < len(METHODS):
            result.unscored += 1
            continue
        for method, marks in zip(METHODS, scores, strict=True):
            result.scores[method].append(marks)
    if not any(result.scores.values()):
        raise ValueError(
            f"no clip was scored: the writer failed on {result.unwritten} and the judge on {result.unscored}; "
            "use larger models"
        )
    return result
