"""Input past a limit in docs/limits.md is refused with little memory."""

import json
import pickle
import struct
import tracemalloc
import zipfile
from contextlib import contextmanager

import numpy as np
import poses
import pytest
from rigs import bvh_text

from motionupg import Motion, Plan
from motionupg.data.humanml3d import read_captions
from motionupg.data.pickles import read_pickled_arrays
from motionupg.describing.asked_edits import asked_insertion

HEAD, ROWS = bvh_text(poses.walking(0.5)).split("0.050000\n")


@contextmanager
def refused(cause, megabytes=5):
    tracemalloc.start()
    try:
        with pytest.raises(ValueError, match=cause):
            yield
        assert tracemalloc.get_traced_memory()[1] < megabytes * 2**20
    finally:
        tracemalloc.stop()


def sparse(path, megabytes, start=b""):
    with path.open("wb") as file:
        file.write(start)
        file.truncate(megabytes * 2**20 + 1)
    return path


def on_rig(path, **options):
    return Motion(poses.standing(0.1)).save(path.with_name("out.bvh"), rig=path, **options)


@pytest.mark.parametrize(
    ("name", "megabytes", "read"),
    [
        ("a.bvh", 256, Motion.load),
        ("a.fbx", 1024, Motion.load),
        ("a.glb", 1024, on_rig),
        ("a.pkl", 512, read_pickled_arrays),
        ("a.txt", 4, read_captions),
        ("a.json", 4, lambda path: Motion.load("a.bvh", joint_map=path)),
    ],
)
def test_a_file_that_is_too_large_is_not_read(tmp_path, name, megabytes, read):
    path = sparse(tmp_path / name, megabytes)
    with refused(f"larger than {megabytes:,} MB"):
        read(path)
    path.unlink()


def test_a_bvh_of_two_hours_is_refused_from_its_header(tmp_path):
    path = sparse(tmp_path / "a.bvh", 100, (HEAD.replace("Frames: 10", "Frames: 144000") + "0.05\n" + ROWS).encode())
    with refused("too long: 7200 s", megabytes=20):
        Motion.load(path)


def test_a_bvh_with_all_its_frames_on_one_line_is_not_parsed(tmp_path):
    (tmp_path / "a.bvh").write_text(HEAD + "0.05\n" + ROWS + "0 " * 500_000)
    with refused("a line of its own", megabytes=10):
        Motion.load(tmp_path / "a.bvh")


def test_an_array_of_two_hours_is_refused_from_its_shape(tmp_path):
    np.lib.format.open_memmap(tmp_path / "a.npy", "w+", np.float32, (144_000, 263)).flush()
    with refused("longer than 3600 s"):
        Motion.load(tmp_path / "a.npy")


def test_an_npz_that_unpacks_to_too_much_is_not_unpacked(tmp_path):
    with zipfile.ZipFile(tmp_path / "a.npz", "w") as archive:
        archive.writestr("joints.npy", b"")
        archive.infolist()[0].file_size = 2**30
    with refused("more than 512 MB"):
        Motion.load(tmp_path / "a.npz")


@pytest.mark.parametrize(
    ("nodes", "cause"),
    [([{}] * 5000, "more than 2000 joints"), ([{"children": [k + 1]} for k in range(500)] + [{}], "100 deep")],
)
def test_a_glb_with_too_many_joints_or_levels(tmp_path, nodes, cause):
    text = json.dumps({"nodes": nodes, "skins": [{"joints": list(range(len(nodes)))}]}).encode()
    (tmp_path / "a.glb").write_bytes(struct.pack("<4sIII4s", b"glTF", 2, 20 + len(text), len(text), b"JSON") + text)
    with refused(cause):
        on_rig(tmp_path / "a.glb")


@pytest.mark.parametrize(
    "opcodes",
    [
        pytest.param(pickle.EMPTY_DICT + pickle.LONG_BINPUT + struct.pack("<I", 2**24), id="a far slot"),
        pytest.param(pickle.EMPTY_DICT + b"N" + pickle.TUPLE1 * 20_000 + b"N" + pickle.SETITEM, id="a deep key"),
    ],
)
def test_a_small_pickle_that_asks_for_much(tmp_path, opcodes):
    (tmp_path / "a.pkl").write_bytes(opcodes + pickle.STOP)
    with refused("more than 10,000 items"):
        read_pickled_arrays(tmp_path / "a.pkl")


def test_a_plan_that_says_too_much_at_once():
    plan = Plan((0, 3600, f"movement {number}") for number in range(2000))
    with refused("20,000 characters of one moment"):
        plan.snippets(7200)


def test_an_edit_cannot_make_a_motion_longer_than_one_that_can_be_loaded():
    with refused("the edited motion's length must be .* to 3600 seconds"):
        asked_insertion(Motion(poses.standing(2)), None, "wave", 3599, seed=0)
