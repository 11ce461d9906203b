import json
import subprocess
import sys

import numpy as np
import pytest
import tiny
import transformers
from poses import walking

from motionupg import Motion, Plan
from motionupg.inference.writing import read_plan


@pytest.fixture(scope="module")
def pipe():
    return tiny.pipeline(sampling={"planning": False})


def test_a_prompt_gives_a_motion_of_the_requested_length(pipe):
    motion = pipe("a person walks", duration=1.35, seed=0)
    assert isinstance(motion, Motion)
    assert (motion.joints.shape, motion.joints.dtype, motion.features.shape) == ((27, 22, 3), np.float32, (27, 263))
    assert motion.caption == "a person walks"


def test_a_seed_repeats_a_motion_and_another_changes_it(pipe):
    first, again, other = (pipe("walk", duration=1, seed=seed).joints for seed in (3, 3, 4))
    np.testing.assert_array_equal(first, again)
    assert not np.array_equal(first, other)


def test_an_item_of_a_list_is_what_it_would_be_alone(pipe):
    motions = pipe(["walk", "a person turns right"], plan=[None, "0-1s: raise the left hand"], duration=[2, 1], seed=5)
    alone = pipe("a person turns right", plan="0-1s: raise the left hand", duration=1, seed=6)
    assert [len(motion) for motion in motions] == [40, 20]
    np.testing.assert_allclose(motions[1].joints, alone.joints, atol=1e-4)


def test_with_no_duration_the_model_or_the_plan_chooses(pipe):
    lengths = {motion.duration for motion in pipe(["walk"] * 6, seed=0)}
    assert len(lengths) > 1
    assert min(lengths) >= 2
    assert max(lengths) <= 10
    assert pipe(plan="0-1s: walk\n1-1.5s: stop").duration == 1.5


def test_a_motion_may_outlast_the_longest_sentence(pipe):
    assert pipe("walk", plan="11-12s: turn", duration=12).joints.shape == (240, 22, 3)


def test_the_paper_layout_generates_too():
    assert len(tiny.pipeline(layout="paper")("walk", plan="0-0.4s: turn", duration=0.4)) == 8


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ({"prompt": " \n"}, "prompt is empty"),
        ({}, "prompt is empty"),
        ({"prompt": 3}, "a prompt is text"),
        ({"prompt": "walk", "duration": 0}, "duration"),
        ({"prompt": "walk", "duration": float("nan")}, "duration"),
        ({"prompt": "walk", "duration": 1e9}, "duration"),
        ({"prompt": "walk", "seed": -1}, "seed"),
        ({"prompt": "walk", "temperature": -1}, "temperature"),
        ({"prompt": "walk", "guidence": 2}, "unknown setting 'guidence'"),
        ({"prompt": ["a", "b"], "duration": [1]}, "differ in length"),
        ({"plan": "1-5s: jump", "duration": 4}, "'1-5s: jump'"),
        ({"plan": Plan([(1, 5, "jump")]), "duration": 4}, "'1-5s: jump'"),
        ({"prompt": "z " * 3000, "duration": 1}, "too long"),
        ({"prompt": "z" * 10**7}, "too long"),
    ],
)
def test_bad_input_is_refused_with_its_cause(pipe, arguments, cause):
    with pytest.raises(ValueError, match=cause):
        pipe(**arguments)


def test_describing_needs_a_model_that_learned_it():
    with pytest.raises(ValueError, match="not trained on Mo2T"):
        tiny.pipeline(tasks=["FT2M"]).caption(Motion(walking(1)))


def test_a_models_slips_in_a_plan_cost_only_their_lines():
    plan = read_plan("0-1s: walk\n3-2s: fly\n1-9s: run\n1-9s: run\n7-8s: sit", seconds=4)
    assert str(plan) == "0-1s: walk\n1-4s: run"


def test_a_saved_pipeline_holds_no_code_and_loads_without_trust(pipe, tmp_path):
    pipe.save_pretrained(tmp_path)
    assert {path.suffix for path in tmp_path.iterdir()} == {".json", ".safetensors"}
    assert "custom_pipelines" not in json.loads((tmp_path / "config.json").read_text())
    loaded = transformers.pipeline("motion-generation", model=tmp_path)
    np.testing.assert_allclose(*(each("walk", duration=1, seed=0).joints for each in (loaded, pipe)), atol=1e-6)


@pytest.mark.parametrize(
    "imports",
    [
        "import motionupg; assert 'torch' not in sys.modules; import transformers",
        "import transformers, motionupg",
        "import motionupg, peft",
        "import motionupg.codecs.cues",
    ],
)
def test_the_task_is_registered_in_any_order_of_imports(imports):
    check = "from transformers.pipelines import check_task; check_task('motion-generation')"
    subprocess.run([sys.executable, "-c", f"import sys; {imports}; {check}"], check=True)
