import numpy as np

from motionupg.data.dataset import Clip, save_prepared
from motionupg.data.mixing import load_mixture


def save(folder, **splits):
    clips = {split: [Clip(name, np.zeros((10, 263))) for name in names] for split, names in splits.items()}
    save_prepared(clips, folder)
    return folder


def test_a_recording_that_any_dataset_holds_out_is_not_trained_on(tmp_path):
    first = save(tmp_path / "a", train=["walk", "Run", "M000012", "day1/jump"], test=["01_03", "2_scott_0_1_1"])
    second = save(
        tmp_path / "b",
        train=["walk", "CMU/01/01_03", "KIT/01/01_03", "beat2/2_scott_0_1_1"],
        validation=["run", "humanml/000012", "day2/jump"],
    )
    datasets, dropped = load_mixture([first, second])
    assert [dataset["train"]["id"][:] for dataset in datasets] == [["walk", "day1/jump"], ["walk", "KIT/01/01_03"]]
    assert (dropped, len(datasets[0]["test"]), len(datasets[1]["validation"])) == (4, 2, 3)


def test_a_dataset_with_nothing_left_to_train_on_has_no_train_split(tmp_path):
    datasets, dropped = load_mixture([save(tmp_path / "a", train=["x"], test=["y"]), save(tmp_path / "b", test=["x"])])
    assert ([list(dataset) for dataset in datasets], dropped) == ([["test"], ["test"]], 1)
