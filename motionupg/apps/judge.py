"""Score a writer's descriptions on five criteria, with and without the operators."""

import argparse

from motionupg.apps.writer_options import add_writer_options, open_writer, positive


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("dataset", help="a folder that `motionupg prepare` wrote")
    parser.add_argument("--split", default="test", help="default: test")
    parser.add_argument("--limit", type=positive, default=100, help="captioned clips to draw (default: 100)")
    add_writer_options(parser)
    group = parser.add_argument_group("the judge (by default the writer's model)")
    group.add_argument("--judge", metavar="MODEL", help="runs on this machine unless --judge-endpoint is given")
    group.add_argument("--judge-endpoint", metavar="URL")
    group.add_argument("--judge-vision", action="store_true", help="send sampled frames to the judge's endpoint")


def run(args: argparse.Namespace) -> None:
    import random

    from tqdm import tqdm

    from motionupg.data.dataset import load_prepared, row_clip
    from motionupg.data.paragraphs import clip_motion
    from motionupg.describing.chat import CachedChat, open_chat
    from motionupg.describing.judge import compare

    if not args.judge and (args.judge_endpoint or args.judge_vision):
        raise ValueError("--judge-endpoint and --judge-vision need --judge MODEL")
    splits = load_prepared(args.dataset)
    if args.split not in splits:
        raise ValueError(f"{args.dataset} has no {args.split} split; choose {' or '.join(splits)} with --split")
    rows = splits[args.split]
    labels = rows.select_columns(["captions", "excerpt"])
    captioned = [index for index, row in enumerate(labels) if row["captions"] and not row["excerpt"]]
    if not captioned:
        raise ValueError(f"no clip of the {args.split} split has a caption of its own")
    chosen = random.Random(args.seed).sample(captioned, min(args.limit, len(captioned)))

    writer = open_writer(args, count=1)
    judge = writer.chat
    if args.judge:
        judge = CachedChat(open_chat(args.judge, args.judge_endpoint, vision=args.judge_vision), args.cache)
    motions = (clip_motion(row_clip(rows[index])) for index in tqdm(chosen, "Judging", unit="clip", delay=1))
    print(compare(writer, judge, motions))
