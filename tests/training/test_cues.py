import numpy as np
import pytest
import tiny
import torch

from motionupg.codecs.text import train_text_tokenizer
from motionupg.data.dataset import load_prepared
from motionupg.describing.phrasing import all_words
from motionupg.inference.pipeline import load_pipeline
from motionupg.motion.plan import Plan
from motionupg.sentences.cued_layout import padded_cues
from motionupg.training import cue_lessons
from motionupg.training.arguments import SentenceArguments
from motionupg.training.collator import collate
from motionupg.training.examples import Examples
from motionupg.training.takes import cached_takes
from recipes import QUICK, run


def test_a_cue_reads_the_same_alone_and_among_others():
    reader, cues = tiny.model(cue_width=8).cue_reader, [[5, 9, 7], [], [4], [9, 5, 7], [8] * 30]
    together = reader.features(torch.from_numpy(padded_cues(cues)))
    for cue, among in zip(cues, together, strict=True):
        torch.testing.assert_close(reader.features(torch.from_numpy(padded_cues([cue])))[0], among)
    assert not together[1].any() and not torch.allclose(together[0], together[3])


def test_lessons_bring_wordings_of_one_movement_together(data, monkeypatch):
    monkeypatch.setattr(cue_lessons, "_ODDS", [name in ("crouch", "jump", "clap") for name in cue_lessons._NAMES])
    monkeypatch.setattr(cue_lessons, "BATCH", 32)
    tokenizer = train_text_tokenizer(sorted(all_words()), 1500)
    model, takes = tiny.model(tokenizer, cue_width=16), cached_takes(load_prepared(data)["train"])
    examples = Examples(takes, np.ones(4), model.config.layout_for(tokenizer), SentenceArguments(), 50, seed=0)
    texts = ["crouch down", "jump up", "clap the hands", "squat", "leap into the air", "applaud"]
    cues = torch.from_numpy(padded_cues(tokenizer(texts, add_special_tokens=False).input_ids))

    def nearest():
        features = model.cue_reader.features(cues)
        return torch.cdist(features[3:], features[:3]).argmin(1).tolist()

    assert nearest() != [0, 1, 2]
    cue_lessons.teach_reader(model.cue_reader, examples, steps=200)
    assert nearest() == [0, 1, 2]


@pytest.mark.parametrize("recipe", ["pretrain", "instruct"])
def test_a_model_gains_cues_and_keeps_them(data, base, tmp_path, recipe):
    def motion(model, plan=None):
        return load_pipeline(model)("a person walks", plan=plan, duration=1, seed=0, planning=False, temperature=0)

    flags = QUICK | {"dataset": data, "cue_width": 8, "cue_steps": 2, "tasks": {"FT2M": 1}}
    script, plans = f"recipes/{recipe}.py", ("0-1s: walk forward", "0-1s: raise the left hand")
    new = run(script, model_name_or_path=base, output_dir=tmp_path / "new", learning_rate=0, **flags)
    np.testing.assert_allclose(motion(new).joints, motion(base).joints, atol=1e-5)
    assert load_pipeline(new).model.cue_reader.is_new()
    taught = run(script, model_name_or_path=new, output_dir=tmp_path / "taught", learning_rate=0.05, **flags)
    for folder in (taught, *taught.glob("adapter")):
        assert not load_pipeline(folder).model.cue_rows(torch.tensor([[5]])).factors.eq(0).all()
        assert not np.allclose(*(motion(folder, plan).joints for plan in plans))
    with pytest.raises(ValueError, match="cue_width 8, which cannot become 0"):
        run(script, model_name_or_path=taught, output_dir=tmp_path / "woven", **flags | {"cue_width": 0})


def test_in_training_the_cue_head_adds_a_loss_that_no_earlier_code_can_change():
    model, codes = tiny.model(cue_width=8, text_weight=1), np.random.default_rng(0).integers(16, size=(9, 18))
    sentence = model.config.layout_for(tiny.text_tokenizer()).motion("a person walks", Plan.parse("0-1s: turn"), codes)

    def losses():
        return [model.train(mode)(**collate([sentence]))["loss"].item() for mode in (False, True)]

    plain, both = losses()
    read = sentence.ids[:, model.vocabulary.body.lanes]
    read[read >= 0] = 3
    other_plain, other_both = losses()
    assert both > plain + 0.5 and abs(other_plain - plain) > 1e-4
    assert other_both - other_plain == pytest.approx(both - plain, abs=1e-5)


def test_the_papers_layout_has_no_cues():
    with pytest.raises(ValueError, match="in the timeline layout"):
        tiny.model(layout="paper", cue_width=8)
