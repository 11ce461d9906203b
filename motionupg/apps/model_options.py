"""The flags that say which model runs, where, and how it samples."""

import argparse
import gc
import os
from pathlib import Path
from typing import Any

SAMPLING = ("guidance", "side_guidance", "cue_guidance", "sound_guidance", "temperature", "top_k", "min_p", "lock_feet")


def add_model_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument_group("sampling", "The model's own settings hold where these are not given.").add_argument
    add("--device", help="cpu, cuda, mps, ...; by default a GPU if there is one")
    add("--guidance", type=float, help="how strongly to follow the text; 1 switches it off")
    add("--side-guidance", type=float, help="how strongly to keep left and right apart; 0 switches it off")
    add("--cue-guidance", type=float, help="how strongly a model with cues follows the plan; 0 switches it off")
    add("--sound-guidance", type=float, help="how strongly to keep time with music or speech; 0 switches it off")
    add("--temperature", type=float, help="0 always takes the likeliest code")
    add("--top-k", type=int, metavar="K", help="draw from this many likeliest codes; 0 keeps all")
    add("--min-p", type=float, metavar="P", help="drop codes under this share of the likeliest one's probability")
    add("--lock-feet", action=argparse.BooleanOptionalAction, help="pin planted feet to the floor")


def add_pipeline_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--model", default="starter", help="a checkpoint's folder or Hub id (default: %(default)s)")
    parser.add_argument("--seed", type=int, help="by default a new one, which is printed")
    add_model_arguments(parser)


def sampling(args: argparse.Namespace) -> dict[str, Any]:
    return {name: getattr(args, name) for name in SAMPLING}


def open_pipeline(args: argparse.Namespace, baselines: bool = False) -> Any:
    os.environ.setdefault(
        "HF_HUB_DISABLE_PROGRESS_BARS", "1" if Path(args.model).is_dir() or args.model == "starter" else "0"
    )
    # torch and transformers make a million lasting objects, which the collector would walk for two seconds in all.
    gc.disable()
    try:
        from motionupg.baselines.pipeline import load_any_pipeline
        from motionupg.inference.pipeline import load_pipeline
    finally:
        gc.freeze()
        gc.enable()

    return (load_any_pipeline if baselines else load_pipeline)(args.model, args.device)
