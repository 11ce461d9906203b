"""The flags of every command that saves a motion."""

from argparse import ArgumentParser, Namespace
from pathlib import Path
from typing import Any

from motionupg.formats.export import Export
from motionupg.motion.motion import Motion

OUTPUT_HELP = ".bvh, .glb, .fbx, .html, .gif, .mp4, .npy, .npz or .smpl.npz"


def add_export_arguments(parser: ArgumentParser, *, reads_motion: bool = False) -> None:
    """A command that reads a motion has --fps, --unit and --up for its input, so it gets only the long names."""
    group = parser.add_argument_group("output")

    def add(name: str, **details: Any) -> None:
        group.add_argument(f"--out-{name}", *([] if reads_motion else [f"--{name}"]), **details)

    group.add_argument(
        "--rig",
        help="your own character as a .bvh, skinned .glb or .fbx; 'source' for the input's rig; or 'standard'",
    )
    group.add_argument("--rig-joint-map", metavar="FILE.json", help="our joint names to that character's")
    add("fps", type=float, metavar="FPS", help="the frame rate to write")
    add("unit", metavar="UNIT", help="m, dm, cm, mm, in, ft, cmu, or the metres in one unit")
    add("up", metavar="AXIS", help="x, y or z; write a negative one as --out-up=-y")
    group.add_argument("--format", help="by default the output's suffix says; smpl is SMPL parameters in an .npz")
    group.add_argument("--loop", action="store_true", help="keep the best cycle, and close it seamlessly")
    group.add_argument("--in-place", action="store_true", help="take out the travel over the floor")


def export_options(args: Namespace) -> dict[str, Any]:
    """The flags, as keywords for `Motion.save`."""
    options = {name: getattr(args, f"out_{name}") for name in ("fps", "unit", "up")}
    return options | {"rig": args.rig, "joint_map": args.rig_joint_map, "format": args.format}


def check_export(path: Path, args: Namespace) -> None:
    """Refuse a wrong suffix, option or rig, or a missing tool, before any long work."""
    Export(path, **export_options(args))


def export(motion: Motion, path: Path, args: Namespace) -> Motion:
    """Save the motion as the flags say, and return what was saved."""
    motion = motion.loop() if args.loop else motion
    motion = motion.in_place() if args.in_place else motion
    motion.save(path, **export_options(args))
    return motion
