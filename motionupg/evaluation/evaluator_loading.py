"""Finding the evaluator to use."""

from pathlib import Path

from motionupg.data.dataset import load_prepared, locate_dataset
from motionupg.evaluation.evaluator import Evaluator
from motionupg.evaluation.evaluator_training import train_evaluator
from motionupg.evaluation.metrics import TooFewClips
from motionupg.evaluation.standard_evaluator import StandardEvaluator
from motionupg.evaluation.trained_evaluator import CONFIG, TrainedEvaluator
from motionupg.model.loading import choose_device

FOLDER = "evaluator"


def load_evaluator(folder: str | Path, device: str | None = None) -> Evaluator:
    """A trained evaluator's folder, or one that holds the files of HumanML3D's."""
    if not Path(folder).is_dir():
        raise ValueError(f"the evaluator {folder} is not a folder")
    trained = (Path(folder) / CONFIG).exists()
    return (TrainedEvaluator.load(folder) if trained else StandardEvaluator(folder)).to(choose_device(device))


def dataset_evaluator(dataset: str | Path, device: str | None = None) -> Evaluator:
    """The evaluator in a prepared dataset's folder. It is trained and saved there if it is missing or stale."""
    device, folder, splits = choose_device(device), locate_dataset(dataset) / FOLDER, load_prepared(dataset)
    if "train" not in splits:
        raise TooFewClips("training an evaluator needs a train split, which the dataset lacks")
    if folder.exists():
        evaluator = TrainedEvaluator.load(folder)
        if evaluator.config.trained_on == splits["train"]._fingerprint:
            return evaluator.to(device)
    evaluator = train_evaluator(splits, device)
    evaluator.save(folder)
    return evaluator
