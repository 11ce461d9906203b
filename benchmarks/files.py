"""CPU time and memory of everything that needs no model, at several lengths of motion.

The take is played forwards and backwards until it is long enough. Memory is the most that one call holds at a time.
"""

import argparse
import os
import subprocess
import sys
import tempfile
import time
import tracemalloc
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from pathlib import Path

import numpy as np
import soundfile

from motionupg import Motion, Plan, describe
from motionupg.apps.cli import one_line_errors
from motionupg.formats.audio import read_audio
from motionupg.formats.bvh import read_bvh, write_bvh

# These draw or pose each frame in turn, so ten minutes of them would take longer than all the rest.
SLOW = ("gif", "mp4", "fbx")
SLOW_SECONDS = 60
WAVE_RATE = 44100


def calls(take: Path, rig: Path, seconds: float, home: Path, slow: bool) -> dict[str, Callable[[], object]]:
    """In an order in which each finds the files that it reads."""
    bvh, source, wave = read_bvh(take), home / "take.bvh", home / "sound.wav"
    both_ways = np.vstack([bvh.values, bvh.values[::-1]])
    write_bvh(replace(bvh, values=both_ways[np.arange(round(seconds / bvh.frame_time)) % len(both_ways)]), source)
    soundfile.write(wave, np.random.default_rng(0).uniform(-0.5, 0.5, (round(seconds * WAVE_RATE), 2)), WAVE_RATE)
    motion = Motion.load(source)
    plan = motion.plan = describe(motion)
    text, character = str(plan), Motion(motion.joints[:1]).save(home / "character.glb")
    heard = Motion(motion.joints, audio=read_audio(wave))
    suffixes = ("bvh", "glb", "npy", "npz", "smpl.npz", "html", *(SLOW if slow and seconds <= SLOW_SECONDS else ()))
    return {
        "load the take": partial(Motion.load, source),
        "features": lambda: Motion(motion.joints).features,
        "mirror": motion.mirror,
        "loop": motion.loop,
        "in_place": motion.in_place,
        **{f"save .{suffix}": partial(motion.save, home / f"out.{suffix}") for suffix in suffixes},
        "save .html, with sound": partial(heard.save, home / "out.html"),
        "save .bvh, fps=60": partial(motion.save, home / "other.bvh", fps=60),
        'save .bvh, rig="source"': partial(motion.save, home / "other.bvh", rig="source"),
        'mirror and save .bvh, rig="source"': lambda: motion.mirror().save(home / "other.bvh", rig="source"),
        "save .bvh, on another rig": partial(motion.save, home / "other.bvh", rig=rig),
        "save .glb, on a character": partial(motion.save, home / "other.glb", rig=character),
        **{
            f"load .{suffix}": partial(Motion.load, home / f"out.{suffix}")
            for suffix in ("bvh", "npy", "npz", "smpl.npz", "fbx")
            if suffix in suffixes
        },
        "describe": partial(describe, motion),
        "describe, detailed": partial(describe, motion, detailed=True),
        "parse that plan": partial(Plan.parse, text),
        "print it": plan.__str__,
        "its snippets": partial(plan.snippets, round(2 * seconds)),
        "read 44.1 kHz stereo": partial(read_audio, wave),
        "`motionupg --help`": partial(command, "--help"),
        "`motionupg describe`": partial(command, "describe", source),
        "`motionupg convert` to .glb": partial(command, "convert", source, home / "other.glb"),
    }


def command(*arguments: object) -> None:
    subprocess.run([sys.executable, "-m", "motionupg.apps.cli", *map(str, arguments)], check=True, capture_output=True)


def cpu_seconds(call: Callable[[], object]) -> float:
    """With those of the processes that it starts."""
    start = time.process_time() + sum(os.times()[2:4])
    call()
    return time.process_time() + sum(os.times()[2:4]) - start


def milliseconds(call: Callable[[], object]) -> float:
    """A quick call is repeated, since its first time pays for imports."""
    first = cpu_seconds(call)
    return 1000 * (first if first > 1 else min(cpu_seconds(call) for _ in range(1 if first > 0.1 else 3)))


def megabytes(call: Callable[[], object]) -> float:
    tracemalloc.start()
    call()
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    return peak / 1e6


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("take", type=Path, help="a BVH file")
    parser.add_argument("rig", type=Path, help="another, whose rig the take is put on")
    parser.add_argument("--seconds", type=float, nargs="+", default=[2, 10, 60, 600], help="default: %(default)s")
    parser.add_argument("--slow", action="store_true", help=f"also {', '.join(SLOW)}, up to {SLOW_SECONDS} s")
    args = parser.parse_args()
    weighed = args.seconds[-2:]
    columns = [f"{seconds:g} s, ms" for seconds in args.seconds] + [f"{seconds:g} s, MB" for seconds in weighed]
    rows: dict[str, dict[str, float]] = {}
    with tempfile.TemporaryDirectory() as folder:
        for seconds in args.seconds:
            for name, call in calls(args.take, args.rig, seconds, Path(folder), args.slow).items():
                row = rows.setdefault(name, {})
                row[f"{seconds:g} s, ms"] = milliseconds(call)
                if seconds in weighed and not (name.startswith("`") or name.endswith(SLOW)):
                    row[f"{seconds:g} s, MB"] = megabytes(call)
    print("| | " + " | ".join(columns) + " |\n|---" + "|--:" * len(columns) + "|")
    for name, row in rows.items():
        cells = (f"{row[column]:,.{int(row[column] < 10)}f}" if column in row else "" for column in columns)
        print(f"| {name} | {' | '.join(cells)} |")


if __name__ == "__main__":
    with one_line_errors():
        main()
