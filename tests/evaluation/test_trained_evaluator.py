import shutil

import numpy as np
import pytest
import torch

from motionupg.data.dataset import Clip, load_prepared, save_prepared
from motionupg.evaluation import evaluator_training
from motionupg.evaluation.clips import choose_rule, draw, select_clips
from motionupg.evaluation.evaluator_loading import dataset_evaluator
from motionupg.evaluation.metrics import r_precision


def test_it_matches_held_out_motion_to_its_caption_and_knows_the_sides(acted):
    evaluator, clips = dataset_evaluator(acted, "cpu"), select_clips(load_prepared(acted), "test")
    texts = evaluator.embed_texts([clip.captions[0] for clip in clips])
    assert r_precision(texts, evaluator.embed_motions([clip.features for clip in clips]))[0] > 0.8


def test_an_embedding_does_not_depend_on_its_batch(acted):
    evaluator, clips = dataset_evaluator(acted, "cpu"), select_clips(load_prepared(acted), "test")
    short, long = clips[0].features[:41], np.tile(clips[1].features, (3, 1))
    np.testing.assert_allclose(
        evaluator.embed_motions([short])[0], evaluator.embed_motions([short, long])[0], atol=1e-5
    )
    texts = ["runs", "a person squats and waves the left arm", "", "走る"]
    np.testing.assert_allclose(evaluator.embed_texts(texts[:1])[0], evaluator.embed_texts(texts)[0], atol=1e-5)


def test_it_is_trained_once_from_the_training_split_alone_and_again_when_that_changes(acted, tmp_path, monkeypatch):
    monkeypatch.setattr(evaluator_training, "STEPS", (2, 2))
    clips = select_clips(load_prepared(acted), "train") + select_clips(load_prepared(acted), "test")
    for name, train, test in (("a", clips[:32], clips[32:]), ("b", clips[:32], clips[60:]), ("c", clips[1:33], [])):
        save_prepared({"train": train, "test": test}, tmp_path / name)
    state = torch.get_rng_state()
    first = dataset_evaluator(tmp_path / "a", "cpu").name
    assert torch.equal(state, torch.get_rng_state())
    assert sorted(path.suffix for path in (tmp_path / "a/evaluator").iterdir()) == [".json", ".safetensors"]
    assert dataset_evaluator(tmp_path / "b", "cpu").name == first
    shutil.copytree(tmp_path / "a/evaluator", tmp_path / "c/evaluator")
    assert dataset_evaluator(tmp_path / "c", "cpu").name != first
    monkeypatch.setattr(evaluator_training, "_fit", None)
    assert dataset_evaluator(tmp_path / "a", "cpu").name == first

    (tmp_path / "a/evaluator/evaluator.safetensors").write_bytes(b"cut")
    with pytest.raises(ValueError, match="delete it to train another"):
        dataset_evaluator(tmp_path / "a", "cpu")


def blanks(count, frames=40, captions=("words",), **flags):
    return [Clip(f"{flags}{frames}-{n}", np.zeros((frames, 263)), captions=captions, **flags) for n in range(count)]


@pytest.mark.parametrize(
    ("clips", "rule", "count"),
    [
        (blanks(30, segment=True) + blanks(10) + blanks(50, excerpt=True), "segments", 30),
        (blanks(10, segment=True) + blanks(30) + blanks(5, frames=39) + blanks(5, captions=()), "captioned", 40),
        (blanks(3) + blanks(40, excerpt=True), "excerpts", 43),
        (blanks(4, captions=()), "all", 4),
    ],
)
def test_the_rule_for_clips_suits_the_dataset(tmp_path, clips, rule, count):
    save_prepared({"test": clips}, tmp_path / "data")
    dataset = load_prepared(tmp_path / "data")
    assert (choose_rule(dataset), len(select_clips(dataset, "test"))) == (rule, count)


def test_a_draw_follows_the_standard_protocol():
    samples = draw(blanks(700, frames=103, captions=("a", "b")), np.random.default_rng(0))
    assert len({sample.clip.id for sample in samples}) == len(samples) == 672
    assert {sample.frames for sample in samples} == {96, 100}
    assert np.mean([sample.frames == 96 for sample in samples]) == pytest.approx(1 / 3, abs=0.05)
    assert {sample.start for sample in samples if sample.frames == 100} == {0, 1, 2, 3}
    assert {sample.caption for sample in samples} == {"a", "b"}
    assert max(sample.frames for sample in draw(blanks(9, frames=200), np.random.default_rng(0))) == 196
