"""The flags of every command that reads BVH files or SMPL parameters."""

from argparse import ArgumentParser, BooleanOptionalAction, Namespace
from typing import Any

INPUT_HELP = ".bvh or .fbx on any humanoid rig, .npy or .npz of joints or features, or SMPL .npz"
_NAMES = ("joint_map", "up", "unit", "fps", "floor", "first_frame", "hands", "body_model")


def add_rig_arguments(parser: ArgumentParser) -> None:
    group = parser.add_argument_group(
        "BVH and SMPL input", "Each of these is worked out from the file unless it is given."
    )
    group.add_argument(
        "--joint-map",
        "--joint_map",
        metavar="FILE.json",
        help='our joint names to the rig\'s, for some joints or all: {"left_wrist": "Hand_L"}',
    )
    group.add_argument("--up", metavar="AXIS", help="x, y or z; write a negative one as --up=-y")
    group.add_argument("--unit", help="m, dm, cm, mm, in, ft, cmu, or the metres in one unit")
    group.add_argument("--fps", type=float, help="the true frame rate, if the file's is wrong")
    group.add_argument("--floor", type=float, metavar="HEIGHT", help="the floor's height, in the file's unit")
    group.add_argument(
        "--first-frame",
        "--first_frame",
        type=str.lower,
        choices=("auto", "keep", "drop"),
        help="auto drops it if it stands apart from the take, as a T-pose does",
    )
    group.add_argument("--hands", action=BooleanOptionalAction, help="keep the fingers; by default, if they move")
    group.add_argument(
        "--body-model", "--body_model", metavar="FILE.npz", help="your own SMPL-X model, in place of a generic body"
    )


def rig_overrides(args: Namespace) -> dict[str, Any]:
    """The flags that were given, as keywords for `Motion.load`."""
    return {name: getattr(args, name) for name in _NAMES if getattr(args, name) is not None}
