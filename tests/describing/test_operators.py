import numpy as np
import pytest
from poses import PELVIS_HEIGHT, clock, ease, jumping, pose, raising_hand, standing, turning, walking

from motionupg.body.rotations import turn_about_y
from motionupg.body.skeleton import Joint as J
from motionupg.body.transforms import mirror_joints
from motionupg.describing.kinds import KINDS
from motionupg.describing.operators import Fact, crop_facts, measure
from motionupg.describing.phrasing import phrase, plain_words
from motionupg.describing.states import body_states

TIMES = clock(3)
SWING = np.sin(2 * np.pi * 1.5 * TIMES)
FLICK = ease(TIMES, 1.0, 1.25) - ease(TIMES, 1.25, 1.5)


def grounded(angles):
    joints = pose(len(TIMES), angles)
    joints[..., 1] -= joints[..., 1].min(axis=1, keepdims=True) - 0.02
    return joints


def legs(hip, knee, **others):
    both = {J.LEFT_HIP: hip, J.RIGHT_HIP: hip, J.LEFT_KNEE: knee, J.RIGHT_KNEE: knee}
    return grounded({joint: (x, 0, 0) for joint, x in both.items()} | {J[k]: (x, 0, 0) for k, x in others.items()})


def moved(joints, velocity):
    return joints + clock(len(joints) / 20)[:, None, None] * np.array(velocity)


def hands_at(left, right):
    joints = standing(3)
    for wrist, place in ((J.LEFT_WRIST, left), (J.RIGHT_WRIST, right)):
        joints[:, wrist] = np.stack([np.broadcast_to(value, len(TIMES)) for value in place], axis=1)
    return joints


def hopping():
    phase = TIMES % 0.5
    air = np.maximum(9.81 / 2 * (phase - 0.1) * (0.45 - phase), 0)
    return pose(len(TIMES), {J.RIGHT_KNEE: (80, 0, 0)}, (0, PELVIS_HEIGHT + air, 0))


KNOWN = {
    "stand still": standing(),
    "walk forward": walking(),
    "walk forward slowly": walking(speed=0.5),
    "walk backward": walking(speed=-0.8),
    "run forward": moved(walking(), (0, 0, 2)),
    "sidestep to the left": moved(walking(speed=0.2), (0.7, 0, 0)),
    "turn left": turning(1, 90),
    "turn around to the right": turning(2, -180),
    "spin to the left": turning(2, 360),
    "jump": jumping(),
    "jump forward": moved(jumping(), (0, 0, 1)),
    "hop on the left foot": hopping(),
    "crouch": legs(-110, 135, SPINE1=30, LEFT_ANKLE=-25, RIGHT_ANKLE=-25),
    "sit down": legs(-90, 90),
    "sit on the floor": legs(-90, 0),
    "kneel": legs(0, 90, LEFT_ANKLE=60, RIGHT_ANKLE=60),
    "lie down": grounded({J.PELVIS: (-90, 0, 0)}),
    "bend forward": grounded({J.SPINE1: (55, 0, 0)}),
    "bend all the way down": grounded({J.SPINE1: (100, 0, 0)}),
    "bend to the left": grounded({J.SPINE1: (0, 0, -50)}),
    "lean right": grounded({J.SPINE1: (0, 0, 20)}),
    "lean back": grounded({J.SPINE1: (-25, 0, 0)}),
    "twist the torso left": grounded({J.SPINE2: (0, 45, 0)}),
    "look down": grounded({J.NECK: (45, 0, 0)}),
    "look up": grounded({J.NECK: (-45, 0, 0)}),
    "look to the left": grounded({J.NECK: (0, 70, 0)}),
    "raise the right hand overhead": raising_hand(side="right"),
    "raise both hands overhead": grounded({J.LEFT_SHOULDER: (0, 0, 80), J.RIGHT_SHOULDER: (0, 0, -80)}),
    "lower the left hand": raising_hand()[::-1],
    "left arm out to the side": grounded({J.LEFT_SHOULDER: (0, 0, 0)}),
    "reach forward with the left hand": grounded({J.LEFT_SHOULDER: (0, -90, 0)}),
    "wave the left hand up high": grounded({J.LEFT_SHOULDER: (0, 0, 10), J.LEFT_ELBOW: (0, 0, 80 + 30 * SWING)}),
    "punch with the left hand": grounded(
        {J.LEFT_SHOULDER: (0, -90 * FLICK, -80), J.LEFT_ELBOW: (0, -140 * (1 - FLICK), 0)}
    ),
    "bend the left elbow": grounded({J.LEFT_ELBOW: (0, -90, 0)}),
    "clap": hands_at((0.14 + 0.1 * SWING, 1.2, 0.3), (-0.14 - 0.1 * SWING, 1.2, 0.3)),
    "hands together": hands_at((0.04, 1.0, 0.3), (-0.04, 1.0, 0.3)),
    "left hand on the hip": grounded({J.LEFT_SHOULDER: (0, 0, -45), J.LEFT_ELBOW: (0, 0, -90)}),
    "kick with the left leg": grounded({J.LEFT_HIP: (-80 * FLICK, 0, 0)}),
    "kick the right leg sideways": grounded({J.RIGHT_HIP: (0, 0, -70 * FLICK)}),
    "lift the left knee": grounded({J.LEFT_HIP: (-90, 0, 0), J.LEFT_KNEE: (90, 0, 0)}),
    "stand on the right foot": grounded({J.LEFT_KNEE: (60, 0, 0)}),
    "bend the knees": legs(-35, 70, LEFT_ANKLE=-35, RIGHT_ANKLE=-35),
    "feet wide apart": grounded({J.LEFT_HIP: (0, 0, 20), J.RIGHT_HIP: (0, 0, -20)}),
}


def said(joints, detailed=False):
    return {part for line in phrase(measure(joints, detailed)).lines for part in line.text.split(", ")}


@pytest.mark.parametrize("words", KNOWN)
def test_a_constructed_motion_is_called_what_it_is(words):
    assert words in said(KNOWN[words])


@pytest.mark.parametrize("words", KNOWN)
def test_a_mirrored_motion_has_the_mirrored_plan(words):
    joints = KNOWN[words]
    assert phrase(measure(mirror_joints(joints), True)) == phrase(measure(joints, True)).mirror()


def test_a_still_person_gets_no_movement_even_with_sensor_noise():
    noisy = standing(5) + np.random.default_rng(0).normal(0, 0.001, (100, 22, 3))
    assert str(phrase(measure(noisy))) == "0-5s: stand still"


def test_ordinary_walking_gets_no_details():
    assert str(phrase(measure(walking()))) == "0-4s: walk forward"


def test_a_raised_hand_is_timed():
    assert Fact("hand_overhead_left", 2, 6) in measure(raising_hand(3, "left", 0.5, 1.2))


def test_travel_is_relative_to_where_the_body_faces():
    assert measure(turn_about_y(walking(), 2.5) + np.array([3, 0, -7])) == measure(walking())


def test_the_papers_three_operators_are_in_a_detailed_plan_only():
    folded = grounded({J.LEFT_ELBOW: (0, -120, 0)})
    assert {"left elbow bent more than 90 degrees", "right arm straight", "both feet planted"} <= said(folded, True)
    assert "wrists close together" in said(hands_at((0.045, 1, 0.3), (-0.045, 1, 0.3)), True)
    assert "wrists close together" not in said(hands_at((0.055, 1, 0.3), (-0.055, 1, 0.3)), True)
    stacked = hands_at((0.02, 1.1, 0.3), (0, 0.95, 0.3))
    assert "left wrist nearly above the right wrist" in said(stacked, True) - said(stacked)


def states_read_from(plan, count):
    meanings = {plain_words(kind): KINDS[kind].states for kind in KINDS}
    states = np.zeros((count, 8), dtype=int)
    for row, text in zip(states, plan.snippets(count), strict=True):
        for words in filter(None, text.split(", ")):
            for column, value in meanings[words]:
                row[column] = value
    return states


def test_the_words_of_a_plain_plan_give_back_the_states_exactly():
    for joints in KNOWN.values():
        states = body_states(joints)
        np.testing.assert_array_equal(states_read_from(phrase(measure(joints)), len(states)), states)


def test_real_dances_give_back_their_states_and_mirror(shared):
    for path in sorted((shared / "aistpp" / "joints").glob("*.npy")):
        joints = np.load(path)[:, :22]
        states, plan = body_states(joints), phrase(measure(joints))
        assert states.any()
        np.testing.assert_array_equal(states_read_from(plan, len(states)), states)
        assert phrase(measure(mirror_joints(joints))) == plan.mirror()


@pytest.mark.parametrize(("frames", "snippets"), [(1, 1), (2, 1), (14, 1), (15, 2), (20, 2)])
def test_the_shortest_clips_are_measured(frames, snippets):
    assert Fact("hand_overhead_both", 0, snippets) in measure(KNOWN["raise both hands overhead"][:frames], True)


@pytest.mark.parametrize("joints", [np.zeros((0, 22, 3)), np.zeros((9, 263)), np.full((9, 22, 3), np.nan)])
def test_what_is_not_a_motion_is_refused(joints):
    with pytest.raises(ValueError, match="joints"):
        measure(joints)


def test_cropped_facts_count_from_the_new_start():
    facts = [Fact("walk", 0, 6), Fact("jump", 1, 2), Fact("kneel", 4, 9)]
    assert crop_facts(facts, 2, 5) == [Fact("walk", 0, 3), Fact("kneel", 2, 3)]
