import numpy as np
import pytest
from poses import clock, standing, turning

from motionupg.body.skeleton import Joint
from motionupg.describing.states import body_states, plan_f1

REST = standing(0.5)
CHEST, NECK, PELVIS = (REST[0, joint, 1] for joint in (Joint.SPINE3, Joint.NECK, Joint.PELVIS))


def at_height(joints, height):
    clip = REST.copy()
    clip[:, joints, 1] = height
    return clip


def travelling(left, forward):
    return REST + 2 * clock(0.5)[:, None, None] * np.array([left, 0, forward])


@pytest.mark.parametrize(
    ("clip", "threshold", "column", "below", "above"),
    [
        (lambda x: at_height(Joint.LEFT_WRIST, x), CHEST - 0.08, 0, 0, 1),
        (lambda x: at_height(Joint.RIGHT_WRIST, x), NECK + 0.05, 1, 1, 2),
        (lambda x: at_height(Joint.LEFT_ANKLE, x), 0.4, 2, 0, 1),
        (lambda x: at_height(Joint.RIGHT_ANKLE, x), 0.4, 3, 0, 1),
        (lambda x: at_height(Joint.PELVIS, x), 0.65, 4, 1, 0),
        (lambda x: at_height([Joint.LEFT_FOOT, Joint.RIGHT_FOOT], x), 0.12, 4, 0, 2),
        (lambda x: turning(0.5, np.degrees(x) * 0.9), 0.4, 5, 0, 1),
        (lambda x: turning(0.5, -np.degrees(x) * 0.9), 0.4, 5, 0, 2),
        (lambda x: travelling(0, x), 0.18, 6, 0, 1),
        (lambda x: travelling(0, -x), 0.18, 6, 0, 2),
        (lambda x: travelling(x, 0), 0.18, 6, 0, 3),
        (lambda x: travelling(-x, 0), 0.18, 6, 0, 4),
        (lambda x: travelling(0, x), 1.0, 6, 1, 5),
        (lambda x: at_height(Joint.NECK, x), PELVIS + 0.45, 7, 1, 0),
    ],
)
def test_each_state_changes_at_its_threshold_and_no_other_does(clip, threshold, column, below, above):
    for offset, value in ((-0.005, below), (0.005, above)):
        expected = np.zeros((1, 8))
        expected[0, column] = value
        np.testing.assert_array_equal(body_states(clip(threshold + offset)), expected)


def test_a_turn_through_the_back_is_still_a_turn_to_the_left():
    assert body_states(turning(4, 400))[:, 5].tolist() == [1] * 8


def test_f1_pools_clips_and_ignores_agreement_at_rest():
    reference = [np.array([[1, 0, 2], [0, 0, 0]]), np.array([[0, 1, 0], [1, 0, 0]])]
    generated = [np.array([[1, 0, 1], [0, 3, 0]]), np.array([[0, 1, 0]])]
    precision, recall = 2 / 4, 2 / 4
    assert plan_f1(reference, generated) == 2 * precision * recall / (precision + recall)
    assert plan_f1(reference, reference) == 1
    assert plan_f1(reference, [0 * states for states in reference]) == 0


def test_f1_refuses_lists_of_different_lengths():
    with pytest.raises(ValueError, match="1 reference clips"):
        plan_f1([np.zeros((1, 8))], [])
