import numpy as np
import poses
import pytest
from rigs import bvh_text

from motionupg.apps.cli import main
from motionupg.formats.bvh import read_bvh


def test_the_flags_put_a_loop_in_place_on_a_rig_and_leave_the_inputs_alone(tmp_path):
    take, rig, out = tmp_path / "take.bvh", tmp_path / "rig.bvh", tmp_path / "out.bvh"
    texts = bvh_text(poses.walking(), "biped"), bvh_text(poses.standing(), "unreal")
    take.write_text(texts[0])
    rig.write_text(texts[1])
    flags = ["--rig", str(rig), "--loop", "--in-place", "--out-fps", "30", "--out-unit", "m", "--out-up", "z"]
    main(["convert", str(take), str(out), *flags])
    bvh = read_bvh(out)
    places = bvh.pose()[0]
    assert "calf_l" in bvh.rig.names
    assert (len(places), bvh.frame_time) == (31, pytest.approx(1 / 30))
    assert np.abs(places[:, 0] - (0, 0, 0.9)).max() < 0.08
    assert np.abs(places[-1] - places[0]).max() < 1e-4
    assert (take.read_text(), rig.read_text()) == texts


def test_a_missing_rig_is_refused_before_the_input_is_read(tmp_path, capsys):
    with pytest.raises(SystemExit, match="1"):
        main(["convert", str(tmp_path / "absent.bvh"), str(tmp_path / "a.bvh"), "--rig", str(tmp_path / "hero.glb")])
    (line,) = capsys.readouterr().err.splitlines()
    assert "hero.glb does not exist" in line
