import json
import runpy
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
import tiny
import yaml

from motionupg.apps.cli import main
from motionupg.evaluation.protocol import Protocol
from motionupg.training import arguments

ROOT = Path(__file__).parents[2]
CONFIGS = ROOT / "recipes/configs/ablations"
ABLATIONS = runpy.run_path(str(ROOT / "benchmarks/ablations.py"))
CONFIG = {
    "title": "Tiny",
    "tokenizer": tiny.TOKENIZER,
    "model": {"architecture": tiny.LLAMA, "speeds": [1]},
    "tokenizers": {"shallow": {"layers": 1}, "unused": {}},
    "models": {"bare": {"motion_tokenizer": "shallow", "plan_sources": {}}},
    "evaluate": {"sections": ["tokenizer"], "split": "validation", "repeats": 1},
    "rows": {"bare": "A model", "shallow": "Its tokenizer"},
    "columns": {"tokenizer.reconstruction.root_error_mm": "Error"},
}


@pytest.fixture
def ablate(tmp_path, monkeypatch):
    """Runs the benchmark with its subprocesses in this one, and gives what they were."""
    data, started = tiny.dataset(tmp_path / "data"), []

    def call(command, stdout, **_):
        is_recipe = command[1] != "-m"
        started.append(Path(command[1]).stem if is_recipe else "evaluate")
        monkeypatch.setattr(sys, "argv", command[1:])
        try:
            runpy.run_path(command[1])["main"]() if is_recipe else main(command[3:])
        except ValueError as error:
            stdout.write(str(error))
            return 1
        return 0

    def ablate(*flags, **changes):
        started.clear()
        (tmp_path / "tiny.yaml").write_text("\ufeff" + yaml.dump(CONFIG | changes, sort_keys=False), "utf-8")
        words = [tmp_path / "tiny.yaml", "--dataset", data, "--out", tmp_path / "out", *flags]
        monkeypatch.setattr(sys, "argv", ["", *map(str, words), "--", "--max_steps", "1", "--save_strategy", "no"])
        ABLATIONS["main"]()
        return started

    monkeypatch.setattr(subprocess, "call", call)
    return ablate


def test_rows_share_their_runs_stand_beside_real_motion_and_are_not_trained_twice(ablate, tmp_path):
    assert ablate() == ["train_motion", "pretrain", "evaluate", "evaluate"]
    rows = json.loads((tmp_path / "out/tiny.json").read_text())["rows"]
    errors = {label: figures["tokenizer.reconstruction.root_error_mm"]["mean"] for label, figures in rows.items()}
    assert errors["Real motion"] == 0 < errors["A model"] == errors["Its tokenizer"]
    assert f"| Its tokenizer | {errors['A model']:.1f}" in (tmp_path / "out/tiny.md").read_text()
    assert ablate() == []
    assert ablate("--set", "evaluate.seed=1") == ["evaluate", "evaluate"]
    with pytest.raises(ValueError, match="shallow was trained with other flags"):
        ablate("--set", "tokenizer.code_dim=8")
    (tmp_path / "out/models/bare/config.json").touch()  # as if trained anew by a run that was killed before its score
    assert ablate("--set", "evaluate.seed=1") == ["evaluate"]
    shutil.rmtree(tmp_path / "out/tokenizers/shallow")
    with pytest.raises(ValueError, match="bare was trained on a tokenizer that is gone"):
        ablate("--set", "tokenizer.code_dim=8")


def test_a_failed_run_is_named_and_costs_only_what_needs_it(ablate, tmp_path):
    with pytest.raises(ValueError, match=r"training bare failed.*unknown flag --layuot"):
        ablate("--set", "model.layuot=paper")
    assert list(json.loads((tmp_path / "out/tiny.json").read_text())["rows"]) == ["Real motion", "Its tokenizer"]


@pytest.mark.parametrize(
    ("changes", "cause"),
    [
        ({"row": {}}, "unknown key"),
        ({"rows": {"deep": "Deep"}}, "unknown row"),
        ({"columns": {"tokenizer.reconstruction.error": "Error"}}, "unknown metric"),
        ({"columns": {"fid": "FID"}}, "SECTION.ROW.METRIC"),
        ({"models": ["bare"]}, "models in .* must be a mapping"),
        ({"extends": "tiny.yaml"}, "extends itself"),
        ({"extends": "none.yaml"}, "does not exist"),
    ],
)
def test_a_faulty_config_is_refused_before_any_work(ablate, tmp_path, changes, cause):
    with pytest.raises(ValueError, match=cause):
        ablate(**changes)
    assert not (tmp_path / "out").exists()


@pytest.mark.parametrize("path", sorted(CONFIGS.glob("*.yaml")), ids=lambda path: path.stem)
def test_the_shipped_configs_use_flags_that_exist_and_score_what_they_show(path):
    config = ABLATIONS["read_config"](path)
    kinds = {
        "tokenizer": [arguments.TokenizerArguments],
        "model": [arguments.ModelArguments, arguments.SentenceArguments],
    }
    for kind, own in kinds.items():
        every = (*own, arguments.DataArguments, arguments.TrainingArguments)
        known = {name for each in every for name in each.__dataclass_fields__}
        assert {flag for flags in (config[kind], *config[f"{kind}s"].values()) for flag in flags} <= known
    assert {column.split(".")[0] for column in config["columns"]} == set(Protocol(**config["evaluate"]).sections)
