"""The best, the median and the worst sample of a run."""

from typing import Any, NamedTuple

import numpy as np

from motionupg.evaluation.repeat import Repeat, Results


class Shown(NamedTuple):
    facts: dict[str, Any]
    joints: np.ndarray
    real: np.ndarray


def showcase(repeat: Repeat, results: Results) -> list[Shown]:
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
    for rank, index in {"best": order[0], "median": order[len(order) // 2], "worst": order[-1]}.items():
        sample = repeat.samples[index]
        facts = {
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
