"""The variations that `generate` and `edit` make: their seeds and their files."""

import argparse
import secrets
import sys
from collections.abc import Sequence
from pathlib import Path

from motionupg.apps.export_options import check_export, export
from motionupg.formats.export import SMPL_SUFFIX
from motionupg.motion.motion import Motion

MAX_VARIATIONS = 100


def add_variations(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--variations", type=int, default=1, metavar="N", help="write N, as NAME_1 and so on")


def chosen_seeds(args: argparse.Namespace) -> range:
    first = secrets.randbelow(10**6) if args.seed is None else args.seed
    return range(first, first + args.variations)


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


def write_all(motions: Sequence[Motion], paths: Sequence[Path], seeds: Sequence[int], args: argparse.Namespace) -> None:
    for motion, path, seed in zip(motions, paths, seeds, strict=True):
        saved = export(motion, path, args)
        if saved.plan:
            print(saved.plan)
        print(f"Wrote {path}: {saved.duration:g} s, seed {seed}.", file=sys.stderr)
