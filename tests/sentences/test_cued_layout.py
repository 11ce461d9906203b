import numpy as np
import pytest
import tiny

from motionupg.codecs.configuration import MotionTokenizerConfig
from motionupg.motion.plan import Plan
from motionupg.sentences.cued_layout import CuedLayout, pool_cues
from motionupg.sentences.layouts import TimelineLayout
from motionupg.sentences.vocabulary import ABSENT, CUE_LANES, Vocabulary

VOCABULARY = Vocabulary(MotionTokenizerConfig(), max_steps=50, cued=True)
CODES = np.arange(8 * 18).reshape(8, 18)
PLAN = Plan.parse("0-1s: walk forward\n0.5-1s: turn right\n1.5-2s: stand still")


@pytest.fixture(scope="module")
def layout():
    return CuedLayout(VOCABULARY, tiny.text_tokenizer())


def cue_texts(layout, ids, cues):
    texts = [layout.tokenizer.decode([token for token in cue if token != ABSENT]) for cue in cues]
    return [tuple(None if number == ABSENT else texts[number] for number in row) for row in ids[:, -CUE_LANES:]]


def test_a_plan_adds_no_positions(layout):
    bare = TimelineLayout(VOCABULARY, layout.tokenizer).motion("a person walks", Plan(), CODES, CODES[:2])
    cued = layout.motion("a person walks", PLAN, CODES, CODES[:2])
    np.testing.assert_array_equal(cued.ids[:, :-CUE_LANES], bare.ids[:, :-CUE_LANES])
    np.testing.assert_array_equal(cued.labels, bare.labels)


def test_a_pass_is_cued_with_the_caption_and_the_snippets_around_its_own(layout):
    sentence = layout.motion("a person walks", PLAN, CODES)
    texts = cue_texts(layout, sentence.ids, sentence.cues)
    assert {*texts[:-13]} == {(None,) * 5}
    assert {row[:2] for row in texts[-13:]} == {(None, "a person walks")}
    snippets = [None, "walk forward", "walk forward, turn right", "", "stand still", None, None]
    assert [row[2:] for row in texts[-13:]] == [tuple(snippets[k : k + 3]) for k in map(int, "0001122233444")]


def test_no_words_are_no_cue(layout):
    assert (layout.motion("", Plan(), CODES).ids[:, -CUE_LANES:] == ABSENT).all()


def test_each_word_of_a_plan_is_cued_with_its_question(layout):
    sentence = layout.text("plan: a person walks", 9, answer := layout.answer("0-1.5s: turn right"))
    asked = [row[0] for row in cue_texts(layout, sentence.ids, sentence.cues)]
    assert asked == [None] * (len(sentence) - len(answer)) + ["plan: a person walks"] * len(answer)


def test_pooling_keeps_each_cue_once_and_every_position_its_own(layout):
    sentences = [layout.motion(text, plan, CODES) for text, plan in (("walk forward", PLAN), ("", PLAN.mirror()))]
    pooled, table = pool_cues(sentences)
    assert len(table) == len(np.unique(table, axis=0)) == 5
    for before, after in zip(sentences, pooled, strict=True):
        assert cue_texts(layout, after.ids, table) == cue_texts(layout, before.ids, before.cues)
