import numpy as np
import pytest
import torch
from poses import raising_hand
from tiny_baselines import TEXT_WIDTH, save_t5
from transformers import AutoTokenizer, T5EncoderModel

from motionupg import Motion, Plan, describe
from motionupg.baselines.arguments import ExampleArguments
from motionupg.baselines.configuration import BaselineConfig
from motionupg.baselines.examples import Examples, Texts
from motionupg.baselines.text_cache import cached_vectors
from motionupg.baselines.texts import TextEncoder, detailed_text, texts_to_encode
from motionupg.body.features import joints_to_features
from motionupg.data.dataset import Clip, load_prepared, row_clip, save_prepared
from motionupg.training.takes import cached_takes


def texts_of(data, args=None, **fields):
    clips = load_prepared(data)["train"]
    takes, config = cached_takes(clips, True), BaselineConfig(baseline="mdm", text_width=TEXT_WIDTH, **fields)
    return clips, takes, Texts(clips, takes, config, ExampleArguments(**{"detail_crops": 1} | (args or {})))


def details(texts):
    return {text for own in texts.details for _, text in own}


def test_a_plan_is_worded_as_finemotion_words_it():
    plan = Plan.parse("0.5-1.5s: Kick.; 1.5-2s: turn left")
    assert detailed_text("bpmsd", plan, 45) == "<Motionless> <SEP> Kick. <SEP> Kick. <SEP> turn left <SEP> <Motionless>"
    assert detailed_text("bpmp", plan, 45) == "Kick. turn left."
    assert detailed_text("bpmp", Plan(prose="He kicks."), 45) == "He kicks."
    assert detailed_text("bpmsd", Plan(), 45) == "<EMPTY>"


def test_the_texts_are_encoded_apart_or_as_one():
    assert texts_to_encode(BaselineConfig(), "walk", "left") == ("walk", "left")
    assert texts_to_encode(BaselineConfig(encoding="joint"), "walk", "left") == ("walk left",)
    assert texts_to_encode(BaselineConfig(detail="none"), "walk", "<EMPTY>") == ("walk",)


def test_a_vector_is_the_mean_of_t5s_states_whatever_its_batch(t5):
    ids = AutoTokenizer.from_pretrained(t5)("go <extra_id_0> <extra_id_1>", return_tensors="pt").input_ids
    assert ids.shape == (1, 6)
    expected = T5EncoderModel.from_pretrained(t5)(ids).last_hidden_state[0].mean(0)
    vectors = TextEncoder(t5)(["go <SEP> <Motionless>", "a much longer text, which pads the other"])
    assert torch.allclose(vectors[0], expected, atol=1e-5)


def test_a_text_past_the_limit_is_refused_not_cut(t5):
    with pytest.raises(ValueError, match="reads 4,096"):
        TextEncoder(t5)(["x" * 5000])


def test_the_cache_encodes_a_text_once_and_never_answers_for_another_encoder(t5, tmp_path, monkeypatch):
    encoder, other = TextEncoder(t5), TextEncoder(save_t5(tmp_path, seed=1))
    expected, encoded, batches = encoder(["new", "it's known"]).numpy(), [], encoder.batches
    cached_vectors(encoder, ["it's known"])
    monkeypatch.setattr(encoder, "batches", lambda texts: encoded.extend(texts) or batches(texts))
    assert np.allclose(cached_vectors(encoder, ["new", "it's known"]), expected, atol=1e-5)
    assert encoded == ["new"]
    assert np.allclose(cached_vectors(other, ["new"]), other(["new"]), atol=1e-5)


def test_a_measured_text_is_what_evaluation_gives_for_the_same_clip(data):
    clips, takes, texts = texts_of(data)
    for take, [(_, text)] in zip(takes, texts.details, strict=True):
        plan = describe(Motion.from_features(row_clip(clips[take["clip"]]).features))
        assert take["mirrored"] or text == detailed_text("bpmsd", plan, take["frames"])
    assert any("right hand" in text for text in details(texts))


def test_the_author_and_the_kind_of_detailed_text_can_be_chosen(tmp_path):
    features = joints_to_features(raising_hand(1))
    clips = [
        Clip(by, features, captions=["up"], snippets=["", by], snippets_by=by, paragraphs=[f"By {by}."])
        for by in ("human", "auto")
    ]
    save_prepared({"train": clips}, data := tmp_path / "data")
    assert details(texts_of(data, {"detail_by": "human"})[2]) == {f"<Motionless> <SEP> {c.id}" for c in clips}
    assert details(texts_of(data, {"detail_by": "auto"})[2]) == {"<Motionless> <SEP> auto"}
    assert details(texts_of(data, {"detail_by": "auto"}, detail="bpmp")[2]) == {"By auto."}
    assert sum(map(bool, texts_of(data, {"detailed_takes": 3})[2].details)) == 3


def test_a_crop_gets_the_snippets_of_its_own_frames(t5, tmp_path):
    features = joints_to_features(raising_hand(5))
    features[:, 3] = np.arange(100)
    clip = Clip("count", features, captions=["count"], snippets=[*"abcdefghij"], snippets_by="human")
    save_prepared({"train": [clip]}, data := tmp_path / "data")
    clips, takes, texts = texts_of(data, {"detail_by": "human", "detail_crops": 8, "detail_rate": 1})
    texts.encode(TextEncoder(t5))
    examples, starts = Examples(clips, takes, texts, None, np.ones(2), seed=0), set()
    for example in map(examples.__getitem__, range(20)):
        text = list(texts.rows)[np.abs(texts.vectors - example.texts[1]).sum(1).argmin()]
        assert text.split(" <SEP> ")[:4] == ["abcdefghij"[int(frame) // 10] for frame in example.motion[:40:10, 3]]
        starts.add(text[0])
    assert len(starts) > 1
