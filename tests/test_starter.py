"""The shipped model, through the public names alone."""

import numpy as np
import pytest
from transformers import pipeline

from motionupg.model.loading import STARTER

PELVIS, LEFT_TOE, RIGHT_TOE, HEAD, LEFT_WRIST, RIGHT_WRIST = 0, 10, 11, 15, 20, 21


@pytest.fixture(scope="module")
def pipe():
    return pipeline("motion-generation")


def forward(joints):
    return joints[-1, PELVIS, 2] - joints[0, PELVIS, 2]


def top_speed(joints):
    return 2 * np.linalg.norm(joints[10:, PELVIS, ::2] - joints[:-10, PELVIS, ::2], axis=1).max()


def leaves_the_floor(joints):
    return joints[:, [LEFT_TOE, RIGHT_TOE], 1].min(axis=1).max() > 0.08 and joints[:, PELVIS, 1].max() > 1.03


@pytest.mark.parametrize(
    ("prompt", "check"),
    [
        ("a person walks forward", lambda joints: forward(joints) > 1 and top_speed(joints) < 2),
        ("a person walks backwards", lambda joints: forward(joints) < -0.6),
        ("a person runs", lambda joints: top_speed(joints) > 2),
        ("a person jumps", leaves_the_floor),
    ],
    ids=["walks", "backwards", "runs", "jumps"],
)
def test_the_starter_does_what_a_plain_prompt_says(pipe, prompt, check):
    motions = pipe([prompt] * 10, duration=3, seed=0)
    assert sum(check(motion.joints) for motion in motions) >= 8


@pytest.mark.parametrize(
    ("side", "used", "idle"), [("left", LEFT_WRIST, RIGHT_WRIST), ("right", RIGHT_WRIST, LEFT_WRIST)]
)
def test_a_plan_says_which_hand_and_when(pipe, side, used, idle):
    motions = pipe(["a person stands"] * 5, plan=f"1.5-3s: raise the {side} hand above the head", duration=3, seed=0)
    above = np.stack([motion.joints[:, :, 1] > motion.joints[:, [HEAD], 1] for motion in motions])
    obeys = above[:, 30:, used].any(axis=1) & ~above[:, :10, used].any(axis=1) & ~above[:, :, idle].any(axis=1)
    assert obeys.sum() >= 4


def test_a_motions_plan_passed_back_with_its_seed_repeats_it(pipe):
    first = pipe("a person jumps", duration=3, seed=1)
    again = pipe("a person jumps", plan=str(first.plan), duration=3, seed=1)
    assert first.plan.lines
    np.testing.assert_allclose(again.joints, first.joints, atol=1e-4)


def test_the_model_describes_a_motion_in_its_own_words(pipe):
    motion = pipe(plan="0-3s: walk backward", seed=0)
    assert "back" in str(pipe.describe(motion))
    assert "back" in pipe.caption(motion)


def test_the_starter_fits_its_size_and_holds_only_safe_files():
    files = list(STARTER.iterdir())
    assert sum(path.stat().st_size for path in files) <= 36_000_000
    assert {path.suffix for path in files} <= {".json", ".safetensors", ".md"}
