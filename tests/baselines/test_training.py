import json
import runpy
import shutil
import sys

import numpy as np
import pytest
import tiny
import torch
from puppet import perform
from tiny_baselines import SHAPES, whole_body_tokenizer

from motionupg.baselines.pipeline import load_baseline
from motionupg.body.feature_edits import settle_ends
from motionupg.body.features import joints_to_features
from motionupg.data.dataset import Clip, save_prepared
from motionupg.inference.requests import Settings
from recipes import QUICK, ROOT, distance, run

RECIPE = "recipes/baseline.py"
CONFIGS = ROOT / "recipes/configs/baselines"


@pytest.fixture(scope="module")
def clips():
    acts = {"runs": "", "crouches": "", "raises_hand": "left", "arm_out": "right"}
    return [Clip(act, joints_to_features(perform(2, (act, side, 0, 2))), captions=[act]) for act, side in acts.items()]


@pytest.fixture(scope="module")
def flags(t5, data, clips, tmp_path_factory):
    """For each baseline. The tokenizers are random, with codebooks drawn from the clips so that those differ."""
    home, flags = tmp_path_factory.mktemp("tokenizers"), {}
    for kind, shape in SHAPES.items():
        flags[kind] = {"baseline": kind, "architecture": shape, "text_encoder": t5, "dataset": data, **QUICK}
        if kind != "mdm":
            tokenizer = whole_body_tokenizer(kind)
            features = torch.tensor(np.stack([settle_ends(clip.features)[:40] for clip in clips]))
            latents = tokenizer._latents(features, torch.ones(4, 10, dtype=torch.bool))[:, 1:9:2].flatten(0, 1)
            for layer, quantizer in enumerate(tokenizer.quantizers):
                quantizer.codebook = torch.randn_like(latents) * 0.01 if layer else latents.detach()
            tokenizer.save_pretrained(home / kind)
            flags[kind]["motion_tokenizer"] = home / kind
    return flags


@pytest.mark.parametrize("kind", SHAPES)
def test_a_baseline_fits_a_handful_of_clips_and_tells_them_apart_by_their_captions(kind, flags, clips, tmp_path):
    save_prepared({"train": clips}, data := tmp_path / "data")
    more = {
        "max_steps": 300 if kind == "mdm" else 80,
        "per_device_train_batch_size": 8,
        "learning_rate": 5e-3,
        "mirror": False,
        "dataset": data,
    }
    run(RECIPE, **flags[kind] | more, crop_rate=0, detail_rate=0, text_dropout=0, output_dir=tmp_path)
    pipe = load_baseline(tmp_path)
    model, wanted = pipe.model, [settle_ends(clip.features) for clip in clips]
    if kind != "mdm":
        wanted = model.motion_tokenizer.decode(model.motion_tokenizer.encode(wanted))
    if kind == "momask":
        model.network.shape["residual_guidance"] = 1
    texts = pipe.encoder([text for clip in clips for text in (clip.captions[0], "<EMPTY>")]).unflatten(0, (4, 2))
    generators = [np.random.default_rng(0) for _ in clips]
    made = model.sample(texts, [10] * 4, generators, Settings(guidance=1, temperature=0))
    errors = np.array([[np.abs(one - other).mean() for other in wanted] for one in made])
    assert errors.argmin(1).tolist() == [0, 1, 2, 3]
    assert errors.diagonal().mean() < 0.35 * errors[~np.eye(4, dtype=bool)].mean()


def test_a_stopped_run_goes_on_to_the_same_weights_and_leaves_safe_files(flags, tmp_path):
    own = flags["momask"] | {"max_steps": 4, "save_strategy": "steps", "save_steps": 2}
    own |= {"eval_strategy": "steps", "eval_steps": 4}
    whole = run(RECIPE, **own, output_dir=tmp_path / "whole")
    shutil.copytree(whole / "checkpoint-2", tmp_path / "stopped" / "checkpoint-2")
    with pytest.raises(ValueError, match="was trained with detail_rate"):
        run(RECIPE, **own, detail_rate=0.9, output_dir=tmp_path / "stopped")
    assert distance(whole, run(RECIPE, **own, output_dir=tmp_path / "stopped")) == 0
    assert distance(whole, whole / "checkpoint-2") > 0
    assert {path.name for path in whole.glob("*.*")} == {"config.json", "model.safetensors", "README.md"}
    assert (whole / "samples" / "step-4.html").exists()
    assert "(T&DT)-MoMask" in (card := (whole / "README.md").read_text())
    assert str(own["text_encoder"]) not in card


def test_a_tokenizer_or_a_text_that_does_not_suit_is_refused(flags, tmp_path):
    gpt = flags["gpt"] | {"output_dir": tmp_path}
    for changes, cause in [
        ({"motion_tokenizer": flags["momask"]["motion_tokenizer"]}, "one layer"),
        ({"baseline": "mdm", "architecture": {}}, "takes no motion tokenizer"),
        ({"text_encoder": gpt["motion_tokenizer"]}, "must be a T5"),
        ({"detail": "bpmp"}, "paragraphs come from the dataset"),
        ({"sampling": {"top_k": -1}}, "top_k must be"),
    ]:
        with pytest.raises(ValueError, match=cause):
            run(RECIPE, **gpt | changes)


@pytest.mark.parametrize("kind", SHAPES)
def test_the_published_configs_train_once_they_are_shrunk(kind, flags, data, tmp_path):
    own, quick = dict(flags[kind]), QUICK | {"max_steps": 1, "eval_strategy": "no"}
    if kind != "mdm":
        shrunk = {"config": CONFIGS / f"{kind}-tokenizer.yaml", "dataset": data, **tiny.TOKENIZER, **quick}
        own["motion_tokenizer"] = run("tokenizers/train_motion.py", **shrunk, output_dir=tmp_path / "tokenizer")
    folder = run(RECIPE, **own | quick, config=CONFIGS / f"{kind}.yaml", output_dir=tmp_path / "run")
    assert json.loads((folder / "config.json").read_text())["history"][0]["settings"]["detail_by"] == "human"


def test_the_benchmark_gives_each_model_the_same_time_and_prints_a_row_for_it(t5, data, tmp_path, monkeypatch, capsys):
    configs = shutil.copytree(CONFIGS, tmp_path / "configs")
    for path in configs.glob("*-small.yaml"):
        path.write_text(path.read_text().replace("google-t5/t5-small", str(t5)))
    words = ["--dataset", data, "--out", tmp_path, "--configs", configs, "--split", "validation", "--repeats", 1]
    monkeypatch.setattr(sys, "argv", ["baselines.py", *map(str, words), "--minutes", "0.005"])
    main = runpy.run_path(str(ROOT / "benchmarks/baselines.py"))["main"]
    main()
    results = json.loads((tmp_path / "table.json").read_text())
    assert list(results) == ["gpt", "momask", "mdm", "ours"]
    for own in results.values():
        assert sum(run["asked"]["budget"] for run in own["runs"]) == pytest.approx(0.3)
        assert all(run["seconds"] >= run["asked"]["budget"] for run in own["runs"])
    assert capsys.readouterr().out.count("| Caption and detailed text |") == 4
    sys.argv[-1] = "1"
    with pytest.raises(ValueError, match="another config, time or dataset"):
        main()
