"""Train the part-wise motion tokenizer on a prepared dataset."""

from motionupg.apps.cli import one_line_errors
from motionupg.training.arguments import DataArguments, TokenizerArguments, TrainingArguments, parse_arguments
from motionupg.training.motion_tokenizer import joint_errors, new_tokenizer, tokenizer_trainer
from motionupg.training.sources import TrainingData
from motionupg.training.trainer import check_output


def main() -> None:
    shape, data_args, args = parse_arguments(
        TokenizerArguments,
        DataArguments,
        TrainingArguments,
        output_dir="runs/tokenizer",
        learning_rate=1.5e-3,
    )
    check_output(args)
    data = TrainingData(data_args)
    tokenizer = new_tokenizer(shape, data, args.seed)

    trainer = tokenizer_trainer(tokenizer, data, args)
    trainer.run()
    trainer.finish()

    if trainer.is_world_process_zero():
        clips = data.validation or data.train
        error, _ = joint_errors(tokenizer.eval(), clips, range(len(clips)))
        split = "validation" if data.validation else "training"
        print(f"Error on the {split} clips: {error:.1f} mm a joint, relative to the root.")


if __name__ == "__main__":
    with one_line_errors():
        main()
