import json
import shutil

import numpy as np
import pytest
from takes import rows_of, write_takes

from motionupg.data.dataset import clip_features
from motionupg.data.prepare import prepare

FEATURES = np.random.default_rng(0).normal(size=(60, 263)).astype(np.float32)


@pytest.fixture
def folder(tmp_path):
    folder = tmp_path / "HumanML3D"
    (folder / "new_joint_vecs").mkdir(parents=True)
    (folder / "texts").mkdir()
    for name in ("000001", "M000001", "000002", "000003", "000005"):
        np.save(folder / "new_joint_vecs" / name, FEATURES * (np.nan if name == "000003" else 1))
        (folder / "texts" / f"{name}.txt").write_text("walks#walk/VERB#0.0#0.0\n")
    lines = ["take #1#take/NOUN#nan#nan", "bows#bow/VERB#1.0#9.0", "sits#sit/VERB#1.0#9.0", "no#no/X#2.0#2.0"]
    (folder / "texts" / "000002.txt").write_text("\n".join(lines))
    (folder / "texts" / "000004.txt").write_text("gone#go/VERB#0.0#0.0\n")
    (folder / "train.txt").write_text("000002\r\n000003\r\n")
    (folder / "val.txt").write_text("000001\nM000001\n")
    return folder


def write_json(folder, **files):
    folder.mkdir(exist_ok=True)
    for name, entries in files.items():
        (folder / f"{name}.json").write_text(json.dumps(entries))
    return folder


def test_a_published_folder_keeps_its_features_lists_and_segments(folder, tmp_path):
    summary = prepare(folder, tmp_path / "out")
    rows = rows_of(tmp_path / "out")
    told = {name: (r["split"], r["recording"], r["mirrored"], r["segment"], r["captions"]) for name, r in rows.items()}
    assert told == {
        "000001": ("validation", "000001", False, False, ["walks"]),
        "M000001": ("validation", "000001", True, False, ["walks"]),
        "000002": ("train", "000002", False, False, ["take #1"]),
        "000002:20-60": ("train", "000002", False, True, ["bows"]),
        "000002:20-60~2": ("train", "000002", False, True, ["sits"]),
    }
    np.testing.assert_array_equal(clip_features(rows["M000001"]), FEATURES)
    np.testing.assert_array_equal(clip_features(rows["000002:20-60"]), FEATURES[20:])
    assert sorted(kind for kind, _ in summary.skipped) == ["bad span", "in no split", "no motion", "unreadable file"]


def test_a_folder_with_joints_alone_gets_its_features_computed(folder, tmp_path):
    shutil.rmtree(folder / "new_joint_vecs")
    write_takes(folder / "new_joints", M000001=20)
    prepare(folder, tmp_path / "out")
    row = rows_of(tmp_path / "out")["M000001"]
    assert (row["split"], row["mirrored"], clip_features(row).shape) == ("validation", True, (20, 263))


def test_finemotion_joins_by_id_with_peoples_words_first(folder, tmp_path):
    words = write_json(
        tmp_path / "words",
        BPMSD_human={"000002": [" a  ", "b", "c", "", "e", "f", "extra"], "M000001": []},
        BPMSD_auto={"000002": list("uvwxyz"), "M000001": list("12345"), "000001": [], "999999": ["x"]},
        BPMP_human={"000002": ["One.", "", "Two."], "M000001": ["", "", ""]},
        BPMP_auto={"000002": ["No."], "M000001": ["Auto."]},
    )
    prepare([words, folder], tmp_path / "out")
    rows = {name: (r["snippets"], r["snippets_by"], r["paragraphs"]) for name, r in rows_of(tmp_path / "out").items()}
    assert rows["000002"] == (["a", "b", "c", "", "e", "f"], "human", ["One.", "Two."])
    assert rows["000002:20-60"] == (["c", "", "e", "f"], "human", [])
    assert rows["M000001"] == ([*"12345", ""], "auto", ["Auto."])
    assert rows["000001"] == ([], "", [])


def test_finemotion_alone_or_cut_off_is_refused(folder, tmp_path):
    words = write_json(tmp_path / "words", BPMSD_auto={"000001": ["a"]})
    with pytest.raises(ValueError, match="describes HumanML3D clips, and no source has them"):
        prepare(words, tmp_path / "out")
    (words / "BPMSD_auto.json").write_text('{"000001": ["a')
    with pytest.raises(ValueError, match="cut off"):
        prepare([folder, words / "BPMSD_auto.json"], tmp_path / "out")


def test_the_real_samples_join_without_split_lists(shared, tmp_path):
    prepare([shared / "humanml3d", shared / "finemotion"], tmp_path / "out")
    rows = rows_of(tmp_path / "out")
    assert {name: len(row["snippets"]) for name, row in rows.items()} == {"012314": 17, "000612": 20}
    assert "train" in {row["split"] for row in rows.values()}
    published = np.load(shared / "humanml3d" / "new_joint_vecs" / "012314.npy")
    np.testing.assert_array_equal(clip_features(rows["012314"]), published)


def test_every_real_caption_is_kept_or_reported(shared, tmp_path):
    texts = shutil.copytree(shared / "humanml3d" / "texts", tmp_path / "in" / "texts")
    (texts.parent / "new_joint_vecs").mkdir()
    for path in texts.iterdir():
        np.save(texts.parent / "new_joint_vecs" / path.stem, np.zeros((199, 263)))
    summary = prepare([texts.parent, shared / "finemotion"], tmp_path / "out")
    rows = rows_of(tmp_path / "out")
    lines = sum(len(path.read_text(encoding="utf-8").splitlines()) for path in texts.iterdir())
    assert sum(len(row["captions"]) for row in rows.values()) + len(summary.skipped) == lines
    assert all("not after the start" in message for _, message in summary.skipped)
    assert not any("#" in caption for row in rows.values() for caption in row["captions"])
