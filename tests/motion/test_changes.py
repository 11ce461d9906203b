import tracemalloc

import pytest

from motionupg.body.parts import PART_NAMES
from motionupg.motion.changes import Change, differences, instructed
from motionupg.motion.instructions import checked_parts, parts_moved
from motionupg.motion.plan import Plan

PLAN = Plan.parse("0-4s: walk forward\n1-3s: raise the left hand overhead, look down\n4-6s: sit down")


def asked(text, **given):
    span = {"start": None, "end": None, "parts": None, "insert": None, "delete": False} | given
    return instructed(120, PLAN, text, **span)


@pytest.mark.parametrize(
    ("text", "parts"),
    [
        ("Raise the left hand above the head", ("left_arm",)),
        ("hold your right arm at shoulder height", ("right_arm",)),
        ("put the left hand on the hip", ("left_arm",)),
        ("touch your head with your right hand", ("right_arm",)),
        ("kick with the left leg, then clap", ("left_leg", "left_arm", "right_arm")),
        ("turn the head to the left", ("head",)),
        ("look up", ("head",)),
        ("twist the torso", ("torso",)),
        ("bend the knees", ("torso", "left_leg", "right_leg")),
        ("turn left", PART_NAMES),
        ("hopping on the left foot", PART_NAMES),
        ("sits down and waves the left hand", PART_NAMES),
        ("do a cartwheel", PART_NAMES),
    ],
)
def test_the_words_say_which_parts_move(text, parts):
    assert parts_moved(text) == parts


def test_parts_are_read_as_people_type_them():
    assert checked_parts("Right Arm, head") == checked_parts(["head", "right-arm"]) == ("head", "right_arm")


def test_new_words_replace_only_those_about_the_same_parts():
    assert str(asked("wave the left hand", start=2, end=3.5).applied_to(PLAN)).splitlines() == [
        "0-4s: walk forward",
        "1-2s: raise the left hand overhead, look down",
        "2-3s: look down",
        "2-3.5s: wave the left hand",
        "4-6s: sit down",
    ]


def test_a_forbidden_movement_leaves_the_plan():
    change = asked("Don't raise the left hand", start=1, end=3)
    assert change.parts == ("left_arm",)
    assert str(change.applied_to(PLAN)) == "0-4s: walk forward\n1-3s: look down\n4-6s: sit down"


def test_an_instruction_may_bring_its_own_span():
    assert asked("1-3s: stop and sit down") == Change(20, 60, 40, wanted=Plan.parse("0-2s: stop and sit down"))


def test_not_to_lower_a_hand_is_to_keep_it_up():
    assert str(asked("do not put down your left hand", start=3, end=5).wanted) == "0-2s: raise the left hand overhead"


@pytest.mark.parametrize(
    ("old", "new", "change"),
    [
        ("look down", "look up", Change(20, 60, 40, ("head",), Plan.parse("0-2s: look up"))),
        ("raise the left hand overhead, ", "", Change(20, 60, 40, ("left_arm",))),
        ("4-6s: sit down", "4-6s: jump", Change(80, 120, 40, PART_NAMES, Plan.parse("0-2s: jump"))),
        ("\n4-6s: sit down", "", Change(80, 120, 40)),
        ("4-6s: sit down", "4-5s: jump\n5-7s: sit down", Change(80, 80, 20, wanted=Plan.parse("0-1s: jump"))),
        ("sit down", "sit down\n6-8s: stand up", Change(120, 120, 40, wanted=Plan.parse("0-2s: stand up"))),
    ],
)
def test_the_difference_of_two_plans_is_the_change(old, new, change):
    assert differences(PLAN, Plan.parse(str(PLAN).replace(old, new)), 120) == [change]


def test_lines_that_move_up_delete_time():
    sooner = Plan.parse("0-3s: walk forward\n1-3s: raise the left hand overhead, look down\n3-5s: sit down")
    assert differences(PLAN, sooner, 120) == [Change(60, 80, 0)]
    assert differences(PLAN, PLAN.crop(1, 6), 120) == [Change(0, 20, 0)]


def test_the_end_is_cut_only_when_the_length_says_so():
    assert differences(PLAN, PLAN.crop(0, 4), 120, 80) == [Change(80, 120, 0)]


def test_changes_apart_in_time_are_made_apart():
    new = Plan([*PLAN.lines, (0, 1, "kick with the left leg"), (5, 6, "wave the right hand")])
    assert [(change.start, change.parts) for change in differences(PLAN, new, 120)] == [
        (0, ("left_leg",)),
        (100, ("right_arm",)),
    ]


def test_a_clause_that_is_said_twice_or_in_pieces_is_no_change():
    new = Plan([*PLAN.lines, (1, 2, "Walk forward."), (1.5, 3.5, "walk forward")])
    assert differences(PLAN, new, 120) == []
    assert differences(Plan.parse("0-6s: walk"), Plan.parse("0-2s: walk; 2-6s: walk"), 120) == []


def test_an_hour_of_different_lines_is_compared_in_little_memory():
    lines = [(second, second + 1, f"movement {second}") for second in range(3599)]
    old, new = Plan(lines), Plan([*lines[:9], (9, 10, "jump"), *((a + 1, b + 1, text) for a, b, text in lines[9:])])
    tracemalloc.start()
    changes = differences(old, new, 71980)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert changes == [Change(180, 180, 20, wanted=Plan.parse("0-1s: jump"))]
    assert peak < 20 * 2**20
