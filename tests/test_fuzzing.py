"""Damaged input gives a sound result or a ValueError of one line: never another error, a warning or NaN."""

import json
import pickle
import re
import struct
import traceback
from contextlib import contextmanager

import numpy as np
import poses
import pytest
from characters import write_character
from fuzzing import VALUES, damaged_bytes, damaged_text, damaged_tree, rounds
from rigs import bvh_text
from takes import write_takes

from motionupg import Motion, Plan, describe
from motionupg.body.parts import PART_NAMES
from motionupg.data.cutting import cut_take
from motionupg.data.pickles import read_pickled_arrays
from motionupg.data.sources import find_takes
from motionupg.formats.glb import read_glb
from motionupg.motion.changes import differences, instructed
from motionupg.motion.finemotion import from_template, to_template

pytestmark = pytest.mark.filterwarnings("error::RuntimeWarning")

WALK = poses.walking(0.6)
PLAN = 'calmly\n0-2s: walk; 1,5 to 3 seconds, wave\n- [0:03-0:04] sit, then 4s-5s: "lie"\nnod at 500ms\nlast 1s: hop'
SNIPPETS = "Raise your left arm. <SEP> <Motionless> <sep> Turn right, by 90 degrees."
ROW = {"file_name": "a.npy", "captions": ["walks", "goes"], "start": 0.5, "end": 2, "split": "train"}
ROW |= {"plan": "0-1s: walk", "snippets": SNIPPETS, "snippets_by": "human", "paragraphs": ["He walks."]}
LABELS = {
    "metadata.jsonl": f"{json.dumps(ROW)}\n" * 2,
    "metadata.csv": "file_name,caption,start,end,plan\na.npy,\"['walks', 'goes']\",0:00.5,2,0-1s: go\na,runs,1,1.9,\n",
    "a.txt": "a person walks#a/DET#0.0#0.0\nruns#runs/VERB#0.5#2.0\n1-2s: wave\n",
}


@contextmanager
def refused_in_one_line(given):
    try:
        yield
    except ValueError as error:
        assert len(str(error).splitlines()) == 1, given
        # Python's and NumPy's own ValueErrors do not name the cause in a user's terms.
        assert "motionupg" in str(raiser(error)), given
    except Exception as error:
        error.add_note(repr(given)[:2000])
        raise


def raiser(error):
    """The file with the raise statement, or None if the error came out of a library's call."""
    entry = traceback.extract_tb(error.__traceback__)[-1]
    return entry.filename if entry.line.startswith("raise") else None


def misshapen(text, rng):
    """Still a well-formed BVH, but with bones and poses that no body has."""
    share, value = rng.choice((0, 0.02, 0.3, 1)), rng.choice(("0", "0", "1e-30", "90", "180", "1e9"))
    return re.sub(r"(?<!Time: )(?<!\S)-?\d+\.\d+", lambda number: value if rng.random() < share else number[0], text)


def test_bvh(tmp_path):
    head, rows = bvh_text(WALK, "unreal").split("0.050000\n")
    for rng in rounds():
        parts = [head + "0.05\n", rows]
        if (part := rng.choice((0, 0, 1, None, None))) is None:
            parts = [misshapen(text, rng) for text in parts]
        else:
            parts[part] = damaged_text(parts[part], rng)
        (tmp_path / "a.bvh").write_text("".join(parts), encoding="utf-8")
        with refused_in_one_line(parts):
            motion = Motion.load(tmp_path / "a.bvh")
            assert np.isfinite(motion.features).all()
            describe(motion)
            motion.in_place().save(tmp_path / "b.bvh", rig="source")
            assert "nan " not in (tmp_path / "b.bvh").read_text(encoding="utf-8").split("Frame Time")[-1]


def test_glb(tmp_path):
    path = write_character(tmp_path / "a.glb", count=22)
    glb, motion = read_glb(path), Motion(WALK[:3])
    glb.binary = glb.binary[:64]
    glb.write(path)
    whole = path.read_bytes()
    for rng in rounds():
        document = damaged_tree(glb.document, rng)
        if rng.random() < 0.5:
            document = glb.document | {"nodes": damaged_tree(glb.document["nodes"], rng)}
        text = json.dumps(document).encode()
        data = b"glTF" + struct.pack("<III", 2, 20 + len(text), len(text)) + b"JSON" + text
        path.write_bytes(data if rng.random() < 0.85 else damaged_bytes(whole, rng))
        with refused_in_one_line(path.read_bytes()):
            assert len(read_glb(motion.save(tmp_path / "b.glb", rig=path)).document["animations"]) == 1


def test_plans_and_times():
    for rng in rounds(5):
        text = damaged_text(PLAN, rng)
        with refused_in_one_line(text):
            plan = Plan.parse(text, duration=6)
            assert Plan.parse(str(plan), duration=6) == plan
            assert len(plan.mirror().snippets(12)) == 12
            differences(Plan.parse(PLAN, duration=6), plan, 120)


def test_instructions():
    for rng in rounds(5):
        text = damaged_text(rng.choice(("1-3s: do not lower the left arm", "wave, then look up from 1 to 2 s")), rng)
        options = [rng.choice(VALUES) if rng.random() < 0.15 else None for _ in range(4)]
        with refused_in_one_line((text, options)):
            change = instructed(100, Plan.parse("0-4s: raise the left hand"), text, *options, delete=False)
            assert 0 <= change.start <= change.end <= 100
            assert set() < set(change.parts) <= set(PART_NAMES)


def test_finemotions_template():
    for rng in rounds(5):
        snippets = from_template(damaged_text(SNIPPETS, rng))
        assert from_template(to_template(snippets)) == snippets


@pytest.mark.parametrize("name", LABELS)
def test_metadata_and_captions(tmp_path, name):
    write_takes(tmp_path, a=40)
    for rng in rounds(2):
        text = damaged_text(LABELS[name], rng)
        if name.endswith("jsonl") and rng.random() < 0.5:
            text = json.dumps(damaged_tree(ROW, rng))
        (tmp_path / name).write_text(text, encoding="utf-8")
        with refused_in_one_line(text):
            for take in find_takes([tmp_path])[0].takes:
                for clip in cut_take(take, True, {}).clips:
                    assert 0 <= clip.start * 20 <= 40 - len(clip.features)
                    json.dumps(
                        [clip.captions, clip.snippets, clip.snippets_by, clip.paragraphs], ensure_ascii=False
                    ).encode()


def test_pickles(tmp_path):
    arrays = {"poses": np.ones((2, 3), np.float32), "scaling": np.float64(2), "loss": 1.5}
    for rng in rounds(5):
        data = damaged_bytes(pickle.dumps(arrays, rng.randrange(6)), rng)
        (tmp_path / "a.pkl").write_bytes(data)
        with refused_in_one_line(data):
            assert all(array.dtype.kind in "biuf" for array in read_pickled_arrays(tmp_path / "a.pkl").values())


@pytest.mark.parametrize("name", ["a.npy", "a.npz", "a.smpl.npz"])
def test_the_bytes_of_arrays(tmp_path, name):
    path = Motion(WALK[:2], "0-1s: walk", "walks").save(tmp_path / name)
    whole = path.read_bytes()
    for rng in rounds(2):
        path.write_bytes(damaged_bytes(whole, rng))
        with refused_in_one_line(path.read_bytes()):
            assert np.isfinite(Motion.load(path).features).all()


@pytest.mark.parametrize("name", ["a.npz", "a.smpl.npz"])
def test_the_members_of_an_npz(tmp_path, name):
    path = Motion(WALK[:3], "0-1s: walk", "walks", np.zeros(100)).save(tmp_path / name)
    members = dict(np.load(path))
    apart = {"root_orient": np.zeros((3, 3)), "pose_body": np.zeros((3, 63)), "trans": np.ones((3, 3))}
    apart["fps"] = np.array(20)
    for rng in rounds(2):
        arrays = dict(apart if "poses" in members and rng.random() < 0.5 else members)
        key = rng.choice(list(arrays))
        old = arrays[key]
        arrays[key] = rng.choice(
            [np.array(rng.choice(VALUES)), np.zeros_like(old), old[None], old.ravel(), old.ravel()[:0], old.T]
            + [np.ones(old.shape, kind) for kind in (bool, complex, "U1", "M8[s]", "f2", "u1", "i8,i8")]
        )
        np.savez(path, **arrays)
        with refused_in_one_line((key, arrays[key])):
            assert np.isfinite(Motion.load(path).features).all()


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"translation": [0, 0]}, "translation is not 3"),
        ({"matrix": [0] * 15}, "matrix is not 16"),
        ({"rotation": [None] * 4}, "damaged"),
        ({"scale": "big"}, "damaged"),
        ({"children": [99]}, "does not have"),
    ],
)
def test_found_in_glbs(tmp_path, change, cause):
    glb = read_glb(write_character(tmp_path / "a.glb", count=22))
    glb.document["nodes"][1] |= change
    glb.write(tmp_path / "a.glb")
    with pytest.raises(ValueError, match=cause):
        Motion(WALK).save(tmp_path / "b.glb", rig=tmp_path / "a.glb")


@pytest.mark.parametrize(
    ("name", "old", "new"),
    [
        pytest.param("a.npy", b"'<f4'", b"',f4'", id="a type that is no expression"),
        pytest.param("a.npz", b"PK\1\2\x2d\3\x2d", b"PK\1\2\x2d\3\xff", id="a zip version from the future"),
    ],
)
def test_found_in_the_bytes_of_arrays(tmp_path, name, old, new):
    path = Motion(WALK).save(tmp_path / name)
    path.write_bytes(path.read_bytes().replace(old, new))
    with pytest.raises(ValueError, match="not a plain"):
        Motion.load(path)


@pytest.mark.parametrize(
    ("members", "cause"),
    [
        ({"joints": WALK, "audio": np.full(3, 1e300), "audio_rate": 24000}, "infinite samples"),
        ({"root_orient": np.zeros((1, 3)), "pose_body": np.zeros(63), "trans": [[0, 0, 0]], "fps": 20}, "one row"),
        ({"root_orient": np.ones((1, 3), "i8,i8"), "pose_body": np.zeros((1, 63)), "trans": 0, "fps": 20}, "numbers"),
    ],
)
def test_found_in_the_members_of_an_npz(tmp_path, members, cause):
    np.savez(tmp_path / "a.npz", **members)
    with pytest.raises(ValueError, match=cause):
        Motion.load(tmp_path / "a.npz")


def test_found_in_pickles(tmp_path):
    (tmp_path / "a.pkl").write_bytes(pickle.PERSID + b"x\n" + pickle.STOP)
    with pytest.raises(ValueError, match="encountered, but"):
        read_pickled_arrays(tmp_path / "a.pkl")


def test_found_in_instructions():
    with pytest.raises(ValueError, match="must be a time"):
        instructed(100, Plan(), "wave", 10**400, None, None, None, delete=False)
