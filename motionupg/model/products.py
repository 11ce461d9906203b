"""Quicker linear layers for the few positions of a sampler's pass, on a CPU, where fetching the weights is the cost."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from weakref import WeakKeyDictionary

import torch
from torch import Tensor, nn

Product = Callable[[Tensor], Tensor]

MOST_HALVED_WEIGHTS = 500_000_000  # the halved copy takes another gigabyte
_kept: WeakKeyDictionary[nn.Module, tuple[tuple, Product]] = WeakKeyDictionary()


@contextmanager
def quick_products(backbone: nn.Module) -> Iterator[None]:
    """The same products, to rounding. The backbone is as it was afterwards."""
    layers = [each for each in backbone.modules() if _is_plain(each)]
    small = sum(layer.weight.numel() for layer in layers) <= MOST_HALVED_WEIGHTS
    for layer in layers:
        vars(layer)["forward"] = _kept_product(layer) if small else partial(_weights_first, layer.weight)
    try:
        yield
    finally:
        for layer in layers:
            del vars(layer)["forward"]


def _is_plain(module: nn.Module) -> bool:
    if type(module) is not nn.Linear or "forward" in vars(module) or module.bias is not None:
        return False
    weight = module.weight
    return type(weight) is nn.Parameter and weight.is_cpu and weight.dtype == torch.float32 and weight.ndim == 2


def _kept_product(layer: nn.Linear) -> Product:
    # Optimizers and adapters write through `.data`, which no version counter sees, so the values themselves are read.
    stamp = (layer.weight.data_ptr(), layer.weight.sum().item())
    if layer not in _kept or _kept[layer][0] != stamp:
        _kept[layer] = stamp, _product(layer.weight)
    return _kept[layer][1]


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
