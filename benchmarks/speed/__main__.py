"""Every speed figure beside its baseline, as a Markdown table. docs/performance.md says what each line does."""

import argparse
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path

import datasets
import torch
import transformers

from benchmarks.speed import generating, training
from benchmarks.speed.preparing import preparing
from benchmarks.speed.timing import Row
from motionupg.apps.cli import one_line_errors
from motionupg.formats.flags import known_name

NAMES = ("motion", "batch", "prompt", "plan", "training", "3b", "3b-lora", "prepare", "stream")


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.speed", description=__doc__)
    parser.add_argument("lines", nargs="*", default=NAMES, help=f"any of {', '.join(NAMES)}; by default all")
    parser.add_argument("--bvh", type=Path, help="a folder of BVH files, for the line `prepare`")
    parser.add_argument("--tiny", action="store_true", help="a tiny Llama in place of the 3B shape, to try it on a CPU")
    args = parser.parse_args()
    names = [known_name(name, NAMES, "line") for name in args.lines]
    if args.bvh and not args.bvh.is_dir():
        raise ValueError(f"there is no folder {args.bvh}")
    lines: dict[str, Callable[[], Iterator[Row]]] = {
        "motion": generating.motion,
        "batch": generating.batch,
        "prompt": generating.prompt,
        "plan": generating.plan,
        "training": training.training,
        "3b": partial(generating.large, args.tiny),
        "3b-lora": partial(training.lora, args.tiny),
        "prepare": partial(preparing, args.bvh),
        "stream": generating.stream,
    }
    gpu = torch.cuda.is_available()
    lacks = dict.fromkeys(("3b", "3b-lora"), "" if gpu or args.tiny else "a GPU") | {
        "prepare": "" if args.bvh else "--bvh"
    }
    transformers.logging.disable_progress_bar()
    datasets.disable_progress_bars()
    print(
        f"torch {torch.__version__}, transformers {transformers.__version__}, {torch.get_num_threads()} thread(s)",
        end="",
    )
    print(f", {torch.cuda.get_device_name()}\n" if gpu else "\n")
    print("| What | Ours | Baseline | Its time | Ratio |\n|---|---|---|---|---|")
    for name in names:
        for row in [f"| {name} | not measured: it needs {lacks[name]} | | | |"] if lacks.get(name) else lines[name]():
            print(row, flush=True)


if __name__ == "__main__":
    with one_line_errors():
        main()
