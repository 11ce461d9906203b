import sys
from dataclasses import asdict
from pathlib import Path

import pytest

from motionupg.training.arguments import DataArguments, SentenceArguments, TrainingArguments, parse_arguments
from recipes import run

CLEAN = """\
dataset: [my données/a b]
output_dir: "2024"
max_steps: 2000
learning_rate: 0.0001
mirror: false
layout: paper
save_strategy: "no"
speeds: [1.0]
tasks:
  FT2M: 1
  M2M: 0.01
"""
RECIPES = ["recipes/pretrain.py", "recipes/instruct.py", "tokenizers/train_motion.py", "tokenizers/train_text.py"]


@pytest.fixture
def parse(tmp_path, monkeypatch):
    def parse(text, *flags):
        (path := tmp_path / "my config.YML").write_bytes(text.encode())
        monkeypatch.setattr(sys, "argv", ["recipe.py", "--config", str(path), *flags])
        data, sentences, args = parse_arguments(DataArguments, SentenceArguments, TrainingArguments, seed=7)
        own = ("output_dir", "max_steps", "learning_rate", "save_strategy", "seed", "save_total_limit")
        return asdict(data) | asdict(sentences) | {name: getattr(args, name) for name in own}

    return parse


def test_a_flag_overrides_the_file_and_the_file_the_recipes_default(parse):
    read = parse(CLEAN, "--max_steps", "5")
    assert (read["max_steps"], read["learning_rate"], read["seed"]) == (5, 1e-4, 7)
    assert (read["dataset"], read["mirror"], read["save_strategy"]) == (["my données/a b"], False, "no")
    read = parse("seed: 1\nsave_total_limit: null\ndataset: ~/clips")
    assert (read["seed"], read["save_total_limit"], Path(*read["dataset"])) == (1, None, Path.home() / "clips")


@pytest.mark.parametrize(
    ("clean", "typed"),
    [
        ("dataset", "\ufeffdataset"),
        ("\n", " \r\n\r\n"),
        (": ", ":\t"),
        (": ", ":\N{NO-BREAK SPACE}"),
        ("0.01", "'0.01'"),
        ("\n  ", "\n\t"),
        ("max_steps: 2000", "Max Steps : 2e3"),
        ("learning_rate: 0.0001", "--learning-rate: 1E-4"),
        ("false", "'OFF'"),
        ("paper", "Paper"),
        ('"', ""),
        ("[1.0]", "1"),
        ("[my données/a b]", "my données/a b"),
        ("M2M: 0.01", "m2m: 1e-2"),
    ],
)
def test_a_config_as_people_type_it_reads_as_the_clean_one(parse, clean, typed):
    assert clean in CLEAN
    assert parse(CLEAN.replace(clean, typed)) == parse(CLEAN)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("seed: 1\nmax_step: 3", "line 2: unknown config key 'max_step'; the nearest is 'max_steps'"),
        ("batch_size: 4", "the nearest is 'per_device_train_batch_size'"),
        ("gradient_accumulation_steps: 0", "must be positive"),
        ("seed: 1\nSeed: 2", "line 2: seed is given twice"),
        ("learning_rate: 0,001", "must be a number such as 0.001 or 1e-3, not '0,001'"),
        ("max_steps: 2.000", "must be a whole number"),
        ("max_steps: [1, 2]", "takes one value"),
        ("max_steps:", "max_steps has no value"),
        ("mirror: maybe", "must be true or false"),
        ("speeds: 0.9 1.1", r"or a list in \[brackets\]"),
        ("layout: papre", "the nearest is 'paper'"),
        ("tasks: {FT2N: 1}", "the nearest is 'FT2M'"),
        ("tasks: {FT2M: much}", "must be numbers"),
        ("sampling: {guidence: 1}", "the nearest is 'guidance'"),
        ("max_steps=3", "with a space after the colon"),
    ],
)
def test_a_config_that_could_be_misread_is_refused_with_its_cause(parse, text, cause):
    with pytest.raises(ValueError, match=cause):
        parse(text)


@pytest.mark.parametrize("script", RECIPES)
def test_each_recipe_names_the_nearest_flag_and_key(script, tmp_path):
    with pytest.raises(ValueError, match=r"^unknown flag --output_dri; the nearest is --output_dir$"):
        run(script, output_dri="out")
    (tmp_path / "run.yaml").write_text("datset: clips")
    with pytest.raises(ValueError, match="unknown config key 'datset'; the nearest is 'dataset'"):
        run(script, config=tmp_path / "run.yaml")
