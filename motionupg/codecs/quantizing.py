"""Residual codebooks for several parts at once."""

import torch
from torch import Tensor, nn
from vector_quantize_pytorch import VectorQuantize

COMMITMENT = 0.05


class Quantizers(nn.ModuleList):
    """One quantizer for each residual layer, with a head for each part: ResidualVQ would take a call for each."""

    @classmethod
    def new(cls, parts: int, layers: int, size: int, dim: int) -> "Quantizers":
        return cls(
            VectorQuantize(
                dim=parts * dim,
                codebook_dim=dim,
                codebook_size=size,
                heads=parts,
                separate_codebook_per_head=True,
                decay=0.98,
                dead_code_threshold_ratio=0.03,
                reset_cluster_size_ratio=0.2,
            )
            for _ in range(layers)
        )

    @property
    def _layers(self) -> list[VectorQuantize]:
        return list(self)

    @property
    def codebooks(self) -> Tensor:
        """(parts * layers, size, dim)."""
        return torch.stack([quantizer.codebook for quantizer in self._layers], 1).flatten(0, 1)

    @torch.no_grad()
    def forward(self, latents: Tensor) -> tuple[Tensor, Tensor]:
        """latents: (batch, steps, parts * dim) -> the sum so far after each layer, and codes (batch, steps, lanes)."""
        books = self.codebooks.unflatten(0, (-1, len(self)))
        parts = torch.arange(len(books), device=latents.device)
        sums, codes = [torch.zeros_like(latents)], []
        with torch.autocast(latents.device.type, enabled=False):
            for quantizer, book in zip(self._layers, books.unbind(1), strict=True):
                # The library keeps the codebooks. Its own search is several times slower than this one product.
                residual = latents - sums[-1]
                by_part = residual.reshape(-1, len(book), book.shape[-1]).transpose(0, 1)
                scores = torch.baddbmm(book.square().sum(-1)[:, None], by_part, book.mT, alpha=-2)
                codes.append(scores.min(-1).indices.T.reshape(*latents.shape[:2], -1))
                sums.append(sums[-1] + book[parts, codes[-1]].flatten(2))
                if self.training:
                    quantizer.update_indices(residual, codes[-1].squeeze(2))
        return torch.stack(sums[1:]), torch.stack(codes, -1).flatten(2)

    def vectors(self, codes: Tensor) -> Tensor:
        """codes: (batch, steps, lanes) -> (batch, steps, parts * dim)."""
        lanes = torch.arange(codes.shape[-1], device=codes.device)
        return self.codebooks[lanes, codes].unflatten(2, (-1, len(self))).sum(3).flatten(2)


def straight_through(latents: Tensor, quantized: Tensor) -> Tensor:
    return latents + (quantized - latents).detach()


def commitment_loss(latents: Tensor, sums: Tensor) -> Tensor:
    return COMMITMENT * (latents - sums).square().mean()
