"""Score a model on a prepared dataset, and write a JSON and an HTML report."""

import argparse
from dataclasses import fields
from pathlib import Path

from motionupg.apps.model_options import add_model_arguments, sampling
from motionupg.evaluation.protocol import (
    CONDITIONS,
    DANCE_PROTOCOLS,
    PROMPT_SETS,
    REFERENCE_PLANS,
    RULES,
    SECTIONS,
    SKIPPABLE,
    Protocol,
)


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("model", metavar="MODEL", help="a checkpoint, a baseline, the word starter, or a motion tokenizer's folder")
    add("--dataset", required=True, help="a folder made by `motionupg prepare`")
    add("--out", default="runs/evaluation", help="the folder for the reports and the cache (default: %(default)s)")
    add("--repeats", type=int, help="how often everything is run; papers use 20 (default: %(default)s)")
    add("--seed", type=int, help="fixes every draw and sample (default: %(default)s)")
    add("--split", help="train, validation or test (default: %(default)s)")
    add("--clips", choices=["auto", *RULES], help="which clips of the split are scored (default: %(default)s)")
    add("--max-clips", type=int, metavar="N", help="score a fixed random N of them")
    add("--sections", nargs="+", choices=SECTIONS, metavar="NAME", help=f"any of {', '.join(SECTIONS)} (default: all)")
    add("--conditions", nargs="+", choices=CONDITIONS, help="what the model is told (default: all)")
    add(
        "--reference-plans",
        choices=REFERENCE_PLANS,
        help="the describer's, snippets or paragraphs (default: %(default)s)",
    )
    add("--skip", nargs="+", choices=SKIPPABLE, help="the plan_alone row, or the distance to the training clips")
    add("--prompt-set", choices=PROMPT_SETS, help="for the prompt checks (default: %(default)s)")
    add("--multimodality-texts", type=int, metavar="N", help="for MultiModality (default: 1 in 32 clips, up to 100)")
    add("--dance-protocol", choices=DANCE_PROTOCOLS, help="FineDance's, or AIST++'s (default: %(default)s)")
    add("--mean-speeds", metavar="FILE", help="BEAT2's mean_vel_smplxflame_30.npy, for BC (default: the dataset's own)")
    add("--evaluator", metavar="DIR", help="HumanML3D's files or a trained evaluator (default: the dataset's own)")
    add("--batch-size", type=int, metavar="N", help="motions made at once (default: %(default)s)")
    add_model_arguments(parser)
    parser.set_defaults(**vars(Protocol()))


def run(args: argparse.Namespace) -> None:
    options = vars(Protocol(**{field.name: getattr(args, field.name) for field in fields(Protocol)}))

    from motionupg.baselines.pipeline import load_any_pipeline
    from motionupg.evaluation.evaluate import evaluate
    from motionupg.evaluation.tables import as_markdown

    chosen = {"evaluator": args.evaluator, "device": args.device, "sampling": sampling(args)}
    if report := evaluate(args.model, args.dataset, args.out, load=load_any_pipeline, **chosen, **options):
        print(f"{as_markdown(report)}\n\nWrote {Path(args.out) / 'report.html'} and report.json")
