import json

import pytest

from motionupg.describing.faithful import objection
from motionupg.describing.prompts import DEMONSTRATIONS
from motionupg.motion.plan import Plan
from motionupg.motion.words import mirror_words

SWAP, PART = "swaps left and right", "adds a body part"
ONE_HAND = "0-1s: raise the left hand\n1-2s: turn right"
TWO_HANDS = "0-1s: raise the left hand\n0-1s: lower the right hand"
IN_TURN = "0-1s: raise the left hand\n1-2s: raise the right hand"


@pytest.mark.parametrize(
    "notes, text, expected",
    [
        (ONE_HAND, "She lifts her left arm, holds the hand there and turns her body to the right.", None),
        (ONE_HAND, "The left hand rises, and right after that they turn.", None),
        (ONE_HAND, "She lifts her right arm and turns right.", SWAP),
        (ONE_HAND, "She lifts her left arm and turns to her left.", SWAP),
        (ONE_HAND, "She lifts both hands and turns right.", PART),
        (ONE_HAND, "She lifts her left arm, nods her head and turns right.", PART),
        (ONE_HAND, "She lifts her left arm and turns right on her heel.", PART),
        (ONE_HAND, "She has a lovely day in the park.", "leaves out most body parts"),
        (TWO_HANDS, "The right arm drops while the left arm goes up.", None),
        (TWO_HANDS, "The left arm drops while the right arm goes up.", SWAP),
        (TWO_HANDS, "The left arm goes up as they step to the left.", "adds a direction"),
        (IN_TURN, "He raises the left hand and then raises the right hand.", None),
        (IN_TURN, "He raises the right hand and then raises the left hand.", SWAP),
        ("0-1s: bend both knees", "He bends the left knee and the right knee.", None),
        ("0-1s: walk forward", "He walks forward, swinging the left arm.", PART),
        ("0-1s: jump forward", "He jumps forward, then jumps backward.", "adds a direction"),
    ],
)
def test_a_rewrite_is_judged_by_its_sides_and_parts(notes, text, expected):
    assert objection(text, Plan.parse(notes)) == expected


def test_the_caption_may_add_a_part_but_not_overrule_a_side():
    notes = Plan.parse(ONE_HAND)
    assert objection("He nods his head and lifts the left hand.", notes, "a man nods his head") is None
    assert objection("He lifts the right hand.", notes, "a man lifts his right hand") == SWAP


@pytest.mark.parametrize("shown", DEMONSTRATIONS)
def test_the_demonstrations_keep_the_rules_that_they_teach(shown):
    assert objection(shown.description, Plan.parse(shown.notes), shown.caption) is None


def test_finemotions_paragraphs_pass_and_their_mirror_images_fail(shared):
    snippets, paragraphs = (
        json.loads((shared / "finemotion" / f"{name}_human.json").read_text()) for name in ("BPMSD", "BPMP")
    )
    pairs = [(text, Plan.from_snippets(snippets[name])) for name in snippets for text in paragraphs[name] if text]
    sided = [(mirror_words(text), notes) for text, notes in pairs if mirror_words(text) != text]
    passed = sum(objection(text, notes) is None for text, notes in pairs)
    caught = sum(objection(text, notes) is not None for text, notes in sided)
    print(f"{passed} of {len(pairs)} paragraphs pass; {caught} of {len(sided)} mirror images are rejected")
    assert passed > 0.9 * len(pairs)
    assert caught > 0.95 * len(sided)
