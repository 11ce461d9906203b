"""Convert a motion to another format, on the standard skeleton."""

from argparse import ArgumentParser, Namespace
from pathlib import Path

from motionupg.apps.rig_options import add_rig_arguments, rig_overrides


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument(
        "input", type=Path, help=".bvh on any humanoid rig, .npy or .npz of joints or features, or SMPL .npz"
    )
    parser.add_argument("output", type=Path, help=".bvh, .npy, .npz or .html")
    parser.add_argument("--show-joints", action="store_true", help="print how the rig was matched, as a joint map")
    parser.add_argument("--audio", type=Path, metavar="FILE", help="sound that starts with the motion, for the output")
    add_rig_arguments(parser)


def run(args: Namespace) -> None:
    import json

    from motionupg.formats.audio import read_audio
    from motionupg.motion.motion import SAVE_SUFFIXES, Motion, check_suffix

    check_suffix(args.output, SAVE_SUFFIXES, "write")
    motion = Motion.load(args.input, **rig_overrides(args))
    if args.audio:
        motion.audio = read_audio(args.audio)
    motion.save(args.output)
    if take := motion.take:
        dropped = ", first frame dropped" if take.first_frame else ""
        print(
            f"{args.input}: {take.up.upper()} up, {take.unit:.4g} m a unit, {take.fps:g} fps, "
            f"floor at {take.floor:.3g}{dropped}"
        )
        if args.show_joints:
            print(json.dumps(take.joint_map, indent=2, ensure_ascii=False))
    print(f"{args.output}: {len(motion)} frames, {motion.duration:g} s, {motion.joints.shape[1]} joints")
