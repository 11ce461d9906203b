import numpy as np
import pytest
import tiny
import torch
from handed import grasping
from poses import standing, walking
from tiny_audio import clicks, save_tiny_wavtokenizer

from motionupg.body.features import joints_to_features
from motionupg.codecs.audio import load_audio_tokenizer
from motionupg.codecs.motion import NO_CODE, MotionTokenizer
from motionupg.data.dataset import Clip, save_prepared
from motionupg.formats.audio import pack_audio
from motionupg.inference.pipeline import load_pipeline
from motionupg.sentences.vocabulary import ABSENT, IGNORED
from motionupg.training.arguments import DataArguments, SentenceArguments
from motionupg.training.examples import Examples
from motionupg.training.sources import TrainingData
from motionupg.training.takes import cached_takes
from recipes import QUICK, run

WAVE = clicks([0.3, 0.9, 1.1], 2)
HANDED, PLAIN = joints_to_features(grasping(standing(2))), joints_to_features(walking(2))


@pytest.fixture(scope="module")
def home(tmp_path_factory):
    return tmp_path_factory.mktemp("senses")


@pytest.fixture(scope="module")
def mixed(home):
    """Speech with hands, and a walk with neither."""
    talk = Clip("talk", HANDED, captions=["a person speaks"], audio=pack_audio(WAVE), sound="speech")
    save_prepared({"train": [talk, Clip("walk", PLAIN, captions=["a person walks forward"])]}, home / "mixed")
    return home / "mixed"


@pytest.fixture(scope="module")
def base(home):
    tiny.pipeline(tasks=["FT2M"]).save_pretrained(home / "base")
    return home / "base"


@pytest.fixture(scope="module")
def handed_tokenizer(home, mixed, base):
    flags = {"body_from": base, "hand_codebook_size": 8, **QUICK}
    return run("tokenizers/train_motion.py", dataset=mixed, output_dir=home / "hands", **flags)


def walk(model, **settings):
    return load_pipeline(model)("a person walks", duration=1, seed=0, temperature=0, **settings).joints


def test_new_hand_tokenizers_leave_the_bodys_codes_and_decoding_as_they_were(base, handed_tokenizer):
    old, new = load_pipeline(base).model.motion_tokenizer, MotionTokenizer.from_pretrained(handed_tokenizer)
    before, after = (tokenizer.encode([HANDED, PLAIN]) for tokenizer in (old, new))
    np.testing.assert_array_equal(np.stack(after)[..., :-2], before)
    assert (after[0][:, -2:] >= 0).all()
    assert (after[1][:, -2:] == NO_CODE).all()
    assert [clip.shape for clip in new.decode(after)] == [(40, 623), (40, 263)]
    np.testing.assert_array_equal(new.decode(after)[1], old.decode(before)[1])


@pytest.mark.parametrize("recipe", ["pretrain", "instruct"])
def test_a_model_gains_hands_and_sound_and_keeps_what_it_knew(mixed, base, handed_tokenizer, tmp_path, recipe):
    flags = {"motion_tokenizer": handed_tokenizer, "audio_tokenizer": "envelope", "tasks": {"S2G": 1}, **QUICK}
    run(f"recipes/{recipe}.py", dataset=mixed, model_name_or_path=base, output_dir=tmp_path, learning_rate=0, **flags)
    np.testing.assert_allclose(walk(tmp_path, hands=False), walk(base), atol=1e-5)
    pipe = load_pipeline(tmp_path)
    assert pipe.model.config.tasks == ["FT2M", "S2G"]
    assert pipe(speech=(WAVE, 24000), seed=0).joints.shape == (40, 52, 3)


def test_a_model_gains_wavtokenizers_codes_and_notices_if_they_change(mixed, base, tmp_path):
    flags = {"audio_tokenizer": save_tiny_wavtokenizer(tmp_path / "wav"), "tasks": {"S2G": 1}, "learning_rate": 0}
    grown = run(
        "recipes/pretrain.py", dataset=mixed, model_name_or_path=base, output_dir=tmp_path / "m", **flags, **QUICK
    )
    np.testing.assert_allclose(walk(grown), walk(base), atol=1e-5)
    assert load_pipeline(grown)(speech=(WAVE, 24000), seed=0).joints.shape == (40, 22, 3)
    save_tiny_wavtokenizer(tmp_path / "wav", seed=1)
    with pytest.raises(ValueError, match="no longer the one that this model was trained with"):
        load_pipeline(grown)(speech=(WAVE, 24000))


def test_another_body_and_hands_without_data_are_refused(mixed, base, tmp_path):
    other = tiny.motion_tokenizer(hands=True)
    with torch.no_grad():
        other.to_body.bias += 1
    other.save_pretrained(tmp_path / "other")
    flags = {"output_dir": tmp_path / "out", **QUICK}
    with pytest.raises(ValueError, match="knows the codes of its own motion tokenizer"):
        run("recipes/pretrain.py", dataset=mixed, model_name_or_path=base, motion_tokenizer=tmp_path / "other", **flags)
    with pytest.raises(ValueError, match="no hands to train"):
        run("tokenizers/train_motion.py", dataset=tiny.dataset(tmp_path / "plain"), body_from=base, **flags)


def sentences(datasets, tasks, count, weights=None):
    text, audio = tiny.text_tokenizer(), load_audio_tokenizer("envelope")
    model = tiny.model(text).grown(tiny.motion_tokenizer(hands=True), audio).eval()
    data = TrainingData(DataArguments([*map(str, datasets)], weights, mirror=False))
    takes = cached_takes(data.train, tokenizer=model.motion_tokenizer, audio=audio)
    args = SentenceArguments(tasks=tasks, text_dropout=0, focus=0)
    examples = Examples(takes, data.weights(takes, np.ones(len(takes))), model.config.layout_for(text), args, 50, 0)
    return model.vocabulary, [examples[index] for index in range(count)]


def has_hands(sentence, vocabulary):
    read, taught = sentence.ids[:, vocabulary.hands.lanes], sentence.labels[:, vocabulary.hands.lanes]
    assert (read != ABSENT).any() == (taught != IGNORED).any()
    return (read != ABSENT).any()


def test_hands_are_taught_only_by_clips_that_have_them_and_sound_is_only_heard(mixed):
    vocabulary, plain = sentences([mixed], {"FT2M": 1}, 40)
    assert 10 < sum(has_hands(sentence, vocabulary) for sentence in plain) < 30
    assert all((sentence.ids[:, vocabulary.audio.lanes] == ABSENT).all() for sentence in plain)
    for sentence in sentences([mixed], {"S2G": 1}, 5)[1]:
        heard = sentence.ids[:, vocabulary.audio.lanes]
        np.testing.assert_array_equal(heard[heard[:, 0] != ABSENT], load_audio_tokenizer("envelope").encode(WAVE))
        assert has_hands(sentence, vocabulary)
        assert (sentence.labels[:, vocabulary.audio.lanes] == IGNORED).all()


@pytest.mark.parametrize(("weights", "share"), [(None, 0.2), ([3, 1], 0.75)])
def test_datasets_are_drawn_by_weight_or_else_by_size(tmp_path, weights, share):
    save_prepared({"train": [Clip("talk", HANDED)]}, tmp_path / "one")
    save_prepared({"train": [Clip(f"walk{index}", PLAIN) for index in range(4)]}, tmp_path / "four")
    vocabulary, drawn = sentences([tmp_path / "one", tmp_path / "four"], {"M2M": 1}, 400, weights)
    assert np.mean([has_hands(sentence, vocabulary) for sentence in drawn]) == pytest.approx(share, abs=0.06)
