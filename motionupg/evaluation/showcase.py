"""The best, the median and the worst sample of a run."""

from typing import Any, NamedTuple

import numpy as np

from motionupg.body.skeleton import FPS
from motionupg.evaluation.hearing import SHOWN_FRAMES, Hearing
from motionupg.evaluation.jobs import Results
from motionupg.evaluation.repeat import Repeat


class Shown(NamedTuple):
    facts: dict[str, Any]
    joints: np.ndarray
    real: np.ndarray
    wave: np.ndarray | None = None


def showcase(repeat: Repeat, results: Results) -> list[Shown]:
    heard = (shown for hearing in repeat.hearings.values() for shown in _with_sound(hearing, results))
    return [*_without_sound(repeat, results), *heard]


def _ranked(order: np.ndarray) -> dict[str, int]:
    return {"best": order[0], "median": order[len(order) // 2], "worst": order[-1]} if len(order) else {}


def _with_sound(hearing: Hearing, results: Results) -> list[Shown]:
    """The start of each, ranked by its timing."""
    row = hearing.generated[-1]
    arrays = results[hearing.task(row)]
    frames = np.minimum([take.frames for take in hearing.takes], SHOWN_FRAMES) * arrays["finite"]
    joints, timing, shown = np.split(arrays["joints"], frames.cumsum()), arrays["timing"], []
    for rank, index in _ranked(np.argsort(-timing, kind="stable")[: np.isfinite(timing).sum()]).items():
        take = hearing.takes[index]
        facts = {
            "section": hearing.section,
            "rank": rank,
            "row": row,
            "by": hearing.timing,
            "value": float(timing[index]),
            "clip": take.id,
            "caption": "",
            "plan": str(arrays["plans"][index]),
            "duration": take.frames / FPS,
        }
        shown.append(Shown(facts, joints[index], take.joints()[:SHOWN_FRAMES], take.wave()))
    return shown


def _without_sound(repeat: Repeat, results: Results) -> list[Shown]:
    """Of the headline row if it was run. They are ranked by distance to the caption if known, or else to the clip."""
    row = next((row for row in (repeat.protocol.headline, "plan_alone", "reconstruction") if row in results), None)
    if row is None or not results[row]["finite"].any():
        return []
    arrays = results[row]
    if row in repeat.rows.get("text_to_motion", ()):
        by, errors = "mm_dist", np.linalg.norm(results["references"]["texts"] - arrays["embeddings"], axis=1)
    else:
        by, errors = "root_error_mm", arrays["root_error_mm"]
    order = np.argsort(errors, kind="stable")[: arrays["finite"].sum()]
    joints = np.split(arrays["joints"], np.cumsum([sample.frames for sample in repeat.samples]))
    shown = []
    for rank, index in _ranked(order).items():
        sample = repeat.samples[index]
        facts = {
            "section": None,
            "rank": rank,
            "row": row,
            "by": by,
            "value": float(errors[index]),
            "clip": sample.clip.id,
            "caption": sample.caption,
            "plan": str(arrays["plans"][index]),
            "duration": sample.duration,
            "seed": sample.seed,
        }
        shown.append(Shown(facts, joints[index], sample.joints))
    return shown
