"""The Trainer of every recipe."""

import math
import shutil
import tempfile
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

import transformers
from torch.utils.data import DataLoader, Sampler
from transformers.trainer_utils import get_last_checkpoint

from motionupg.training.arguments import TrainingArguments

FINISHED = "config.json"


def check_output(args: TrainingArguments) -> None:
    """Call before any long work."""
    folder = Path(args.output_dir)
    if folder.is_file():
        raise ValueError(f"output_dir {folder} is a file")
    if (folder / FINISHED).exists() and not (args.overwrite or args.resume_from_checkpoint):
        raise ValueError(f"{folder} holds a finished run; choose another --output_dir, or pass --overwrite")


class CountingSampler(Sampler[int]):
    """Numbers that go on rising from one epoch to the next: the datasets draw an example from its number."""

    def __init__(self, size: int) -> None:
        self.size, self.epoch = size, 0

    def set_epoch(self, epoch: int) -> None:
        self.epoch = epoch

    def __len__(self) -> int:
        return self.size

    def __iter__(self) -> Iterator[int]:
        return iter(range(self.epoch * self.size, (self.epoch + 1) * self.size))


class Trainer(transformers.Trainer):
    watch: Callable[["Trainer"], dict[str, float]] | None = None
    """Called after each evaluation; what it returns is reported beside the losses."""

    def run(self) -> None:
        """Train, going on from the last checkpoint of an unfinished run."""
        folder = Path(self.args.output_dir)
        resume = self.args.resume_from_checkpoint
        if self.args.overwrite and not resume:
            with self.args.main_process_first(local=False):
                for stale in folder.glob("checkpoint-*"):
                    shutil.rmtree(stale)
        elif not resume and folder.is_dir():
            resume = get_last_checkpoint(folder)
        self.say(f"Global batch: {self.global_batch()}." + (f" Resuming from {resume}." if resume else ""))
        self.train(resume_from_checkpoint=resume)

    def finish(self, save: Any = None) -> None:
        """Write the model, then move it in with config.json last, so that no folder looks finished and is not."""
        folder = Path(self.args.output_dir)
        folder.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(prefix=".partial-", dir=folder) as draft:
            self.save_model(draft, _internal_call=True)
            if self.args.should_save:
                if save:
                    save(Path(draft))
                (Path(draft) / "training_args.bin").unlink(missing_ok=True)  # a pickle
                (folder / FINISHED).unlink(missing_ok=True)
                for stale in [*folder.glob("model*.safetensors*"), *folder.glob("tokenizer*.json")]:
                    stale.unlink()
                for path in sorted(Path(draft).iterdir(), key=lambda path: path.name == FINISHED):
                    if path.is_dir():
                        shutil.rmtree(folder / path.name, ignore_errors=True)
                    path.replace(folder / path.name)
        self.accelerator.wait_for_everyone()
        self.say(f"Saved to {folder}.")

    def say(self, text: str) -> None:
        if self.is_world_process_zero():
            print(text, flush=True)

    def global_batch(self) -> int:
        return self.args.train_batch_size * self.args.gradient_accumulation_steps * self.args.world_size

    def log(self, logs: dict[str, float], *args: Any, **kwargs: Any) -> None:
        if not math.isfinite(logs.get("loss", 0.0)):
            raise ValueError(f"the loss is {logs['loss']} by step {self.state.global_step}; try a lower learning_rate")
        super().log(logs, *args, **kwargs)

    def evaluate(self, eval_dataset: Any = None, ignore_keys: Any = None, metric_key_prefix: str = "eval") -> dict:
        metrics = super().evaluate(eval_dataset, ignore_keys, metric_key_prefix)
        if eval_dataset is not None or self.watch is None:  # transformers calls this again for each task's set
            return metrics
        losses = [value for name, value in metrics.items() if name.endswith("_loss")]
        more = {"loss": sum(losses) / len(losses), **self.watch(self)}
        more = {f"{metric_key_prefix}_{name}": value for name, value in more.items()}
        self.log(dict(more))
        return metrics | more

    def floating_point_ops(self, inputs: Any) -> int:
        """Not counted: transformers would take each lane for a token, and walk all the weights at every step."""
        return 0

    def _get_train_sampler(self, train_dataset: Any = None) -> Sampler[int]:
        batch = self.global_batch()
        return CountingSampler(-(-len(self.train_dataset) // batch) * batch)

    def get_eval_dataloader(self, eval_dataset: Any = None) -> DataLoader:
        """Validation examples are drawn once and held in a list, so they need no workers."""
        examples = self.eval_dataset[eval_dataset] if isinstance(eval_dataset, str) else eval_dataset
        examples = self.eval_dataset if examples is None else examples
        return self.accelerator.prepare(DataLoader(examples, self.args.eval_batch_size, collate_fn=self.data_collator))
