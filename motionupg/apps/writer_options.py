"""The flags that choose a language model as the writer."""

import argparse
import os
from pathlib import Path
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from motionupg.describing.writer import Writer


def positive(text: str) -> int:
    if int(text) < 1:
        raise argparse.ArgumentTypeError(f"must be at least 1, not {text}")
    return int(text)


def add_writer_options(parser: argparse.ArgumentParser) -> None:
    cache = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache") / "motionupg" / "replies"
    group = parser.add_argument_group("the writer")
    group.add_argument("--model", required=True, help="a Hugging Face id or folder, or a model's name at --endpoint")
    group.add_argument(
        "--endpoint",
        metavar="URL",
        help="an OpenAI-compatible server, which is sent captions and notes; its key is read from OPENAI_API_KEY",
    )
    group.add_argument("--vision", action="store_true", help="also send sampled frames to the endpoint")
    group.add_argument("--demonstrations", metavar="FILE", help="JSON lines with caption, notes and description")
    group.add_argument("--attempts", type=positive, default=3, help="tries for each description (default: 3)")
    group.add_argument("--seed", type=int, default=0)
    group.add_argument(
        "--cache", type=Path, default=cache, metavar="DIR", help="keeps replies (default: ~/.cache/motionupg/replies)"
    )


def open_writer(args: argparse.Namespace, count: int) -> "Writer":
    from motionupg.describing.chat import CachedChat, open_chat
    from motionupg.describing.prompts import DEMONSTRATIONS
    from motionupg.describing.writer import Writer, read_demonstrations

    demonstrations = read_demonstrations(args.demonstrations) if args.demonstrations else DEMONSTRATIONS
    chat = CachedChat(open_chat(args.model, args.endpoint, vision=args.vision), args.cache)
    return Writer(chat, demonstrations, count, args.attempts, args.seed)
