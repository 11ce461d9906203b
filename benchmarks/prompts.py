"""How often a model does what prompts and plans say, judged on the joints."""

import argparse

from tqdm import tqdm

from motionupg.apps.cli import one_line_errors
from motionupg.apps.model_options import add_model_arguments, sampling
from motionupg.evaluation.jobs import batches
from motionupg.evaluation.prompts import load_items, rates
from motionupg.evaluation.protocol import PROMPT_SETS
from motionupg.evaluation.subject import Subject


def line(verdicts: list, label: str) -> str:
    shares = rates(verdicts)
    side = f"{shares['named_side']:6.1%}" if "named_side" in shares else f"{'-':>6}"
    return f"{shares['obeys']:6.1%}  {side}  {label}"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--model", default="starter")
    parser.add_argument("--set", choices=PROMPT_SETS, default="dev", help="tune on dev, and report test")
    parser.add_argument("--seeds", type=int, help="samples an item (default: 10 for basic, otherwise 5)")
    parser.add_argument("--planning", action=argparse.BooleanOptionalAction, default=True)
    parser.add_argument("--batch-size", type=int, default=32)
    add_model_arguments(parser)
    args = parser.parse_args()
    seeds = args.seeds if args.seeds is not None else 10 if args.set == "basic" else 5
    if min(seeds, args.batch_size) < 1:
        parser.error("--seeds and --batch-size must be at least 1")

    subject, items = Subject(args.model, args.device, sampling(args)), load_items(args.set)
    asked = [item for item in items for _ in range(seeds)]
    attempts = []
    for part in tqdm(batches(len(asked), args.batch_size), "generating", unit="batch", leave=False):
        attempts += subject.attempt(asked[part], range(len(asked))[part], args.planning)
    verdicts = [verdict for verdict, _ in attempts]

    print(f"{args.model}, {args.set} set, {len(items)} items, {seeds} seeds, {subject.sampling}\n obeys    side")
    for item, part in zip(items, batches(len(asked), seeds), strict=True):
        print(line(verdicts[part], item.text))
    print()
    for label, planned in {"plain prompts": False, "timed plans": True}.items():
        if some := [verdict for item, verdict in zip(asked, verdicts, strict=True) if bool(item.plan) == planned]:
            print(line(some, label))
    print(line(verdicts, f"all {len(verdicts)} samples, {sum(not output.finite for _, output in attempts)} with NaN"))


if __name__ == "__main__":
    with one_line_errors():
        main()
