"""The lines that train."""

import copy
import tempfile
from collections.abc import Iterator
from typing import Any

import transformers
from datasets import Dataset
from trl import SFTConfig, SFTTrainer

from benchmarks.lora_memory import Stopwatch, lora_speeds
from benchmarks.speed.generating import planned_batch, starter
from benchmarks.speed.stock import Stock
from benchmarks.speed.timing import Row
from motionupg.training.arguments import TrainingArguments
from motionupg.training.collator import collate
from motionupg.training.console import Console
from motionupg.training.trainer import Trainer

BATCH, WARM_STEPS, STEPS = 8, 1, 2
SETTINGS: dict[str, Any] = {"per_device_train_batch_size": BATCH, "max_steps": WARM_STEPS + STEPS, "use_cpu": True}
SETTINGS |= {"save_strategy": "no", "disable_tqdm": True, "report_to": "none", "learning_rate": 2e-5}


def _clip_seconds(trainer: transformers.Trainer) -> float:
    for printer in (transformers.PrinterCallback, Console):
        trainer.remove_callback(printer)
    trainer.add_callback(watch := Stopwatch())
    trainer.train()
    return (watch.times[-1] - watch.times[WARM_STEPS - 1]) / STEPS / BATCH


def training() -> Iterator[Row]:
    """Both get the same clips with their plans, ready as tokens. Equal lengths spare the baseline most padding."""
    pipe, motions = starter(), planned_batch()[0][: BATCH * (WARM_STEPS + STEPS)]
    clips = list(zip(motions, pipe.model.motion_tokenizer.encode([each.features for each in motions]), strict=True))
    with tempfile.TemporaryDirectory() as folder:
        sentences = [pipe.layout.motion(motion.caption, motion.plan, codes) for motion, codes in clips]
        args = TrainingArguments(folder, **SETTINGS)
        ours = _clip_seconds(
            Trainer(model=copy.deepcopy(pipe.model), args=args, train_dataset=sentences, data_collator=collate)
        )
        stock = Stock(pipe)
        rows = Dataset.from_list([stock.tokens(*clip) for clip in clips]).remove_columns("attention_mask")
        # trl's defaults of 16 bits and checkpointing would only slow it on a CPU.
        config = SFTConfig(folder, **SETTINGS, max_length=None, bf16=False, activation_checkpointing=False)
        theirs = _clip_seconds(
            SFTTrainer(stock.model, config, train_dataset=rows, processing_class=copy.deepcopy(pipe.tokenizer))
        )
    yield Row("training on a 9.8 s clip with its plan", ours, "stock `SFTTrainer`", theirs)


def lora(tiny: bool) -> Iterator[Row]:
    speeds = lora_speeds(tiny)
    what = f"{'tiny' if tiny else '3B'} shape, LoRA, a 9.8 s clip"
    yield Row(what, 1 / speeds["timeline"], "stock, batch 4", 1 / speeds["stock"])
