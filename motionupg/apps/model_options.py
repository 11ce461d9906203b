"""The flags that say where a model runs and how it samples."""

import argparse
from typing import Any

SAMPLING = ("guidance", "side_guidance", "sound_guidance", "temperature", "top_k", "min_p", "lock_feet")


def add_model_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument_group("sampling", "The model's own settings hold where these are not given.").add_argument
    add("--device", help="cpu, cuda, mps, ...; by default a GPU if there is one")
    add("--guidance", type=float, help="how strongly to follow the text; 1 switches it off")
    add("--side-guidance", type=float, help="how strongly to keep left and right apart; 0 switches it off")
    add("--sound-guidance", type=float, help="how strongly to keep time with music or speech; 0 switches it off")
    add("--temperature", type=float, help="0 always takes the likeliest code")
    add("--top-k", type=int, metavar="K", help="draw from this many likeliest codes; 0 keeps all")
    add("--min-p", type=float, metavar="P", help="drop codes under this share of the likeliest one's probability")
    add("--lock-feet", action=argparse.BooleanOptionalAction, help="pin planted feet to the floor")


def sampling(args: argparse.Namespace) -> dict[str, Any]:
    return {name: getattr(args, name) for name in SAMPLING}
