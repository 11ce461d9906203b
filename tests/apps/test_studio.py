import html
import json
import re
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from html.parser import HTMLParser

import numpy as np
import pytest
import soundfile
import tiny
from poses import raising_hand, standing, walking
from rigs import bvh_text
from tiny_audio import clicks

from motionupg import Motion
from motionupg.apps import studio
from motionupg.apps.cli import main
from motionupg.apps.studio.history import MAX_STEPS, History, Step, Version
from motionupg.apps.studio.server import is_loopback
from motionupg.apps.studio.stage import changed_span, stage_html
from motionupg.apps.studio.workbench import FORMATS, Draw, Workbench
from motionupg.body.skeleton import Joint
from motionupg.codecs.audio import load_audio_tokenizer
from motionupg.formats.bvh import read_bvh
from motionupg.formats.export import SAVE_SUFFIXES
from motionupg.inference.pipeline import MotionGenerationPipeline

AWKWARD = "</h1></script><img src=x> \"$body\" ${1} 'é' &amp; on"
SEED = Draw("0")


@pytest.fixture(scope="module")
def bench():
    text = tiny.text_tokenizer()
    model = tiny.model(text).grown(tiny.motion_tokenizer(), load_audio_tokenizer("envelope"))
    return Workbench(MotionGenerationPipeline(model.eval(), text), {"planning": False})


@pytest.fixture(scope="module")
def take(tmp_path_factory):
    path = tmp_path_factory.mktemp("takes") / "my take.BVH"
    path.write_text(bvh_text(walking(2), "mixamo"))
    return str(path)


@pytest.fixture
def history(bench, take):
    history = History()
    assert not bench.drop(history, take)
    return history


def joints(history):
    return history.step.version.motion.joints


def test_variations_are_the_pipelines_with_the_following_seeds(bench):
    bench.generate(history := History(), Draw(" 7 ", 2), "walk", "0,6 s")
    history.choose(1)
    assert history.step.version.seed == 8
    np.testing.assert_allclose(
        joints(history), bench.pipe("walk", duration=0.6, seed=8, planning=False).joints, atol=1e-4
    )


@pytest.mark.parametrize("sound", ["music", "speech"])
def test_a_motion_made_to_sound_is_regenerated_to_that_sound(bench, tmp_path, sound):
    soundfile.write(path := str(tmp_path / "beat.wav"), clicks([0.2], 0.6), 24000)
    history = History()
    assert bench.drop(history, path)
    bench.generate(history, SEED, "", audio=path, sound=sound)
    bench.regenerate(history, SEED, "0-0.5s: jump")
    expected = bench.pipe(plan="0-0.5s: jump", seed=0, planning=False, **{sound: path})
    np.testing.assert_allclose(joints(history), expected.joints, atol=1e-4)
    np.testing.assert_array_equal(history.step.version.motion.audio, expected.audio)


def test_a_new_line_changes_only_its_part_and_time_but_regenerating_changes_all(bench, history):
    before, plan = joints(history), f"{history.step.version.plan}\r\n1-1.5s: raise the left hand"
    bench.apply_plan(history, SEED, plan)
    moved = np.abs(joints(history) - before).max(axis=2) > 1e-3
    assert moved[20:30, Joint.LEFT_WRIST].all()
    assert not moved[:15].any() and not moved[:, Joint.RIGHT_WRIST].any()
    bench.regenerate(history, SEED, plan)
    assert np.abs(joints(history) - before)[:15, Joint.RIGHT_WRIST].max() > 0.01
    assert history.step.version.motion.take


@pytest.mark.parametrize(
    ("kind", "frames"), [("Change", 40), ("Insert", 48), ("Delete", 30), ("Continue", 48), ("Join", 88)]
)
def test_each_kind_of_edit_reads_only_its_own_fields(bench, history, take, kind, frames):
    before = history.step.version
    form = {"instruction": "wave", "start": "1", "end": "1.5", "seconds": "0.4", "parts": ["head"], "second": take}
    bench.edit(history, SEED, kind, **form)
    assert (len(joints(history)), history.step.before) == (frames, before)
    if kind == "Change":
        np.testing.assert_allclose(joints(history)[:, Joint.LEFT_WRIST], before.motion.joints[:, 20], atol=1e-3)


@pytest.mark.parametrize(
    ("act", "cause"),
    [
        (lambda bench, history: bench.generate(history, SEED, " "), "the prompt is empty"),
        (lambda bench, history: bench.generate(history, SEED, "walk", "soon"), "duration must be a number"),
        (lambda bench, history: bench.generate(history, SEED, "walk", "nan"), "duration must be from"),
        (lambda bench, history: bench.generate(history, Draw("-1"), "walk"), "seed must be a whole number"),
        (lambda bench, history: bench.generate(history, Draw("", 7), "walk"), "from 1 to 6"),
        (lambda bench, history: bench.apply_plan(history, SEED, str(history.step.version.plan)), "as it was"),
        (lambda bench, history: bench.apply_plan(history, SEED, "2-1s: jump"), "not after the start"),
        (lambda bench, history: bench.edit(history, SEED, "Change", instruction="jump", end="9"), "outside the clip"),
        (lambda bench, history: bench.edit(history, SEED, "Insert", instruction="jump"), "how many seconds"),
        (lambda bench, history: bench.edit(history, SEED, "Join", seconds="1"), "take to lead into"),
        (lambda bench, history: bench.drop(history, "notes.txt"), r"cannot read \.txt; use \.bvh.*\.mp3"),
        (lambda bench, history: history.choose(-1), "only 1 variations"),
        (lambda bench, history: bench.shape(History(), "loop"), "no motion yet"),
    ],
)
def test_bad_input_names_its_cause_and_loses_neither_undo_nor_redo(bench, history, act, cause):
    bench.shape(history, "in_place")
    history.undo()
    kept = [*history.done], [*history.undone]
    with pytest.raises(ValueError, match=cause):
        act(bench, history)
    assert (history.done, history.undone) == kept


def test_undo_and_redo_walk_the_last_steps_and_a_new_step_ends_redo():
    history = History()
    for number in range(MAX_STEPS + 1):
        history.add(Step(str(number), []))
    history.undo(), history.undo(), history.redo()
    assert (history.done[0].title, history.step.title) == ("1", str(MAX_STEPS - 1))
    history.add(Step("new", []))
    with pytest.raises(ValueError, match="nothing to redo"):
        history.redo()


def test_words_that_the_model_never_saw_are_named_in_a_notice(bench, monkeypatch):
    notes = []
    monkeypatch.setattr(bench, "notify", notes.append)
    monkeypatch.setattr(bench.pipe.model.config, "words", "walk")
    with pytest.warns(UserWarning):
        for prompt in ("walk", "walk zorbily"):
            bench.generate(History(), SEED, prompt, "0.2")
    assert len(notes) == 1 and '"zorbily"' in notes[0]


def test_the_model_serves_one_request_at_a_time(bench):
    inside, crowds = set(), []

    def pipe(prompt, **_):
        inside.add(threading.get_ident())
        time.sleep(0.05)
        crowds.append(len(inside))
        inside.remove(threading.get_ident())
        return [Motion(standing(0.2))]

    pipe.defaults, pipe.model = bench.pipe.defaults, bench.pipe.model
    shared = Workbench(pipe)
    with ThreadPoolExecutor(3) as tabs:
        list(tabs.map(lambda prompt: shared.generate(History(), SEED, prompt), "abc"))
    assert crowds == [1, 1, 1]


def test_a_download_is_on_the_takes_rig_or_a_dropped_one_and_replaces_the_last(bench, history, take, tmp_path):
    (folder := tmp_path / "served").mkdir()
    (rig := tmp_path / "rig.bvh").write_text(bvh_text(standing(0.2), "mixamo", twists="{}_twist"))
    own = bench.export(history, folder, ".bvh", unit="", rig=None)
    assert (own.name, read_bvh(own).rig.names) == ("my_take.bvh", read_bvh(take).rig.names)
    with pytest.raises(ValueError, match="no mesh"):
        bench.export(history, folder, ".glb", rig=str(rig))
    assert list(folder.iterdir()) == [own.parent]
    other = bench.export(history, folder, ".bvh", "60", rig=str(rig))
    assert read_bvh(other).rig.names == read_bvh(rig).rig.names != read_bvh(take).rig.names
    assert (round(1 / read_bvh(other).frame_time), list(folder.iterdir())) == (60, [other.parent])


def test_every_format_is_offered_and_a_prompt_cannot_steer_the_path(bench, tmp_path):
    assert set(FORMATS) == {*SAVE_SUFFIXES, ".smpl.npz"}
    history = History([Step("", [Version(Motion(standing(0.2)), "../<b>é" + "x" * 300, 5)])])
    path = bench.export(history, tmp_path, ".smpl.npz")
    assert (path.parent.parent, "poses" in np.load(path)) == (tmp_path, True)
    assert re.fullmatch(r"b_éx{30,40}_5\.smpl\.npz", path.name)


def test_the_changed_span_ignores_where_the_rest_was_moved_to():
    walk = walking(3)
    turned = walk[40:] @ np.array([[0, 0, 1], [0, 1, 0], [-1, 0, 0]]) + (5, 0, 1)
    assert changed_span(walk, np.concatenate([walk[:20], raising_hand(3)[30:], turned])) == (1, 2.5)
    assert changed_span(walk, np.concatenate([walk[:25], turned])) == (1.25, 1.25)
    assert changed_span(walk, walk.copy()) is None


def test_words_stay_text_on_the_stage_and_overlapping_lines_get_lanes():
    def stage(words):
        motion = Motion(standing(2), f"0-2s: {words}\n0-1s: raise the left hand\n1-2s: kick with the right leg", words)
        page, tags, parser = stage_html(Step(words, [Version(motion, words)])), [], HTMLParser()
        parser.handle_starttag = lambda tag, attributes: tags.append((tag, [name for name, _ in attributes]))
        parser.feed(page)
        return tags, json.loads(html.unescape(re.search('data-plan="(.*?)"', page)[1]))["lanes"]

    tags, lanes = stage(AWKWARD)
    assert tags == stage("walk")[0]
    assert lanes == [
        [[0, 2, AWKWARD, "centre"]],
        [[0, 1, "raise the left hand", "left"], [1, 2, "kick with the right leg", "right"]],
    ]


def test_only_this_computers_own_addresses_count_as_loopback():
    assert all(map(is_loopback, ["127.0.0.1", "localhost", "::1", "[::1]"]))
    assert not any(map(is_loopback, ["0.0.0.0", "::", "", "localhost.example"]))


def test_without_gradio_the_command_names_the_extra(monkeypatch, capsys):
    monkeypatch.setattr(studio, "find_spec", lambda name: None)
    with pytest.raises(SystemExit):
        main(["studio"])
    assert capsys.readouterr().err == "error: the studio needs the studio extra: pip install 'motionupg[studio]'\n"
