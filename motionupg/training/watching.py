"""What a run shows of its model at each evaluation: sample motions, and FID and R@3 on validation clips."""

import io
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np
from PIL import Image
from transformers.integrations import TensorBoardCallback, WandbCallback

from motionupg.data.dataset import load_prepared
from motionupg.describing.frames import frame_sheet
from motionupg.evaluation.clips import select_clips
from motionupg.evaluation.evaluate import validation_scores
from motionupg.evaluation.evaluator_loading import dataset_evaluator
from motionupg.evaluation.metrics import POOL, require
from motionupg.formats.files import write_text
from motionupg.formats.player import page_html, player_block
from motionupg.training.arguments import TrainingArguments, WatchArguments
from motionupg.training.trainer import Trainer

FID_CLIPS = 256


class Watcher:
    """Every process generates the same motions, so all of them agree on the best checkpoint."""

    def __init__(
        self, pipeline: Callable[[], Any], dataset: str, watch: WatchArguments, args: TrainingArguments
    ) -> None:
        """pipeline: makes one of the model as it now is."""
        self.pipeline, self.prompts = pipeline, watch.sample_prompts
        by_fid = (args.metric_for_best_model or "").removeprefix("eval_") in ("fid", "r_at_3")
        self.clips = []
        if by_fid and args.eval_strategy == "no":
            raise ValueError("choosing the best checkpoint needs evaluations: pass --eval_strategy steps")
        if count := watch.fid_clips or (FID_CLIPS if by_fid else 0):
            self.clips = select_clips(load_prepared(dataset), "validation", limit=count)
            require("FID while training", len(self.clips), POOL if "r_at_3" in str(args.metric_for_best_model) else 2)
            with args.main_process_first():
                self.evaluator = dataset_evaluator(dataset, str(args.device))

    def __call__(self, trainer: Trainer) -> dict[str, float]:
        pipe = self.pipeline()
        motions = pipe(self.prompts, duration=4, seed=0, planning=False)
        if motions and trainer.is_world_process_zero():
            step = trainer.state.global_step
            players = "".join(player_block(motion.joints, motion.caption) for motion in motions)
            write_text(
                Path(trainer.args.output_dir, "samples", f"step-{step}.html"),
                page_html(f'<div class="players">{players}</div>', f"Step {step}"),
            )
            for motion in motions:
                _report_picture(trainer, f"samples/{motion.caption}", motion.joints)
        return validation_scores(pipe, self.clips, self.evaluator, planning=False) if self.clips else {}


def _report_picture(trainer: Trainer, name: str, joints: np.ndarray) -> None:
    def picture() -> Image.Image:
        return Image.open(io.BytesIO(frame_sheet(joints))).convert("RGB")

    for callback in trainer.callback_handler.callbacks:
        if isinstance(callback, TensorBoardCallback) and callback.tb_writer:
            callback.tb_writer.add_image(name, np.array(picture()), trainer.state.global_step, dataformats="HWC")
        elif isinstance(callback, WandbCallback):
            callback._wandb.log(
                {name: callback._wandb.Image(picture()), "train/global_step": trainer.state.global_step}
            )
