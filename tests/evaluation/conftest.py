from unittest import mock

import numpy as np
import pytest
from puppet import perform

from motionupg.body.features import joints_to_features
from motionupg.data.dataset import Clip, load_prepared, save_prepared

MOVES = {"walks": "walks_forward", "backs up": "walks_backward", "runs": "runs", "squats": "crouches"}
ARMS = {"lifts": "raises_hand", "extends": "arm_out", "waves": "waves", "points": "reaches_forward"}


def acted_clips(split, copies, rng):
    """32 different captions, each acted `copies` times with its own timing."""
    for copy in range(copies):
        for verb, move in MOVES.items():
            for gesture, arm in ARMS.items():
                for side in ("left", "right"):
                    seconds, start = rng.integers(48, 60) / 20, rng.uniform(0, 0.4)
                    joints = perform(seconds, (move, "", 0, seconds), (arm, side, start, seconds))
                    captions = [f"{who} {verb} and {gesture} the {side} arm" for who in ("a person", "someone")]
                    yield Clip(f"{split}-{move}-{arm}-{side}-{copy}", joints_to_features(joints), captions=captions)


@pytest.fixture(scope="session")
def acted(tmp_path_factory):
    """A prepared dataset of the puppet, with its evaluator."""
    from motionupg.evaluation.evaluator_training import train_evaluator

    rng, folder = np.random.default_rng(0), tmp_path_factory.mktemp("acted") / "my data"
    save_prepared({split: acted_clips(split, 1, rng) for split in ("train", "test")}, folder)
    with mock.patch("motionupg.evaluation.evaluator_training.STEPS", (50, 50)):
        train_evaluator(load_prepared(folder)).save(folder / "evaluator")
    return folder
