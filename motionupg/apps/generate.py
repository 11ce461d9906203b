"""Make a motion from a prompt, a plan, music or speech."""

import argparse
from pathlib import Path

from motionupg.apps.export_options import OUTPUT_HELP, add_export_arguments
from motionupg.apps.model_options import add_pipeline_arguments, open_pipeline, sampling
from motionupg.apps.variations import add_variations, chosen_seeds, outputs, write_all
from motionupg.formats.audio import read_audio
from motionupg.formats.bvh import MAX_SECONDS
from motionupg.formats.files import MAX_TYPED_MB, read_text
from motionupg.motion.asking import checked_request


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
    add_pipeline_arguments(parser)
    add_export_arguments(parser)
    add_variations(parser)


def run(args: argparse.Namespace) -> None:
    paths, seeds = outputs(args), chosen_seeds(args)
    plan = read_text(args.plan_file, MAX_TYPED_MB) if args.plan_file else args.plan
    sound = args.music or args.speech
    # Loading a model takes seconds or minutes, which a slip in typing should not cost.
    checked_request(args.prompt, plan, args.duration, read_audio(sound) if sound else None, MAX_SECONDS)
    motions = open_pipeline(args, baselines=True)(
        args.prompt,
        plan=plan,
        duration=args.duration,
        planning=args.planning,
        music=args.music,
        speech=args.speech,
        writer=args.writer,
        endpoint=args.endpoint,
        seed=seeds,
        **sampling(args),
    )
    write_all(motions, paths, seeds, args)
