"""The help of an instruction-following language model: plans for a situation, and a plan revised by words."""

from collections.abc import Iterator
from contextlib import contextmanager
from functools import lru_cache
from typing import Any

from motionupg.describing.chat import Chat, open_chat
from motionupg.describing.local_chat import LocalChat
from motionupg.model.modeling import MotionLM

BACKBONE = "backbone"

_open_chat = lru_cache(maxsize=1)(open_chat)


@contextmanager
def chatting(model: MotionLM, tokenizer: Any, writer: Any, endpoint: str | None) -> Iterator[Chat]:
    """writer: "backbone" for the model's own language model with its adapter off, the name of a chat model (on this
    machine, or at `endpoint`), or a `Chat`.
    """
    if writer != BACKBONE or endpoint is not None:
        yield _open_chat(writer, endpoint) if isinstance(writer, str) else writer
        return
    if not tokenizer.chat_template:
        raise ValueError("this model's backbone cannot chat; name a chat model as the writer")
    adapted = bool(getattr(model, "peft_config", None))
    if adapted:
        model.disable_adapters()
    try:
        yield LocalChat(model.language_model, tokenizer)
    finally:
        if adapted:
            model.enable_adapters()
