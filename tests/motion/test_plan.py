import json
import time

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from motionupg.motion.plan import Line, Plan


@pytest.mark.parametrize(
    ("typed", "start", "end"),
    [
        ("1-3s: wave", 1, 3),
        ("1s-3s wave", 1, 3),
        ("1-3: wave", 1, 3),
        ("1-3 wave", 1, 3),
        ("1-3S:wave", 1, 3),
        ("1 to 3 seconds: wave", 1, 3),
        ("1 sec - 3 sec - wave", 1, 3),
        ("0:01-0:03 wave", 1, 3),
        ("0:01 - 0:03: wave", 1, 3),
        ("00:00:01,500 --> 00:00:03,000 wave", 1.5, 3),
        ("1,5-3 s: wave", 1.5, 3),
        (".5-3.0s: wave", 0.5, 3),
        ("1\u20133s \u2013 wave", 1, 3),
        ("1\u00a0\u2014\u00a03\u00a0s\u00a0: wave", 1, 3),
        ("1-3s\twave", 1, 3),
        ("500ms-2s: wave", 0.5, 2),
        ("500-1500 ms: wave", 0.5, 1.5),
        ("[1-3] wave", 1, 3),
        ("(1s-3s): wave", 1, 3),
        ("**1-3s:** wave", 1, 3),
        ("**1-3s**: wave", 1, 3),
        ("at 2s wave", 2, 3),
        ("At 4.5 s: wave", 4.5, 5),
        ("2s: wave", 2, 3),
        ("from 2s to 4s, wave", 2, 4),
        ("Between 2 and 4 seconds wave", 2, 4),
        ("from 2s: wave", 2, 5),
        ("2s-end: wave", 2, 5),
        ("first 2 seconds: wave", 0, 2),
        ("for the last 2s, wave", 3, 5),
        ("- 1-3s: wave", 1, 3),
        ("\u2022 1-3s: wave", 1, 3),
        ("2. 1-3s: wave", 1, 3),
        ("2) 1-3s: wave", 1, 3),
        ("Step 2: 1-3s: wave", 1, 3),
        ("wave from 1 to 3 seconds", 1, 3),
        ("wave (1-3s)", 1, 3),
        ("wave: 1-3s", 1, 3),
        ("wave at 2s.", 2, 3),
        ("\ufeff\r\n 1-3s:  wave \r\n\r\n", 1, 3),
    ],
)
def test_times_are_read_as_people_type_them(typed, start, end):
    assert Plan.parse(typed, duration=5) == Plan([Line(start, end, "wave")])


@pytest.mark.parametrize("between", ["\n", "\r\n", "; ", ";", ", ", ". ", ", then ", " "])
def test_lines_may_share_a_row(between):
    assert Plan.parse(f"0-2s: walk{between}2-4s: sit").lines == ((0, 2, "walk"), (2, 4, "sit"))


def test_a_semicolon_without_a_new_time_belongs_to_the_words():
    assert Plan.parse("0-2s: walk; wave").lines == ((0, 2, "walk; wave"),)


def test_words_may_begin_with_a_number():
    assert Plan.parse("1-3s:3 steps back").lines == ((1, 3, "3 steps back"),)


@pytest.mark.parametrize(
    "prose",
    [
        "3 steps forward",
        "2-3 big steps forward",
        "180 degree turn",
        "5 seconds of walking",
        "walk for 2-3 seconds",
        "Step 1: walk",
        "arms: relaxed",
        "1970s disco dance",
        "<SOM> wave <EOM>",
    ],
)
def test_prose_is_not_mistaken_for_a_time(prose):
    assert Plan.parse(prose, duration=5) == Plan(prose=prose)


@pytest.mark.parametrize(
    ("typed", "cause"),
    [
        ("1-xs: wave", "cannot read the time"),
        ("abc-3s: wave", "cannot read the time"),
        ("one to three seconds: wave", "cannot read the time"),
        ("1.2.3-4s: wave", "cannot read the time"),
        ("-1-3s: wave", "cannot read the time"),
        ("1s-: wave", "cannot read the time"),
        ("0:01-0:99: wave", "cannot read the time"),
        ("3-1s: wave", "end is not after the start"),
        ("2-2s: wave", "end is not after the start"),
        ("1-9s: wave", "after the motion's 5 s"),
        ("at 7s: wave", "after the motion's 5 s"),
        ("1-3s:", "no words"),
    ],
)
def test_a_bad_line_is_refused_and_quoted(typed, cause):
    with pytest.raises(ValueError, match=cause) as refusal:
        Plan.parse(f"0-1s: walk\n{typed}", duration=5)
    assert typed in str(refusal.value)
    assert "walk" not in str(refusal.value)


def test_an_open_end_needs_a_duration():
    with pytest.raises(ValueError, match="end is open"):
        Plan.parse("from 2s: wave")


@pytest.mark.parametrize("piece", ["1", "1-", "a ", "a;", "1:", "a, 1", '"', "1s "])
def test_a_huge_text_is_read_or_refused_quickly(piece):
    began = time.process_time()
    try:
        assert Plan.parse(piece * 20_000)
    except ValueError as refusal:
        assert len(str(refusal)) < 400
    assert time.process_time() - began < 2


def test_a_text_past_the_limit_is_refused():
    with pytest.raises(ValueError, match="limit"):
        Plan.parse("wave " * 300_000)


PIECES = st.sampled_from(
    ["1-2s:", "wave", ";", ",", '"', "\\", " ", "\n", "-", "at 2s", "3", ":", "1.", "**", "\ufeff"]
)
TEXTS = st.one_of(st.text(max_size=12), st.lists(PIECES, max_size=8).map("".join))
LINES = st.tuples(st.floats(0, 1e4), st.floats(0.01, 100), TEXTS).map(lambda a: (a[0], a[0] + a[1], a[2] + "x"))


@settings(max_examples=300, deadline=None, derandomize=True)
@given(st.lists(LINES, max_size=3), TEXTS)
def test_any_plan_reads_back_as_itself(lines, prose):
    plan = Plan(lines, prose)
    assert Plan.parse(str(plan)) == plan


@settings(max_examples=60, deadline=None, derandomize=True)
@given(st.lists(st.sampled_from(["", "walk", "turn left", "lift the right arm"]), max_size=12), st.integers(0, 12))
def test_cropping_shifting_and_mirroring_a_plan_do_the_same_to_its_snippets(texts, cut):
    plan, rest = Plan.from_snippets(texts), texts[cut:]
    assert plan.crop(cut / 2, 6).snippets(len(rest)) == rest
    assert plan.shift(cut / 2).snippets(cut + len(texts)) == [""] * cut + texts
    other = {"turn left": "turn right", "lift the right arm": "lift the left arm"}
    assert plan.mirror().snippets(len(texts)) == [other.get(text, text) for text in texts]


def test_finemotion_texts_read_back_without_quotes(shared):
    for snippets in json.loads((shared / "finemotion" / "BPMSD_human.json").read_text()).values():
        plan = Plan.from_snippets(snippets)
        assert Plan.parse(str(plan)) == plan
        assert 's: "' not in str(plan)
        assert plan.snippets(len(snippets)) == [" ".join(text.split()) for text in snippets]


PLAN = Plan.parse("calmly, to the left\n1-3s: raise the left hand\n0-2s: walk")


def test_a_plan_prints_its_prose_and_then_its_lines_in_time_order():
    assert str(PLAN) == "calmly, to the left\n0-2s: walk\n1-3s: raise the left hand"
    assert PLAN.end == 3


def test_only_an_empty_plan_is_false():
    assert [bool(Plan.parse(text)) for text in (" \n", "calm", "0-1s: walk")] == [False, True, True]


def test_cropping_shifting_and_stretching_move_the_times():
    assert PLAN.crop(2, 2.5).lines == ((0, 0.5, "raise the left hand"),)
    assert [line[:2] for line in PLAN.shift(0.1).lines] == [(0.1, 2.1), (1.1, 3.1)]
    assert [line[:2] for line in PLAN.shift(-2).lines] == [(0, 1)]
    assert [line[:2] for line in PLAN.stretch(1.1).lines] == [(0, 2.2), (1.1, 3.3)]
    assert PLAN.crop(5, 6) == Plan(prose=PLAN.prose)


def test_mirroring_exchanges_sides_in_lines_and_prose():
    assert str(PLAN.mirror()) == "calmly, to the right\n0-2s: walk\n1-3s: raise the right hand"


def test_each_snippet_has_all_that_holds_in_it():
    hand = "raise the left hand"
    assert PLAN.snippets(7) == ["walk", "walk", f"walk, {hand}", f"walk, {hand}", hand, hand, ""]


@given(st.floats(0, 4.9), st.floats(0.002, 0.4))
@settings(deadline=None, derandomize=True)
def test_a_line_shorter_than_a_snippet_lands_in_one_that_it_touches(start, length):
    plan = Plan([(start, start + length, "jump")])
    (index,) = [index for index, text in enumerate(plan.snippets(10)) if text]
    assert index / 2 < plan.end
    assert plan.lines[0].start < (index + 1) / 2


def test_equal_neighbouring_snippets_merge():
    assert Plan.from_snippets(["", "walk", "walk ", "sit"]).lines == ((0.5, 1.5, "walk"), (1.5, 2, "sit"))
