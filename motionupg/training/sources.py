"""The data of a run: one prepared dataset, or several mixed by weight."""

from pathlib import Path

import numpy as np
from datasets import Dataset, concatenate_datasets

from motionupg.body.features import LAYOUT
from motionupg.data.dataset import Clip, save_prepared
from motionupg.data.mixing import load_mixture
from motionupg.inference.pipeline import load_pipeline
from motionupg.training.arguments import DataArguments

DEMO_PROMPTS = (
    "a person walks forward",
    "a person walks backwards",
    "a person runs",
    "a person jumps",
    "a person waves with the right hand",
    "a person crouches down",
)


class TrainingData:
    """train, validation: the clips of all datasets, one after another; validation is None if none has any."""

    def __init__(self, args: DataArguments) -> None:
        if not args.dataset:
            raise ValueError("name a dataset with --dataset; `motionupg prepare` makes one")
        datasets, dropped = load_mixture(args.dataset)
        if dropped:
            print(f"Dropped {dropped:,} training clips whose recording, or its mirror, is held out in some dataset.")
        for path, dataset in zip(args.dataset, datasets, strict=True):
            if "train" not in dataset:
                raise ValueError(f"{path} has no training clips")
        self.paths, self.mirror = args.dataset, args.mirror
        self.train = _joined([dataset["train"] for dataset in datasets])
        held_out = [dataset["validation"] for dataset in datasets if "validation" in dataset]
        self.validation = _joined(held_out) if held_out else None
        self._shares = args.dataset_weights
        self._owners = np.repeat(np.arange(len(datasets)), [len(dataset["train"]) for dataset in datasets])

    def weights(self, takes: Dataset, sizes: np.ndarray) -> np.ndarray:
        """How often to draw each take of the training clips: by its size, scaled to its dataset's share."""
        if self._shares is None:
            return sizes
        owners = self._owners[takes.data["clip"].to_numpy()]
        return sizes * (np.array(self._shares) / np.bincount(owners, sizes))[owners]

    def has_sound(self) -> bool:
        return any(self.train["sound"][:])

    def has_hands(self) -> bool:
        return any(
            (np.diff(batch["features"].combine_chunks().offsets) > LAYOUT.width * batch["frames"].to_numpy()).any()
            for batch in self.train.with_format("arrow").iter(256)
        )


def _joined(splits: list[Dataset]) -> Dataset:
    return splits[0] if len(splits) == 1 else concatenate_datasets(splits)


def write_demo_dataset(out: Path, each: int = 5) -> None:
    """A few clips that the starter makes, for trying the recipes with no data."""
    motions = load_pipeline("starter")(DEMO_PROMPTS * each, duration=4, seed=0)
    clips = [Clip(f"demo{index}", motion.features, captions=[motion.caption]) for index, motion in enumerate(motions)]
    save_prepared({"validation": clips[: len(DEMO_PROMPTS)], "train": clips[len(DEMO_PROMPTS) :]}, out)
