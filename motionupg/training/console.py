"""What a run prints as it goes."""

import time
from collections.abc import Mapping
from typing import Any

from tqdm.auto import tqdm
from transformers import TrainerCallback, TrainerState, TrainingArguments

TIMED_STEPS, TIMED_SECONDS = 20, 20


def say(args: TrainingArguments, text: str) -> None:
    if args.process_index == 0:
        tqdm.write(text)
        print(end="", flush=True)


def spoken_time(seconds: float) -> str:
    for unit, size in (("days", 86400), ("hours", 3600), ("minutes", 60)):
        if seconds >= 2 * size:
            return f"{seconds / size:.1f} {unit}"
    return f"{max(seconds, 1):.0f} s"


def validation_line(metrics: Mapping[str, float]) -> str:
    """The scores, then each task's loss."""
    named = {name.partition("_")[2]: value for name, value in metrics.items()}
    scores = [f"{name} {named[name]:.4g}" for name in ("loss", "fid", "r_at_3") if name in named]
    tasks = [f"{name.removesuffix('_loss')} {value:.3g}" for name, value in named.items() if name.endswith("_loss")]
    return f"Validation: {', '.join(scores)}" + (f" ({', '.join(tasks)})" if tasks else "")


class Console(TrainerCallback):
    """The expected time, a line at each logging step, and a bar on a terminal."""

    def on_train_begin(self, args: TrainingArguments, state: TrainerState, control: Any, **kwargs: Any) -> None:
        hidden = args.disable_tqdm or args.process_index > 0 or None
        self.bar = tqdm(total=state.max_steps, initial=state.global_step, unit="step", leave=False, disable=hidden)
        # The first step also warms up, so it is not timed.
        self.first_step, self.since, self.foretold = state.global_step + 1, 0.0, False

    def on_step_end(self, args: TrainingArguments, state: TrainerState, control: Any, **kwargs: Any) -> None:
        self.bar.update()
        steps, seconds = state.global_step - self.first_step, time.monotonic() - self.since
        if steps == 0:
            self.since = time.monotonic()
        elif not (self.foretold or control.should_training_stop) and (
            steps >= min(TIMED_STEPS, state.max_steps / 10) or seconds >= TIMED_SECONDS
        ):
            self.foretold, left = True, state.max_steps - state.global_step
            say(args, f"Expected time: {spoken_time(left * seconds / steps)} for the other {left:,} steps.")

    def on_log(self, args: TrainingArguments, state: TrainerState, control: Any, logs: Any = None, **_: Any) -> None:
        if "loss" in logs:
            figures = [f"{name} {logs[name]:.4g}" for name in ("loss", "grad_norm", "learning_rate") if name in logs]
            say(args, f"Step {state.global_step:,} of {state.max_steps:,}: {', '.join(figures)}")

    def on_train_end(self, args: TrainingArguments, state: TrainerState, control: Any, **kwargs: Any) -> None:
        self.bar.close()
