"""Everything is pushed by one process to a loopback Hub, and loaded by another whose cache is empty."""

import json
import re
from pathlib import Path

import hub
import numpy as np
import pytest
import tiny
import yaml
from tiny_audio import save_tiny_wavtokenizer
from transformers import AutoModel

from motionupg.apps.cli import main
from motionupg.codecs.audio import load_audio_tokenizer
from motionupg.codecs.digests import weights_digest
from motionupg.data.dataset import Clip, clip_features, load_prepared, save_prepared
from motionupg.inference.cards import read_notes, render_card
from motionupg.inference.pipeline import load_pipeline
from motionupg.inference.publishing import push_folder
from recipes import QUICK, ROOT, job, run_apart

PUSHING = """
import motionupg, pytest
from transformers import pipeline
from motionupg.apps.cli import main
from motionupg.inference.publishing import create_repository
from motionupg.model.loading import read_config

main(["push", "{data}", "lab/clips"])
main(["push", "{tokenizer}", "codec", "--public"])
main(["push", "{base}", "lab/base"])
main(["push", "{tuned}/adapter", "lab/adapter", "--base-model", "lab/base"])
main(["push", "{tuned}/adapter", "lab/merged", "--base-model", "lab/base"])
pipeline("motion-generation", model="{tuned}").push_to_hub("lab/merged")
pipeline("motion-generation", model="{tuned}/adapter").push_to_hub("lab/adapter2", base_model="lab/base")
pipeline("motion-generation", model="{hearing}").push_to_hub("lab/hearing")
with pytest.raises(ValueError, match="lab/merged is not the model that this adapter was trained on"):
    pipeline("motion-generation", model="{tuned}/adapter").push_to_hub("lab/wrong", base_model="lab/merged")
with pytest.raises(ValueError, match="hf auth login"):
    create_repository("lab/denied", None, "hf_another_token")
for name in ("{gated}", "big/missing"):
    with pytest.raises(ValueError, match=f"request access at .*{{name}}.*recipes/configs/smollm2.yaml"):
        read_config(name)
"""
LOADING = """
import os, motionupg, numpy as np
from transformers import AutoModel, pipeline
from motionupg.data.dataset import clip_features, load_prepared
from motionupg.inference.pipeline import load_pipeline

os.chdir("{folder}")
pipes = {{name: pipeline("motion-generation", model=f"lab/{{name}}") for name in {models}}}
got = {{name: pipe("walk", duration=1, seed=0).joints for name, pipe in pipes.items()}}
got["clips"] = clip_features(load_prepared("lab/clips")["train"][0])
got["codec"] = AutoModel.from_pretrained("lab/codec").encode([got["clips"]])[0]
got["sound"] = pipes["hearing"].audio_tokenizer.encode(np.sin(np.arange(9600) / 9))
assert load_pipeline("lab/adapter").model.config.tasks == pipes["merged"].model.config.tasks
np.savez("got.npz", **got)
"""


def snippet(card):
    return re.search(r"```python\n(.*?)```", card, re.DOTALL)[1]


def test_each_kind_loads_by_its_id_and_gives_the_same_output(data, tokenizer, base, tuned, tmp_path):
    audio, pipe = load_audio_tokenizer(save_tiny_wavtokenizer(tmp_path / "wav", 16)), tiny.pipeline()
    pipe.model = pipe.model.grown(pipe.model.motion_tokenizer, audio)
    pipe.save_pretrained(hearing := tmp_path / "hearing")
    local = {"base": base, "merged": tuned, "hearing": hearing, "run": tmp_path / "run"}
    local |= dict.fromkeys(("adapter", "adapter2"), tuned / "adapter")
    by_ids = {"dataset": "lab/clips", "model_name_or_path": "lab/base", "lora_r": 2, "hub_token": hub.TOKEN}
    jobs = [
        {
            "code": PUSHING.format(
                data=data, tokenizer=tokenizer, tuned=tuned, gated=hub.GATED, base=base, hearing=hearing
            )
        },
        job(
            "recipes/instruct.py",
            output_dir=local["run"],
            push_to_hub=True,
            **by_ids,
            **QUICK | {"save_strategy": "steps"},
        ),
    ]
    with hub.serving() as server:
        done = run_apart(jobs, tmp_path, **server.environment(tmp_path / "first"))
        assert done.returncode == 0, done.stderr[-4000:]
        repositories = {name: each for (_, name), each in server.repositories.items()}
        cards = {name: each.files["README.md"].decode() for name, each in repositories.items()}
        jobs = [{"code": LOADING.format(folder=tmp_path, models=list(local))}]
        jobs += [{"code": snippet(cards[f"lab/{name}"])} for name in ("clips", "codec", "adapter", "run")]
        done = run_apart(jobs, tmp_path, **server.environment(tmp_path / "second"))
        assert done.returncode == 0, done.stderr[-4000:]

    got, features = np.load(tmp_path / "got.npz"), clip_features(load_prepared(data)["train"][0])
    for name, folder in local.items():
        np.testing.assert_array_equal(got[name], load_pipeline(folder)("walk", duration=1, seed=0).joints, name)
    np.testing.assert_array_equal(got["clips"], features)
    np.testing.assert_array_equal(got["codec"], AutoModel.from_pretrained(tokenizer).encode([features])[0])
    np.testing.assert_array_equal(got["sound"], audio.encode(np.sin(np.arange(9600) / 9)))
    assert (tmp_path / "walk.bvh").exists()

    assert set(repositories) == {f"lab/{name}" for name in (*local, "clips", "codec")}
    assert [name for name, each in repositories.items() if not each.private] == ["lab/codec"]
    assert "adapter_config.json" not in repositories["lab/merged"].files
    secrets = (str(tmp_path.parent), str(ROOT), hub.TOKEN, '"auto_map"', "custom_pipelines", "path/to/this")
    for name, repository in repositories.items():
        assert snippet(cards[name]).startswith("import motionupg\n")
        assert f'"{name}"' in snippet(cards[name])
        for path, contents in repository.files.items():
            assert path == "README.md" or Path(path).suffix in (
                ".json",
                ".arrow" if "clips" in name else ".safetensors",
            )
            assert not [secret for secret in secrets if secret.encode() in contents], (name, path)
    assert not [
        path for path in local["run"].rglob("*.*") if path.is_file() and hub.TOKEN.encode() in path.read_bytes()
    ]
    metadata = yaml.safe_load(cards["lab/run"].split("---")[1])
    assert (metadata["base_model"], metadata["datasets"]) == ("lab/base", ["lab/clips"])


def test_an_adapter_whose_base_is_a_folder_is_not_pushed(tuned):
    with pytest.raises(ValueError, match="base is the folder base, which others cannot load"):
        push_folder(tuned / "adapter", "lab/adapter")


def test_a_card_holds_every_runs_real_settings_and_credits(tuned):
    card = (tuned / "README.md").read_text()
    pretraining, tuning = card.split("`pretrain.py`, 30 steps, from random weights")[1].split("`instruct.py`, 5 steps")
    assert "use_peft: false" in pretraining
    assert all(
        text in tuning for text in ("from `base`", "lora_r: 4", "learning_rate: 0.01", "- Takes: our own studio.")
    )
    assert "Llama" not in card


@pytest.mark.parametrize("origin", [{"started_from": "meta-llama/Llama-3.2-1B"}, {"inherited_license": "llama3.2"}])
def test_a_model_that_derives_from_llama_carries_its_notice(tuned, tmp_path, origin):
    config = json.loads((tuned / "config.json").read_text())
    config["history"][0] |= origin
    (tmp_path / "config.json").write_text(json.dumps(config))
    card = render_card(tmp_path, notes={"license": "mit"})
    assert "Built with Llama" in card
    assert "Llama 3.2 is licensed under the Llama 3.2 Community License, Copyright © Meta Platforms, Inc." in card
    assert "license: llama3.2\n" in card


@pytest.mark.parametrize(
    ("recording", "snippets_by", "credited"),
    [
        ("01_01", "auto", ["CMU", "HumanML3D (Guo", "FineMotion (Wu et al., 2025);"]),
        ("004041", "", ["HumanML3D (Guo", "AMASS"]),
        ("2_scott_0_1_1", "", ["BEAT2"]),
        ("gBR_sBM_cAll_d04_mBR0_ch01", "", ["AIST++"]),
        ("zombie_walk_01", "", []),
    ],
)
def test_a_card_credits_the_public_data_that_was_used_and_no_other(tmp_path, recording, snippets_by, credited):
    save_prepared({"train": [Clip(recording, np.zeros((20, 263)), snippets_by=snippets_by)]}, tmp_path)
    sources = ["CMU", "HumanML3D (Guo", "AMASS", "FineMotion (Wu et al., 2025);", "BEAT2", "AIST++", "Motion-X"]
    assert [name for name in sources if name in render_card(tmp_path)] == credited


def test_a_card_takes_notes_from_a_file_and_scores_from_a_report_of_the_same_weights(base, tmp_path, capsys):
    pipe = load_pipeline(base)
    pipe.save_pretrained(folder := tmp_path / "model")
    (tmp_path / "notes.yaml").write_text("\ufeffLicence: cc-by-4.0\r\nlimits:\r\n  - It cannot swim.\r\n", "utf-8")
    report = {
        "model": {"name": str(folder), "weights": weights_digest(pipe.model)},
        "dataset": {"name": str(tmp_path / "mine"), "clips": 40, "rule": "all", "samples_a_repeat": 32},
        "protocol": {"split": "test", "repeats": 1, "seed": 0},
        "scores": {"text_to_motion": {"caption": {"fid": {"mean": 0.123, "ci95": None}}}},
    } | {"evaluator": None, "sampling": {}, "headline": None, "notes": [], "sound": {}}
    command = ["push", str(folder), "--card-only", "--notes", str(tmp_path / "notes.yaml"), "--report", str(tmp_path)]
    (tmp_path / "report.json").write_text(json.dumps(report))
    main(command)
    card = (folder / "README.md").read_text()
    assert all(text in card for text in ("license: cc-by-4.0", "- It cannot swim.", "0.123", "mine, test split"))
    assert str(tmp_path) not in card

    (tmp_path / "report.json").write_text(json.dumps(report | {"model": {"name": "other", "weights": "0"}}))
    with pytest.raises(SystemExit):
        main(command)
    assert "scores other weights" in capsys.readouterr().err


@pytest.mark.parametrize(
    ("notes", "cause"), [({"credit": "x"}, "unknown key 'credit'"), ({"limits": [{"Hands": "none"}]}, "put quotes")]
)
def test_notes_that_would_be_misread_are_refused(notes, cause):
    with pytest.raises(ValueError, match=cause):
        read_notes(notes)
