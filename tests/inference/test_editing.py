from dataclasses import replace

import numpy as np
import pytest
import tiny
from handed import grasping, rig_with_fingers
from poses import standing, walking
from rigs import bvh_text
from scipy.spatial.transform import Rotation

from motionupg import Motion
from motionupg.body.skeleton import Joint
from motionupg.body.transforms import start_at_origin
from motionupg.formats.animation import Animation
from motionupg.formats.bvh import read_bvh, write_bvh
from motionupg.inference import generation
from motionupg.sentences.vocabulary import ASKED, MARKER_LANE, Marker

WALK = Motion(walking(4), "0-4s: walk forward", "a walk", audio=np.linspace(-1, 1, 96000))
Z_UP = Rotation.from_euler("yx", [40, 90], degrees=True).as_matrix()


@pytest.fixture(scope="module")
def pipe():
    return tiny.pipeline(sampling={"planning": False})


@pytest.fixture(scope="module")
def take(tmp_path_factory):
    bvh = rig_with_fingers(walking(4), lambda side, finger, segment: f"{side}Hand{finger.title()}{segment}")
    path = tmp_path_factory.mktemp("takes") / "fingers.bvh"
    write_bvh(Animation.of(bvh, 20).at_rate(100).as_bvh(bvh), path)
    return path


def same_poses(first, second):
    np.testing.assert_allclose(start_at_origin(first), start_at_origin(second), atol=1e-3)


def local_turns(path):
    return Animation.of(read_bvh(path), 100).rotations


def degrees(first, second):
    return np.degrees(Rotation.from_matrix(first.mT @ second).magnitude())


def test_an_edit_moves_only_its_part_in_its_span_and_keeps_the_words_and_sound(pipe):
    result = pipe.edit(WALK, "raise the left hand", start=1, end=2.5, seed=0)
    frames, joints = np.nonzero(np.linalg.norm(result.joints - WALK.joints, axis=-1) > 1e-5)
    assert set(joints) == {Joint.LEFT_SHOULDER, Joint.LEFT_ELBOW, Joint.LEFT_WRIST}
    assert (frames.min(), frames.max()) == (16, 54)
    assert (str(result.plan), result.caption) == ("0-4s: walk forward\n1-2.5s: raise the left hand", "a walk")
    np.testing.assert_array_equal(result.audio, WALK.audio)


@pytest.mark.parametrize(("words", "parts"), [("look up", [3]), ("raise the right hand", [0, 3, 5])])
def test_the_model_is_asked_for_the_part_and_a_limbs_lead_and_shown_what_follows(pipe, monkeypatch, words, parts):
    seen, sample = [], generation.sample
    monkeypatch.setattr(generation, "sample", lambda *given, **more: seen.extend(given[1]) or sample(*given, **more))
    pipe.edit(WALK, words, start=1, end=2, seed=0)
    asked = (seen[0].labels[:, pipe.model.vocabulary.motion_lanes] == ASKED).sum(axis=0)
    assert asked.tolist() == [5 * (lane // 3 in parts) for lane in range(18)]
    assert Marker.FUTURE in seen[0].ids[:, MARKER_LANE]


@pytest.mark.parametrize("start", [0, 0.05, 2, 4])
def test_inserted_time_pushes_the_rest_back_with_its_sound(pipe, start):
    result, at = pipe.edit(WALK, "jump", start=start, insert=1.05, seed=0), round(start * 20)
    assert len(result) == 101
    np.testing.assert_array_equal(result.joints[: max(at - 4, 0)], WALK.joints[: max(at - 4, 0)])
    if start < 4:
        same_poses(result.joints[at + 26 :], WALK.joints[at + 5 :])
        np.testing.assert_array_equal(result.audio[(at + 21) * 1200 :], WALK.audio[at * 1200 :])


@pytest.mark.parametrize(("start", "end", "kept"), [(None, 1, np.s_[20:]), (3, None, np.s_[:60])])
def test_deleting_an_end_only_cuts(pipe, start, end, kept):
    result = pipe.edit(WALK, start=start, end=end, delete=True)
    np.testing.assert_array_equal(result.joints, WALK.joints[kept])
    assert (str(result.plan), len(result.audio)) == ("0-3s: walk forward", 72000)


def test_an_edited_plan_does_what_the_instruction_does(pipe):
    by_words = pipe.edit(WALK, "wave the right hand", start=1, end=3, seed=0)
    by_plan = pipe.edit(WALK, plan=f"{WALK.plan}\n1-3s: wave the right hand", seed=0)
    np.testing.assert_array_equal(by_plan.joints, by_words.joints)
    np.testing.assert_array_equal(pipe.edit(WALK, plan=WALK.plan).joints, WALK.joints)


def test_an_edit_in_a_list_is_what_it_would_be_alone(pipe):
    both = pipe.edit(WALK, ["jump", "wave"], start=[0, 1], parts=[None, ["left_arm"]], seed=3)
    np.testing.assert_allclose(
        both[1].joints, pipe.edit(WALK, "wave", start=1, parts="left_arm", seed=4).joints, atol=1e-4
    )


def test_a_span_may_outlast_a_sentence_and_a_clip_may_be_a_frame(pipe):
    long = Motion(grasping(walking(16)))
    result = pipe.edit(long, "wave the left hand", start=1, end=15, seed=0)
    np.testing.assert_allclose(result.joints[:, 37:], long.joints[:, 37:], atol=1e-5)
    assert np.linalg.norm(result.joints - long.joints, axis=-1)[25:295, Joint.LEFT_WRIST].min() > 1e-3
    assert len(pipe.extend(Motion(standing(0.05)), duration=0.05)) == 2


def test_regenerating_changes_the_whole_clip(pipe):
    result = pipe.edit(WALK, "jump", start=3, insert=1, regenerate=True, seed=0)
    assert (len(result), str(result.plan)) == (100, "0-3s: walk forward\n3-4s: jump\n4-5s: walk forward")
    assert np.abs(result.joints[:40] - WALK.joints[:40]).max() > 0.1


def test_a_gap_is_filled_between_two_clips_wherever_they_lie(pipe):
    second = Motion(walking(2, speed=-0.5) + np.array([9, 0, 9]), "0-2s: walk backward")
    result = pipe.between(WALK, second, "0-1s: stop", duration=1.5, seed=0)
    np.testing.assert_array_equal(result.joints[:76], WALK.joints[:76])
    same_poses(result.joints[115:], second.joints[5:])
    assert np.linalg.norm(np.diff(result.joints[:, Joint.PELVIS], axis=0), axis=1).max() < 0.2
    assert str(result.plan) == "0-4s: walk forward\n4-5s: stop\n5.5-7.5s: walk backward"


@pytest.mark.parametrize("layout", ["timeline", "paper"])
def test_a_model_with_hands_moves_them_in_added_time_alone(layout, monkeypatch):
    handed = tiny.motion_tokenizer(hands=True, hand_codebook_size=8)
    monkeypatch.setattr(tiny, "motion_tokenizer", lambda: handed)
    pipe, motion = tiny.pipeline(layout=layout), Motion(grasping(walking(1)))
    assert pipe.extend(motion, duration=0.4).joints.shape == (28, 52, 3)
    assert pipe.extend(Motion(walking(1)), duration=0.4).joints.shape == (28, 22, 3)
    spans = [each.joints[:, 24] - each.joints[:, Joint.LEFT_WRIST] for each in (motion, pipe.edit(motion, "wave"))]
    np.testing.assert_allclose(*np.linalg.norm(spans, axis=-1), atol=1e-4)


def test_a_take_keeps_its_rig_its_rate_and_its_untouched_channels(pipe, take, tmp_path):
    saved = pipe.edit(Motion.load(take), "raise the left hand", start=1, end=3, seed=0).save(tmp_path / "out.bvh")
    bvh, old, new = read_bvh(saved), local_turns(take), local_turns(saved)
    assert (bvh.rig.names, bvh.frame_time) == (read_bvh(take).rig.names, 0.01)
    frames, nodes = np.nonzero(degrees(old, new) > 0.01)
    assert {bvh.rig.names[node] for node in nodes} == {
        f"mixamorig:Left{bone}" for bone in ("Shoulder", "Arm", "ForeArm")
    }
    assert 75 <= frames.min() <= frames.max() <= 325
    assert degrees(new[1:], new[:-1]).max() < 20


@pytest.mark.parametrize(
    "edit",
    [
        {"instruction": "turn left", "start": 1, "end": 2},
        {"instruction": "jump", "start": 2, "insert": 1.05},
        {"instruction": "jump", "start": 0, "insert": 1},
        {"start": 1, "end": 1.75, "delete": True},
        {"end": 1, "delete": True},
    ],
)
@pytest.mark.parametrize("rig", [{}, {"world": Z_UP, "shift": (2, 1, 0), "own_axes": True, "positions": "instead"}])
def test_the_saved_take_shows_the_edited_motion(pipe, tmp_path, edit, rig):
    source = tmp_path / "in.bvh"
    source.write_text(bvh_text(walking(4), **rig))
    bvh = read_bvh(source)
    write_bvh(Animation.of(bvh, 20).at_rate(60).as_bvh(bvh), source)
    result = pipe.edit(Motion.load(source), **edit, seed=0)
    again = Motion.load(result.save(tmp_path / "out.bvh"), floor=result.take.floor, up=result.take.up)
    assert again.take.fps == 60
    assert np.linalg.norm(again.joints - start_at_origin(result.joints), axis=-1).mean() < 0.04


def test_a_deletion_blends_a_takes_own_channels_for_a_quarter_of_a_second(pipe, take, tmp_path):
    saved = pipe.edit(Motion.load(take), start=1, end=1.7, delete=True).save(tmp_path / "out.bvh")
    cut, new = np.delete(local_turns(take), np.s_[100:170], axis=0)[:, 1:], local_turns(saved)[:, 1:]
    frames = np.nonzero(degrees(cut, new) > 0.01)[0]
    assert 75 <= frames.min() <= frames.max() <= 125
    assert degrees(new[99], new[100]).max() < degrees(cut[99], cut[100]).max() / 5


def test_two_takes_on_one_rig_are_joined_as_they_were_recorded(pipe, take, tmp_path):
    bvh, other = read_bvh(take), tmp_path / "other.bvh"
    values = bvh.values[130:].copy()
    values[:, [0, 2]] += 300
    write_bvh(replace(bvh, values=values), other)
    result = pipe.between(Motion.load(take), Motion.load(other), duration=1, seed=0)
    saved = result.save(tmp_path / "out.bvh")
    assert degrees(local_turns(saved)[-200:, 1:], local_turns(take)[-200:, 1:]).max() < 0.01
    np.testing.assert_allclose(Motion.load(saved).joints[:, 0, ::2], result.joints[:, 0, ::2], atol=0.05)


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ({"instruction": "jump", "start": 1, "end": 9}, "9 s, is outside the clip, which runs from 0 to 4 s"),
        ({"instruction": "jump", "start": -1}, "outside the clip"),
        ({"instruction": "jump", "start": float("nan")}, "time in seconds"),
        ({"instruction": "jump", "start": 3, "end": 2}, "empty"),
        ({"instruction": "jump", "parts": ["tail"]}, "'tail'; the parts are torso, left_leg"),
        ({"instruction": "jump", "parts": []}, "unknown part"),
        ({"instruction": "Delete this bit"}, "use the option delete"),
        ({"instruction": " "}, "say what to change"),
        ({"instruction": "jump", "duration": 3}, "goes with an edited plan"),
        ({"delete": True}, "whole clip"),
        ({"insert": 1}, "give its start"),
        ({"insert": 1e9, "start": 1}, "to 3600 seconds"),
        ({"plan": "0-1s: jump", "start": 0}, "no instruction, span or parts"),
        ({"plan": "jump"}, "have no time"),
        ({"plan": " "}, "plan is empty"),
        ({"motion": "take.bvh", "instruction": "jump"}, "expected a Motion"),
    ],
)
def test_bad_edits_are_refused_with_their_cause(pipe, arguments, cause):
    with pytest.raises(ValueError, match=cause):
        pipe.edit(**{"motion": WALK} | arguments)
