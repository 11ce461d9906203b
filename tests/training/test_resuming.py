import json
import multiprocessing
import os
import shutil
import signal
from unittest import mock

import pytest
import tiny
import torch
import transformers
from safetensors.torch import load_file

from motionupg.data.dataset import load_prepared, row_clip, save_prepared
from motionupg.training.trainer import Trainer
from recipes import Trap, distance, run

STEPS = {"max_steps": 7, "save_steps": 2, "save_total_limit": 1, "per_device_train_batch_size": 4}
# The method in which the run dies, and at which of its calls.
KILLS = {
    "between saves": (Trainer, "training_step", 4),
    "in a save": (transformers.Trainer, "_save_optimizer_and_scheduler", 2),
    "while writing the model": (Trainer, "finish", 1),
}


@pytest.fixture(scope="module")
def recipes(data, base):
    """Dropout is on, so the random state must be restored too."""
    flags = {
        "tokenizers/train_motion.py": tiny.TOKENIZER,
        "recipes/pretrain.py": {"model_name_or_path": base, "learning_rate": 1e-2, "dropout": 0.1},
        "recipes/instruct.py": {"model_name_or_path": base, "learning_rate": 1e-2, "lora_r": 4, "tasks": {"T2Mo": 1}},
    }
    return lambda script, out, **more: run(
        script, **{"dataset": data, "output_dir": out} | STEPS | flags[script] | more
    )


def killed(work, owner, method, call):
    """Run `work` in a child that gets SIGKILL on entering `method` for the `call`th time."""
    original, calls = getattr(owner, method), iter(range(call - 1, -1, -1))

    def fatal(*arguments, **options):
        if next(calls) == 0:
            os.kill(os.getpid(), signal.SIGKILL)
        return original(*arguments, **options)

    with mock.patch.object(owner, method, fatal):
        child = multiprocessing.get_context("fork").Process(target=work)
        child.start()
    child.join(120)
    child.kill()
    assert child.exitcode == -signal.SIGKILL


def names(folder):
    return sorted(path.name for path in folder.glob("checkpoint-*"))


@pytest.fixture(scope="module")
def unfinished(recipes, tmp_path_factory):
    folder = recipes("recipes/pretrain.py", tmp_path_factory.mktemp("unfinished"), save_total_limit=2)
    for path in (folder / "config.json", folder / "README.md"):
        path.unlink()
    return folder


@pytest.mark.parametrize("script", ["tokenizers/train_motion.py", "recipes/pretrain.py", "recipes/instruct.py"])
def test_a_run_that_is_killed_again_and_again_ends_with_the_same_weights(recipes, script, tmp_path, capsys):
    undisturbed, folder = recipes(script, tmp_path / "undisturbed"), tmp_path / "killed"
    for kill, left in zip(KILLS.values(), ("checkpoint-2", "checkpoint-4", "checkpoint-7"), strict=True):
        killed(lambda: recipes(script, folder), *kill)
        assert names(folder) == [left]
        assert not (folder / "config.json").exists()
    recipes(script, folder)
    assert f"Resuming from {folder / 'checkpoint-7'}" in capsys.readouterr().out
    assert distance(folder, undisturbed) == 0
    assert names(folder) == ["checkpoint-7"]
    assert not list(folder.glob(".partial*"))


def test_a_checkpoint_with_a_file_cut_short_is_passed_over(recipes, unfinished, tmp_path, capsys):
    folder = shutil.copytree(unfinished, tmp_path / "run")
    os.truncate(folder / "checkpoint-7/optimizer.pt", 100)
    recipes("recipes/pretrain.py", folder)
    assert f"Resuming from {folder / 'checkpoint-6'}" in capsys.readouterr().out
    assert distance(folder, unfinished) == 0


def test_a_checkpoints_optimizer_state_cannot_run_code(recipes, unfinished, tmp_path):
    checkpoint = shutil.copytree(unfinished / "checkpoint-6", tmp_path / "checkpoint-6")
    torch.save(Trap(tmp_path / "sprung"), checkpoint / "optimizer.pt")
    seal = json.loads((checkpoint / "run.json").read_text())
    (checkpoint / "run.json").write_text(json.dumps(seal | {"files": {}}))
    with pytest.raises(ValueError, match="holds more than tensors and plain values"):
        recipes("recipes/pretrain.py", tmp_path)
    assert not (tmp_path / "sprung").exists()


def test_resuming_with_other_data_or_settings_is_refused(recipes, unfinished, data, tmp_path):
    clips = [row_clip(row) for row in load_prepared(data)["train"]]
    save_prepared({"train": clips[:2]}, tmp_path / "other")
    changes = {
        "other dataset contents": {"dataset": tmp_path / "other"},
        "code_noise 0.3, not 0.1; restore it": {"code_noise": 0.1, "resume_from_checkpoint": "last"},
        "max_steps 7, not 9; pass --resume_from_checkpoint last": {"max_steps": 9},
    }
    for cause, flags in changes.items():
        with pytest.raises(ValueError, match=cause):
            recipes("recipes/pretrain.py", unfinished, **flags)
    assert names(unfinished) == ["checkpoint-6", "checkpoint-7"]


def test_a_run_that_is_resumed_by_name_takes_a_new_length_and_learning_rate(recipes, unfinished, tmp_path):
    flags = {"max_steps": 8, "learning_rate": 1e-9, "resume_from_checkpoint": unfinished / "checkpoint-6"}
    folder = recipes("recipes/pretrain.py", tmp_path, **flags)
    assert names(folder) == ["checkpoint-8"]
    assert distance(folder, unfinished / "checkpoint-6") < 1e-6 < distance(unfinished, unfinished / "checkpoint-6")


@pytest.mark.parametrize("script", ["tokenizers/train_motion.py", "recipes/pretrain.py"])
def test_weights_that_give_no_finite_loss_are_never_saved(recipes, script, tmp_path):
    class Ruin(transformers.TrainerCallback):
        """It strikes after step 4's own loss, and just before its checkpoint."""

        def on_step_end(self, args, state, control, model, **_):
            if state.global_step == 4:
                for weight in model.parameters():
                    weight.data.fill_(1e30)

    with (
        mock.patch("transformers.trainer.DEFAULT_CALLBACKS", [transformers.DefaultFlowCallback, Ruin]),
        pytest.raises(ValueError, match=r"not finite by step 4.*checkpoint-2, which is intact"),
    ):
        recipes(script, tmp_path)
    assert [path.name for path in tmp_path.iterdir() if path.name[0] != "."] == ["checkpoint-2"]
    assert all(
        each.float().abs().max() < 1e3 for each in load_file(tmp_path / "checkpoint-2/model.safetensors").values()
    )


@pytest.mark.parametrize("script", ["recipes/pretrain.py", "recipes/instruct.py"])
def test_the_checkpoint_with_the_best_validation_fid_becomes_the_model(recipes, script, tmp_path):
    """Real scores seldom fall in the middle of so short a run, so the second evaluation's is lowered."""
    from motionupg.training import watching

    class Judge:
        def embed_motions(self, clips):
            return torch.tensor([[clip.mean(), clip.std()] for clip in clips]).numpy()

    factors, score, seen = iter([1, 1e-6, 1]), watching.validation_scores, []

    def scored(pipe, *arguments, **options):
        seen.append(pipe.model.rows()["body"].basis.detach().clone())
        return {"fid": score(pipe, *arguments, **options)["fid"] * next(factors)}

    flags = {"max_steps": 6, "eval_strategy": "steps", "eval_steps": 2, "sample_prompts": ["walk"]}
    with mock.patch.multiple(watching, dataset_evaluator=lambda *_: Judge(), validation_scores=scored):
        recipes(script, tmp_path, metric_for_best_model="fid", load_best_model_at_end=True, **flags)
    kept = load_file(tmp_path / "model.safetensors")["code_embedding.banks.body.basis"]
    assert [torch.equal(kept, each) for each in seen] == [False, True, False]
    record = json.loads((tmp_path / "config.json").read_text())["history"][-1]
    assert record["steps"] == 4
    assert record["validation"]["fid"] > 0
