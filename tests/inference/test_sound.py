import numpy as np
import pytest
import soundfile
import tiny
from tiny_audio import clicks

from motionupg.codecs.audio import load_audio_tokenizer
from motionupg.inference import planning
from motionupg.inference.pipeline import MotionGenerationPipeline
from motionupg.inference.steering import steer, wishes
from motionupg.motion.plan import Plan

RATE = 24000
BEAT = clicks(np.arange(0, 2, 0.5), 2), RATE


def hearing_pipeline(hands=False, **fields):
    text, motion = tiny.text_tokenizer(), tiny.motion_tokenizer(hands=hands)
    model = tiny.model(text, **fields).grown(motion, load_audio_tokenizer("envelope"))
    return MotionGenerationPipeline(model.eval(), text)


@pytest.fixture(scope="module")
def pipe():
    return hearing_pipeline(tasks=["Mu2D", "S2G"], max_motion_steps=15)


@pytest.mark.parametrize(("suffix", "rate"), [(".wav", 8000), (".flac", 96000), (".ogg", 22050), (".MP3", 44100)])
def test_the_motion_lasts_as_long_as_a_file_and_carries_its_sound(pipe, tmp_path, suffix, rate):
    path = tmp_path / f"my sóng{suffix}"
    soundfile.write(path, np.stack([clicks([0.5], 1.33, rate)] * 2, axis=1), rate)
    motion = pipe(music=path, seed=0)
    assert (len(motion), len(motion.audio)) == (27, 27 * 1200)
    assert np.abs(motion.audio).argmax() / RATE == pytest.approx(0.5, abs=0.02)


@pytest.mark.parametrize("layout", ["timeline", "paper"])
def test_the_sound_and_its_kind_change_the_motion_and_a_batch_does_not(layout):
    pipe, other = hearing_pipeline(tasks=["Mu2D", "S2G"], layout=layout), (clicks([0.3], 2), RATE)
    first, second = pipe(music=[BEAT, other], seed=[0, 0], duration=0.6)
    np.testing.assert_allclose(pipe(music=BEAT, seed=0, duration=0.6).joints, first.joints, atol=1e-4)
    assert not np.allclose(first.joints, second.joints, atol=1e-4)
    assert not np.allclose(first.joints, pipe(speech=BEAT, seed=0, duration=0.6).joints, atol=1e-4)


def test_sound_guidance_acts_on_a_beat_and_on_nothing_else(pipe):
    def changes(**asked):
        off, on = (pipe(**asked, seed=0, planning=False, sound_guidance=push).joints for push in (0, 30))
        return not np.allclose(off, on, atol=1e-4)

    assert changes(music=BEAT)
    assert not changes(music=(np.zeros(RATE), RATE))
    assert not changes(prompt="walk", duration=1)


def test_each_sentence_of_a_long_sound_hears_its_own_part(pipe):
    early, late = (pipe(music=(clicks([0.5, *more], 9), RATE), seed=0, lock_feet=False) for more in ([], [7, 7.5, 8]))
    assert len(early) == len(late) == 180
    np.testing.assert_allclose(early.joints[:60], late.joints[:60], atol=1e-4)
    assert not np.allclose(early.joints[150:], late.joints[150:], atol=1e-4)


@pytest.mark.parametrize("samples", [1, 2 * RATE])
def test_silence_of_any_length_gives_finite_motion(pipe, samples):
    assert np.isfinite(pipe(speech=(np.zeros(samples), RATE), seed=0).joints).all()


def test_fingers_come_with_sound_unless_they_are_switched_off():
    pipe = hearing_pipeline(hands=True, tasks=["S2G"])
    assert [pipe(speech=BEAT, seed=0, hands=hands).joints.shape[1] for hands in (True, False)] == [52, 22]


@pytest.mark.parametrize(
    ("contents", "cause"),
    [(b"", "is empty"), (b"RIFF" + bytes(40), "is damaged"), (b"\0\0\0 ftypM4A " + bytes(99), "not WAV, FLAC, OGG")],
)
def test_an_unusable_file_is_named_with_its_cause(pipe, tmp_path, contents, cause):
    (tmp_path / "song.wav").write_bytes(contents)
    with pytest.raises(ValueError, match=rf"song\.wav .*{cause}"):
        pipe(music=tmp_path / "song.wav")


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ({"music": "nowhere.wav"}, "nowhere.wav does not exist"),
        ({"music": BEAT[0]}, r"audio must be a path, \(array, rate\)"),
        ({"music": (np.zeros(0), RATE)}, "empty"),
        ({"music": (np.full(RATE, np.nan), RATE)}, "NaN"),
        ({"music": BEAT, "speech": BEAT}, "music or speech, not both"),
        ({"music": BEAT, "duration": 3}, "longer than the sound's 2 s"),
        ({"music": [BEAT], "seed": [1, 2]}, "differ in length"),
    ],
)
def test_bad_arguments_are_refused_with_their_cause(pipe, arguments, cause):
    with pytest.raises(ValueError, match=cause):
        pipe(**arguments)


def test_a_model_refuses_sound_that_it_was_not_trained_on():
    with pytest.raises(ValueError, match="not trained on music"):
        tiny.pipeline(tasks=["FT2M"])(music=BEAT)
    with pytest.raises(ValueError, match="not trained on speech"):
        hearing_pipeline(tasks=["Mu2D"])(speech=BEAT)


def test_a_wish_replaces_what_the_plan_says_of_its_part_only_while_it_holds():
    plan = Plan.parse("0-3s: lower the left arm, bend the right knee\n1-2s: turn left")
    steered = steer(plan, wishes("", Plan.parse("1-2s: wave the left hand"), 3))
    said = [set(text.split(", ")) for text in steered.snippets(6)]
    assert said[0] == said[5] == {"lower the left arm", "bend the right knee"}
    assert said[2] == said[3] == {"wave the left hand", "bend the right knee", "turn left"}


@pytest.mark.parametrize(
    ("planned", "wanted"),
    [("tilt the head", "Keep the left hand Above the head"), ("raise the left hand above the head", "tilt the head")],
)
def test_a_part_that_is_only_a_place_replaces_nothing_and_is_not_replaced(planned, wanted):
    steered = steer(Plan.parse(f"0-1s: {planned}"), wishes(wanted, Plan(), 1))
    assert {line.text for line in steered.lines} == {planned, wanted}


def test_words_that_name_no_part_are_added_throughout_and_no_words_change_nothing():
    plan = Plan.parse("0-1s: lower the left arm")
    assert steer(plan, wishes("", Plan(), 2)) == plan
    said = [set(text.split(", ")) for text in steer(plan, wishes("be gentle", Plan(), 2)).snippets(4)]
    assert said == [{"lower the left arm", "be gentle"}] * 2 + [{"be gentle"}] * 2


def test_text_steers_the_plan_that_the_model_writes_for_every_sentence_of_a_sound(monkeypatch):
    def write(model, layout, task, questions, *_):
        return ["0-3s: lower the left arm, bend the right knee"] * len(questions)

    monkeypatch.setattr(planning, "write", write)
    pipe = hearing_pipeline(tasks=["MuT2D", "Mu2FT"], max_motion_steps=15)
    motion = pipe("raise the left hand", music=(clicks([1], 6), RATE), seed=0)
    said = [set(text.split(", ")) for text in motion.plan.snippets(12)]
    assert said == [{"raise the left hand", "bend the right knee"}] * 12
    assert motion.caption == "raise the left hand"
