import pytest

from motionupg.motion.words import mirror_words, parts_named


@pytest.mark.parametrize(
    ("text", "mirrored"),
    [
        ("Left hand, RIGHT foot", "Right hand, LEFT foot"),
        ("leftward, left-handed, rightmost", "rightward, right-handed, leftmost"),
        ("spin clockwise", "spin counterclockwise"),
        ("turns right after the jump", "turns left after the jump"),
        ("to the right before sitting", "to the left before sitting"),
    ],
)
def test_sides_are_exchanged_both_ways(text, mirrored):
    assert mirror_words(text) == mirrored
    assert mirror_words(mirrored) == text


@pytest.mark.parametrize("word", ["counter-clockwise", "counter clockwise", "anticlockwise", "anti-clockwise"])
def test_every_spelling_of_counterclockwise_becomes_clockwise(word):
    assert mirror_words(word.capitalize()) == "Clockwise"


@pytest.mark.parametrize(
    "text", ["stand upright", "sit down right away", "a bright smile", "knee at a right angle", "stops right after it"]
)
def test_words_that_name_no_side_stay(text):
    assert mirror_words(text) == text


@pytest.mark.parametrize(
    ("text", "parts"),
    [
        ("raise both arms", {"left_arm", "right_arm"}),
        ("Left hand and right foot", {"left_arm", "right_leg"}),
        ("bends his knees", {"left_leg", "right_leg"}),
        ("the left and right elbows", {"left_arm", "right_arm"}),
        ("the arm on the left", {"left_arm"}),
        ("left hand on the right knee", {"left_arm", "right_leg"}),
        ("a right-handed punch", {"right_arm"}),
        ("turn the head and the upper body", {"head", "torso"}),
        ("walk ahead, turn left, alarmed", set()),
    ],
)
def test_the_parts_that_a_text_names(text, parts):
    assert set(parts_named(text)) == parts
