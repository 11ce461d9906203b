"""A conversation with a language model, wherever it runs: messages in, text out."""

import hashlib
import json
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple, Protocol

from motionupg.formats.files import read_text, write_text


class Message(NamedTuple):
    role: str
    """system, user or assistant"""
    text: str
    picture: bytes | None = None
    """A PNG file's bytes, for a chat that `sees`."""


class PromptTooLongError(ValueError):
    """One conversation does not fit the model; others still may."""


class Chat(Protocol):
    name: str
    """Tells one model's replies from another's in a cache."""
    sees: bool

    def __call__(
        self, messages: Sequence[Message], *, seed: int = 0, temperature: float = 0.0, max_tokens: int = 400
    ) -> str: ...


def open_chat(model: str, endpoint: str | None = None, *, vision: bool = False) -> Chat:
    """A Hugging Face model on this machine, or the model of that name at an OpenAI-compatible endpoint.

    A local model shows by its kind whether it sees pictures; for an endpoint, `vision` says so.
    """
    from motionupg.describing.endpoint_chat import EndpointChat
    from motionupg.describing.local_chat import LocalChat

    if not model.strip():
        raise ValueError("the language model's name is empty")
    if endpoint is not None:
        return EndpointChat(model, endpoint, sees=vision)
    chat = LocalChat.from_pretrained(model)
    if vision and not chat.sees:
        raise ValueError(f"{model} is not a vision model")
    return chat


class CachedChat:
    """Keeps each reply in a file as it arrives, so that a run which stopped asks only for what is missing."""

    def __init__(self, chat: Chat, folder: str | Path) -> None:
        self.chat, self.folder = chat, Path(folder)
        self.name, self.sees = chat.name, chat.sees

    def __call__(
        self, messages: Sequence[Message], *, seed: int = 0, temperature: float = 0.0, max_tokens: int = 400
    ) -> str:
        request = json.dumps([self.name, messages, seed, temperature, max_tokens], default=bytes.hex)
        key = hashlib.sha256(request.encode()).hexdigest()
        path = self.folder / key[:2] / f"{key[2:]}.txt"
        if not path.is_file():
            reply = self.chat(messages, seed=seed, temperature=temperature, max_tokens=max_tokens)
            write_text(path, reply)
        return read_text(path)
