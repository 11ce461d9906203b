"""Train one of FineMotion's baselines: (T&DT)2M-GPT, (T&DT)-MoMask or (T&DT)-MDM."""

from motionupg.apps.cli import one_line_errors
from motionupg.baselines.arguments import BaselineArguments, ExampleArguments
from motionupg.baselines.training import baseline_trainer, new_baseline
from motionupg.training.arguments import DataArguments, TrainingArguments, WatchArguments, parse_arguments
from motionupg.training.sources import TrainingData
from motionupg.training.trainer import check_output


def main() -> None:
    model_args, examples, data_args, watch, args = parse_arguments(
        *(BaselineArguments, ExampleArguments, DataArguments, WatchArguments, TrainingArguments),
        output_dir="runs/baseline",
        learning_rate=2e-4,
    )
    check_output(args)
    data = TrainingData(data_args)
    model = new_baseline(model_args, data, args.seed)

    trainer = baseline_trainer(model, data, examples, watch, args)
    trainer.run()
    trainer.finish()


if __name__ == "__main__":
    with one_line_errors():
        main()
