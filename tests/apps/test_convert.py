import json

import numpy as np
import poses
import pytest
from rigs import bvh_text

from motionupg.apps.cli import main


@pytest.fixture
def take(tmp_path):
    path = tmp_path / "my take.BVH"
    path.write_text(bvh_text(poses.walking(), "biped", unit=0.0254))
    return path


def convert(*arguments):
    main(["convert", *map(str, arguments)])


def test_a_take_converts_and_the_command_says_what_it_assumed(take, capsys):
    before = take.read_bytes()
    convert(take, take.with_suffix(".npy"))
    assert np.abs(np.load(take.with_suffix(".npy")) - poses.walking()).max() < 0.005
    assert "Y up, 0.0254 m a unit, 20 fps" in capsys.readouterr().out
    assert take.read_bytes() == before


def test_the_printed_match_is_a_joint_map_and_the_flags_reach_the_reader(take, tmp_path, capsys):
    convert(take, tmp_path / "a.npy", "--show-joints")
    printed = capsys.readouterr().out
    joint_map = printed[printed.index("{") : printed.index("}") + 1]
    assert json.loads(joint_map)["left_knee"] == "Bip01 L Calf"
    (tmp_path / "map.json").write_text(joint_map)
    flags = ["--up", "Y", "--unit", "inch", "--fps", "10", "--floor", "-10", "--first-frame", "drop"]
    convert(take, tmp_path / "a.npy", "--joint-map", tmp_path / "map.json", *flags)
    joints = np.load(tmp_path / "a.npy")
    assert len(joints) == 157
    assert joints[..., 1].min() == pytest.approx(0.254, abs=0.02)


def test_a_cut_off_take_gives_one_line_and_leaves_the_old_output(take, tmp_path, capsys):
    take.write_text(take.read_text()[:-2000])
    (tmp_path / "out.bvh").write_text("old")
    with pytest.raises(SystemExit, match="1"):
        convert(take, tmp_path / "out.bvh")
    (line,) = capsys.readouterr().err.splitlines()
    assert "cut off" in line
    assert (tmp_path / "out.bvh").read_text() == "old"
