"""Names for weights and for code, which change when those do. Reports, caches and unfinished runs hold them."""

import hashlib
from collections.abc import Iterable
from functools import cache
from pathlib import Path

import torch
from torch import Tensor, nn


def digest(pieces: Iterable[bytes | Tensor]) -> str:
    hashed = hashlib.sha256()
    for piece in pieces:
        if isinstance(piece, Tensor):
            hashed.update(piece.detach().cpu().contiguous().flatten().view(torch.uint8).numpy().data)
        else:
            hashed.update(piece)
    return hashed.hexdigest()


def weights_digest(module: nn.Module) -> str:
    named = sorted(module.state_dict().items())
    return digest(piece for name, tensor in named for piece in (name.encode(), tensor))[:12]


@cache
def source_digest(*patterns: str) -> str:
    """Of the package's files that match. In a checkout the code changes while the version stays."""
    package = Path(__file__).parents[1]
    return digest(path.read_bytes() for pattern in patterns for path in sorted(package.glob(pattern)))
