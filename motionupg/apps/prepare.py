"""Make a training dataset from folders of mocap and from public datasets.

Captions come from a .txt beside each file, or from metadata.jsonl or metadata.csv; they may also be absent.
A folder of BVH files with none gets a metadata.csv to edit, drafted from the files' names.
Audio of the same name goes with a file. HumanML3D, FineMotion, BEAT2, AIST++, FineDance, Motion-X and AMASS are
known by their layouts.
"""

import argparse

from motionupg.apps.rig_options import add_rig_arguments, rig_overrides


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "sources",
        nargs="+",
        metavar="SOURCE",
        help="a folder of BVH, FBX, npy or npz files, a public dataset's folder, or one motion file",
    )
    parser.add_argument("-o", "--out", required=True, metavar="DIR", help="an older dataset there is replaced")
    parser.add_argument("--workers", type=int, help="processes (default: one for each core)")
    parser.add_argument("--keep-glitches", action="store_true", help="keep clips with teleports, flips or hovering")
    parser.add_argument(
        "--sound",
        type=str.lower,
        choices=("music", "speech", "none"),
        help="what the audio beside your files is, where no metadata says; none leaves it unread",
    )
    parser.add_argument("--only", metavar="PATTERN", help='keep the recordings whose names match, as in "2_scott_*"')
    parser.add_argument(
        "--no-draft", action="store_true", help="write no metadata.csv, and take no captions from names"
    )
    parser.add_argument("--follow-links", action="store_true", help="read links that lead outside a source")
    parser.add_argument("-v", "--verbose", action="store_true", help="list all that was skipped, not ten of each kind")
    add_rig_arguments(parser)


def run(args: argparse.Namespace) -> None:
    from motionupg.data.prepare import prepare

    summary = prepare(
        args.sources,
        args.out,
        workers=args.workers,
        keep_glitches=args.keep_glitches,
        follow_links=args.follow_links,
        sound=args.sound,
        only=args.only,
        draft=not args.no_draft,
        **rig_overrides(args),
    )
    print(summary.report(None) if args.verbose else summary)
    print(f"\nWrote {args.out}")
