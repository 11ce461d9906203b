import json
import shutil
import subprocess
import sys

import numpy as np
import pytest
import soundfile
from takes import gliding, rows_of, write_takes

from motionupg.body.features import LAYOUT, features_to_joints
from motionupg.data.cutting import even_pieces
from motionupg.data.dataset import clip_features
from motionupg.data.prepare import prepare
from motionupg.data.splits import drawn_split
from motionupg.motion.motion import Motion


@pytest.fixture
def source(tmp_path):
    return write_takes(tmp_path / "my takes", a=40)


def prepared(*sources, **options):
    out = sources[0].parent / "out"
    summary = prepare(sources, out, **options)
    return rows_of(out), summary


def write_rows(folder, *rows):
    (folder / "metadata.jsonl").write_text("\n".join(json.dumps(row) for row in rows))


def source_frames(row):
    """Which frames of a gliding take a row holds, read from their speed."""
    return np.round(clip_features(row)[:, LAYOUT.travel][:, 1] * 1e4).astype(int).tolist()


def test_pieces_cover_a_take_evenly_and_start_on_snippets():
    for frames in range(10, 2500):
        starts, ends = np.array(list(even_pieces(frames))).T
        assert [*starts, frames] == [0, *ends]
        assert len(starts) == -(-frames // 200)
        assert max(ends - starts) <= 200 and np.ptp(ends - starts) < 20 and not (starts % 10).any()


def test_a_long_take_is_cut_with_its_snippets(source):
    write_takes(source, a=445)
    snippets = [str(index) for index in range(45)]
    write_rows(source, {"file_name": "a.npy", "caption": "glides on", "snippets": snippets, "paragraphs": ["All."]})
    rows, summary = prepared(source)
    assert list(rows) == ["a:0-150", "a:150-300", "a:300-445"]
    middle = rows["a:150-300"]
    assert source_frames(middle) == list(range(150, 300))
    assert (middle["start"], middle["snippets"], middle["paragraphs"]) == (7.5, snippets[15:30], [])
    assert (middle["captions"], middle["excerpt"], middle["segment"]) == (["glides on"], True, False)
    tally = summary.splits["train"]
    assert (tally.clips, tally.captions, tally.coarse_words, tally.fine_words) == (3, 1, 2, 45)
    assert tally.hours == pytest.approx(445 / 20 / 3600)


def test_rows_give_captions_segments_and_plans_from_one_reading(source, monkeypatch):
    write_takes(source, a=100)
    write_rows(
        source,
        {"file_name": "a.npy", "caption": "one"},
        {"file_name": "./A.NPY", "caption": "two"},
        {"file_name": "a", "start": 1.25, "end": 3.25, "plan": "Calmly.\n0.5-1.5s: nod"},
    )
    loads, load = [], Motion.load
    monkeypatch.setattr(Motion, "load", lambda path, **options: loads.append(path) or load(path, **options))
    rows, summary = prepared(source)
    whole, span = rows["a"], rows["a:25-65"]
    assert (whole["captions"], whole["segment"], span["segment"], len(loads)) == (["one", "two"], False, True, 1)
    assert (span["snippets"], span["paragraphs"]) == (["", "nod", "nod", ""], ["Calmly."])
    assert source_frames(span) == list(range(25, 65))
    assert summary.splits["train"].hours == pytest.approx(5 / 3600)


def test_sidecars_saved_words_and_no_words_mix_in_nested_folders(source):
    (source / "a.TXT").write_bytes(b"\xef\xbb\xbfwalks\r\n\r\n2 steps to the caf\xc3\xa9\r\n1-2s: wave\r\n")
    write_takes(source / "day 2", a=40)
    Motion(gliding(40), "0-1s: bow", "bows").save(source / "b.npz")
    Motion(gliding(40)).save(source / "b.bvh")
    (source / "._a.npy").write_text("left by a file manager")
    rows, summary = prepared(source)
    assert {name: (row["captions"], row["snippets"]) for name, row in rows.items()} == {
        "a": (["walks", "2 steps to the café"], ["", "", "wave", "wave"]),
        "day 2/a": ([], []),
        "b.npz": (["bows"], ["bow", "bow", "", ""]),
        "b.bvh": ([], []),
    }
    assert rows["b.npz"]["recording"] == rows["b.bvh"]["recording"]
    assert not summary.skipped


def test_captions_in_another_folder_are_matched_only_where_the_name_leaves_no_doubt(source):
    write_takes(source / "monday", b=20)
    write_takes(source / "tuesday", b=20)
    (source / "words").mkdir()
    for name in "ab":
        (source / "words" / f"{name}.txt").write_text("walks")
    rows, summary = prepared(source)
    assert {name: row["captions"] for name, row in rows.items()} == {"a": ["walks"], "monday/b": [], "tuesday/b": []}
    assert [message for _, message in summary.notes] == [str(source / "words" / "b.txt")]


def test_bad_files_and_spans_are_reported_and_the_rest_kept(source):
    write_takes(source, short=4)
    np.save(source / "nan.npy", gliding(40) * np.nan)
    (source / "empty.bvh").touch()
    (source / "rig.glb").touch()
    spans = [{}, {"start": 1, "end": 1}, {"start": 0, "end": 40}, {"end": 1, "plan": "0-9s: wave"}]
    write_rows(source, {"file_name": "gone.bvh"}, *({"file_name": "a.npy", **span} for span in spans))
    rows, summary = prepared(source)
    assert (list(rows), len(summary.skipped)) == (["a"], 8)
    for cause in ("short.npy", "NaN", "empty.bvh", "rig.glb", "gone.bvh", "not after", "past the", "0-9s: wave"):
        assert cause in str(summary)


def test_nothing_outside_the_folder_is_read_unless_asked(source):
    other = write_takes(source.parent / "other", b=40) / "b.npy"
    (source / "link.npy").symlink_to(other)
    (source / "loop").symlink_to(source)
    write_rows(source, *({"file_name": name} for name in ("../other/b.npy", "..\\other\\b.npy", str(other))))
    rows, summary = prepared(source)
    assert list(rows) == ["a"]
    assert ["outside the folder" in remark.message for remark in summary.skipped] == [True] * 4
    assert sorted(prepared(source, follow_links=True)[0]) == ["a", "link"]


def test_audio_and_captions_from_outside_the_folder_are_not_read(source):
    secret = source.parent / "secret.txt"
    secret.write_text("secret")
    soundfile.write(source.parent / "secret.wav", np.zeros(48000), 24000)
    (source / "a.txt").symlink_to(secret)
    (source / "a.wav").symlink_to(source.parent / "secret.wav")
    write_takes(source, b=40)
    write_rows(source, {"file_name": "b.npy", "audio": "../secret.wav"})
    for given in (source, source / "a.npy"):
        prepare(given, source.parent / "out", sound="music")
        assert [(row["captions"], row["audio"]) for row in rows_of(source.parent / "out").values()] == [([], b"")]


@pytest.mark.parametrize("linked", ["texts", "texts/000001.txt"])
def test_a_public_datasets_links_that_lead_outside_are_followed_only_if_asked(tmp_path, linked):
    folder = write_takes(tmp_path / "HumanML3D" / "new_joints", **{"000001": 40}).parent
    (tmp_path / "texts").mkdir()
    (tmp_path / "texts" / "000001.txt").write_text("secret")
    (folder / linked).parent.mkdir(exist_ok=True)
    (folder / linked).symlink_to(tmp_path / linked)
    rows, summary = prepared(folder)
    assert (rows["000001"]["captions"], summary.skipped[0].kind) == ([], "link")
    assert prepared(folder, follow_links=True)[0]["000001"]["captions"] == ["secret"]


def test_a_link_that_leads_outside_is_not_reached_through_one_that_stays_inside(tmp_path):
    folder = write_takes(tmp_path / "HumanML3D" / "new_joints", **{"000001": 40}).parent
    (tmp_path / "secret.txt").write_text("secret")
    (folder / "words").mkdir()
    (folder / "words" / "000001.txt").symlink_to(tmp_path / "secret.txt")
    (folder / "texts").symlink_to(folder / "words")
    assert prepared(folder)[0]["000001"]["captions"] == []


@pytest.mark.parametrize(
    ("name", "text"),
    [
        pytest.param("b.txt", "runs#run/VERB#-1#2.0", id="a negative time"),
        pytest.param("b.txt", f"runs#run/VERB#0#{'9' * 400}", id="an infinite time"),
        pytest.param("metadata.csv", f"file_name,start\nb.npy,{'9' * 400}:00", id="infinite minutes"),
        pytest.param("metadata.jsonl", f'{{"file_name": "a.npy"}}\n{{"end": {"9" * 5000}}}', id="a long integer"),
    ],
)
def test_a_label_with_an_impossible_time_is_skipped_alone(source, name, text):
    (write_takes(source, b=40) / name).write_text(text)
    rows, summary = prepared(source)
    assert "a" in rows
    assert [name in message for _, message in summary.skipped] == [True]


def test_half_an_emoji_in_a_caption_is_replaced(source):
    write_rows(source, {"file_name": "a.npy", "caption": "waves \ud83d", "plan": "0-1s: wave \ud83d"})
    row = prepared(source)[0]["a"]
    assert (row["captions"], row["snippets"][0]) == (["waves ?"], "wave ?")


@pytest.mark.skipif(not shutil.which("blender"), reason="no Blender")
def test_an_fbx_is_a_take_unless_its_bvh_lies_beside_it(tmp_path):
    motion = Motion(gliding(20))
    shutil.copy(motion.save(tmp_path / "takes" / "walk.fbx"), tmp_path / "takes" / "run.FBX")
    motion.save(tmp_path / "takes" / "run.bvh")
    rows, summary = prepared(tmp_path / "takes", draft=True)
    assert {name: row["captions"] for name, row in rows.items()} == {"walk": ["walk"], "run": ["run"]}
    assert np.allclose(clip_features(rows["walk"])[:, LAYOUT.travel], motion.features[:, LAYOUT.travel], atol=1e-4)
    assert "run.FBX" in str(summary)


def test_a_run_with_nothing_usable_keeps_the_older_dataset(source):
    prepared(source)
    (source / "a.npy").write_text("broken")
    with pytest.raises(ValueError, match=r"nothing usable.*a\.npy"):
        prepared(source)
    assert list(rows_of(source.parent / "out")) == ["a"]


def test_about_a_twentieth_is_drawn_for_each_held_out_split():
    drawn = [drawn_split(f"take {index}") for index in range(4000)]
    assert 160 < drawn.count("test") < 240 and 160 < drawn.count("validation") < 240


def test_splits_and_features_survive_more_files_and_more_workers(source):
    before, _ = prepared(write_takes(source, **{f"take{index}": 10 + index for index in range(30)}), workers=1)
    after, _ = prepared(write_takes(source, **{f"new{index}": 10 for index in range(10)}), workers=2)
    assert len({row["split"] for row in before.values()}) > 1
    assert before == {name: after[name] for name in before}


def test_a_tiny_folder_has_training_clips_even_if_its_training_file_is_bad(source):
    unlucky = next(name for name in map(str, range(999)) if drawn_split(name) == "test")
    assert drawn_split("a") == "train"
    (write_takes(source, **{unlucky: 20}) / "a.npy").write_text("broken")
    assert prepared(source)[0][unlucky]["split"] == "train"


def test_a_recording_labelled_on_two_sides_is_held_out(source):
    write_takes(source, b=20)
    write_takes(source / "val", c=20)
    write_rows(source, {"file_name": "a", "end": 1, "split": "train"}, {"file_name": "a", "start": 1, "split": "test"})
    rows, summary = prepared(source)
    splits = {name: row["split"] for name, row in rows.items()}
    assert splits == {"a:0-20": "test", "a:20-40": "test", "b": "train", "val/c": "validation"}
    assert "all of it is in test" in str(summary)


def test_sources_with_the_same_names_stay_apart_and_a_repeated_one_counts_once(source):
    other = write_takes(source.parent / "other", a=30)
    rows, _ = prepared(source, other, source / "a.npy")
    assert {name: row["frames"] for name, row in rows.items()} == {"a": 40, "other/a": 30}


def test_only_the_piece_with_a_glitch_is_left_out(source):
    joints = gliding(400)
    joints[300:, :, 0] += 2
    np.save(source / "a.npy", joints)
    rows, summary = prepared(source)
    assert list(rows) == ["a:0-200"]
    assert "the pelvis jumps 2.00 m" in str(summary)
    assert len(prepared(source, keep_glitches=True)[0]) == 2
    write_rows(source, {"file_name": "a.npy", "split": "test"})
    assert len(prepared(source)[0]) == 2


def test_a_piece_from_the_top_of_a_ramp_stands_on_the_floor(source):
    joints = gliding(400)
    joints[..., 1] += np.minimum(np.arange(400) / 150, 1)[:, None]
    np.save(source / "a.npy", joints)
    heights = features_to_joints(clip_features(prepared(source)[0]["a:200-400"]))[..., 1]
    assert heights.min() == pytest.approx(0, abs=1e-5)


def test_cmus_rows_become_clips_with_their_words(shared, tmp_path):
    subprocess.run([sys.executable, shared / "unpack_cmu.py", tmp_path / "cmu", "--every", "200"], check=True)
    given = [json.loads(line) for line in (tmp_path / "cmu" / "metadata.jsonl").read_text().splitlines()]
    rows, summary = prepared(tmp_path / "cmu", keep_glitches=True)
    kept = [(row["split"], row["recording"], row["snippets"]) for row in rows.values() if row["segment"]]
    spans = [(row["split"], row["file_name"][:-4], row.get("snippets", [])) for row in given if "start" in row]
    assert sorted(kept) == sorted(spans) != []
    assert not summary.skipped
