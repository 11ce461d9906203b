import json
import shutil

import numpy as np
import pytest

from motionupg.data.dataset import Clip, clip_features, load_prepared, row_clip, save_prepared
from motionupg.formats.audio import pack_audio, unpack_audio

FEATURES = np.random.default_rng(0).normal(size=(30, 263)).astype(np.float32)


def contents(folder):
    return {path.relative_to(folder): path.read_bytes() for path in folder.rglob("*") if path.is_file()}


@pytest.fixture
def saved(tmp_path):
    save_prepared({"test": [Clip("b", FEATURES[:12])], "train": [Clip("a", FEATURES, captions=["é"])]}, tmp_path / "a")
    return tmp_path / "a"


def test_clips_come_back_as_they_were_saved(saved):
    dataset = load_prepared(saved)
    assert list(dataset) == ["train", "test"]
    for row in (dataset["train"][0], dataset["train"].with_format("numpy")[0]):
        np.testing.assert_array_equal(clip_features(row), FEATURES, strict=True)
        assert (row_clip(row).recording, row_clip(row).captions) == ("a", ["é"])


def test_the_files_depend_on_the_clips_alone(saved, tmp_path):
    save_prepared({split: map(row_clip, rows) for split, rows in load_prepared(saved).items()}, tmp_path / "b")
    assert contents(saved) == contents(tmp_path / "b")
    assert not any(str(tmp_path).encode() in data for data in contents(saved).values())


def test_other_features_get_another_fingerprint(saved):
    before = load_prepared(saved)["test"]._fingerprint
    save_prepared({"test": [Clip("b", FEATURES[1:13])]}, saved)
    assert load_prepared(saved)["test"]._fingerprint != before
    assert not (saved / "train").exists()


@pytest.mark.parametrize("features", [FEATURES * np.nan, FEATURES[:, :251], np.zeros((201, 263)), FEATURES[:0]])
def test_a_bad_clip_leaves_the_older_dataset(saved, features):
    before = contents(saved.parent)
    with pytest.raises(ValueError, match="clip bad"):
        save_prepared({"train": [Clip("good", FEATURES), Clip("bad", features)]}, saved)
    assert contents(saved.parent) == before


def test_a_folder_that_holds_anything_else_is_never_replaced(saved):
    (saved / "notes.txt").write_text("mine")
    for out, cause in [(saved, "also holds notes.txt"), (saved.parent, "not a prepared dataset")]:
        with pytest.raises(ValueError, match=cause):
            save_prepared({"train": [Clip("a", FEATURES)]}, out)
    assert (saved / "notes.txt").read_text() == "mine"


def test_a_newer_format_is_refused_by_name(saved):
    (saved / "motionupg.json").write_text(json.dumps({"format_version": 99}))
    with pytest.raises(ValueError, match="format_version 99"):
        load_prepared(saved)


@pytest.mark.parametrize(("file", "name"), [("train/state.json", "data-00000.arrow"), ("dataset_dict.json", "train")])
def test_a_dataset_cannot_name_files_outside_itself(saved, tmp_path, file, name):
    other = shutil.copytree(saved, tmp_path / "other") / file
    (saved / file).write_text(other.read_text().replace(name, (other.parent / name).as_posix()))
    with pytest.raises(ValueError, match="outside"):
        load_prepared(saved)


def test_what_is_no_whole_dataset_is_refused(saved):
    next(saved.glob("train/*.arrow")).write_bytes(b"cut")
    for path, cause in [(saved, "damaged"), (saved.parent, "not a prepared dataset"), (saved / "x", "does not exist")]:
        with pytest.raises(ValueError, match=cause):
            load_prepared(path)


def test_one_split_holds_clips_with_and_without_hands_and_sound(tmp_path):
    wave = np.linspace(-0.5, 0.5, 12000)
    spoken = Clip("a", np.ones((10, 623)), audio=pack_audio(wave), sound="speech")
    save_prepared({"train": [spoken, Clip("b", FEATURES)]}, tmp_path / "a")
    first, second = map(row_clip, load_prepared(tmp_path / "a")["train"].with_format("numpy"))
    assert (first.features.shape, first.sound, second.features.shape, second.audio) == (
        (10, 623),
        "speech",
        (30, 263),
        b"",
    )
    np.testing.assert_allclose(unpack_audio(first.audio), wave, atol=1e-4)


@pytest.mark.parametrize(
    ("samples", "sound", "cause"), [(24000, "music", "lasts 1.5 s"), (36000, "", "music or speech")]
)
def test_audio_must_be_as_long_as_its_clip_and_of_a_known_kind(tmp_path, samples, sound, cause):
    with pytest.raises(ValueError, match=cause):
        save_prepared(
            {"train": [Clip("a", FEATURES, audio=pack_audio(np.zeros(samples)), sound=sound)]}, tmp_path / "a"
        )
