"""Make a motion from a prompt, a plan, music or speech."""

import argparse
import gc
import os
import secrets
import sys
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from motionupg.apps.export_options import OUTPUT_HELP, add_export_arguments, check_export, export
from motionupg.apps.model_options import add_model_arguments, sampling
from motionupg.formats.audio import read_audio
from motionupg.formats.bvh import MAX_SECONDS
from motionupg.formats.export import SMPL_SUFFIX
from motionupg.formats.files import MAX_TYPED_MB, read_text
from motionupg.motion.asking import checked_request

MAX_VARIATIONS = 100


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("prompt", nargs="?", help='what the person does: "a person jumps, then waves"')
    parser.add_argument(
        "-o", "--out", type=Path, default=Path("motion.html"), help=f"{OUTPUT_HELP} (default: %(default)s)"
    )
    plan = parser.add_mutually_exclusive_group()
    plan.add_argument("--plan", help='what to do and when: "1-3s: raise the left hand; 3-4s: jump"')
    plan.add_argument("--plan-file", type=Path, help="the same, from a text file")
    sound = parser.add_mutually_exclusive_group()
    sound.add_argument("--music", type=Path, help="a WAV, FLAC, OGG or MP3 file to dance to")
    sound.add_argument("--speech", type=Path, help="the same, to gesture to")
    parser.add_argument("--duration", type=float, help="seconds; by default the model chooses")
    parser.add_argument("--writer", help="a chat model that reads the prompt as a situation and plans for it")
    parser.add_argument("--endpoint", help="an OpenAI-compatible URL that serves the writer")
    parser.add_argument("--planning", action=argparse.BooleanOptionalAction, help="let the model write a plan first")
    add_sampling_options(parser)
    add_export_arguments(parser)
    add_variations(parser)


def add_variations(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--variations", type=int, default=1, metavar="N", help="write N, as NAME_1 and so on")


def add_sampling_options(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--model", default="starter", help="a checkpoint's folder or Hub id (default: %(default)s)")
    parser.add_argument("--seed", type=int, help="by default a new one, which is printed")
    add_model_arguments(parser)


def sampling_options(args: argparse.Namespace) -> dict[str, Any]:
    seed = secrets.randbelow(10**6) if args.seed is None else args.seed
    return {"seed": seed, **sampling(args)}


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


def outputs(args: argparse.Namespace) -> list[Path]:
    """Where each variation goes, once the export flags are known to suit it."""
    if not 1 <= args.variations <= MAX_VARIATIONS:
        raise ValueError(f"--variations must be from 1 to {MAX_VARIATIONS}, not {args.variations}")
    check_export(args.out, args)
    if args.variations == 1:
        return [args.out]
    suffix = args.out.name[-len(SMPL_SUFFIX) :] if args.out.name.lower().endswith(SMPL_SUFFIX) else args.out.suffix
    stem = args.out.name.removesuffix(suffix)
    return [args.out.with_name(f"{stem}_{number + 1}{suffix}") for number in range(args.variations)]


def write_all(motions: Sequence[Any], paths: Sequence[Path], seeds: Sequence[int], args: argparse.Namespace) -> None:
    for motion, path, seed in zip(motions, paths, seeds, strict=True):
        saved = export(motion, path, args)
        if saved.plan:
            print(saved.plan)
        print(f"Wrote {path}: {saved.duration:g} s, seed {seed}.", file=sys.stderr)


def run(args: argparse.Namespace) -> None:
    paths, options = outputs(args), sampling_options(args)
    plan = read_text(args.plan_file, MAX_TYPED_MB) if args.plan_file else args.plan
    sound = args.music or args.speech
    # Loading a model takes seconds or minutes, which a slip in typing should not cost.
    checked_request(args.prompt, plan, args.duration, read_audio(sound) if sound else None, MAX_SECONDS)
    options["seed"] = range(options["seed"], options["seed"] + len(paths))
    motions = open_pipeline(args, baselines=True)(
        args.prompt,
        plan=plan,
        duration=args.duration,
        planning=args.planning,
        music=args.music,
        speech=args.speech,
        writer=args.writer,
        endpoint=args.endpoint,
        **options,
    )
    write_all(motions, paths, options["seed"], args)
