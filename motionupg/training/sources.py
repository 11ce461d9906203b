"""The data of a run: one prepared dataset, or several mixed by weight."""

import os
from pathlib import Path

import numpy as np
from datasets import Dataset, concatenate_datasets

from motionupg.data.dataset import load_prepared
from motionupg.data.mixing import load_mixture
from motionupg.inference.cards import describe_clips, public_name
from motionupg.training.arguments import DataArguments
from motionupg.training.takes import cached_takes


class TrainingData:
    """train, validation: the clips of all datasets, one after another; validation is None if none has any."""

    def __init__(self, args: DataArguments) -> None:
        if not args.dataset:
            raise ValueError("name a dataset with --dataset; `motionupg prepare` makes one")
        datasets, dropped = load_mixture(args.dataset)
        if dropped and os.environ.get("RANK", "0") == "0":
            print(f"Dropped {dropped:,} training clips whose recording, or its mirror, is held out in some dataset.")
        for path, dataset in zip(args.dataset, datasets, strict=True):
            if "train" not in dataset:
                raise ValueError(f"{path} has no training clips")
        self.paths, self.mirror, self.shares = args.dataset, args.mirror, args.dataset_weights
        self._splits = [dataset["train"] for dataset in datasets]
        self.train = _joined(self._splits)
        held_out = [dataset["validation"] for dataset in datasets if "validation" in dataset]
        self.validation = _joined(held_out) if held_out else None
        self.described = [
            describe_clips(public_name(p), rows) for p, rows in zip(self.paths, self._splits, strict=True)
        ]

    def mix_in(self, path: Path, share: float, name: str) -> None:
        """Add a dataset's training clips, to be drawn for this share of all examples."""
        shares = np.array(self.shares or list(map(len, self._splits)))
        self.shares = [*(shares / shares.sum() * (1 - share)).tolist(), share]
        self._splits.append(load_prepared(path)["train"])
        self.train = _joined(self._splits)
        self.described.append(describe_clips(name, self._splits[-1]))

    def weights(self, takes: Dataset, sizes: np.ndarray) -> np.ndarray:
        """How often to draw each take of the training clips: by its size, scaled to its dataset's share."""
        if self.shares is None:
            return sizes
        owners = np.cumsum(list(map(len, self._splits))).searchsorted(takes.data["clip"].to_numpy(), side="right")
        return sizes * (np.array(self.shares) / np.bincount(owners, sizes))[owners]

    def fingerprint(self) -> str:
        return " ".join(rows._fingerprint for rows in self._splits)

    def has_sound(self) -> bool:
        return any(self.train.select_columns("sound")[:]["sound"])

    def has_hands(self) -> bool:
        return bool(cached_takes(self.train, self.mirror).data["hands"].to_numpy().any())


def _joined(splits: list[Dataset]) -> Dataset:
    return splits[0] if len(splits) == 1 else concatenate_datasets(splits)
