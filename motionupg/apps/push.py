"""Publish a model, an adapter, a motion tokenizer or a prepared dataset on the Hugging Face Hub.

A new repository is private unless --public is given. Log in first with `hf auth login`, or set HF_TOKEN.
"""

import argparse
from pathlib import Path


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("folder", help='a finished run, its adapter/ folder, a prepared dataset, or "starter"')
    add("repo_id", nargs="?", help="such as my-lab/my-model")
    add("--public", action="store_true", help="make a new repository public")
    add("--base-model", metavar="ID", help="the Hub id of an adapter's base")
    add("--report", metavar="PATH", help="report.json from `motionupg evaluate`, or its folder: the card's scores")
    add(
        "--notes", metavar="FILE", help="YAML with any of title, description, license, credits and limits, for the card"
    )
    add("--card-only", action="store_true", help="write the folder's README.md, to read or edit, and push nothing")


def run(args: argparse.Namespace) -> None:
    if not (args.repo_id or args.card_only):
        raise ValueError("name the repository, as in `motionupg push runs/tuned my-lab/my-model`")

    from motionupg.evaluation.card_scores import card_scores
    from motionupg.inference.cards import UNPUBLISHED, write_card
    from motionupg.inference.publishing import push_folder
    from motionupg.model.loading import STARTER

    folder = STARTER if args.folder == "starter" else Path(args.folder).expanduser()
    if not folder.is_dir():
        raise ValueError(f"there is no folder {args.folder}")
    scores = card_scores(Path(args.report), folder) if args.report else ""
    card = {"notes": args.notes, "scores": scores, "base_model": args.base_model}
    if args.card_only:
        title = None if args.repo_id else folder.absolute().name
        print(f"Wrote {write_card(folder, repo_id=args.repo_id or UNPUBLISHED, title=title, **card)}")
    else:
        print(f"Pushed to {push_folder(folder, args.repo_id, not args.public, **card)}")
