"""The dataset of a run."""

from pathlib import Path

from datasets import DatasetDict

from motionupg.data.dataset import Clip, load_prepared, save_prepared
from motionupg.inference.pipeline import load_pipeline

DEMO_PROMPTS = (
    "a person walks forward",
    "a person walks backwards",
    "a person runs",
    "a person jumps",
    "a person waves with the right hand",
    "a person crouches down",
)


def load_training_data(path: str | None) -> DatasetDict:
    if path is None:
        raise ValueError("name a dataset with --dataset; `motionupg prepare` makes one")
    dataset = load_prepared(path)
    if "train" not in dataset:
        raise ValueError(f"{path} has no training clips, only {' and '.join(dataset)}")
    return dataset


def write_demo_dataset(out: Path, each: int = 5) -> None:
    """A few clips that the starter makes, for trying the recipes with no data."""
    motions = load_pipeline("starter")(DEMO_PROMPTS * each, duration=4, seed=0)
    clips = [Clip(f"demo{index}", motion.features, captions=[motion.caption]) for index, motion in enumerate(motions)]
    save_prepared({"validation": clips[: len(DEMO_PROMPTS)], "train": clips[len(DEMO_PROMPTS) :]}, out)
