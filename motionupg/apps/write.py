"""Add a language model's fluent descriptions to a prepared dataset.

Clips that have paragraphs are left alone. If the run stops, give the same command again: replies are cached.
"""

import argparse

from motionupg.apps.writer_options import add_writer_options, open_writer, positive


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("dataset", help="a folder that `motionupg prepare` wrote")
    parser.add_argument("-o", "--out", metavar="DIR", help="write a new dataset instead of updating this one")
    parser.add_argument("--count", type=positive, default=3, help="descriptions for each clip (default: 3)")
    parser.add_argument("--limit", type=positive, help="describe at most this many clips")
    parser.add_argument("--from-snippets", action="store_true", help="rewrite a clip's own snippets, where it has any")
    parser.add_argument("--workers", type=positive, default=4, help="requests at once to an endpoint (default: 4)")
    add_writer_options(parser)


def run(args: argparse.Namespace) -> None:
    from motionupg.data.dataset import check_replaceable, load_prepared
    from motionupg.data.paragraphs import fill_paragraphs

    # A mistyped folder should be known before a large model is fetched.
    load_prepared(args.dataset)
    check_replaceable(args.out or args.dataset)
    writer = open_writer(args, args.count)
    workers = args.workers if args.endpoint else 1
    print(
        fill_paragraphs(
            args.dataset, writer, args.out, from_snippets=args.from_snippets, limit=args.limit, workers=workers
        )
    )
