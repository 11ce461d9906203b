"""How the CPU time of each call that uses the model grows with the length of the motion."""

import argparse
import resource
import sys
import time
from collections.abc import Callable
from functools import partial

import numpy as np
from tqdm import tqdm

from benchmarks.speed.generating import PROMPTS, starter, timeline
from benchmarks.speed.timing import seconds
from motionupg.body.skeleton import FPS
from motionupg.formats.audio import AUDIO_RATE
from motionupg.motion.motion import Motion


def clicks(duration: float) -> tuple[np.ndarray, int]:
    """Bursts of noise, twice a second."""
    times = np.arange(round(duration * AUDIO_RATE), dtype=np.float32) / AUDIO_RATE
    return np.random.default_rng(0).random(len(times), np.float32) * np.exp(-20 * (times % 0.5)), AUDIO_RATE


def calls(duration: float) -> dict[str, Callable[[], object]]:
    pipe, middle, lines = starter(), duration / 2, timeline(duration)
    codec, joints = pipe.model.motion_tokenizer, pipe(plan=timeline(min(duration, 30)), seed=0).joints
    # There and back again, so that a long input costs no long generation.
    motion = Motion(np.pad(joints, ((0, round(duration * FPS) - len(joints)), (0, 0), (0, 0)), mode="reflect"))
    return {
        "a prompt, with planning": partial(pipe, PROMPTS[0], duration=duration, seed=0),
        "a timeline": partial(pipe, plan=lines, seed=0),
        "its first streamed frames": lambda: next(pipe.stream(plan=lines, seed=0)),
        "music": partial(pipe, music=clicks(duration), seed=0),
        "`edit`, 1 s of it": partial(pipe.edit, motion, "raise the left hand", start=middle, end=middle + 1, seed=0),
        "`edit`, all of it": partial(pipe.edit, motion, "raise the left hand", seed=0),
        "`extend` by 4 s": partial(pipe.extend, motion, "jump", seed=0),
        "`describe`": partial(pipe.describe, motion),
        "`caption`": partial(pipe.caption, motion),
        "`encode` and `decode`": lambda: codec.decode(codec.encode([motion.features])),
    }


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.speed.lengths", description=__doc__)
    parser.add_argument("seconds", nargs="*", type=float, default=[2, 10, 60, 600], help="2 or more (%(default)s)")
    durations = parser.parse_args().seconds
    cells: dict[str, list[str]] = {}
    for duration in sorted(durations):
        for name, call in tqdm(calls(duration).items(), desc=f"{duration:g} s", leave=False):
            cells.setdefault(name, []).append(f"{seconds(call, clock=time.process_time):.2f} s")
        peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * (1 if sys.platform == "darwin" else 1024)
        cells.setdefault("Peak memory of the process", []).append(f"{peak / 1e6:,.0f} MB")
    print("| | " + " | ".join(f"{each:g} s" for each in sorted(durations)) + " |\n|---" + "|--:" * len(durations) + "|")
    for name, row in cells.items():
        print(f"| {name} | {' | '.join(row)} |")


if __name__ == "__main__":
    main()
