"""Several prepared datasets together, with nothing trained on that any of them holds out."""

import re
import unicodedata
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from motionupg.data.aistpp import AISTPP_NAME
from motionupg.data.beat2 import BEAT2_NAME
from motionupg.data.dataset import load_prepared

if TYPE_CHECKING:
    from datasets import DatasetDict

# Names that say which performance this is, in whatever folder it lies.
_PUBLIC_NAMES = (
    rf"(?:.*/)?({BEAT2_NAME}|{AISTPP_NAME}|finedance/\d+)",
    # HumanML3D, alone or within Motion-X. M marks a mirror.
    r"(?:.*humanml[^/]*/)?m?(\d{6})",
    # CMU, within AMASS.
    r"(?:.*/)?cmu/[^/]+/(\d+_\d+)",
)
_PUBLIC_NAME = re.compile("|".join(_PUBLIC_NAMES), re.IGNORECASE)


def load_mixture(paths: Sequence[str | Path]) -> tuple[list["DatasetDict"], int]:
    """The datasets, and how many training clips were dropped because their recording or its mirror is held out.

    A dataset that loses all its training clips has no train split.
    """
    datasets = [load_prepared(path) for path in paths]
    held_out = {
        recording_key(recording)
        for dataset in datasets
        for split, rows in dataset.items()
        if split != "train"
        for recording in rows["recording"][:]
    }
    dropped = 0
    for dataset in datasets:
        if "train" not in dataset:
            continue
        recordings = dataset["train"]["recording"][:]
        kept = [index for index, recording in enumerate(recordings) if recording_key(recording) not in held_out]
        dropped += len(recordings) - len(kept)
        if not kept:
            del dataset["train"]
        elif len(kept) < len(recordings):
            dataset["train"] = dataset["train"].select(kept, keep_in_memory=True)
    return datasets, dropped


def recording_key(recording: str) -> str:
    """Equal for two names of one performance, or of a performance and its mirror."""
    name = unicodedata.normalize("NFKC", recording).casefold()
    match = _PUBLIC_NAME.fullmatch(name)
    return next(filter(None, match.groups())) if match else name
