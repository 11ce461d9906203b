import io

import numpy as np
import pytest
from chats import ScriptedChat
from PIL import Image
from takes import gliding

from motionupg.describing.chat import PromptTooLongError
from motionupg.describing.describe import describe
from motionupg.describing.frames import frame_sheet
from motionupg.describing.judge import compare, score
from motionupg.describing.prompts import DEMONSTRATIONS, Demonstration
from motionupg.describing.writer import Writer, plan_situation, read_demonstrations
from motionupg.motion.motion import Motion
from motionupg.motion.plan import Plan

MOTION = Motion(gliding(40), caption="someone greets")
NOTES = Plan.parse("0-1s: raise the left hand")
GOOD = ["The person raises the left hand.", "Their left arm goes up.", "They lift their left hand."]
ARMS_OUT = "The person holds both arms out."


def marks(number):
    return f"Detail Accuracy: {number}\nBody part coverage: 2\nTemporal logic: 3\nNaturalness: 4\nClarity: 10"


def test_bad_rewrites_are_asked_for_again_until_there_are_three():
    swapped, added = "The person raises the right hand.", "The left hand and the head rise."
    wrapped = f"<think>right?</think>Here it is:\n\n**{GOOD[0]}** And then the"
    written = Writer(ScriptedChat(swapped, wrapped, GOOD[0], added, GOOD[1], "", GOOD[2])).write(MOTION, NOTES)
    assert written.descriptions == GOOD
    assert set(written.rejected) == {"swaps left and right", "is a copy", "adds a body part", "is not a paragraph"}


@pytest.mark.parametrize(
    "reply", ["I'm sorry, I cannot see a left hand.", "0-1s: raise the left hand.", "The left hand rises. " * 4]
)
def test_the_writer_gives_up_with_nothing_rather_than_junk(reply):
    chat = ScriptedChat(reply)
    assert Writer(chat, count=2, attempts=2).write(MOTION, NOTES).descriptions == []
    assert len(chat.heard) == 4


def test_one_long_prompt_does_not_end_a_run():
    written = Writer(ScriptedChat(PromptTooLongError())).write(MOTION, NOTES)
    assert (written.descriptions, written.rejected.total()) == ([], 1)


@pytest.mark.parametrize("sees", [False, True])
def test_the_model_gets_demonstrations_caption_operators_and_frames_if_it_sees(sees):
    chat = ScriptedChat("", sees=sees)
    Writer(chat, [Demonstration("hi", "wave", "Waves.")], count=1, attempts=1).write(MOTION)
    _, _, shown, request = chat.heard[0]
    assert shown == ("assistant", "Waves.", None)
    assert describe(MOTION) and str(describe(MOTION)) in request.text and "someone greets" in request.text
    assert (request.picture is not None) == sees


def test_without_operators_no_notes_are_shown():
    chat = ScriptedChat(GOOD[0])
    assert Writer(chat, count=1).write(MOTION, operators=False).descriptions == GOOD[:1]
    assert not any("Notes:" in message.text for message in chat.heard[0])


def test_the_frames_show_the_left_side_in_orange_on_the_viewers_right():
    tile = np.asarray(Image.open(io.BytesIO(frame_sheet(MOTION.joints))))[:352, :256].astype(int)
    orange, blue = (np.nonzero(sign * (tile[..., 0] - tile[..., 2]) > 100)[1].mean() for sign in (1, -1))
    assert blue < 128 < orange


def test_demonstrations_are_read_from_json_lines(tmp_path):
    path = tmp_path / "shown.jsonl"
    path.write_bytes(b'\xef\xbb\xbf{"Notes": "nod", "description": "Nods."}\r\n\r\n')
    assert read_demonstrations(path) == [Demonstration("", "nod", "Nods.")]
    path.write_text('\n{"notes": "nod"}')
    with pytest.raises(ValueError, match="line 2"):
        read_demonstrations(path)


def test_a_copied_demonstration_is_no_description():
    written = Writer(ScriptedChat(DEMONSTRATIONS[0].description)).write(MOTION, operators=False)
    assert written.descriptions == []


@pytest.mark.parametrize(
    "reply",
    [
        "turn around\nrun forward\ncrouch down",
        "Sure! Here is the list:\n1. **Turn around**\n2. Feel afraid\n3) Run forward.\n- crouch down\n- crouch down",
        "Steps on a tail, so: turn around, run forward, then crouch down.",
        "First turn around, then run forward, and crouch down.",
        "0-1.5s: turn around\n1.5-9s: run forward\n9-20 seconds: crouch down",
    ],
)
def test_a_situation_becomes_timed_movements(reply):
    plan = plan_situation(ScriptedChat("What a fright!", reply), "a dog barks", 6.2)
    assert str(plan) == "0-2s: turn around\n2-4s: run forward\n4-6.2s: crouch down"


def test_a_short_duration_takes_fewer_movements():
    assert str(plan_situation(ScriptedChat("jump up\nsit down"), "good news", 0.3)) == "0-0.3s: jump up"


@pytest.mark.parametrize(
    "situation, duration, cause",
    [("rain", 4, "no body movement for 'rain'"), (" ", 4, "empty"), ("rain", 0, "positive")],
)
def test_a_situation_that_gives_no_plan_is_an_error(situation, duration, cause):
    with pytest.raises(ValueError, match=cause):
        plan_situation(ScriptedChat("It is wet."), situation, duration)


@pytest.mark.parametrize(
    "reply, expected",
    [
        (marks(7), [7, 2, 3, 4, 10]),
        (marks("**7/10**").replace("Naturalness", "Naturalness of expression"), [7, 2, 3, 4, 10]),
        (
            '{"detail_accuracy": 7, "body_part_coverage": 2, "temporal_logic": 3, "naturalness": 4, "clarity": 10}',
            [7, 2, 3, 4, 10],
        ),
        (marks(11), None),
        (marks("good"), None),
    ],
)
def test_scores_are_read_or_else_not_made_up(reply, expected):
    assert score(ScriptedChat(reply), MOTION, "text") == expected


def test_both_methods_are_averaged_over_the_same_clips():
    judge = ScriptedChat(marks(4), marks(9), marks(1), "?", "?", "?", marks(6), marks(7))
    result = compare(Writer(ScriptedChat(ARMS_OUT)), judge, [MOTION] * 3)
    assert [[row[0] for row in rows] for rows in result.scores.values()] == [[4, 6], [9, 7]]
    assert "5.00 +- 1.00" in str(result) and "1 that the judge did not score" in str(result)
