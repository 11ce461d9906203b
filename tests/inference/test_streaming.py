import tracemalloc
from itertools import islice, pairwise

import numpy as np
import pytest
import tiny
from poses import walking

from motionupg.body.features import joints_to_features
from motionupg.body.footlock import lock_feet
from motionupg.body.grounding import stop_gliding, stop_hovering
from motionupg.body.transforms import start_at_origin
from motionupg.inference import planning
from motionupg.inference.rendering import Renderer
from motionupg.inference.tracks import cuts


@pytest.fixture(scope="module")
def pipe():
    return tiny.pipeline(sampling={"planning": False, "guidance": 1})


@pytest.mark.parametrize("longest", [5, 12, 25, 50])
@pytest.mark.parametrize("steps", [3, 51, 203])
def test_sentences_cover_a_motion_once_and_start_on_whole_seconds(steps, longest):
    own = list(cuts(steps, longest, opening=True))
    assert (own[0].new, own[-1].stop) == (0, steps)
    assert all(earlier.stop == later.new for earlier, later in pairwise(own))
    assert all(cut.first % 5 == 0 and cut.first <= cut.new < cut.stop <= cut.end <= cut.first + longest for cut in own)


def test_no_inner_sentence_is_sampled_to_its_end():
    assert all(cut.end - cut.stop >= 10 for cut in list(cuts(600, 50, opening=True))[:-1])


def test_rendering_in_blocks_gives_what_rendering_at_once_does():
    walk = walking(40)
    walk[..., 0] += 0.002 * np.arange(800)[:, None]
    features, renderer = joints_to_features(walk), Renderer(800, locks_feet=True)
    blocks = [
        renderer.render(features[4 * renderer.first_step : 4 * stop]) for stop in (4, 10, 22, *range(40, 200, 30), 200)
    ]
    at_once = lock_feet(stop_hovering(stop_gliding(walk)), features[:, -4:])
    np.testing.assert_allclose(np.concatenate(blocks), start_at_origin(at_once), atol=2e-3)


@pytest.mark.parametrize(
    ("prompt", "lowest"),
    [("walk", 0), ("stand on one leg", 0), ("Step up onto a box", 0.15), ("he goes upstairs", 0.15)],
)
def test_a_hovering_body_is_lowered_unless_the_words_put_it_on_something(pipe, monkeypatch, prompt, lowest):
    features = joints_to_features(walking(2) + np.array([0, 0.15, 0]))
    monkeypatch.setattr(pipe.model.motion_tokenizer, "decode", lambda *_: [features])
    assert pipe(prompt, duration=2).joints[..., 1].min() == pytest.approx(lowest, abs=0.02)


def test_a_stream_joined_is_the_plain_call(pipe):
    asked = {"plan": "0-6s: a person walks\n6-15.1s: a person turns right", "seed": 1}
    blocks = list(pipe.stream(**asked))
    assert len(blocks) == 5
    np.testing.assert_array_equal(np.concatenate(blocks), pipe(**asked).joints)


def test_a_day_long_stream_starts_at_once_and_writes_plans_as_it_goes(pipe, monkeypatch):
    asked = []
    monkeypatch.setattr(planning, "write", lambda *given: asked.extend(given[3]) or ["0-1s: walk"] * len(given[3]))
    assert next(pipe.stream("walk", duration=86400, planning=True)).shape == (8, 22, 3)
    assert len(asked) == 1


def test_a_stream_holds_no_more_memory_as_it_goes_on(pipe):
    stream, held = pipe.stream("walk", duration=3600, seed=0, lock_feet=False), []
    list(islice(stream, 7))
    tracemalloc.start()
    for _ in islice(stream, 6):
        held.append(tracemalloc.get_traced_memory()[0])
    tracemalloc.stop()
    # Keeping the frames of four more blocks would take 127 kB.
    assert held[-1] - held[1] < 50_000


def test_a_stream_refuses_bad_input_before_it_is_read(pipe):
    with pytest.raises(ValueError, match="one motion"):
        pipe.stream(["walk", "run"])
