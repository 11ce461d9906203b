"""Two CPU processes under the shipped accelerate configs, against one process with the same global batch."""

import json
import shutil
from pathlib import Path

import numpy as np
import pytest
import tiny
import torch

from motionupg.inference.pipeline import load_pipeline
from recipes import Trap, distance, job, run, run_apart

LAUNCHES = {"multi_gpu": None, "zero2": 2, "zero3": 3}
RECIPES = {
    "full": ("recipes/pretrain.py", {}),
    "lora": (
        "recipes/instruct.py",
        {"lora_r": 4, "lora_dropout": 0, "row_lr_scale": 2, "tasks": {"T2Mo": 1, "T2FT": 1}},
    ),
}


def recipe(name, data, base, out, **changes):
    """It evaluates, samples and saves in the middle, so that the later steps show any harm from that."""
    script, flags = RECIPES[name]
    steps = {"max_steps": 4, "logging_steps": 1, "save_steps": 2, "eval_strategy": "steps", "eval_steps": 2}
    common = {"dropout": 0, "learning_rate": 3e-3, "sample_prompts": ["walk"], "per_device_train_batch_size": 2}
    return job(script, dataset=data, model_name_or_path=base, output_dir=out, **steps | common | flags | changes)


def losses(log):
    return [entry["loss"] for entry in log if "loss" in entry]


def reports(out):
    return [json.loads(Path(f"{out}.rank{rank}.json").read_text()) for rank in (0, 1)]


@pytest.fixture(scope="module")
def alone(data, base, tmp_path_factory):
    folder = tmp_path_factory.mktemp("alone")
    for name in RECIPES:
        each = recipe(name, data, base, folder / name, per_device_train_batch_size=4)
        run(each["script"], **each["flags"])
    return folder


def with_trap(run_folder, folder):
    """A checkpoint whose DeepSpeed files would make folder/sprung if they were unpickled freely."""
    checkpoint = shutil.copytree(run_folder / "checkpoint-2", folder / "trapped/checkpoint-2")
    (checkpoint / "latest").write_text("global_step2")
    (checkpoint / "global_step2").mkdir()
    for rank in ("", "zero_pp_rank_0_", "zero_pp_rank_1_"):
        torch.save(Trap(folder / "sprung"), checkpoint / f"global_step2/{rank}mp_rank_00_model_states.pt")
    return checkpoint


@pytest.fixture(scope="module", params=LAUNCHES)
def launched(request, data, base, alone, tmp_path_factory):
    launch, folder = request.param, tmp_path_factory.mktemp(request.param)
    if LAUNCHES[launch]:
        pytest.importorskip("deepspeed")
    jobs = [recipe(name, data, base, folder / name) for name in RECIPES]
    jobs.append(recipe("lora", data, base, folder / "resumed", resume_from_checkpoint=folder / "lora/checkpoint-2"))
    if LAUNCHES[launch]:
        jobs.append(recipe("lora", data, base, folder / "bf16", bf16=True, max_steps=2))
        trapped = recipe("lora", data, base, folder / "out", resume_from_checkpoint=with_trap(alone / "lora", folder))
        jobs.append(trapped | {"refused": "holds more than tensors and plain values"})
    else:
        flags = {"max_steps": 3, "per_device_train_batch_size": 4, "save_strategy": "no", **tiny.TOKENIZER}
        jobs.append(job("tokenizers/train_motion.py", dataset=data, output_dir=folder / "codec", **flags))
    done = run_apart(jobs, folder, launch)
    assert done.returncode == 0, done.stdout[-2000:] + done.stderr[-6000:]
    return launch, folder


def test_two_processes_train_as_one_does(launched, alone, base):
    """One test for each launch, so that parallel test runners do not repeat the launch."""
    launch, folder = launched
    codec = load_pipeline(base).model.motion_tokenizer.fingerprint()
    for name in RECIPES:
        first, second = reports(folder / name)
        assert (first["world_size"], second["world_size"], first["zero_stage"]) == (2, 2, LAUNCHES[launch])
        expected = losses(json.loads((alone / name / "checkpoint-4/trainer_state.json").read_text())["log_history"])
        assert len(expected) == 4
        np.testing.assert_allclose(losses(first["log"]), expected, rtol=1e-4)
        assert distance(folder / name, alone / name) < 0.1 * distance(base, alone / name)
        assert (folder / name / "samples/step-2.html").exists()
    assert distance(folder / "resumed", folder / "lora") < 1e-6
    assert not (folder / "sprung").exists()

    loadable = ["full", "full/checkpoint-4", "lora", "lora/adapter", *(["bf16"] if LAUNCHES[launch] else [])]
    for name in loadable:
        pipe = load_pipeline(folder / name)
        assert np.isfinite(pipe("a person walks", duration=0.4, seed=0, planning=False).joints).all()
        assert pipe.model.motion_tokenizer.fingerprint() == codec, name

    if not LAUNCHES[launch]:
        first, second = (torch.tensor(report["codebooks"]) for report in reports(folder / "codec"))
        assert torch.equal(first, second)
        assert not torch.allclose(first, tiny.motion_tokenizer().quantizers.codebooks)
