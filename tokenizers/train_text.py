"""Train the sentencepiece vocabulary of a model that starts from nothing, on a dataset's words and plans."""

from dataclasses import dataclass
from pathlib import Path

from motionupg.apps.cli import one_line_errors
from motionupg.formats.files import replacing
from motionupg.training.arguments import DataArguments, option, parse_arguments
from motionupg.training.sources import TrainingData
from motionupg.training.takes import cached_takes
from motionupg.training.text_tokenizer import VOCABULARY_SIZE, text_tokenizer_for


@dataclass
class TextArguments:
    output_dir: str = option("runs/text", "Where the tokenizer goes; pass it to pretraining as --text_tokenizer.")
    vocab_size: int = option(VOCABULARY_SIZE, "Pieces at most, 256 bytes among them.")


def main() -> None:
    args, data = parse_arguments(TextArguments, DataArguments)
    if Path(args.output_dir).is_file() or any(Path(args.output_dir).glob("*")):
        raise ValueError(f"{args.output_dir} is not empty; choose another --output_dir")
    takes = cached_takes(TrainingData(data).train, data.mirror)
    tokenizer = text_tokenizer_for(takes, args.vocab_size)
    with replacing(args.output_dir) as draft:
        tokenizer.save_pretrained(draft)
    print(f"Saved {len(tokenizer):,} pieces to {args.output_dir}.")


if __name__ == "__main__":
    with one_line_errors():
        main()
