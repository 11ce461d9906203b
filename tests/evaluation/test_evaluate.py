import json
import os
import socket
import subprocess
import sys
from dataclasses import replace

import numpy as np
import pytest
import tiny
import torch
from puppet import perform

from motionupg.apps.cli import main
from motionupg.body.feature_edits import settle_ends
from motionupg.body.features import joints_to_features
from motionupg.data.dataset import Clip, load_prepared, save_prepared
from motionupg.evaluation.card_scores import card_scores
from motionupg.evaluation.clips import select_clips
from motionupg.evaluation.evaluate import evaluate, validation_scores
from motionupg.evaluation.evaluator_loading import dataset_evaluator
from motionupg.evaluation.subject import Subject
from motionupg.motion.motion import Motion
from motionupg.motion.plan import Plan

QUICK = {"repeats": 1, "conditions": ["caption"], "sections": ["text_to_motion", "realism", "plans"], "device": "cpu"}


class Actor:
    """A pipeline that answers a caption with its real test clip, after `spoil` has had its way."""

    def __init__(self, dataset, spoil=lambda joints, caption: joints):
        real = tiny.pipeline()
        self.model, self.defaults, self.spoil, self.calls = real.model, real.defaults, spoil, []
        clips = select_clips(load_prepared(dataset), "test")
        self.takes = {text: Motion.from_features(clip.features).joints for clip in clips for text in clip.captions}

    def __call__(self, prompts, plan, duration, **options):
        self.calls.append({"prompts": prompts, "plan": plan, **options})
        takes = [self.takes.get(prompt, next(iter(self.takes.values()))) for prompt in prompts]
        cut = [take.take(range(round(20 * s)), axis=0, mode="clip") for take, s in zip(takes, duration, strict=True)]
        return [Motion(self.spoil(joints, text), own) for joints, text, own in zip(cut, prompts, plan, strict=True)]


def means(report, row="caption"):
    return {name: one["mean"] for rows in report["scores"].values() for name, one in rows.get(row, {}).items()}


@pytest.fixture(scope="module")
def faithful(acted, tmp_path_factory):
    return evaluate(Actor(acted), acted, tmp_path_factory.mktemp("faithful"), **QUICK)


def test_a_model_that_gives_back_the_real_clips_scores_as_real_motion(faithful):
    model, real = means(faithful), means(faithful, "real")
    assert model["r_at_3"] > 0.9
    assert model["plan_f1"] > 0.85
    assert model["fid"] < 0.02
    for name in ("mm_dist", "diversity", "jerk"):
        assert model[name] == pytest.approx(real[name], rel=0.15)


@pytest.mark.parametrize(
    ("spoil", "rising", "falling"),
    [
        (lambda joints, _: np.random.default_rng(0).permutation(joints), ["jerk"], []),
        (lambda joints, _: joints[:1].repeat(len(joints), axis=0), [], ["diversity"]),
        (
            lambda joints, _: joints + np.random.default_rng(0).normal(0, 0.1, joints.shape),
            ["jerk", "penetration_mm", "nearest_training_mm"],
            [],
        ),
    ],
    ids=["shuffled", "frozen", "jittered"],
)
def test_spoilt_motion_scores_worse(acted, faithful, tmp_path, spoil, rising, falling):
    good, bad = means(faithful), means(evaluate(Actor(acted, spoil), acted, tmp_path, **QUICK))
    for name in ("fid", "fid_c", "mm_dist", *rising):
        assert bad[name] > 1.1 * good[name], name
    for name in ("r_at_1", "plan_f1", *falling):
        assert bad[name] < 0.95 * good[name], name


def test_a_model_that_copies_is_at_no_distance_from_training_and_has_no_multimodality(acted, tmp_path):
    options = QUICK | {"sections": ["realism", "multimodality"], "multimodality_texts": 2, "max_clips": 4}
    source = Motion.from_features(
        max(select_clips(load_prepared(acted), "train"), key=lambda c: len(c.features)).features
    )
    report = evaluate(Actor(acted, lambda joints, _: source.joints[: len(joints)]), acted, tmp_path, **options)
    assert means(report)["nearest_training_mm"] < 1 < means(report, "real")["nearest_training_mm"]
    assert means(report)["multimodality"] == pytest.approx(0, abs=1e-5)


def test_only_the_reference_condition_sees_a_plan_made_from_the_answer(acted, tmp_path):
    actor = Actor(acted)
    options = {"sections": ["text_to_motion"], "repeats": 1, "sampling": {"guidance": 2.0, "lock_feet": False}}
    report = evaluate(actor, acted, tmp_path, **options)
    assert list(report["scores"]["text_to_motion"]) == ["real", "caption", "own_plan", "reference_plan"]
    assert [(call["planning"], any(call["plan"])) for call in actor.calls] == [
        (False, False),
        (True, False),
        (False, True),
    ]
    assert all(call["guidance"] == 2 and call["lock_feet"] is False for call in actor.calls)
    assert (report["headline"], report["sampling"]["lock_feet"]) == ("own_plan", False)
    assert report["evaluator"] == dataset_evaluator(acted, "cpu").name


def test_the_datasets_snippets_can_be_the_reference_plan(acted, tmp_path):
    first, second = select_clips(load_prepared(acted), "test", limit=2)
    worded = replace(first, features=first.features[:40], snippets=["", "Nod.", "Nod.", ""])
    save_prepared({"test": [worded, second]}, tmp_path / "data")
    actor = Actor(acted)
    options = {"sections": ["plans"], "conditions": ["reference_plan"], "reference_plans": "dataset", "repeats": 1}
    assert evaluate(actor, tmp_path / "data", tmp_path / "out", **options)["dataset"]["clips"] == 1
    ((start, end, text),) = actor.calls[0]["plan"][0].lines
    assert 0.3 <= start <= 0.5
    assert (end - start, text) == (pytest.approx(1), "Nod.")


def test_nan_samples_are_counted_and_are_misses(acted, tmp_path):
    actor = Actor(acted, lambda joints, caption: joints * np.nan if "runs" in caption else joints)
    report = evaluate(actor, acted, tmp_path, **QUICK)
    assert report["failed"]["caption"] == 8
    assert "8 of the 32 caption samples hold NaN" in (tmp_path / "report.html").read_text(encoding="utf-8")
    assert 0.6 < means(report)["r_at_3"] <= 0.75
    assert np.isfinite(list(means(report).values())).all()
    scores = validation_scores(actor, select_clips(load_prepared(acted), "test"), dataset_evaluator(acted, "cpu"))
    assert (scores["fid"], scores["failed"]) == (np.inf, 8)


def test_a_model_whose_weights_are_nan_still_gets_a_report(acted, tmp_path):
    pipe = tiny.pipeline()
    pipe.model.motion_tokenizer.to_body.bias.data.fill_(torch.nan)
    report = evaluate(pipe, acted, tmp_path, **QUICK, max_clips=2)
    assert (report["failed"]["caption"], report["failed"]["reconstruction"]) == (2, 2)
    assert means(report) == {"plan_f1": 0}


def test_validation_scores_tell_a_good_pipeline_from_a_frozen_one(acted):
    clips, evaluator = select_clips(load_prepared(acted), "test"), dataset_evaluator(acted, "cpu")
    good = validation_scores(Actor(acted), clips, evaluator)
    bad = validation_scores(Actor(acted, lambda joints, _: joints[[0] * len(joints)]), clips, evaluator)
    assert good["fid"] < 0.02 < bad["fid"]
    assert good["r_at_3"] > 0.9 > bad["r_at_3"]


def test_a_killed_run_resumes_and_other_weights_or_settings_do_not(acted, tmp_path):
    options = QUICK | {"max_clips": 6, "batch_size": 2}
    expected = evaluate(Actor(acted), acted, tmp_path / "whole", **options)

    def killed(joints, caption):
        if len(dying.calls) == 3:
            raise KeyboardInterrupt
        return joints

    dying, actor = Actor(acted, killed), Actor(acted)
    with pytest.raises(KeyboardInterrupt):
        evaluate(dying, acted, tmp_path, **options)
    assert not (tmp_path / "report.json").exists()
    assert evaluate(actor, acted, tmp_path, **options) == expected
    assert len(actor.calls) == 6 - 2
    evaluate(actor, acted, tmp_path, **options, sampling={"temperature": 0.5})
    assert len(actor.calls) == 4 + 6
    next(actor.model.parameters()).data += 1
    evaluate(actor, acted, tmp_path, **options)
    assert len(actor.calls) == 4 + 6 + 6


def test_a_model_that_writes_the_truth_gets_full_marks_for_words(acted, tmp_path):
    from motionupg.describing.describe import describe

    actor, clips = Actor(acted), select_clips(load_prepared(acted), "test", limit=1)
    actor.describe = lambda motions: [describe(motion) for motion in motions]
    actor.caption = lambda motions: [clips[0].captions[0]] * len(motions)
    options = {"sections": ["motion_to_text"], "repeats": 1, "max_clips": 1}
    report = evaluate(actor, acted, tmp_path / "true", **options)
    assert means(report, "captioned") == pytest.approx({"bleu_1": 100, "bleu_4": 100, "rouge_l": 100})
    assert (means(report, "described")["rouge_l"], means(report, "described")["part_f1"]) == (100, 1)
    assert 50 < means(report, "held_out_caption")["rouge_l"] < 100
    actor.describe = lambda motions: [Plan.parse("0-1s: nod")] * len(motions)
    assert means(evaluate(actor, acted, tmp_path / "false", **options), "described")["rouge_l"] == 0


def test_a_tokenizer_alone_on_a_few_clips_gets_its_errors_and_is_told_what_more_needs(acted, tmp_path):
    clips = [replace(clip, captions=["</script><b>x"]) for clip in select_clips(load_prepared(acted), "test", limit=3)]
    save_prepared({"train": clips, "test": clips}, tmp_path / "data")
    tiny.motion_tokenizer().save_pretrained(tmp_path / "<i>codec")
    report = evaluate(tmp_path / "<i>codec", tmp_path / "data", tmp_path / "out", repeats=1)
    assert list(report["scores"]["tokenizer"]) == ["real", "reconstruction", "reconstruction_with_text"]
    assert means(report, "real")["root_error_mm"] == 0 < means(report, "reconstruction")["root_error_mm"]
    assert any("at least 32 captioned training clips" in note for note in report["notes"])
    assert [sample["rank"] for sample in report["samples"]] == ["best", "median", "worst"]
    assert sorted(values := [sample["value"] for sample in report["samples"]]) == values
    page = (tmp_path / "out/report.html").read_text(encoding="utf-8")
    assert "<svg" in page
    assert "<b>x" not in page
    assert "<i>codec" not in page


def test_a_tokenizers_card_has_its_notes_without_a_local_path(acted, tmp_path):
    save_prepared({"test": select_clips(load_prepared(acted), "test", limit=1)}, tmp_path / "data")
    tiny.motion_tokenizer().save_pretrained(tmp_path / "codec")
    evaluate(tmp_path / "codec", tmp_path / "data", tmp_path / "out", sections=["tokenizer"], repeats=1)
    card = card_scores(tmp_path / "out", tmp_path / "codec")
    assert "is a motion tokenizer" in card and "needs a train split" in card
    assert str(tmp_path) not in card


def test_an_adapter_is_known_wherever_the_pipeline_would_find_it(tmp_path, monkeypatch):
    monkeypatch.setenv("HOME", str(tmp_path))
    (tmp_path / "adapter").mkdir()
    (tmp_path / "adapter/adapter_config.json").write_text("{}")
    pipe = tiny.pipeline()
    assert Subject("~/adapter", "cpu", load=lambda *_: pipe).pipe is pipe


def test_an_evaluator_that_cannot_read_the_captions_says_so_before_anything_is_generated(acted, tmp_path):
    def refuse(texts):
        raise ValueError("it lacks that caption")

    actor, evaluator = Actor(acted), dataset_evaluator(acted, "cpu")
    evaluator.encode_texts = refuse
    with pytest.raises(ValueError, match="lacks that caption"):
        evaluate(actor, acted, tmp_path, evaluator=evaluator, **QUICK, max_clips=2)
    assert actor.calls == []


def test_a_lossless_tokenizer_has_no_error_though_it_turns_a_clip_about_its_start(tmp_path):
    spin = joints_to_features(perform(2, ("walks_forward", "", 0, 2), ("turns_around", "", 0, 1)))
    save_prepared({"test": [Clip(str(copy), spin) for copy in range(4)]}, tmp_path / "data")
    tokenizer, seen = tiny.motion_tokenizer(), []
    encode = tokenizer.encode
    tokenizer.encode = lambda clips: seen.append(clips) or encode(clips)
    tokenizer.decode = lambda *_: [settle_ends(clip) for clip in seen[-1]]
    report = evaluate(tokenizer, tmp_path / "data", tmp_path / "out", sections=["tokenizer"], repeats=1)
    assert means(report, "reconstruction")["world_error_mm"] < 0.01


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["--repeats", "0"], "repeats must be at least 1"),
        (["--split", "validation"], "no validation split; it has train, test"),
        (["--clips", "segments"], "needs at least 1 clip"),
        (["--device", "abacus"], "cannot use device 'abacus'"),
        ([], "no checkpoint folder"),
    ],
)
def test_bad_input_gets_one_line(acted, tmp_path, capsys, arguments, message):
    with pytest.raises(SystemExit, match="1"):
        main(["evaluate", str(tmp_path / "none"), "--dataset", str(acted), "--out", str(tmp_path / "out"), *arguments])
    (line,) = capsys.readouterr().err.splitlines()
    assert message in line
    assert not (tmp_path / "out").exists()


def test_the_same_seed_gives_the_same_report_in_one_process_and_in_two(acted, tmp_path, capsys):
    tiny.pipeline(tasks=["FT2M"]).save_pretrained(tmp_path / "model")
    command = ["evaluate", str(tmp_path / "model"), "--dataset", str(acted), "--device", "cpu", "--repeats", "2"]
    command += ["--max-clips", "3", "--batch-size", "2", "--conditions", "caption", "--prompt-set", "basic"]
    command += ["--sections", "text_to_motion", "prompts", "tokenizer"]
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    (tmp_path / "two.yaml").write_text(
        "compute_environment: LOCAL_MACHINE\nnum_processes: 2\ndistributed_type: MULTI_GPU\n"
    )
    launch = [sys.executable, "-m", "accelerate.commands.launch", "--config_file", str(tmp_path / "two.yaml")]
    launch += ["--main_process_port", str(port), "-m", "motionupg.apps.cli", *command, "--out", str(tmp_path / "two")]
    loopback = socket.if_nameindex()[0][1]
    two = subprocess.run(launch, env={**os.environ, "GLOO_SOCKET_IFNAME": loopback}, capture_output=True, text=True)
    assert two.returncode == 0, two.stderr
    main([*command, "--out", str(tmp_path / "one")])
    assert "R-precision needs at least 32 clips, and there are 3." in capsys.readouterr().out
    for name in ("report.json", "report.html"):
        assert (tmp_path / "one" / name).read_bytes() == (tmp_path / "two" / name).read_bytes()
    batches = len(list((tmp_path / "one").glob("cache/*/*.npz")))
    assert f"{batches // 2}/{batches // 2}" in two.stderr
    assert two.stdout.count("Wrote") == 1
    first, second = json.loads((tmp_path / "one/report.json").read_bytes())["scores"]["text_to_motion"]["caption"][
        "fid"
    ]["values"]
    assert first != second
