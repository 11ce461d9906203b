"""Print a plan measured from a motion's joints, with no model."""

import sys
from argparse import ArgumentParser, Namespace
from pathlib import Path

from motionupg.apps.rig_options import INPUT_HELP, add_rig_arguments, rig_overrides
from motionupg.describing.describe import describe
from motionupg.motion.motion import Motion


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("input", type=Path, help=INPUT_HELP)
    parser.add_argument("--detailed", action="store_true", help="add every joint angle, closeness and contact")
    add_rig_arguments(parser)


def run(args: Namespace) -> None:
    plan = describe(Motion.load(args.input, **rig_overrides(args)), args.detailed)
    if plan:
        print(plan)
    else:
        print(f"{args.input}: no movement is large enough to describe; --detailed gives the pose", file=sys.stderr)
