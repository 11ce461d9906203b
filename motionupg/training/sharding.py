"""What DeepSpeed may cast, partition and unpickle, and what it must leave whole."""

from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from pickle import UnpicklingError
from typing import Any

import torch
from accelerate.utils import patch_environment
from torch import nn
from transformers.integrations.deepspeed import unset_hf_deepspeed_config

CODEC = "motion_tokenizer"


@contextmanager
def codec_set_aside(trainer: Any) -> Iterator[None]:
    """Under DeepSpeed the frozen motion tokenizer is a plain attribute, which is neither rounded nor partitioned."""
    model = trainer.core
    aside = trainer.is_deepspeed_enabled and CODEC in model._modules
    if aside:
        vars(model)[CODEC] = model._modules.pop(CODEC)
    try:
        yield
    finally:
        if aside:
            model._modules[CODEC] = vars(model).pop(CODEC)


def codec_weights(model: nn.Module) -> dict:
    """What the model's own state_dict lacks while its motion tokenizer is set aside."""
    return vars(model)[CODEC].state_dict(prefix=f"{CODEC}.") if CODEC in vars(model) else {}


@contextmanager
def plain_data_only(trainer: Any, checkpoint: Path | None) -> Iterator[None]:
    """Resuming reads pickles. transformers allows them only tensors and plain values; DeepSpeed must be made to."""
    with ExitStack() as stack:
        if checkpoint and trainer.is_deepspeed_enabled:
            from deepspeed.runtime.fp16.loss_scaler import DynamicLossScaler, LossScaler
            from deepspeed.runtime.zero.config import ZeroStageEnum
            from deepspeed.utils.tensor_fragment import fragment_address

            records = [DynamicLossScaler, LossScaler, ZeroStageEnum, fragment_address]
            stack.enter_context(torch.serialization.safe_globals(records))
            stack.enter_context(patch_environment(TORCH_FORCE_WEIGHTS_ONLY_LOAD=1))
        try:
            yield
        except UnpicklingError as error:
            raise ValueError(f"{checkpoint} holds more than tensors and plain values, so it is not resumed") from error


@contextmanager
def whole_weights(trainer: Any, last: bool = False) -> Iterator[None]:
    """Every process must enter this. Within it, a model under ZeRO-3 can be sampled, merged and saved like any.

    last: the model will not run again, and may be taken apart.
    """
    engine = trainer.model_wrapped
    if not (trainer.is_deepspeed_enabled and engine.zero_optimization_stage() == 3):
        yield
        return

    import deepspeed
    from trl.models.utils import add_hooks, remove_hooks

    unset_hf_deepspeed_config()
    with deepspeed.zero.GatheredParameters(list(engine.parameters())):
        with codec_set_aside(trainer):
            remove_hooks(engine)
        yield
        if not last:
            with codec_set_aside(trainer):
                add_hooks(engine)
