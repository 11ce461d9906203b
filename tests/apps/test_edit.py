import numpy as np
import pytest
import tiny
from poses import walking
from rigs import bvh_text

from motionupg import Motion
from motionupg.apps.cli import main
from motionupg.formats.bvh import read_bvh


@pytest.fixture(scope="module")
def model(tmp_path_factory):
    folder = tmp_path_factory.mktemp("model")
    tiny.pipeline(sampling={"planning": False}).save_pretrained(folder)
    return ["--model", str(folder), "--seed", "0"]


@pytest.fixture(autouse=True)
def take(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "my take.bvh").write_text(bvh_text(walking(3)))
    return tmp_path / "my take.bvh"


@pytest.mark.parametrize(
    ("arguments", "frames"),
    [
        (["wave", "--start", "1", "--end", "2", "--parts", "left_arm"], 60),
        (["jump", "--start", "1", "--insert", "0.5"], 70),
        (["--start", "1", "--end", "2", "--delete"], 40),
        (["--plan", "0-3s: walk forward; 3-4s: jump"], 80),
        (["turn", "--extend", "1"], 80),
        (["--join", "my take.bvh", "--duration", "1"], 140),
    ],
)
def test_each_kind_of_edit_writes_the_take_on_its_own_rig(model, take, arguments, frames):
    text = take.read_text()
    main(["edit", take.name, *arguments, "-o", "out.bvh", *model])
    assert (read_bvh("out.bvh").rig.names, len(read_bvh("out.bvh").values)) == (read_bvh(take).rig.names, frames)
    assert take.read_text() == text


def test_variations_are_those_of_the_following_seeds(model):
    main(["generate", "walk", "--duration", "1", "--variations", "2", "-o", "walk.npy", *model])
    main(["generate", "walk", "--duration", "1", "-o", "alone.npy", *model, "--seed", "1"])
    np.testing.assert_allclose(np.load("walk_2.npy"), np.load("alone.npy"), atol=1e-4)
    assert np.abs(np.load("walk_1.npy") - np.load("alone.npy")).max() > 1e-3


def test_the_sampling_flags_reach_the_model(model):
    for strength in ("0", "9"):
        main(["generate", "turn left", "--duration", "1", "--side-guidance", strength, "-o", f"{strength}.npy", *model])
    assert np.abs(np.load("0.npy") - np.load("9.npy")).max() > 1e-3


def test_generate_takes_the_export_flags(model, take):
    main(["generate", "walk", "--duration", "1", "--rig", take.name, "--fps", "60", "-o", "out.bvh", *model])
    assert (read_bvh("out.bvh").rig.names, Motion.load("out.bvh").take.fps) == (read_bvh(take).rig.names, 60)


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["jump", "--end", "9"], "outside the clip"),
        (["--start", "2", "jump", "--end", "1"], "is empty"),
        (["--plan", "jump"], "have no time"),
        (["jump", "--extend", "0"], "the duration must be"),
        (["jump", "--parts", "tail"], "the parts are torso"),
        (["jump", "--extend", "1", "--start", "0"], "--start does not go with --extend"),
    ],
)
def test_a_bad_edit_is_refused_in_one_line_before_the_model_is_sought(take, arguments, cause, capsys):
    with pytest.raises(SystemExit):
        main(["edit", take.name, *arguments, "-o", "out.bvh", "--model", "./absent"])
    (line,) = capsys.readouterr().err.splitlines()
    assert cause in line
    assert list(take.parent.iterdir()) == [take]


def test_a_variation_never_overwrites_the_input(model, take, capsys):
    take.rename("take_2.bvh")
    with pytest.raises(SystemExit):
        main(["edit", "take_2.bvh", "jump", "-o", "take.bvh", "--variations", "2", *model])
    assert "would overwrite the input" in capsys.readouterr().err
