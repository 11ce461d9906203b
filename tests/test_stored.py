"""Stored files mean what they meant, are refused by name when they cannot, and never run code."""

import json
import os
import shutil
from pathlib import Path

import numpy as np
import pytest
import torch
from safetensors.torch import load_file, save_file
from stored_outputs import outputs
from transformers import AutoModel, pipeline

from motionupg.data.dataset import load_prepared
from motionupg.inference.pipeline import load_pipeline
from motionupg.model.loading import STARTER, load_motion_tokenizer
from recipes import QUICK, run

V1 = Path(__file__).parent / "stored" / "v1"
OPENERS = {
    "dataset": load_prepared,
    "tokenizer": load_motion_tokenizer,
    "model": load_pipeline,
    "adapter": load_pipeline,
}
WEIGHTED = pytest.mark.parametrize("kind", ["tokenizer", "model", "adapter"])


@pytest.fixture(autouse=True)
def a_copy(tmp_path, monkeypatch):
    monkeypatch.chdir(shutil.copytree(V1, tmp_path / "v1"))


def rewrite(path, change):
    Path(path).write_text(json.dumps(change(json.loads(Path(path).read_text()))))


def weights_of(kind):
    return next(Path(kind).glob("*.safetensors"))


@pytest.mark.parametrize(
    ("version", "name"),
    [*((1, name) for name in ("dataset", "tokenizer", "model", "paper-model", "adapter")), (2, "model")],
)
def test_each_version_gives_the_outputs_that_it_gave_when_it_was_written(version, name, tmp_path, monkeypatch):
    monkeypatch.chdir(shutil.copytree(V1.with_name(f"v{version}"), tmp_path / "own"))
    recorded = {key: value for key, value in np.load("outputs.npz").items() if key.startswith(f"{name}.")}
    now = {f"{name}.{key}": value for key, value in outputs(name).items()}
    assert now.keys() == recorded.keys()
    for key, value in recorded.items():
        if value.dtype.kind == "f":
            np.testing.assert_allclose(now[key], value, atol=1e-3, err_msg=key)
        else:
            np.testing.assert_array_equal(now[key], value, key)


@pytest.mark.parametrize("name", ["tokenizer", "model", "paper-model"])
def test_every_stored_weight_is_loaded_as_it_is(name):
    loaded = AutoModel.from_pretrained(name).state_dict()
    assert all(torch.equal(loaded[key], value) for key, value in load_file(weights_of(name)).items())


def test_a_version_1_model_is_tuned_on_a_version_1_dataset_and_the_adapter_states_its_version():
    run("recipes/instruct.py", dataset="dataset", model_name_or_path="model", output_dir="out", lora_r=2, **QUICK)
    assert json.loads(Path("out/adapter/motionupg.json").read_text())["format_version"] >= 1
    assert "Mo2T" in load_pipeline("out/adapter").model.config.tasks


@pytest.mark.parametrize("kind", OPENERS)
def test_a_newer_format_is_refused_by_name(kind):
    rewrite(
        f"{kind}/{'config' if kind in ('model', 'tokenizer') else 'motionupg'}.json",
        lambda stored: stored | {"format_version": 99},
    )
    with pytest.raises(ValueError, match=r"^.*format_version 99, .*upgrade it$"):
        OPENERS[kind](kind)


@WEIGHTED
def test_weights_that_are_cut_off_or_not_all_there_are_refused(kind):
    weights = load_file(path := weights_of(kind))
    save_file({key: value.clone() for key, value in sorted(weights.items())[:-1]}, path)
    with pytest.raises(ValueError, match="is not whole: it lacks 1 weight"):
        OPENERS[kind](kind)
    os.truncate(path, 100)
    with pytest.raises(ValueError, match="cut off or damaged"):
        OPENERS[kind](kind)


def test_an_adapter_says_that_its_base_has_moved():
    rewrite("adapter/adapter_config.json", lambda config: config | {"base_model_name_or_path": "./moved"})
    with pytest.raises(ValueError, match=r"needs the base .* no checkpoint folder ./moved"):
        load_pipeline("adapter")


def test_an_adapter_is_refused_by_a_starter_that_has_since_gained_cues():
    rewrite("adapter/adapter_config.json", lambda config: config | {"base_model_name_or_path": str(STARTER)})
    with pytest.raises(ValueError, match="such as an earlier starter; use its run's merged model"):
        load_pipeline("adapter")


@WEIGHTED
def test_a_folder_with_only_pickled_weights_is_refused(kind):
    path = weights_of(kind)
    torch.save(load_file(path), path.with_name("adapter_model.bin" if kind == "adapter" else "pytorch_model.bin"))
    path.unlink()
    for opener in (OPENERS[kind], AutoModel.from_pretrained):
        with pytest.raises((OSError, ValueError), match="safetensors"):
            opener(kind)


def test_code_that_a_checkpoint_points_to_is_never_run(monkeypatch):
    monkeypatch.setattr("builtins.input", lambda *_: "y")  # transformers asks, unless it is told
    Path("model/own.py").write_text(f"open({str(Path('ran').absolute())!r}, 'w').close()")
    own = {"auto_map": dict.fromkeys(("AutoConfig", "AutoModel", "AutoModelForCausalLM"), "own.Own")}
    rewrite("model/config.json", lambda config: config | own | {"text_config": config["text_config"] | own})
    rewrite("model/tokenizer_config.json", lambda config: config | {"auto_map": {"AutoTokenizer": [None, "own.Own"]}})
    for pipe in (load_pipeline("model"), pipeline("motion-generation", model="model")):
        assert type(pipe.model).__module__.startswith("motionupg.")
    rewrite("model/config.json", lambda config: config | {"model_type": "own"})
    with pytest.raises(ValueError, match="custom code"):
        load_pipeline("model")
    with pytest.raises(ValueError, match="custom code"):
        run("recipes/pretrain.py", dataset="dataset", model_name_or_path="model", output_dir="out")
    with pytest.raises(ValueError, match="custom code"):
        run("tokenizers/train_motion.py", dataset="dataset", text_encoder="model", output_dir="out")
    assert not Path("ran").exists()
