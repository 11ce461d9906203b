import runpy
import sys
from pathlib import Path

import pytest
import tiny

BENCHMARKS = Path(__file__).parents[2] / "benchmarks"


@pytest.fixture
def run(tmp_path, monkeypatch, capsys):
    """Runs a benchmark on a random model, which does little but stand."""
    tiny.pipeline(tasks=["FT2M"]).save_pretrained(tmp_path)

    def run(name, *arguments):
        monkeypatch.setattr(sys, "argv", [name, "--model", str(tmp_path), "--device", "cpu", *arguments])
        runpy.run_path(str(BENCHMARKS / name), run_name="__main__")
        return [" ".join(line.split()) for line in capsys.readouterr().out.splitlines()]

    return run


def test_a_random_model_obeys_no_basic_prompt(run):
    lines = run("prompts.py", "--set", "basic", "--seeds", "2")
    assert "0.0% - a person walks backwards" in lines
    assert lines[-1] == "0.0% - all 8 samples, 0 with NaN"


def test_plan_following_stands_beside_no_plan_and_reconstruction(run, acted):
    lines = run("plan_following.py", "--dataset", str(acted), "--max-clips", "2")
    scores = {line.split(" | ")[0][2:]: float(line.split()[-2]) for line in lines[-5:]}
    assert scores.pop("Real motion") == 1
    assert scores.keys() == {"Reconstruction", "Caption alone", "Caption, reference plan", "Reference plan alone"}
    assert max(scores.values()) < 0.3
