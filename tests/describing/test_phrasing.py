import random
import re

import pytest

from motionupg.describing.grammar import ING, PAST, THIRD, compile_template, draw, inflect
from motionupg.describing.kinds import ATOMIC, KINDS
from motionupg.describing.operators import Fact
from motionupg.describing.phrasing import phrase, plain_words, summarize
from motionupg.describing.selection import bridged, thin
from motionupg.describing.wording import CLAUSES, COUNTED, FRAGMENTS, UNSIDED
from motionupg.motion.plan import Plan

FACTS = [
    Fact("hand_overhead_left", 0, 4),
    Fact("look_up", 0, 4),
    Fact("hand_chest_right", 2, 3),
    Fact("arm_down_right", 3, 8),
    Fact("walk_backward", 4, 8),
]


def wordings(kind, count):
    rng = random.Random(0)
    return [line.text.lower() for _ in range(count) for line in phrase([Fact(kind, 0, 2)], rng).lines]


def test_the_plain_plan_merges_equal_spans_and_leaves_out_what_is_implied():
    assert str(phrase(FACTS)).splitlines() == [
        "0-2s: raise the left hand overhead, look up",
        "1-1.5s: right hand at chest height",
        "2-4s: walk backward",
    ]


def test_no_two_kinds_share_their_plain_words():
    assert len({plain_words(kind) for kind in KINDS}) == len(KINDS)


def test_every_family_that_a_model_trains_on_has_varied_wording():
    assert set(CLAUSES) == {kind.family.name for kind in KINDS.values() if kind.tier != ATOMIC}
    assert set(FRAGMENTS) | set(UNSIDED) | COUNTED <= set(CLAUSES)


def test_wording_is_clean_and_never_names_the_other_side():
    for name, kind in KINDS.items():
        for text in wordings(name, 40):
            assert re.fullmatch(r"[a-z0-9 ,.-]+", text), (name, text)
            if kind.side in ("left", "right") and "%" not in kind.family.plain + CLAUSES.get(kind.family.name, ""):
                assert {"left": "right", "right": "left"}[kind.side] not in text, (name, text)


@pytest.mark.parametrize("kind", ["hand_overhead_left", "kick_left", "sidestep_left", "punch_left", "knee_lift_left"])
def test_a_sided_fact_has_hundreds_of_wordings_of_which_a_few_leave_the_side_unsaid(kind):
    texts = wordings(kind, 1000)
    assert 0.92 < sum("left" in text for text in texts) / len(texts) < 0.98
    assert len(set(texts)) > 300
    assert 0.3 < texts.count(plain_words(kind)) / len(texts) < 0.5


def test_a_left_turn_is_counterclockwise():
    turns = {word for text in wordings("turn_left", 500) for word in re.findall(r"[\w-]*clockwise", text)}
    assert turns == {"counterclockwise", "counter-clockwise", "anticlockwise"}


def test_varied_plans_keep_their_times_read_back_and_follow_the_seed():
    for seed in range(200):
        plan = phrase(FACTS, random.Random(seed))
        assert {line[:2] for line in plan.lines} - {(1.5, 4)} == {(0, 2), (1, 1.5), (2, 4)}
        assert Plan.parse(str(plan)) == plan == phrase(FACTS, random.Random(seed))


def test_thinning_keeps_or_drops_both_hands_together():
    kept = [{fact.kind for fact in thin(FACTS, random.Random(seed))} for seed in range(300)]
    assert all(("hand_overhead_left" in kinds) == ("hand_chest_right" in kinds) for kinds in kept)
    assert {fact.kind for fact in FACTS} in kept
    assert {"walk_backward", "arm_down_right"} in kept
    assert sum("look_up" in kinds for kinds in kept) < sum("walk_backward" in kinds for kinds in kept)


def test_short_pauses_are_bridged_except_in_what_is_counted():
    facts = [Fact(kind, start, start + 1) for start in (0, 3, 7) for kind in ("sidestep_left", "jump")]
    spans = [(kind[:4], start, end) for kind, start, end in bridged(facts, apart=COUNTED)]
    assert spans == [("jump", 0, 1), ("jump", 3, 4), ("jump", 7, 8), ("side", 0, 4), ("side", 7, 8)]


def test_a_caption_tells_things_in_their_order():
    facts = [Fact("kick_right", 0, 2), Fact("sidestep_left", 4, 12)]
    captions = [summarize(facts, random.Random(seed)).lower() for seed in range(200)]
    both = [text for text in captions if "right" in text and "left" in text]
    assert len(set(both)) > 50
    assert all(text.index("right") < text.index("left") and not re.search(r"while \w+ing", text) for text in both)


def test_a_caption_names_both_sides_when_both_did_the_same():
    facts = [Fact("kick_left", 0, 2), Fact("kick_right", 4, 6)]
    for seed in range(50):
        assert {"left", "right"} <= set(re.findall("left|right", summarize(facts, random.Random(seed)).lower()))


def test_a_caption_counts_jumps():
    facts = [Fact("jump", 0, 1), Fact("jump", 3, 5)]
    assert all(re.search("twice|(two|2) times", summarize(facts, random.Random(seed))) for seed in range(20))


def test_nothing_striking_gives_no_caption():
    assert summarize([Fact("arm_down_both", 0, 4)], random.Random(0)) == ""


def test_a_template_gives_exactly_its_alternatives():
    template, rng = compile_template("{jump~|sit~ {down|up}}!|rest~", THIRD), random.Random(0)
    assert {draw(template, rng) for _ in range(100)} == {"jumps!", "sits down!", "sits up!", "rests"}


@pytest.mark.parametrize(
    "forms",
    ["raise raises raising raised", "hop hops hopping hopped", "lie lies lying lay", "hurry hurries hurrying hurried"],
)
def test_verbs_are_inflected(forms):
    verb, *expected = forms.split()
    assert [inflect(verb, form) for form in (THIRD, ING, PAST)] == expected
