"""Quicker linear layers for the few positions of a sampler's pass, on a CPU, where fetching the weights is the cost."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from functools import partial
from typing import Any, TypeGuard, TypeVar
from weakref import WeakKeyDictionary

import torch
from torch import Tensor, nn

Product = Callable[[Tensor], Tensor]
Made = TypeVar("Made")

MOST_HALVED_WEIGHTS = 500_000_000  # the halved copy takes another gigabyte
_kept: WeakKeyDictionary[nn.Module, tuple[list, Any]] = WeakKeyDictionary()


def kept(owner: nn.Module, weights: Iterable[Tensor], make: Callable[[], Made]) -> Made:
    """What `make` gives, made again only when the weights have changed."""
    # Optimizers and adapters write through `.data`, which no version counter sees, so the values themselves are read.
    stamp = [(each.dtype, each.sum(dtype=torch.float32).item()) for each in weights]
    if owner not in _kept or _kept[owner][0] != stamp:
        _kept[owner] = stamp, make()
    return _kept[owner][1]


@contextmanager
def quick_products(backbone: nn.Module) -> Iterator[None]:
    """The same products, to rounding. The backbone is as it was afterwards."""
    layers = [each for each in backbone.modules() if _is_plain(each)]
    small = sum(layer.weight.numel() for layer in layers) <= MOST_HALVED_WEIGHTS
    for layer in layers:
        weight = layer.weight
        product = kept(layer, [weight], partial(_product, weight)) if small else partial(_weights_first, weight)
        vars(layer)["forward"] = product
    try:
        yield
    finally:
        for layer in layers:
            del vars(layer)["forward"]


def _is_plain(module: nn.Module) -> TypeGuard[nn.Linear]:
    if type(module) is not nn.Linear or "forward" in vars(module) or module.bias is not None:
        return False
    weight = module.weight
    return type(weight) is nn.Parameter and weight.is_cpu and weight.dtype == torch.float32 and weight.ndim == 2


def _product(weight: Tensor) -> Product:
    """Weights that were stored in 16 bits are fetched in 16 bits. The arithmetic stays in 32."""
    if torch.backends.quantized.engine in ("x86", "fbgemm") and torch.equal(weight, weight.half().float()):
        return partial(_halved, torch.ops.quantized.linear_prepack_fp16(weight.detach(), None))
    return partial(_weights_first, weight)


def _halved(packed: object, inputs: Tensor) -> Tensor:
    # Asking the packed weights whether they override torch functions would take as long as the product.
    with torch._C.DisableTorchFunction():
        return torch.ops.quantized.linear_dynamic_fp16.default._op(inputs, packed)


def _weights_first(weight: Tensor, inputs: Tensor) -> Tensor:
    """In this order, BLAS streams the weights and does not copy them into tiles."""
    return (weight @ inputs.flatten(0, -2).T).T.contiguous().view(*inputs.shape[:-1], -1)
