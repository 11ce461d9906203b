"""Whole takes with their sound, put together again from the clips that they were cut into."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from motionupg.body.features import HAND_LAYOUT, features_to_joints
from motionupg.body.rotations import X, Z, turn_about_y
from motionupg.body.skeleton import FPS, Joint
from motionupg.body.transforms import facing, start_at_origin
from motionupg.data.dataset import clip_features
from motionupg.evaluation.clips import MIN_FRAMES, fixed_part
from motionupg.formats.audio import FRAME_SAMPLES, MAX_AUDIO_SECONDS, unpack_audio

MAX_FRAMES = MAX_AUDIO_SECONDS * FPS


@dataclass(frozen=True, eq=False)
class Recording:
    """`rows` of `split`, read only when asked for, since a dataset's takes may not fit in memory together."""

    id: str
    split: Any
    rows: Sequence[int]
    frames: int
    hands: bool

    def joints(self) -> np.ndarray:
        pieces: list[np.ndarray] = []
        for row in self.rows:
            piece = start_at_origin(features_to_joints(clip_features(self.split[row])))
            if pieces:
                # Each clip was moved to the origin, so it goes where the one before was heading.
                ahead = 3 * pieces[-1][-1] - 3 * pieces[-1][-2] + pieces[-1][-3]
                piece = turn_about_y(piece, facing(ahead)) + ahead[Joint.PELVIS] * (X + Z)
            pieces.append(piece)
        return np.concatenate(pieces, dtype=np.float32)[: self.frames]

    def wave(self) -> np.ndarray:
        pieces = [unpack_audio(self.split[row]["audio"]) for row in self.rows]
        return np.concatenate(pieces)[: self.frames * FRAME_SAMPLES]


def recordings(split: Any, sound: str, limit: int | None = None) -> list[Recording]:
    """Those of 2 s or more with this kind of sound. A clip that was dropped from a take leaves two."""
    names = ["id", "recording", "start", "frames", "excerpt", "segment", "mirrored", "sound"]
    runs: list[list[dict[str, Any]]] = []
    for index, row in enumerate(split.select_columns(names).with_format(None).to_list()):
        if row["sound"] == sound and not (row["segment"] or row["mirrored"]):
            if not (runs and _continues(runs[-1][-1], row)):
                runs.append([])
            runs[-1].append(row | {"index": index})
    runs = [run for run in runs if sum(row["frames"] for row in run) >= MIN_FRAMES]
    return [_recording(split.with_format("numpy"), runs[index]) for index in fixed_part(np.arange(len(runs)), limit)]


def _continues(last: dict[str, Any], row: dict[str, Any]) -> bool:
    follows = abs((row["start"] - last["start"]) * FPS - last["frames"]) < 0.01
    return follows and last["excerpt"] and row["excerpt"] and last["recording"] == row["recording"]


def _recording(split: Any, run: list[dict[str, Any]]) -> Recording:
    first, frames = run[0], min(sum(row["frames"] for row in run), MAX_FRAMES)
    hands = len(split.data["features"][first["index"]]) == first["frames"] * HAND_LAYOUT.width
    name = first["recording"] if len(run) > 1 else first["id"]
    return Recording(name, split, [row["index"] for row in run], frames, hands)
