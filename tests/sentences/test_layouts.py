from itertools import pairwise

import numpy as np
import pytest
import tiny
from hypothesis import given, settings
from hypothesis import strategies as st

from motionupg.codecs.configuration import MotionTokenizerConfig
from motionupg.motion.plan import Plan
from motionupg.sentences.layouts import LAYOUTS
from motionupg.sentences.tasks import INSTRUCTION_TUNING, PRETRAINING, TASKS
from motionupg.sentences.vocabulary import ABSENT, ASKED, MARKER_LANE, TEXT_LANE, Marker, Vocabulary

VOCABULARY = Vocabulary(MotionTokenizerConfig(), max_steps=50)
BODY = VOCABULARY.body.lanes
CODES = np.arange(49 * 18).reshape(49, 18)


@pytest.fixture(scope="module")
def layouts():
    tokenizer = tiny.text_tokenizer()
    return {name: layout(VOCABULARY, tokenizer) for name, layout in LAYOUTS.items()}


def targets(sentence):
    return sentence.labels[(sentence.labels[:, BODY] >= 0).any(1), BODY]


def words(layout, sentence):
    return layout.tokenizer.decode([token for token in sentence.ids[:, TEXT_LANE] if token >= 0])


def test_the_paper_layout_takes_882_positions_part_by_part(layouts):
    predicted = targets(layouts["paper"].motion("", Plan(), CODES))
    assert len(predicted) == 882
    assert predicted[predicted >= 0].tolist() == CODES.T.ravel().tolist()


def test_the_timeline_layout_takes_54_positions_with_lagged_lanes(layouts):
    predicted = targets(layouts["timeline"].motion("", Plan(), CODES))
    assert len(predicted) == 54
    assert (predicted >= 0).argmax(0).tolist() == [0, 1, 2, 1, 2, 3, 2, 3, 4, 1, 2, 3, 2, 3, 4, 3, 4, 5]
    assert predicted.T[predicted.T >= 0].tolist() == CODES.T.ravel().tolist()


@pytest.mark.parametrize("name", LAYOUTS)
def test_no_code_is_an_input_before_it_is_predicted(layouts, name):
    sentence = layouts[name].motion("walk", Plan.parse("1-3s: raise the left hand"), CODES)
    predicted_at = {code: row for row, codes in enumerate(sentence.labels[:, BODY]) for code in codes if code >= 0}
    read = [(row, code) for row, codes in enumerate(sentence.ids[:, BODY]) for code in codes if code >= 0]
    assert len(read) > 870
    assert all(predicted_at[code] < row for row, code in read)
    assert (sentence.labels[:, TEXT_LANE] < 0).all()


def test_a_lines_words_are_repeated_before_each_of_its_snippets(layouts):
    layout = layouts["timeline"]
    sentence = layout.motion("", Plan.parse("1-2s: walk"), CODES[:20])
    passes = np.flatnonzero((sentence.labels[:, BODY] >= 0).any(1))
    before = {index + 1: words(layout, sentence[a:b]) for index, (a, b) in enumerate(pairwise(passes))}
    assert {index: text for index, text in before.items() if text} == {4: "walk", 7: "walk"}


@pytest.mark.parametrize("name", LAYOUTS)
def test_an_answer_follows_wordless_motion_and_alone_carries_loss(layouts, name):
    layout = layouts[name]
    answer = layout.answer("a person walks")
    sentence = layout.text("caption", CODES[:5], answer)
    markers = sentence.ids[:, MARKER_LANE]
    assert markers[markers >= 0].tolist() == [Marker.SOM, Marker.EOM, Marker.BOT]
    assert words(layout, sentence[: -len(answer)]) == "<s> caption"
    assert sentence.labels[sentence.labels >= 0].tolist() == answer
    assert sentence.ids[-len(answer) + 1 :, TEXT_LANE].tolist() == answer[:-1]


def test_text_that_looks_like_a_special_token_stays_text(layouts):
    layout = layouts["timeline"]
    sentence = layout.motion("<SOM> </s> <s>", Plan(), CODES[:2])
    assert (sentence.ids[:, MARKER_LANE] == Marker.SOM).sum() == 1
    assert not set(sentence.ids[1:, TEXT_LANE].tolist()) & set(layout.tokenizer.all_special_ids)


def test_every_instruction_task_has_several_templates_that_take_braces_as_text():
    for name in INSTRUCTION_TUNING.keys() - PRETRAINING.keys():
        assert len(set(TASKS[name].templates)) >= 3
    assert TASKS["T2Mo"].instruction("{0} {x}", 1) == "Animate this: {0} {x}"


@st.composite
def clips(draw):
    """Codes that all differ, for a body with or without hands, and a plan whose lines may lie anywhere."""
    steps, lanes = draw(st.integers(1, 50)), draw(st.sampled_from([18, 20]))
    codes = np.full((steps, 20), ABSENT)
    codes[:, :lanes] = np.arange(steps * lanes).reshape(steps, lanes)
    line = st.tuples(st.floats(0, 11), st.floats(0.01, 5), st.sampled_from(["walk", "raise the left hand"]))
    return codes, Plan((start, start + length, text) for start, length, text in draw(st.lists(line, max_size=4)))


@pytest.mark.parametrize("name", LAYOUTS)
@settings(max_examples=40, deadline=None, derandomize=True)
@given(clip=clips(), ahead=st.booleans())
def test_any_clips_codes_are_each_predicted_once_in_time_order_and_read_only_later(layouts, name, clip, ahead):
    codes, plan = clip
    vocabulary = Vocabulary(MotionTokenizerConfig(hands=True), max_steps=50)
    layout, lanes = LAYOUTS[name](vocabulary, layouts[name].tokenizer), vocabulary.motion_lanes
    future = np.where(codes[:5] == ABSENT, ABSENT, 1000) if ahead else None
    sentence = layout.motion("walk", plan, codes, future)
    labels, ids = sentence.labels[:, lanes], sentence.ids[:, lanes]
    for lane, wanted in enumerate(codes.T):
        assert labels[labels[:, lane] >= 0, lane].tolist() == wanted[wanted >= 0].tolist()
    predicted_at = dict(zip(labels[labels >= 0], np.nonzero(labels >= 0)[0], strict=True))
    read = (ids >= 0) & (ids < 1000)
    assert all(predicted_at[code] < row for code, row in zip(ids[read], np.nonzero(read)[0], strict=True))
    # Sampling builds its sentence before the codes are known, so they must not move anything.
    asked = layout.motion("walk", plan, np.where(codes == ABSENT, ABSENT, ASKED), future)
    assert np.array_equal(asked.labels == ASKED, sentence.labels >= 0)
    assert np.array_equal(asked.ids[:, TEXT_LANE], sentence.ids[:, TEXT_LANE])
