"""Train FineMotion's three baselines and our model from nothing, for the same time each, and print one table.

The clock runs from a run's first step to its last, and a model's tokenizer takes a share of that model's time.
Finished runs and scores are kept, so the same command goes on from where it stopped.
"""

import argparse
import json
import math
import runpy
import sys
import time
from collections.abc import Mapping
from pathlib import Path
from typing import Any
from unittest import mock

import numpy as np
from tqdm.auto import tqdm
from transformers import TrainerCallback

from motionupg.apps.cli import one_line_errors
from motionupg.baselines.pipeline import load_any_pipeline
from motionupg.data.dataset import load_prepared
from motionupg.evaluation.clips import draw, select_clips
from motionupg.evaluation.evaluate import evaluate
from motionupg.evaluation.measuring import Measurer
from motionupg.evaluation.protocol import SKIPPABLE
from motionupg.evaluation.subject import Subject
from motionupg.evaluation.tables import METRICS, ROWS, cell, markdown_table, setting
from motionupg.formats.files import read_json, write_text
from motionupg.training.console import Console
from motionupg.training.trainer import Trainer

ROOT = Path(__file__).resolve().parents[1]
MODELS = {"gpt": "(T&DT)2M-GPT", "momask": "(T&DT)-MoMask", "mdm": "(T&DT)-MDM", "ours": "MotionUPG (ours)"}
CONDITIONS = {"caption": "Caption alone", "reference_plan": "Caption and detailed text"}
COLUMNS = {
    **dict.fromkeys(("r_at_1", "r_at_2", "r_at_3", "fid", "fid_c"), "text_to_motion"),
    "plan_f1": "plans",
    "foot_skating": "realism",
}
WARMUP_SHARE = 0.05
TIMED_CLIPS = 8


class Clock(TrainerCallback):
    """Ends a run on time, and lets its learning rate warm up and fall on a cosine of the time spent."""

    def __init__(self, seconds: float) -> None:
        self.seconds, self.spent, self.steps = seconds, 0.0, 0

    def on_train_begin(self, *_: Any, **__: Any) -> None:
        self.start, self.bar = time.monotonic(), tqdm(total=self.seconds, unit="s", leave=False, disable=None)

    def on_step_begin(self, *_: Any, optimizer: Any, **__: Any) -> None:
        share = self.spent / self.seconds
        for group in optimizer.param_groups:
            group["lr"] = group["initial_lr"] * min(share / WARMUP_SHARE, (1 + math.cos(math.pi * share)) / 2)

    def on_step_end(self, args: Any, state: Any, control: Any, **_: Any) -> None:
        self.spent, self.steps = time.monotonic() - self.start, state.global_step
        self.bar.update(min(int(self.spent), self.seconds) - self.bar.n)
        control.should_training_stop = self.spent >= self.seconds


def train(recipe: str, config: Path, out: Path, seconds: float, flags: Mapping[str, Any]) -> dict[str, Any]:
    """Run a recipe in this process, against the clock."""
    asked = {"config": config.read_text(), "budget": seconds, **{name: str(value) for name, value in flags.items()}}
    if (record := out / "clock.json").exists():
        if (done := read_json(record))["asked"] != asked:
            raise ValueError(f"{out} was trained with another config, time or dataset; choose another --out")
        return done
    clock, run = Clock(seconds), Trainer.run

    def timed(trainer: Trainer) -> None:
        trainer.remove_callback(Console)
        trainer.add_callback(clock)
        run(trainer)

    endless = {"max_steps": 10**7, "lr_scheduler_type": "constant", "eval_strategy": "no", "save_strategy": "no"}
    flags = {"config": config, "output_dir": out, "overwrite": True, **endless, **flags}
    words = [word for name, value in flags.items() for word in (f"--{name}", str(value))]
    with mock.patch.object(sys, "argv", [recipe, *words]), mock.patch.object(Trainer, "run", timed):
        runpy.run_path(str(ROOT / recipe))["main"]()
    done = {"asked": asked, "seconds": clock.spent, "steps": clock.steps}
    write(record, json.dumps(done))
    return done


def train_model(name: str, args: argparse.Namespace) -> list[dict[str, Any]]:
    seconds, flags, runs = args.minutes * 60, {"dataset": args.dataset, "seed": args.seed}, []
    if name != "mdm":
        config, tokenizer = args.configs / f"{name}-tokenizer-small.yaml", args.out / f"{name}-tokenizer"
        runs.append(train("tokenizers/train_motion.py", config, tokenizer, seconds * args.tokenizer_share, flags))
        seconds, flags = seconds * (1 - args.tokenizer_share), flags | {"motion_tokenizer": tokenizer}
    recipe = "recipes/pretrain.py" if name == "ours" else "recipes/baseline.py"
    return [*runs, train(recipe, args.configs / f"{name}-small.yaml", args.out / name, seconds, flags)]


def seconds_a_clip(pipe: Any, args: argparse.Namespace) -> dict[str, float]:
    """From text to finished joints, one clip at a time."""
    clips = select_clips(load_prepared(args.dataset), args.split, limit=TIMED_CLIPS)
    samples, subject, seconds = draw(clips, np.random.default_rng(0)), Subject(pipe), {}
    for condition in CONDITIONS:
        plans = [Measurer(subject).reference_plan(sample) if condition != "caption" else None for sample in samples]
        calls, moments = list(zip(samples, plans, strict=True)), []
        for sample, plan in [calls[0], *calls]:
            subject.generate([sample.caption], [plan], [sample.duration], [sample.seed], planning=False)
            moments.append(time.perf_counter())
        seconds[condition] = (moments[-1] - moments[0]) / len(samples)  # the first call only warms up
    return seconds


def score(name: str, args: argparse.Namespace) -> dict[str, Any]:
    pipe = load_any_pipeline(args.out / name)
    options = {option: getattr(args, option) for option in ("evaluator", "split", "repeats", "max_clips")}
    options |= {"sections": list(dict.fromkeys(COLUMNS.values())), "conditions": list(CONDITIONS)}
    report = evaluate(pipe, args.dataset, args.out / f"{name}-{args.split}", skip=SKIPPABLE, **options)
    return {"report": report, "seconds_a_clip": seconds_a_clip(pipe, args), "weights": pipe.model.num_parameters()}


def figures(report: Mapping[str, Any], row: str) -> list[str]:
    return [cell(name, report["scores"].get(section, {}).get(row, {}).get(name)) for name, section in COLUMNS.items()]


def as_markdown(results: Mapping[str, Any]) -> str:
    first = next(iter(results.values()))["report"]
    lines = [["", "Given", *(METRICS[name].label for name in COLUMNS), "Seconds a clip ↓"]]
    lines.append([ROWS["real"], "", *figures(first, "real"), "-"])
    for condition, given in CONDITIONS.items():
        for name, own in results.items():
            seconds = f"{own['seconds_a_clip'][condition]:.2f}"
            lines.append([MODELS[name], given, *figures(own["report"], condition), seconds])
    facts = [f"- {name}: {text}" for name, text in setting(first).items() if name in ("Data", "Evaluator", "Repeats")]
    for name, own in results.items():
        runs = " and ".join(f"{run['steps']:,} steps in {run['seconds']:.0f} s" for run in own["runs"])
        failed = sum(own["report"]["failed"].values())
        facts.append(f"- {MODELS[name]}: {own['weights']:,} weights, {runs}; {failed} samples failed")
    return "\n".join([markdown_table(lines), "", *facts])


def write(path: Path, text: str) -> None:
    write_text(path, text + "\n")


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    add = parser.add_argument
    add("--dataset", required=True, help="a folder made by `motionupg prepare`")
    add("--out", type=Path, default=Path("runs/baselines"), help="for runs, reports and table (default: %(default)s)")
    add("--minutes", type=float, default=6.0, help="of training, for each model (default: %(default)s)")
    add("--tokenizer-share", type=float, default=0.4, help="of those minutes (default: %(default)s)")
    add("--models", nargs="+", choices=MODELS, default=list(MODELS), help="(default: all)")
    add("--configs", type=Path, default=ROOT / "recipes/configs/baselines", metavar="DIR", help="the *-small.yaml")
    add("--seed", type=int, default=42, help="of training (default: %(default)s)")
    add("--split", default="test", help="tune on validation (default: %(default)s)")
    add("--repeats", type=int, default=3, help="of the evaluation (default: %(default)s)")
    add("--max-clips", type=int, metavar="N", help="score a fixed random N of the clips")
    add("--evaluator", metavar="DIR", help="(default: the dataset's own)")
    args = parser.parse_args()
    if not (0 < args.minutes < math.inf and 0 < args.tokenizer_share < 1):
        parser.error("--minutes must be positive, and --tokenizer-share between 0 and 1")
    if min(args.repeats, 1 if args.max_clips is None else args.max_clips) < 1:
        parser.error("--repeats and --max-clips must be at least 1")
    return args


def main() -> None:
    args = parse_arguments()
    runs = {name: train_model(name, args) for name in args.models}
    results = {name: score(name, args) | {"runs": runs[name]} for name in args.models}
    write(args.out / "table.json", json.dumps(results, indent=1))
    write(args.out / "table.md", as_markdown(results))
    print(as_markdown(results))


if __name__ == "__main__":
    with one_line_errors():
        main()
