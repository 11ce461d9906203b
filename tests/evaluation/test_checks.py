import subprocess
import sys

import numpy as np
import pytest
from puppet import perform

from motionupg.body.rotations import turn_about_y
from motionupg.body.transforms import mirror_joints
from motionupg.evaluation.checks import CHECKS, SIDED
from motionupg.evaluation.prompts import Expectation, Item, Verdict, load_items, rates
from motionupg.motion.motion import Motion

STILL = perform(4)
# What an action also is, by any sensible reading.
ALSO = {
    "raises_hand": {"hand_overhead"},
    "hand_overhead": {"raises_hand"},
    "waves": {"raises_hand", "hand_overhead"},
    "reaches_forward": {"raises_hand"},
    "punches": {"raises_hand", "reaches_forward"},
    "arm_out": {"raises_hand"},
    "kicks": {"lifts_leg"},
    "turns_around": {"turns"},
}


def acted(item):
    share = item.duration / len(item.expect)
    spans = [(share * at, share * (at + 1)) if item.in_order else (0, item.duration) for at in range(len(item.expect))]
    actions = [(one.check, one.side, *(one.span or span)) for one, span in zip(item.expect, spans, strict=True)]
    return perform(item.duration, *actions)


@pytest.mark.parametrize("name", CHECKS)
def test_an_action_passes_its_own_check_and_no_unrelated_one_wherever_it_faces(name):
    joints = perform(4, (name, "left" if CHECKS[name] in SIDED else "", 0.5, 3.5))
    joints = turn_about_y(joints, 2.5) + np.array([3, 0, -2])
    passed = {other for other, check in CHECKS.items() if check(joints, "left") >= 1}
    assert name in passed
    assert passed <= {name, *ALSO.get(name, ())}
    assert not any(check(joints, "right") >= 1 for check in SIDED)


@pytest.mark.parametrize("name", ["test", "dev", "basic"])
def test_every_item_can_be_obeyed_but_not_by_a_still_pose_or_the_mirror(name):
    for item in load_items(name):
        joints = acted(item)
        sided = any(one.side in ("left", "right") for one in item.expect)
        assert item.judge(joints) == (True, True if sided else None), item.text
        assert item.judge(mirror_joints(joints)) == ((False, False) if sided else (True, None)), item.text
        if [one.check for one in item.expect] != ["stands_still"]:
            assert item.judge(perform(item.duration)) == (False, False if sided else None), item.text


def test_the_test_set_is_large_balanced_and_apart_from_the_development_set():
    test, dev = load_items("test"), load_items("dev")
    sides = [one.side for item in test for one in item.expect]
    assert len(test) >= 48
    assert sum(bool(item.plan) for item in test) == len(test) / 2
    assert sides.count("left") == sides.count("right") >= 10
    assert not {item.text for item in test} & {item.text for item in dev}


def test_a_timed_action_must_come_in_its_span_and_not_well_before():
    item = Item(6, [Expectation("raises_hand", "left", (2, 4))])
    spans = {(2, 4): True, (1.6, 3): True, (0, 4): False, (0, 1.5): False, (4.5, 6): False}
    assert {span: item.judge(perform(6, ("raises_hand", "left", *span))).obeys for span in spans} == spans


def test_two_actions_in_the_wrong_order_fail():
    item = Item(6, [Expectation("walks_forward"), Expectation("jumps")], in_order=True)
    assert item.judge(perform(6, ("walks_forward", "", 0, 3), ("jumps", "", 3, 6))).obeys
    assert not item.judge(perform(6, ("jumps", "", 0, 3), ("walks_forward", "", 3, 6))).obeys


def test_raising_both_hands_does_not_use_the_named_side():
    item = Item(4, [Expectation("raises_hand", "left")])
    assert item.judge(perform(4, ("raises_hand", "both", 0, 4))) == (True, False)


def test_gliding_is_not_walking_and_hovering_is_not_jumping():
    glide = STILL + np.linspace(0, 4, len(STILL))[:, None, None] * np.array([0, 0, 1])
    assert CHECKS["walks_forward"](glide, "") < 1
    assert CHECKS["jumps"](STILL + np.array([0, 0.3, 0]), "") < 1


def test_a_motion_with_a_nan_fails():
    joints = perform(4, ("raises_hand", "left", 0, 4))
    joints[-1, 0, 0] = np.nan
    assert Item(4, [Expectation("raises_hand", "left")]).judge(joints) == (False, False)


def test_the_side_rate_counts_only_items_that_name_a_side():
    verdicts = [Verdict(True, None), Verdict(False, True), Verdict(False, False), Verdict(False, None)]
    assert rates(verdicts) == {"obeys": 0.25, "named_side": 0.5}


def test_real_recordings_pass_the_check_of_their_title_and_fail_the_others(shared, tmp_path):
    subprocess.run([sys.executable, shared / "unpack_cmu.py", tmp_path, "--every", "50"], check=True)
    titles = {"132_46": "walks_forward", "127_03": "runs", "143_01": "runs", "83_48": "jumps"}
    for name, title in titles.items():
        joints = Motion.load(tmp_path / f"{name}.bvh").joints
        assert {key for key, check in CHECKS.items() for side in ("left", "right") if check(joints, side) >= 1} == {
            title
        }
    right_turn = Motion.load(tmp_path / "69_23.bvh").joints
    item = Item(4, [Expectation("walks_forward"), Expectation("turns", "right")])
    assert (item.judge(right_turn), item.judge(mirror_joints(right_turn))) == ((True, True), (False, False))
