"""Convert a motion to another format, or put it on another character."""

import json
from argparse import ArgumentParser, Namespace
from pathlib import Path

from motionupg.apps.export_options import OUTPUT_HELP, add_export_arguments, check_export, export
from motionupg.apps.rig_options import INPUT_HELP, add_rig_arguments, rig_overrides
from motionupg.formats.audio import read_audio
from motionupg.motion.motion import Motion


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("input", type=Path, help=INPUT_HELP)
    parser.add_argument("output", type=Path, help=OUTPUT_HELP)
    parser.add_argument("--show-joints", action="store_true", help="print how the rig was matched, as a joint map")
    parser.add_argument("--audio", type=Path, metavar="FILE", help="sound that starts with the motion, for the output")
    add_rig_arguments(parser)
    add_export_arguments(parser, reads_motion=True)


def run(args: Namespace) -> None:
    check_export(args.output, args)
    motion = Motion.load(args.input, **rig_overrides(args))
    if args.audio:
        motion.audio = read_audio(args.audio)
    saved = export(motion, args.output, args)
    if take := motion.take:
        dropped = ", first frame dropped" if take.first_frame else ""
        print(
            f"{args.input}: {take.up.upper()} up, {take.unit:.4g} m a unit, {take.fps:g} fps, "
            f"floor at {take.floor:.3g}{dropped}"
        )
        if args.show_joints:
            print(json.dumps(take.joint_map, indent=2, ensure_ascii=False))
    print(f"{args.output}: {saved.duration:g} s, {saved.joints.shape[1]} joints")
