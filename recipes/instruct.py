"""Tune a pretrained motion model with LoRA to follow instructions: to plan, move, describe and caption."""

from motionupg.apps.cli import one_line_errors
from motionupg.sentences.tasks import INSTRUCTION_TUNING
from motionupg.training.arguments import (
    DataArguments,
    ModelArguments,
    SentenceArguments,
    TrainingArguments,
    parse_arguments,
)
from motionupg.training.language_model import language_trainer, load_model, save_model
from motionupg.training.sources import load_training_data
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
    model_args, data, sentences, args = parse_arguments(
        ModelArguments, DataArguments, SentenceArguments, TrainingArguments, **DEFAULTS
    )
    if model_args.model_name_or_path is None:
        raise ValueError('name the model to tune with --model_name_or_path: a pretraining run, or "starter"')
    check_output(args)
    dataset = load_training_data(data.dataset)
    model, tokenizer = load_model(model_args, sentences, dataset, args)

    trainer = language_trainer(model, tokenizer, dataset, model_args, data, sentences, args)
    trainer.run()
    save_model(trainer, model_args)


if __name__ == "__main__":
    with one_line_errors():
        main()
