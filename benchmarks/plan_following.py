"""Describe held-out clips, generate from those plans, and score F1 over eight body states."""

import argparse
import tempfile

from motionupg.apps.cli import one_line_errors
from motionupg.apps.model_options import add_model_arguments, sampling
from motionupg.evaluation.evaluate import evaluate
from motionupg.evaluation.tables import as_markdown


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--model", default="starter")
    parser.add_argument("--dataset", required=True)
    parser.add_argument("--split", default="test", help="tune on validation, and report test")
    parser.add_argument("--max-clips", type=int)
    parser.add_argument("--repeats", type=int, default=1)
    parser.add_argument("--batch-size", type=int, default=32)
    add_model_arguments(parser)
    args = parser.parse_args()
    options = {name: getattr(args, name) for name in ("device", "split", "max_clips", "repeats", "batch_size")}
    options |= {"sections": ["plans"], "conditions": ["caption", "reference_plan"], "sampling": sampling(args)}
    with tempfile.TemporaryDirectory() as out:
        print(as_markdown({**evaluate(args.model, args.dataset, out, **options), "headline": None}))


if __name__ == "__main__":
    with one_line_errors():
        main()
