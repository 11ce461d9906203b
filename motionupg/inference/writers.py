"""The help of an instruction-following language model: plans for a situation, and a plan revised by words."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from functools import lru_cache
from typing import Any

from motionupg.describing.chat import Chat, open_chat
from motionupg.describing.local_chat import LocalChat
from motionupg.describing.writer import plan_situation, revise_plan
from motionupg.inference.requests import Request
from motionupg.model.modeling import MotionLM
from motionupg.motion.plan import Plan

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


def situated(chat: Callable, request: Request) -> Request:
    """A situation is no description of movement, so the model gets the writer's plan alone."""
    if request.plan or request.sound:
        return request
    with chat() as writer:
        plan = plan_situation(writer, request.caption, request.seconds, seed=request.seed)
    return replace(request, caption="", plan=plan)


def revised(chat: Callable, request: Request, plan: Plan, wanted: Plan) -> Plan:
    with chat() as writer:
        return revise_plan(writer, plan, wanted, request.seconds, seed=request.seed)
