"""Seeded damage to good input. FUZZ_ROUNDS and FUZZ_SEED in the environment make a longer or another run."""

import copy
import os
import random
import re

ROUNDS, SEED = int(os.environ.get("FUZZ_ROUNDS", "30")), int(os.environ.get("FUZZ_SEED", "0"))

NUMBERS = ["0", "-0", "-1", "1", "1e9", "-1e9", "1e-320", "1e400", "nan", "inf", "0,5", "1_0", "\u0663", "\u00b2", ""]
NUMBERS += ["9" * 30, "9" * 400, "9" * 5000, "0.0001", "1:99", "."]
MARKS = [*"{}[]()\"'\\;:,#|-= \t\n\r\0\ufeff\u2028\u0130\u017f\u212a", "\\ud800", "\\u0000", "[" * 3000, "<SEP>"]
VALUES = [None, True, -1, 0, 1, 3, 10**30, 10**400, 1e-300, 1e300, 0.5, "", "x", "\ud800", [], {}, [[]], [0], [-1]]
VALUES += [[0, 0, 0], [0, 0, 0, 0], [1, -1, 1], [1e300] * 3, [0] * 16, ["a"], [None], {"a": 1}, float("nan")]


def rounds(share=1):
    """A generator of random numbers for each round."""
    return (random.Random(f"{SEED} {index}") for index in range(int(ROUNDS * share)))


def damaged_text(text, rng):
    pieces = re.findall(r"[\d.]+|\w+|\s+|.", text)
    for _ in range(rng.choice((1, 1, 2, 4))):
        at, other, size = rng.randrange(len(pieces)), rng.randrange(len(pieces)), rng.choice((1, 1, 2, 5, 20))
        numbers = [index for index, piece in enumerate(pieces) if piece[:1].isdigit()] or [at]
        match rng.randrange(6):
            case 0:
                pieces[at : at + size] = [""]
            case 1:
                pieces[at:at] = pieces[other : other + size]
            case 2:
                pieces[at], pieces[other] = pieces[other], pieces[at]
            case 3:
                pieces.insert(at, rng.choice(MARKS))
            case _:
                pieces[rng.choice(numbers)] = rng.choice(NUMBERS)
    return "".join(pieces)


def damaged_bytes(data, rng):
    data = bytearray(data)
    for _ in range(rng.choice((1, 1, 2, 4))):
        # Headers and tables of contents lie at the ends.
        at = rng.choice((rng.randrange(len(data)), rng.randrange(160), -rng.randrange(160))) % len(data)
        new = rng.choice((rng.randbytes(1), bytes([data[at] ^ 1 << rng.randrange(8)]), b"\xff" * 4, bytes(4), b"9"))
        data[at : at + rng.choice((len(new),) * 5 + (0, 7))] = new
    return bytes(data)


def damaged_tree(tree, rng):
    """Of JSON's lists and dictionaries: one value is replaced or removed."""
    tree = holder = copy.deepcopy(tree)
    while True:
        key = rng.choice(list(holder) if isinstance(holder, dict) else range(len(holder)))
        if not (isinstance(holder[key], dict | list) and holder[key]) or rng.random() < 0.25:
            break
        holder = holder[key]
    if rng.random() < 0.2:
        del holder[key]
    else:
        holder[key] = copy.deepcopy(rng.choice(VALUES))
    return tree
