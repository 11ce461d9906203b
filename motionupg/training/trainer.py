"""The Trainer of every recipe."""

import json
import math
import shutil
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

import torch
import transformers
from peft import PeftModel
from torch.utils.data import DataLoader, Sampler

from motionupg.inference.cards import write_card
from motionupg.inference.publishing import create_repository, push_folder
from motionupg.training import checkpoints
from motionupg.training.arguments import TrainingArguments
from motionupg.training.console import Console, say, validation_line
from motionupg.training.sharding import codec_set_aside, codec_weights, plain_data_only, whole_weights

NEW_ROWS = {"code_embedding", "cue_reader", "cue_head"}
# With the recipe's own, these decide the weights that a run ends with.
DECISIVE = (
    *("max_steps", "num_train_epochs", "learning_rate", "row_lr_scale", "lr_scheduler_type", "warmup_steps", "optim"),
    *("adam_beta1", "adam_beta2", "weight_decay", "max_grad_norm", "bf16", "fp16", "seed", "data_seed"),
)


def check_output(args: TrainingArguments) -> None:
    """Call before any long work: a run must be able to write its model, and to publish it if that is asked."""
    checkpoints.refuse_finished(args)
    if args.push_to_hub and args.process_index == 0:
        args.hub_model_id = create_repository(
            args.hub_model_id or Path(args.output_dir).absolute().name, args.hub_private_repo, args.hub_token
        )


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
    """
    record: this run's entry in the model's history, which its card is made from.
    contents: digests of the data and of the frozen parts, which must not change before a run is resumed.
    watch: called after each evaluation; what it returns is reported beside the losses.
    """

    def __init__(
        self, *, args: TrainingArguments, record: dict | None = None, contents: dict | None = None, **parts: Any
    ) -> None:
        # transformers would make a public repository, and push checkpoints with their pickles to it.
        self.publishes, args.push_to_hub = args.push_to_hub, False
        if parts.get("eval_dataset") is None and (args.eval_strategy != "no" or args.eval_on_start):
            if args.metric_for_best_model:
                raise ValueError("the best checkpoint is chosen on validation clips, and the dataset has none")
            say(args, "The dataset has no validation clips, so this run is not evaluated.")
            args.eval_strategy, args.eval_on_start = transformers.IntervalStrategy.NO, False
        super().__init__(args=args, **parts)
        self.watch: Callable[[Trainer], dict[str, float]] | None = None
        self.core = self.model.get_base_model() if isinstance(self.model, PeftModel) else self.model
        self.record = record or {"settings": {}}
        own = {"global_batch": self.global_batch(), **{name: getattr(args, name) for name in DECISIVE}}
        self.record["settings"] = json.loads(json.dumps(own | self.record["settings"]))
        self.settings = (contents or {}) | self.record["settings"]
        self.core.config.history = [*getattr(self.core.config, "history", ()), self.record]
        for printer in (transformers.PrinterCallback, transformers.ProgressCallback):
            self.remove_callback(printer)
        self.add_callback(Console)

    def run(self) -> None:
        """Train, going on from the last whole checkpoint of an unfinished run."""
        folder, resume = Path(self.args.output_dir), checkpoints.resume_point(self.args, self.settings)
        self.accelerator.wait_for_everyone()
        if self.args.should_save:
            shutil.rmtree(folder / checkpoints.DRAFTS, ignore_errors=True)
            for stale in checkpoints.checkpoints(folder) if self.args.overwrite and not resume else ():
                checkpoints.discard(stale)
        args = self.args
        self.say(
            f"Global batch: {self.global_batch()} = {args.train_batch_size} a device x {args.world_size} "
            f"process(es) x {args.gradient_accumulation_steps} accumulation step(s)."
            + (f"\nResuming from {resume}." if resume else "")
        )
        transformers.logging.disable_progress_bar()  # one for each file that a checkpoint writes
        with codec_set_aside(self), plain_data_only(self, resume):
            self.train(resume_from_checkpoint=resume and str(resume))

    def finish(self, write: Callable[[Path], None] | None = None) -> None:
        """Put the model and its card in output_dir, and publish them if asked. `write` fills an empty folder."""
        folder, args, state = Path(self.args.output_dir), self.args, self.state
        step = state.best_global_step if args.load_best_model_at_end and state.best_global_step else state.global_step
        logged = {name: value for entry in state.log_history if entry["step"] == step for name, value in entry.items()}
        scores = {name: logged.get(f"eval_{name}", math.nan) for name in ("loss", "fid", "r_at_3")}
        self.record["steps"] = step
        self.record["validation"] = {name: value for name, value in scores.items() if math.isfinite(value)}
        with whole_weights(self, last=True):
            if args.should_save:
                draft = folder / checkpoints.DRAFTS / "model"
                draft.mkdir(parents=True)
                (write or self.model.save_pretrained)(draft)
                write_card(draft, title=folder.absolute().name)
                checkpoints.move_in(draft, folder)
                shutil.rmtree(folder / checkpoints.DRAFTS)
        self.accelerator.wait_for_everyone()
        self.say(f"Saved to {folder}.")
        if self.publishes and self.is_world_process_zero():
            try:
                self.say(f"Pushed to {push_folder(folder, args.hub_model_id, args.hub_private_repo, args.hub_token)}")
            except ValueError as error:
                raise ValueError(f"{error}; the model is safe in {folder}, for `motionupg push`") from error

    def say(self, text: str) -> None:
        say(self.args, text)

    def global_batch(self) -> int:
        return self.args.train_batch_size * self.args.gradient_accumulation_steps * self.args.world_size

    def create_optimizer(self, model: Any = None) -> torch.optim.Optimizer:
        fresh, optimizer = self.optimizer is None, super().create_optimizer(model)
        if fresh and self.args.row_lr_scale != 1:
            rows = {id(weight) for name, weight in self.model.named_parameters() if NEW_ROWS & {*name.split(".")}}
            optimizer.param_groups[:] = [
                {**group, "params": weights, "lr": group["lr"] * (self.args.row_lr_scale if new else 1)}
                for new in (False, True)
                for group in optimizer.param_groups
                if (weights := [weight for weight in group["params"] if (id(weight) in rows) == new])
            ]
        return optimizer

    def _load_optimizer_and_scheduler(self, checkpoint: str) -> None:
        """Their states hold the old learning rate, which would silently win over a new one."""
        super()._load_optimizer_and_scheduler(checkpoint)
        before = checkpoints.sealed_settings(Path(checkpoint))
        if before and before["learning_rate"] != self.args.learning_rate:
            ratio = self.args.learning_rate / before["learning_rate"]
            self.lr_scheduler.base_lrs = [rate * ratio for rate in self.lr_scheduler.base_lrs]
            for group in self.optimizer.param_groups:
                group["lr"] *= ratio

    def _run_epoch(self, **arguments: Any) -> None:
        """Resumed from its very last checkpoint, transformers would take one step more."""
        if self.state.global_step < self.state.max_steps:
            super()._run_epoch(**arguments)

    def training_step(self, model: Any, inputs: dict, *args: Any, **kwargs: Any) -> torch.Tensor:
        self._last_batch = inputs
        return super().training_step(model, inputs, *args, **kwargs)

    def _maybe_log_save_evaluate(self, loss: torch.Tensor, *args: Any, **kwargs: Any) -> None:
        control, last = self.control, self.state.global_step >= self.state.max_steps
        if control.should_save or control.should_evaluate or last:
            # A step's loss comes before its update, so the weights that are about to be kept get a trial of their own.
            model = self.model_wrapped if self.is_deepspeed_enabled else self.model
            model.eval()
            with torch.compiler.set_stance("force_eager"):
                self._require_finite(loss + self.prediction_step(model, dict(self._last_batch), True)[0])
        elif control.should_log:
            self._require_finite(loss)
        super()._maybe_log_save_evaluate(loss, *args, **kwargs)

    def _require_finite(self, loss: torch.Tensor) -> None:
        if not self.accelerator.reduce(loss.detach().clone()).isfinite():
            kept = checkpoints.checkpoints(Path(self.args.output_dir))
            raise ValueError(
                f"the loss is not finite by step {self.state.global_step}; try a lower learning_rate"
                + (f" with --resume_from_checkpoint {kept[-1]}, which is intact" if kept else "")
            )

    def _get_output_dir(self, trial: Any) -> str:
        """Checkpoints are written out of sight, and named once they are whole."""
        return str(Path(self.args.output_dir, checkpoints.DRAFTS))

    def _save_checkpoint(self, model: Any, trial: Any) -> None:
        super()._save_checkpoint(model, trial)
        folder, state = Path(self.args.output_dir), self.state
        if state.best_global_step == state.global_step:
            state.best_model_checkpoint = str(folder / f"checkpoint-{state.global_step}")
        self.accelerator.wait_for_everyone()
        if self.args.should_save:
            draft = folder / checkpoints.DRAFTS / f"checkpoint-{state.global_step}"
            state.save_to_json(draft / "trainer_state.json")
            checkpoints.admit(draft, self.args, self.settings, state.best_model_checkpoint)
        self.accelerator.wait_for_everyone()

    def _save(self, output_dir: str | None = None, state_dict: dict | None = None) -> None:
        if state_dict and not isinstance(self.model, PeftModel):
            state_dict = {**state_dict, **codec_weights(self.core)}
        super()._save(output_dir, state_dict)

    def evaluate(self, eval_dataset: Any = None, ignore_keys: Any = None, metric_key_prefix: str = "eval") -> dict:
        metrics = super().evaluate(eval_dataset, ignore_keys, metric_key_prefix)
        if eval_dataset is not None:  # transformers calls this again for each task's set
            return metrics
        if self.watch:
            losses = [value for name, value in metrics.items() if name.endswith("_loss")]
            with whole_weights(self):
                more = {"loss": sum(losses) / len(losses), **self.watch(self)}
            more = {f"{metric_key_prefix}_{name}": value for name, value in more.items()}
            self.log(dict(more))
            metrics |= more
        self.say(validation_line(metrics))
        return metrics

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
