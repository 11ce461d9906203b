import json
import os
import subprocess

import numpy as np
import pytest
import tiny
import yaml
from accelerate.commands.config import load_config_from_file
from poses import walking
from tiny_audio import clicks, save_tiny_wavtokenizer
from transformers import AutoModel, AutoModelForCausalLM, BertConfig, BertModel, LlamaConfig

from motionupg.body.features import joints_to_features
from motionupg.data.dataset import Clip, load_prepared, row_clip, save_prepared
from motionupg.formats.audio import pack_audio
from motionupg.inference.pipeline import load_pipeline
from motionupg.sentences.vocabulary import ABSENT, IGNORED, MARKER_LANE, TEXT_LANE, Marker
from motionupg.training.trainer import Trainer
from recipes import ROOT, run

ONE_STEP = {"max_steps": 1, "per_device_train_batch_size": 1, "eval_strategy": "no", "save_strategy": "no"}


def shipped(pattern):
    return pytest.mark.parametrize("path", sorted(ROOT.glob(pattern)), ids=lambda path: path.stem)


@pytest.fixture(scope="module")
def sounding(data, home):
    dance = Clip("dance", joints_to_features(walking(2)), audio=pack_audio(clicks([0.5, 1], 2)), sound="music")
    save_prepared({"train": [*map(row_clip, load_prepared(data)["train"]), dance]}, home / "sounding")
    return home / "sounding"


@pytest.fixture(scope="module")
def backbone(home):
    """What stands in for Llama."""
    words = tiny.text_tokenizer()
    words.chat_template, words.pad_token = "{{ messages }}", words.eos_token
    words.save_pretrained(home / "backbone")
    config = LlamaConfig(**tiny.LLAMA, vocab_size=len(words), tie_word_embeddings=True)
    AutoModelForCausalLM.from_config(config).save_pretrained(home / "backbone")
    return home / "backbone"


@shipped("accelerate_configs/*.yaml")
def test_accelerate_reads_each_launch_config_and_deepspeed_the_file_that_it_names(path):
    config = load_config_from_file(str(path))
    assert config.num_processes % config.num_machines == 0
    assert bool(config.deepspeed_config) == path.stem.startswith("zero")
    if config.deepspeed_config:
        zero = json.loads((ROOT / config.deepspeed_config["deepspeed_config_file"]).read_text())["zero_optimization"]
        zero = pytest.importorskip("deepspeed.runtime.zero.config").DeepSpeedZeroConfig(**zero)
        assert (zero.stage, bool(zero.offload_optimizer)) == (int(path.stem[4]), "offload" in path.stem)


def test_the_slurm_example_gives_each_node_its_rank(tmp_path):
    commands = {"scontrol": "echo first; echo second", "srun": 'shift; SLURM_NODEID=1 "$@"', "accelerate": 'echo "$@"'}
    for name, text in commands.items():
        (tmp_path / name).write_text(f"#!/bin/bash\n{text}\n")
        (tmp_path / name).chmod(0o755)
    job = {"SLURM_JOB_NODELIST": "", "SLURM_NNODES": "2", "SLURM_GPUS_ON_NODE": "4"}
    command = ["bash", ROOT / "accelerate_configs/train.slurm", "recipe.py", "--flag"]
    said = subprocess.check_output(command, env=job | {"PATH": f"{tmp_path}:{os.environ['PATH']}"}, text=True)
    assert said.startswith("launch --machine_rank 1 --config_file accelerate_configs/multi_node.yaml")
    assert said.endswith("--num_processes 8 --main_process_ip first --main_process_port 29500 recipe.py --flag\n")


@shipped("tokenizers/configs/*.yaml")
def test_each_tokenizer_config_trains(path, data, backbone, tmp_path):
    config, small = yaml.safe_load(path.read_text()), {**tiny.TOKENIZER}
    if config.get("text_encoder"):
        words, small["text_encoder"] = tiny.text_tokenizer(), tmp_path / "encoder"
        words.pad_token = words.eos_token
        words.save_pretrained(tmp_path / "encoder")
        shape = {"hidden_size": 8, "intermediate_size": 8, "num_hidden_layers": 1, "num_attention_heads": 1}
        BertModel(BertConfig(vocab_size=len(words), **shape)).save_pretrained(tmp_path / "encoder")
    out = run("tokenizers/train_motion.py", config=path, dataset=data, output_dir=tmp_path / "out", **small, **ONE_STEP)
    assert AutoModel.from_pretrained(out).config.history[-1]["settings"]["learning_rate"] == config["learning_rate"]


def shrunk(path, script, start, sounding, tokenizer, out, **flags):
    config = yaml.safe_load(path.read_text())
    small = {"model_name_or_path": start} if "model_name_or_path" in config else {"architecture": tiny.LLAMA}
    small |= {"text_tokenizer": start} if "text_tokenizer" in config else {}
    small |= {"rehearsal_clips": 1} if "rehearsal_clips" in config else {}
    small |= {"cue_steps": 1} if "cue_steps" in config else {}
    small |= {"dataset_weights": 1, "audio_tokenizer": "envelope", "motion_tokenizer": tokenizer, "max_length": 2048}
    return run(script, config=path, dataset=sounding, output_dir=out, **small | ONE_STEP | flags)


@shipped("recipes/configs/*.yaml")
def test_each_recipe_config_trains_a_shrunken_model(path, sounding, tokenizer, backbone, base, tmp_path):
    config = yaml.safe_load(path.read_text())
    trained = config.get("model_name_or_path", "").startswith(("starter", "runs/")) and "layout" not in config
    script = "recipes/instruct.py" if trained or "instruct" in path.stem else "recipes/pretrain.py"
    out = shrunk(path, script, base if trained else backbone, sounding, tokenizer, tmp_path)
    assert {each.suffix for each in out.rglob("*") if each.is_file()} == {".json", ".safetensors", ".md"}
    pipe = load_pipeline(out)
    assert pipe.model.config.history[-1]["settings"]["learning_rate"] == config["learning_rate"]
    assert np.isfinite(pipe("walk", duration=0.2, planning=False).joints).all()


def test_the_papers_configs_give_its_sentences_and_nothing_of_ours(
    sounding, tokenizer, backbone, tmp_path, monkeypatch
):
    trainers, train = [], Trainer.run
    monkeypatch.setattr(Trainer, "run", lambda trainer: (trainers.append(trainer), train(trainer)))
    start, audio = backbone, save_tiny_wavtokenizer(tmp_path / "wav", 16)
    for stage in ("pretrain", "instruct"):
        path, out = ROOT / f"recipes/configs/paper_{stage}.yaml", tmp_path / stage
        start = shrunk(path, f"recipes/{stage}.py", start, sounding, tokenizer, out, audio_tokenizer=audio)
    pipe = load_pipeline(start)
    assert (pipe.defaults.guidance, pipe.defaults.lock_feet) == (1, False)
    rows = {name: bank.rows.shape for name, bank in pipe.model.code_embedding.banks.items()}
    assert (rows["body"], rows["audio"]) == ((18, 16, 32), (1, 16, 32))

    lanes, codec = pipe.model.vocabulary.motion_lanes, pipe.model.motion_tokenizer
    whole = [
        codes.T.ravel() for codes in codec.encode([row_clip(r).features for r in load_prepared(sounding)["train"]])
    ]
    texts = []
    for trainer in trainers:
        texts.append([])
        for sentence in map(trainer.train_dataset.__getitem__, range(40)):
            words, codes = sentence.ids[:, TEXT_LANE], sentence.ids[:, lanes]
            texts[-1].append(pipe.tokenizer.decode(words[words != ABSENT], skip_special_tokens=True))
            assert Marker.FUTURE not in sentence.ids[:, MARKER_LANE]
            # The last code of a motion that is made is a target and not an input.
            codes, made = codes[codes != ABSENT], (sentence.labels[:, lanes] != IGNORED).any()
            assert not len(codes) or any(np.array_equal(codes, each[: len(each) - made]) for each in whole)
    assert not [text for text in texts[0] if "a person" in text or "make one motion" in text]
    for prompt in (
        "and the detailed plan below. here is the caption: a person",
        "the music and the detailed plan below. here is the music:",
        "tell, fluently and in detail, what happens in this motion:",
        "write a detailed plan of movements that would suit this music:",
    ):
        assert any(prompt in text for text in texts[1]), prompt


def test_the_new_rows_learn_at_their_own_rate(data, base, tmp_path):
    """Adam's first step moves a weight by the learning rate."""
    flags = ONE_STEP | {"warmup_steps": 0, "learning_rate": 1e-3, "row_lr_scale": 10}
    run("recipes/pretrain.py", dataset=data, model_name_or_path=base, output_dir=tmp_path, **flags)
    before, after = (AutoModel.from_pretrained(folder).state_dict() for folder in (base, tmp_path))
    for name, rate in (("language_model.model.norm.weight", 1e-3), ("code_embedding.banks.time.basis", 1e-2)):
        assert (after[name] - before[name]).abs().max() == pytest.approx(rate, rel=0.01)
