import json
from unittest import mock

import numpy as np
import pytest
import torch
from safetensors.torch import load_file, save_file
from tiny_baselines import SHAPES, baseline

from motionupg import Motion
from motionupg.apps.cli import main
from motionupg.baselines.configuration import BaselineConfig
from motionupg.baselines.modeling import Baseline
from motionupg.baselines.pipeline import BaselinePipeline, load_baseline
from motionupg.inference.publishing import push_folder

every_kind = pytest.mark.parametrize("kind", SHAPES)


@every_kind
def test_a_saved_baseline_gives_the_same_motion_alone_or_in_a_batch(kind, t5, tmp_path):
    model = baseline(kind, t5)
    model.save_pretrained(tmp_path)
    pipe = BaselinePipeline(model)
    alone = pipe("a person walks", plan="0-1s: jump", duration=1.15, seed=3)
    batch = load_baseline(tmp_path)(["run", "a person walks"], plan=[None, "0-1s: jump"], duration=[3, 1.15], seed=2)
    assert [len(motion.joints) for motion in batch] == [60, 23]
    assert np.allclose(batch[1].joints, alone.joints, atol=5e-3)
    assert not np.array_equal(pipe("a person walks", plan="0-1s: jump", duration=1.15, seed=4).joints, alone.joints)


def test_the_gpt_ends_where_it_chooses_unless_it_is_given_a_duration(t5):
    model = baseline("gpt", t5)
    model.network.head.register_forward_hook(lambda _, __, logits: logits + 100 * torch.eye(17)[16])
    pipe = BaselinePipeline(model)
    assert [len(motion.joints) for motion in pipe("walk", duration=[None, 2], seed=0)] == [4, 40]
    assert pipe("walk", plan="0-1.5s: jump").duration == 1.5


def test_momask_hides_fewer_codes_each_round_on_a_cosine(t5):
    model, hidden = baseline("momask", t5, sampling={"guidance": 1}), []
    model.network.masked.register_forward_pre_hook(lambda _, inputs: hidden.append(int((inputs[1] == 16).sum())))
    BaselinePipeline(model)("walk", duration=4)
    assert hidden == [20, 18, 14, 8]


@pytest.mark.parametrize(("kind", "millions"), [("gpt", 228), ("momask", 27), ("mdm", 18)])
def test_the_defaults_are_the_published_sizes(kind, millions):
    with torch.device("meta"):
        network = Baseline(BaselineConfig(baseline=kind)).network
    assert sum(weight.numel() for weight in network.parameters()) / 1e6 == pytest.approx(millions, rel=0.1)


@pytest.mark.parametrize(
    ("fields", "call", "cause"),
    [
        ({}, {"duration": 11}, "to 10 seconds"),
        ({}, {"temperature": 0.5}, "takes no temperature"),
        ({}, {"music": "song.wav"}, "takes no music"),
        ({"detail": "none"}, {"plan": "0-1s: jump"}, "without detailed text"),
        ({"text_width": 8}, {}, "not the one that this model was trained with"),
        ({"architecture": {"depth": 2}}, {}, "has no 'depth'"),
        ({"architecture": {"width": 30}}, {}, "multiple of the 4 heads"),
        ({"architecture": {"layers": 0}}, {}, "1 or more"),
        ({"architecture": {"diffusion_steps": 50}}, {}, "cannot exceed"),
        ({"format_version": 99}, {}, "upgrade"),
    ],
)
def test_what_cannot_be_done_is_refused_with_its_cause(fields, call, cause, t5):
    with pytest.raises(ValueError, match=cause):
        BaselinePipeline(baseline("mdm", t5, **fields))("walk", **call)


def test_a_checkpoint_that_lacks_a_weight_is_refused(t5, tmp_path):
    baseline("gpt", t5).save_pretrained(tmp_path)
    weights = load_file(tmp_path / "model.safetensors")
    del weights["network.head.weight"]
    save_file(weights, tmp_path / "model.safetensors")
    with pytest.raises(ValueError, match="not whole"):
        load_baseline(tmp_path)


def test_a_baseline_is_published_only_with_a_text_encoder_that_others_can_load(t5, tmp_path):
    with mock.patch("motionupg.inference.publishing.HfApi") as hub:
        hub().create_repo().repo_id = "lab/mdm"
        baseline("mdm", t5).save_pretrained(tmp_path)
        with pytest.raises(ValueError, match="others cannot load the text encoder"):
            push_folder(tmp_path, "lab/mdm")
        baseline("mdm", "google-t5/t5-base").save_pretrained(tmp_path)
        push_folder(tmp_path, "lab/mdm")
    files = {each.path_in_repo: each.path_or_fileobj for each in hub().create_commit.call_args.args[1]}
    assert files.keys() == {"config.json", "model.safetensors", "README.md"}
    assert b'load_baseline("lab/mdm")' in files["README.md"]


def test_generate_takes_a_baseline_and_edit_says_that_it_cannot(t5, tmp_path, capsys):
    baseline("momask", t5).save_pretrained(model := tmp_path / "model")
    out = str(tmp_path / "walk.npz")
    main(["generate", "walk", "--model", str(model), "--duration", "2", "--seed", "1", "-o", out])
    assert np.allclose(Motion.load(out).joints, load_baseline(model)("walk", duration=2, seed=1).joints, atol=1e-3)
    with pytest.raises(SystemExit):
        main(["edit", out, "raise the left hand", "--model", str(model), "-o", str(tmp_path / "edited.npz")])
    assert "not a motion language model" in capsys.readouterr().err


@pytest.mark.parametrize(
    ("kind", "fields", "flags", "rows"),
    [
        ("mdm", {}, [], ["real", "caption", "reference_plan", "plan_alone"]),
        ("momask", {}, ["--skip", "plan_alone"], ["real", "reconstruction", "caption", "reference_plan"]),
        ("gpt", {"detail": "none"}, [], ["real", "reconstruction", "caption"]),
        ("mdm", {"detail": "bpmp"}, ["--reference-plans", "paragraphs"], None),
    ],
)
def test_evaluate_scores_the_rows_that_a_baseline_can_serve(kind, fields, flags, rows, t5, data, tmp_path):
    baseline(kind, t5, **fields).save_pretrained(model := tmp_path / "model")
    options = ["--split", "train", "--repeats", "1", "--sections", "plans", "tokenizer", "motion_to_text", *flags]
    main(["evaluate", str(model), "--dataset", str(data), "--out", str(tmp_path), *options])
    report = json.loads((tmp_path / "report.json").read_text())
    assert (report["headline"], report["model"]["name"]) == ("caption", str(model))
    assert ("tokenizer" in report["scores"]) == ("top_k" in report["sampling"]) == (kind != "mdm")
    if rows:
        assert list(report["scores"]["plans"]) == rows
    else:
        assert report["dataset"]["clips"] == 1
