import runpy
from pathlib import Path

import numpy as np
import pytest
import tiny
from puppet import perform

from motionupg import Motion
from motionupg.body.placing import Move
from motionupg.body.skeleton import Joint
from motionupg.evaluation.prompts import Expectation

BENCHMARKS = Path(__file__).parents[2] / "benchmarks"
WALK = ("walks_forward", "", 0, 6)


@pytest.fixture(scope="module")
def editing():
    return runpy.run_path(str(BENCHMARKS / "editing.py"))


@pytest.fixture(scope="module")
def case(editing):
    check = Expectation("hand_overhead", "left")
    return editing["Case"]("add", Motion(perform(6, WALK)), 30, 80, 50, "raise the left hand", check, "left_arm")


def test_an_edit_is_done_only_by_the_named_hand_in_its_span(case):
    assert case.done(perform(6, WALK, ("hand_overhead", "left", 1.5, 4)))
    assert not case.done(perform(6, WALK, ("hand_overhead", "right", 1.5, 4)))
    assert not case.done(perform(6, WALK, ("hand_overhead", "left", 4, 6)))


@pytest.mark.parametrize(
    ("frame", "joint", "millimetres"),
    [(50, Joint.LEFT_WRIST, 0), (50, Joint.RIGHT_WRIST, 2), (25, Joint.LEFT_WRIST, 2), (85, Joint.LEFT_WRIST, 2)],
)
def test_drift_sees_all_but_the_edited_part_and_the_place_on_the_floor(case, frame, joint, millimetres):
    joints = Move(1.0, np.array([2.0, 0, 2.0]))(case.motion.joints)
    joints[frame, joint, 1] += 0.002
    assert case.drift(joints) == pytest.approx(millimetres, abs=0.01)


def test_a_hard_cut_is_a_harsh_seam(case):
    joints = case.motion.joints.copy()
    joints[30:80, Joint.LEFT_WRIST, 1] += 0.5
    assert case.seam(joints) > 1.5 > case.seam(case.motion.joints)


def test_the_table_leaves_out_what_too_few_edits_never_asked_for(editing, case):
    lines = editing["table"]([case], [case.motion], each=True).splitlines()
    assert [line[:22].strip() for line in lines[1:]] == ["add", "hand_overhead", "all but deletions", "all"]


def test_the_untouched_channels_of_a_real_take_stay(editing, shared):
    report = editing["rig_report"](tiny.pipeline(), shared / "bvh" / "jesse_dance.bvh", {"guidance": 1})
    assert "100 fps with 30 finger joints: untouched channels turn by 0.0000 degrees" in report


def test_two_still_seconds_are_a_freeze():
    frozen = runpy.run_path(str(BENCHMARKS / "long_motion.py"))["frozen"]
    assert frozen(perform(8, ("walks_forward", "", 0, 5)))
    assert not frozen(perform(8, ("walks_forward", "", 0, 7)))
