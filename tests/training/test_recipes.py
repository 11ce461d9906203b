import json

import numpy as np
import pytest
import transformers
from huggingface_hub import snapshot_download
from poses import walking

from motionupg import Motion
from motionupg.codecs.motion import MotionTokenizer
from motionupg.inference.pipeline import load_pipeline
from recipes import QUICK, run

SMOL = "HuggingFaceTB/SmolLM2-135M-Instruct"


def history(checkpoint):
    return json.loads((checkpoint / "trainer_state.json").read_text())["log_history"]


def test_pretraining_learns_and_leaves_a_checkpoint_of_safe_files_that_generates(base, tokenizer):
    losses = [entry["loss"] for entry in history(base / "checkpoint-30") if "loss" in entry]
    assert losses[-1] < 0.8 * losses[0]
    assert {path.suffix for path in base.iterdir() if path.is_file()} <= {".json", ".safetensors", ".md"}
    pipe = transformers.pipeline("motion-generation", model=base)
    assert pipe("a person walks", duration=1).joints.shape == (20, 22, 3)
    assert pipe.model.config.tasks == ["FT2M", "M2FT", "M2M"]
    assert {"walks", "overhead"} <= set(pipe.model.config.words.split()) and "zorb" not in pipe.model.config.words
    assert pipe.model.motion_tokenizer.fingerprint() == MotionTokenizer.from_pretrained(tokenizer).fingerprint()


def test_each_evaluation_reports_every_tasks_loss_and_sample_motions(base):
    from tensorboard.backend.event_processing.event_accumulator import EventAccumulator

    logged = {name for entry in history(base / "checkpoint-30") for name in entry}
    assert {"eval_loss", "eval_FT2M_loss", "eval_M2FT_loss", "eval_M2M_loss"} <= logged
    assert "a person jumps" in (base / "samples/step-30.html").read_text()
    events = EventAccumulator(str(next(base.rglob("events.out.*")).parent)).Reload()
    assert "samples/a person jumps" in events.Tags()["images"]


def test_instruction_tuning_gives_a_merged_model_and_an_adapter_that_agree(base, tuned):
    before, merged, adapted = (load_pipeline(path) for path in (base, tuned, tuned / "adapter"))
    joints = [pipe("walk", plan="0-1s: turn", seed=0, duration=1).joints for pipe in (before, merged, adapted)]
    np.testing.assert_allclose(joints[1], joints[2], atol=1e-4)
    assert not np.allclose(joints[0], joints[1], atol=1e-4)
    assert {"T2FT", "Mo2T", "BPMSD2M", "M2BPMP"} <= set(merged.model.config.tasks)
    assert adapted.model.config.tasks == merged.model.config.tasks
    assert isinstance(adapted.caption(Motion(walking(1))), str)


def test_a_finished_run_is_not_overwritten(data, base):
    weights = (base / "model.safetensors").read_bytes()
    with pytest.raises(ValueError, match="holds a finished run"):
        run("recipes/pretrain.py", dataset=data, output_dir=base)
    assert (base / "model.safetensors").read_bytes() == weights


@pytest.mark.parametrize(
    ("flags", "cause"),
    [
        ({"tasks": {"Mu2D": 1}}, "the data has nothing for any of the tasks Mu2D"),
        ({"layout": "paper"}, "was trained with layout timeline"),
        ({"dataset": "nowhere"}, "nowhere does not exist"),
        ({"config": "nowhere.yaml"}, "nowhere.yaml does not exist"),
        ({"dataset_weights": [1, 2]}, "one positive number for each dataset"),
    ],
)
def test_bad_flags_are_refused_with_their_cause(data, base, tmp_path, flags, cause):
    with pytest.raises(ValueError, match=cause):
        run("recipes/pretrain.py", **{"dataset": data, "model_name_or_path": base, "output_dir": tmp_path} | flags)


def test_an_impossible_architecture_or_vocabulary_is_refused_with_its_cause(data, tokenizer, tmp_path):
    flags = {"dataset": data, "output_dir": tmp_path}
    with pytest.raises(ValueError, match=r"hidden size \(50\) is not a multiple"):
        run("recipes/pretrain.py", motion_tokenizer=tokenizer, architecture={"hidden_size": 50}, **flags)
    with pytest.raises(ValueError, match="vocab_size 10 is too small"):
        run("tokenizers/train_text.py", vocab_size=10, **flags)


@pytest.mark.parametrize("layout", ["timeline", "paper"])
def test_a_pretrained_backbone_trains_and_the_pipeline_loads_the_result(data, tokenizer, tmp_path, layout):
    try:
        snapshot_download(SMOL, allow_patterns=["*.json", "*.safetensors", "*.txt"])
    except OSError:
        pytest.skip(f"{SMOL} cannot be downloaded")
    flags = QUICK | {"per_device_train_batch_size": 1, "max_motion_steps": 5, "layout": layout}
    flags["use_peft"] = layout == "paper"  # as the paper trains
    run(
        "recipes/pretrain.py",
        dataset=data,
        model_name_or_path=SMOL,
        motion_tokenizer=tokenizer,
        output_dir=tmp_path,
        **flags,
    )
    pipe = transformers.pipeline("motion-generation", model=tmp_path)
    assert pipe("a person walks <|im_end|>", duration=0.2, seed=0).joints.shape == (4, 22, 3)
    assert pipe.model.config.layout == layout
