"""Plans for a situation ("chased by a bear"), which takes a language model's knowledge of the world."""

from collections.abc import Callable
from contextlib import ExitStack
from functools import lru_cache
from typing import Any

from motionupg.describing.chat import open_chat
from motionupg.describing.local_chat import LocalChat
from motionupg.describing.writer import plan_situation
from motionupg.model.modeling import MotionLM
from motionupg.motion.plan import Plan

BACKBONE = "backbone"
Planner = Callable[[str, float, int], Plan]

_open_chat = lru_cache(maxsize=1)(open_chat)


def situation_planner(model: MotionLM, tokenizer: Any, writer: Any, endpoint: str | None) -> Planner | None:
    """A function of the situation, the seconds and a seed; None without a writer.

    writer: "backbone" for the model's own language model with its adapter off, the name of a chat model (on this
    machine, or at `endpoint`), or a `Chat`.
    """
    if writer is None:
        if endpoint is not None:
            raise ValueError("an endpoint needs a writer: the name of the model that it serves")
        return None
    own = writer == BACKBONE and endpoint is None
    if own and not tokenizer.chat_template:
        raise ValueError("this model's backbone cannot chat; name a chat model as the writer")
    if own:
        writer = LocalChat(model.language_model, tokenizer)
    chat = _open_chat(writer, endpoint) if isinstance(writer, str) else writer

    def plan(situation: str, seconds: float, seed: int) -> Plan:
        with ExitStack() as stack:
            if own and getattr(model, "peft_config", None):
                model.disable_adapters()
                stack.callback(model.enable_adapters)
            return plan_situation(chat, situation, seconds, seed=seed)

    return plan
