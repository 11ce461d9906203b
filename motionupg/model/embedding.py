"""The rows that extend a backbone's vocabulary. They serve both as input embeddings and as output heads."""

from typing import NamedTuple

import torch
from torch import Tensor, nn
from torch.nn import functional as F

from motionupg.sentences.vocabulary import Bank, Vocabulary

INIT_STD = 0.02
TIME_FREQUENCIES = 12


class Rows(NamedTuple):
    """A bank's rows, as `factors @ basis`. Kept apart, they make a head several times cheaper than the product.

    factors: (lanes, size, rank); basis: (lanes, rank, width), or None if the factors are the rows.
    """

    factors: Tensor
    basis: Tensor | None

    def to(self, dtype: torch.dtype) -> "Rows":
        return Rows(self.factors.to(dtype), None if self.basis is None else self.basis.to(dtype))

    def detach(self) -> "Rows":
        return Rows(self.factors.detach(), None if self.basis is None else self.basis.detach())

    def by_lane(self) -> list["Rows"]:
        bases = [None] * len(self.factors) if self.basis is None else self.basis.split(1)
        return [Rows(*each) for each in zip(self.factors.split(1), bases, strict=True)]

    def whole(self) -> Tensor:
        """(lanes, size, width)"""
        return self.factors if self.basis is None else self.factors @ self.basis

    def size(self) -> Tensor:
        """The mean length of a row."""
        return self.whole().float().norm(dim=-1).mean()

    def embed(self, ids: Tensor) -> Tensor:
        """ids: (..., lanes), negative where absent -> the sum of their rows (..., width)."""
        lanes, size, _ = self.factors.shape
        flat = ids.clamp(min=0) + torch.arange(0, lanes * size, size, device=ids.device)
        picked = F.embedding(flat, self.factors.flatten(0, 1)) * (ids >= 0)[..., None]
        return picked.sum(-2) if self.basis is None else picked.flatten(-2) @ self.basis.flatten(0, 1)

    def logits(self, hidden: Tensor, lanes: slice = slice(None)) -> Tensor:
        """hidden: (lanes or 1, positions, width) -> (lanes, positions, size)."""
        if self.basis is not None:
            hidden = hidden @ self.basis[lanes].mT
        return hidden @ self.factors[lanes].mT


class FreeRows(nn.Module):
    def __init__(self, bank: Bank, width: int, one_table: bool) -> None:
        super().__init__()
        self.rows = nn.Parameter(torch.empty(1 if one_table else bank.count, bank.size, width))

    def reset_parameters(self) -> None:
        nn.init.normal_(self.rows, std=INIT_STD)

    def stretch(self, factor: Tensor) -> None:
        self.rows.mul_(factor)

    def forward(self, vectors: Tensor | None) -> Rows:
        return Rows(self.rows.clone(), None)  # a copy outlives the moment for which ZeRO-3 gathers the parameter


class ComputedRows(nn.Module):
    """Rows made by a small MLP for each lane from the codes' own vectors, so that like codes start out alike."""

    def __init__(self, bank: Bank, dim: int, rank: int, width: int) -> None:
        super().__init__()
        self.inner = nn.Parameter(torch.empty(bank.count, dim, rank))
        self.inner_bias = nn.Parameter(torch.empty(bank.count, 1, rank))
        self.outer = nn.Parameter(torch.empty(bank.count, rank, rank))
        self.basis = nn.Parameter(torch.empty(bank.count, rank, width))

    def reset_parameters(self) -> None:
        _, dim, rank = self.inner.shape
        nn.init.normal_(self.inner, std=dim**-0.5)
        nn.init.zeros_(self.inner_bias)
        nn.init.normal_(self.outer, std=rank**-0.5)
        nn.init.normal_(self.basis, std=INIT_STD)

    def stretch(self, factor: Tensor) -> None:
        self.basis.mul_(factor)

    def forward(self, vectors: Tensor) -> Rows:
        """vectors: (lanes, size, dim), at any scale."""
        vectors = vectors - vectors.mean(1, keepdim=True)
        vectors = vectors / vectors.square().mean((1, 2), keepdim=True).sqrt().clamp(min=1e-8)
        inner = vectors.to(self.inner.dtype) @ self.inner + self.inner_bias
        factors = inner + F.gelu(inner) @ self.outer
        return Rows(factors * factors.shape[-1] ** -0.5, self.basis.clone())


class CodeEmbedding(nn.Module):
    """All new rows, from one call a pass. `rank` 0 gives free rows, as in the paper.

    Where a step's audio codes are `summed`, only their lanes' own rows keep their order; else they share one table.
    """

    def __init__(self, vocabulary: Vocabulary, dims: dict[str, int], rank: int, width: int, summed: bool) -> None:
        super().__init__()
        self.time = vocabulary.time
        dims = {**dims, self.time.name: 2 * TIME_FREQUENCIES}
        self.banks = nn.ModuleDict(
            {
                bank.name: ComputedRows(bank, dims[bank.name], rank, width)
                if rank and bank.name in dims
                else FreeRows(bank, width, one_table=bank is vocabulary.audio and not summed)
                for bank in vocabulary.banks
            }
        )

    def forward(self, codebooks: dict[str, Tensor]) -> dict[str, Rows]:
        device = next(iter(codebooks.values())).device
        frequencies = torch.logspace(0.4, -1.6, TIME_FREQUENCIES, device=device)
        angles = torch.arange(self.time.size, device=device)[:, None] * frequencies
        clock = torch.cat([angles.sin(), angles.cos()], 1).expand(self.time.count, -1, -1)
        vectors = {**codebooks, self.time.name: clock}
        return {name: bank(vectors.get(name)) for name, bank in self.banks.items()}
