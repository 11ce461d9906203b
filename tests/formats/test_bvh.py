import re

import bvhio
import numpy as np
import poses
import pybvh
import pytest
from rigs import bvh_text

from motionupg.body.skeleton import JOINT_NAMES, Joint
from motionupg.body.transforms import mirror_joints
from motionupg.formats.bvh import parse_bvh, read_bvh, write_bvh
from motionupg.formats.bvh_export import joints_to_bvh

TEXT = bvh_text(poses.walking(0.5))
HEADER, ROWS = TEXT.split("0.050000\n")
HEADER += "0.050000\n"


def positions_by_bvhio(path, frames):
    root = bvhio.readAsHierarchy(str(path))
    return [{joint.Name: list(joint.PositionWorld) for joint, *_ in root.loadPose(frame).layout()} for frame in frames]


def joints_by_pybvh(path):
    other = pybvh.read_bvh_file(path)
    return other.joint_positions()[:, [other.joint_names.index(name) for name in JOINT_NAMES]]


@pytest.mark.parametrize("name", ["bvh_test1", "bvh_test2", "cmu_12_01_walk", "jesse_dance", "rotation_first_root"])
def test_positions_agree_with_pybvh(shared, name):
    path = shared / "bvh" / f"{name}.bvh"
    assert np.allclose(read_bvh(path).pose()[0], pybvh.read_bvh_file(path).node_positions(), atol=1e-4)


def test_positions_on_every_joint_agree_with_bvhio(shared):
    path = shared / "bvh/dataset-1_walk_normal_001.bvh"
    ours = read_bvh(path)
    places = dict(zip(ours.rig.names, ours.pose()[0][100], strict=True))
    for name, place in positions_by_bvhio(path, [100])[0].items():
        assert np.allclose(places[name], place, atol=0.01)


@pytest.mark.parametrize(
    "text",
    [
        "\ufeff" + TEXT.replace("\n", "\r\n"),
        TEXT.replace("\n", "\r"),
        TEXT.replace(" ", "\t").replace("\n", " \n\n"),
        TEXT.replace("\n{", " {").replace("End Site", "End site").replace("rotation", "ROTATION"),
        HEADER + re.sub(r"\S+", lambda number: f"{float(number[0]):.9E}", ROWS),
        TEXT.rstrip(),
        TEXT.replace("Frames: 10", "Frames: 4"),
        TEXT.replace("Frames: 10", "Frames: 11"),
        TEXT.replace("Frames: 10", "Frames:10").replace("Hips", "Hüfte und Becken"),
    ],
    ids=["bom crlf", "cr", "tabs", "case", "exponents", "no last newline", "count low", "count one high", "accents"],
)
def test_a_file_as_tools_write_it_reads_as_the_clean_one(tmp_path, text):
    path = tmp_path / "a take.bvh"
    path.write_bytes(text.encode())
    assert np.allclose(read_bvh(path).pose()[0], parse_bvh(TEXT).pose()[0])


def with_value(word):
    rows = ROWS.splitlines()
    rows[2] = rows[2].rsplit(" ", 1)[0] + f" {word}"
    return HEADER + "\n".join(rows)


BAD = {
    "is empty": " \n",
    "not a BVH": "a,b\n1,2\n",
    "cut off, or lacks": TEXT[:900],
    "none of its 10 frames": HEADER,
    "ends in frame 10 of 10": TEXT[:-40],
    "ends in frame 6 of 10": HEADER + "".join(ROWS.splitlines(keepends=True)[:6]),
    "frame 3 holds NaN": with_value("nan"),
    "frame 3 holds 1e400": with_value("1e400"),
    "frame 3 holds '-1.#IND'": with_value("-1.#IND"),
    "decimals with a point": with_value("0,5"),
    "frame 3 has 68 values": with_value(""),
    "OFFSET of mixamorig:Hips holds NaN": TEXT.replace("OFFSET 0.0", "OFFSET NaN", 1),
    "has no OFFSET": TEXT.replace("OFFSET 0 0 0", "", 1),
    "known channels": TEXT.replace("Zrotation", "Zspin", 1),
    "braces do not close": TEXT.replace("}\nMOTION", "MOTION"),
    "more than one skeleton": TEXT.replace("MOTION", "ROOT other\n{\nOFFSET 0 0 0\n}\nMOTION"),
    "nests them": TEXT.replace("End Site", "JOINT a\n{\n" * 5000, 1),
    "more than 2000 joints": TEXT.replace("End Site", "JOINT a\n{\n}\n" * 5000, 1),
}


@pytest.mark.parametrize("cause", BAD)
def test_a_bad_file_is_refused_in_one_line_that_names_it_and_the_cause(tmp_path, cause):
    path = tmp_path / "bad.bvh"
    path.write_text(BAD[cause])
    with pytest.raises(ValueError, match=rf"bad\.bvh: .*{cause}") as refusal:
        read_bvh(path)
    assert "\n" not in str(refusal.value)


@pytest.mark.parametrize(
    "joints",
    [poses.walking(), mirror_joints(poses.jumping()), poses.turning(degrees=720), poses.crawling(), poses.lying()],
)
def test_pybvh_finds_our_joints_in_a_saved_file(tmp_path, joints):
    write_bvh(joints_to_bvh(joints), tmp_path / "saved.bvh")
    assert np.abs(joints_by_pybvh(tmp_path / "saved.bvh") - joints).max() < 1e-4


def test_pybvh_finds_the_joints_of_a_saved_humanml3d_clip(shared, tmp_path):
    joints = np.load(shared / "humanml3d/new_joints/012314.npy")
    write_bvh(joints_to_bvh(joints), tmp_path / "saved.bvh")
    assert np.abs(joints_by_pybvh(tmp_path / "saved.bvh") - joints).max() < 1e-4


def test_bones_that_change_length_are_saved_exactly_too(tmp_path):
    joints = poses.walking(0.5) + np.random.default_rng(0).normal(0, 0.01, (10, 22, 3))
    write_bvh(joints_to_bvh(joints), tmp_path / "saved.bvh")
    found = [[frame[name] for name in JOINT_NAMES] for frame in positions_by_bvhio(tmp_path / "saved.bvh", range(10))]
    assert np.abs(found - joints).max() < 1e-4


def test_saved_angles_do_not_jump_in_a_spin_or_a_somersault():
    sweep = np.linspace(1, 720, 100)
    for angles in ((0, sweep, 0), (sweep, 0, 0)):
        values = joints_to_bvh(poses.pose(100, {Joint.PELVIS: angles})).values
        assert np.abs(np.diff(values, axis=0)).max() < 8
