"""Is it copying? The distance from a motion to the nearest stretch of the training set, in joint space."""

from collections.abc import Iterable
from typing import Any

import numpy as np
import torch
from numpy.lib.stride_tricks import sliding_window_view

from motionupg.body.feature_edits import mirror_features
from motionupg.body.features import LAYOUT, body_features
from motionupg.body.skeleton import Joint
from motionupg.data.dataset import clip_features
from motionupg.evaluation.metrics import require

POSES = 7
GAP = 5
SPAN = (POSES - 1) * GAP + 1
ENDS = [Joint.HEAD, Joint.LEFT_WRIST, Joint.RIGHT_WRIST, Joint.LEFT_ANKLE, Joint.RIGHT_ANKLE]
COLUMNS = LAYOUT.columns(ENDS, ["positions"])


def _stretches(features: np.ndarray) -> np.ndarray:
    """The head, wrists and ankles, as the body sees them, in seven poses 0.25 s apart, from each frame with room."""
    return sliding_window_view(body_features(features)[:, COLUMNS], SPAN, axis=0)[..., ::GAP]


class TrainingBank:
    """Every fifth stretch of the training set. A query tries five starts in a row, so that a copy meets its source."""

    def __init__(self, clips: Iterable[np.ndarray], device: str = "cpu") -> None:
        stretches = [_stretches(clip)[::GAP].copy() for clip in clips if len(clip) >= SPAN]
        require("the distance to the training set", len(stretches), 1, "training clips of 2 s or more")
        self.rows = torch.from_numpy(np.concatenate(stretches)).flatten(1).to(device)
        self.half_norms = self.rows.square().sum(dim=1) / 2

    @classmethod
    def of(cls, split: Any, device: str = "cpu") -> "TrainingBank":
        # A segment is part of a recording that is there whole, and mirrors are tried by the query.
        rows = split.with_format("numpy").select_columns(["features", "frames", "segment", "mirrored"])
        return cls((clip_features(row) for row in rows if not (row["segment"] or row["mirrored"])), device)

    def distance(self, features: np.ndarray) -> float:
        """Millimetres a joint (RMS) to the nearest stretch or its mirror, averaged over start, middle and end."""
        starts = np.linspace(0, len(features) - SPAN - GAP + 1, 3).astype(int)[:, None] + np.arange(GAP)
        both = np.concatenate([_stretches(side)[starts] for side in (features, mirror_features(features))], axis=1)
        queries = torch.from_numpy(both).flatten(2).flatten(0, 1).to(self.rows)
        nearest = self.rows[torch.addmm(self.half_norms, queries, self.rows.T, alpha=-1).min(dim=1).indices]
        distances = (queries - nearest).norm(dim=1).view(len(starts), -1).amin(dim=1)
        return float(1000 * distances.mean() / np.sqrt(POSES * len(ENDS)))
