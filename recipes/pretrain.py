"""Pretrain a motion language model on hybrid sentences: text to motion, motion to text, and motion to motion.

With no arguments, this is a short trial on clips that the starter generates.
"""

import sys
from pathlib import Path

from motionupg.apps.cli import one_line_errors
from motionupg.sentences.tasks import PRETRAINING
from motionupg.training.arguments import (
    DataArguments,
    ModelArguments,
    SentenceArguments,
    TrainingArguments,
    WatchArguments,
    parse_arguments,
)
from motionupg.training.language_model import language_trainer, save_model
from motionupg.training.rehearsal import write_demo_dataset
from motionupg.training.sources import TrainingData
from motionupg.training.starting_point import load_model
from motionupg.training.trainer import check_output

TRIAL = {
    "model_name_or_path": "starter",
    "dataset": "runs/demo-clips",
    "output_dir": "runs/demo",
    "overwrite": True,
    "max_steps": 20,
    "per_device_train_batch_size": 8,
    "learning_rate": 2e-5,
    "logging_steps": 5,
    "save_strategy": "no",
}


def main() -> None:
    trial = len(sys.argv) == 1
    defaults = {"output_dir": "runs/base", "tasks": PRETRAINING} | (TRIAL if trial else {})
    model_args, data_args, sentences, watch, args = parse_arguments(
        ModelArguments, DataArguments, SentenceArguments, WatchArguments, TrainingArguments, **defaults
    )
    check_output(args)
    if trial:
        if args.process_index == 0:
            print("No arguments, so this is a short trial: the starter trains on clips that it generates itself.")
            write_demo_dataset(Path(data_args.dataset[0]))
        args.distributed_state.wait_for_everyone()
    data = TrainingData(data_args)
    model, tokenizer = load_model(model_args, sentences, data, args)

    trainer = language_trainer(model, tokenizer, data, model_args, sentences, watch, args)
    trainer.run()
    save_model(trainer)


if __name__ == "__main__":
    with one_line_errors():
        main()
