"""Tune a pretrained motion model with LoRA to follow instructions: to plan, move, describe and caption."""

from motionupg.apps.cli import one_line_errors
from motionupg.sentences.tasks import INSTRUCTION_TUNING
from motionupg.training.arguments import (
    DataArguments,
    ModelArguments,
    SentenceArguments,
    TrainingArguments,
    WatchArguments,
    parse_arguments,
)
from motionupg.training.language_model import language_trainer, save_model
from motionupg.training.sources import TrainingData
from motionupg.training.starting_point import load_model
from motionupg.training.trainer import check_output

DEFAULTS = {
    "output_dir": "runs/tuned",
    "tasks": INSTRUCTION_TUNING,
    "use_peft": True,
    "lora_r": 64,
    "lora_alpha": 128,
    "lora_dropout": 0.05,
}


def main() -> None:
    model_args, data_args, sentences, watch, args = parse_arguments(
        ModelArguments, DataArguments, SentenceArguments, WatchArguments, TrainingArguments, **DEFAULTS
    )
    if model_args.model_name_or_path is None:
        raise ValueError('name the model to tune with --model_name_or_path: a pretraining run, or "starter"')
    check_output(args)
    data = TrainingData(data_args)
    model, tokenizer = load_model(model_args, sentences, data, args)

    trainer = language_trainer(model, tokenizer, data, model_args, sentences, watch, args)
    trainer.run()
    save_model(trainer)


if __name__ == "__main__":
    with one_line_errors():
        main()
