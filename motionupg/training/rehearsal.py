"""Clips that a model generates itself: to keep its skills while it learns a few new takes, or to try the recipes."""

import hashlib
import json
from collections.abc import Sequence
from pathlib import Path

import datasets

from motionupg.codecs.configuration import STEP_SECONDS
from motionupg.codecs.digests import weights_digest
from motionupg.data.dataset import Clip, save_prepared
from motionupg.inference.pipeline import MotionGenerationPipeline, load_pipeline

DEMO_CLIPS_EACH = 5
DEMO_PROMPTS = (
    "a person walks forward",
    "a person walks backwards",
    "a person runs",
    "a person jumps",
    "a person waves with the right hand",
    "a person crouches down",
)
SKILLS = (
    *DEMO_PROMPTS,
    *("walk", "run", "jump", "a man walks", "someone strolls ahead", "a person jumps up and down"),
    *("a person hops forward", "someone jogs in a circle", "a person walks and then turns left"),
    *("a person turns round", "a person steps to the left", "a person climbs the stairs"),
    *("someone kicks with the left leg", "a man throws a punch", "a person throws a ball"),
    *("a person lifts the left arm high", "someone stretches both arms out", "a person picks something up"),
    *("a man sits down", "a person stands and waits", "a person dances", "someone bows"),
    *("a person does jumping jacks", "a person stands on one leg"),
)
SECONDS = (4, 3, 5)


def generated_clips(pipe: MotionGenerationPipeline, prompts: Sequence[str], count: int) -> list[Clip]:
    longest = pipe.model.config.max_motion_steps * STEP_SECONDS
    durations = [min(SECONDS[number // len(prompts) % len(SECONDS)], longest) for number in range(count)]
    motions = pipe([prompts[number % len(prompts)] for number in range(count)], duration=durations, seed=0)
    return [Clip(f"generated{number}", each.features, captions=[each.caption]) for number, each in enumerate(motions)]


def rehearsal_dataset(pipe: MotionGenerationPipeline, prompts: Sequence[str] | None, count: int) -> Path:
    """Made once for these weights and prompts, and kept in the cache of `datasets`."""
    prompts = prompts or SKILLS
    key = json.dumps([weights_digest(pipe.model), str(pipe.defaults), prompts, count, SECONDS])
    folder = Path(datasets.config.HF_DATASETS_CACHE, "motionupg", hashlib.sha256(key.encode()).hexdigest()[:16])
    if not folder.exists():
        save_prepared({"train": generated_clips(pipe, prompts, count)}, folder)
    return folder


def write_demo_dataset(out: Path) -> None:
    """A few clips that the starter makes, for trying the recipes with no data."""
    clips = generated_clips(load_pipeline("starter"), DEMO_PROMPTS, DEMO_CLIPS_EACH * len(DEMO_PROMPTS))
    save_prepared({"validation": clips[: len(DEMO_PROMPTS)], "train": clips[len(DEMO_PROMPTS) :]}, out)
