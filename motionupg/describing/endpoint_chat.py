"""Chat with any server that speaks OpenAI's chat completions."""

import base64
import json
import os
import re
import time
from collections.abc import Sequence
from http import HTTPStatus
from http.client import HTTPException
from typing import Any
from urllib.error import HTTPError
from urllib.parse import urlsplit
from urllib.request import HTTPRedirectHandler, ProxyHandler, Request, build_opener

from motionupg.describing.chat import Message, PromptTooLongError

KEY_VARIABLE = "OPENAI_API_KEY"

_ROUTE = "/chat/completions"
_LOOPBACK = ("localhost", "127.0.0.1", "::1")
_PASSING = (408, 409, 429, 500, 502, 503, 504, 529)
_LONGEST_PAUSE = 60.0


class _NoRedirects(HTTPRedirectHandler):
    """A redirect would take the key to a server that the user did not name."""

    def redirect_request(self, *args: Any) -> None:
        return None


class EndpointChat:
    def __init__(
        self, model: str, endpoint: str, sees: bool = False, retries: int = 5, pause: float = 1.0, timeout: float = 180
    ) -> None:
        """`endpoint` is a base URL such as http://localhost:8000/v1. The pause, in seconds, doubles with each retry."""
        url = urlsplit(endpoint.strip())
        if url.scheme not in ("http", "https") or not url.hostname:
            raise ValueError("the endpoint must be an http or https address, such as http://localhost:8000/v1")
        if "@" in url.netloc:
            raise ValueError(f"the endpoint's address holds a password; put the key in {KEY_VARIABLE}")
        url = url._replace(path=url.path.rstrip("/").removesuffix(_ROUTE) + _ROUTE)
        self._url = url.geturl()
        # Some services take their key in the query, so that is never shown.
        self._shown = url._replace(query="").geturl()
        self._opener = build_opener(_NoRedirects, ProxyHandler({} if url.hostname in _LOOPBACK else None))
        self._refused: set[str] = set()
        self.model, self.sees, self.name = model, sees, f"{model} at {self._shown}"
        self.retries, self.pause, self.timeout = retries, pause, timeout

    def __call__(
        self, messages: Sequence[Message], *, seed: int = 0, temperature: float = 0.0, max_tokens: int = 400
    ) -> str:
        """`max_tokens` is not sent: a reasoning model would spend them all before its answer."""
        settings = {"seed": seed, "temperature": temperature}
        body = {"model": self.model, "messages": [_as_json(message) for message in messages]}
        for attempt in range(self.retries + 1):
            pause = self.pause * 2**attempt
            sent = {name: value for name, value in settings.items() if name not in self._refused}
            try:
                return self._text_of(self._post(body | sent))
            except HTTPError as error:
                with error:
                    failure = f"HTTP {error.code}: {_explanation(error)}"
                if error.code == HTTPStatus.BAD_REQUEST and re.search("context.(length|size|window)", failure):
                    raise PromptTooLongError(f"{self._shown} failed: {failure}") from None
                unsupported = {name for name in sent if name in failure}
                if error.code == HTTPStatus.BAD_REQUEST and unsupported:
                    self._refused |= unsupported
                    continue
                if error.code in (HTTPStatus.UNAUTHORIZED, HTTPStatus.FORBIDDEN):
                    failure += f" (check {KEY_VARIABLE})"
                if error.code not in _PASSING:
                    break
                asked = error.headers.get("Retry-After", "")
                pause = float(asked) if asked.isdecimal() else pause
            except (OSError, HTTPException) as error:
                failure = str(getattr(error, "reason", error))
            if attempt < self.retries:
                time.sleep(min(pause, _LONGEST_PAUSE))
        raise ValueError(f"{self._shown} failed: {failure}")

    def _post(self, body: dict[str, Any]) -> bytes:
        headers = {"Content-Type": "application/json", "User-Agent": "motionupg"}
        if key := _key():
            headers["Authorization"] = f"Bearer {key}"
        with self._opener.open(Request(self._url, json.dumps(body).encode(), headers), timeout=self.timeout) as reply:
            return reply.read()

    def _text_of(self, reply: bytes) -> str:
        try:
            return _without_key(json.loads(reply)["choices"][0]["message"]["content"] or "").strip()
        except (ValueError, LookupError, TypeError, AttributeError):
            raise ValueError(f"{self._shown} did not answer with a chat completion; check the address") from None


def _key() -> str:
    key = os.environ.get(KEY_VARIABLE, "").strip()
    # http.client would refuse such a header with the key in its message.
    if not (key.isascii() and key.isprintable()):
        raise ValueError(f"{KEY_VARIABLE} holds a character that no key has")
    return key


def _without_key(text: str) -> str:
    # Local servers are given dummy keys such as "x" or "none", which are also words.
    return text.replace(key, "[key]") if len(key := _key()) >= 8 else text


def _explanation(error: HTTPError) -> str:
    return " ".join(_without_key(error.read().decode(errors="replace") or error.reason).split())[:300]


def _as_json(message: Message) -> dict[str, Any]:
    if message.picture is None:
        return {"role": message.role, "content": message.text}
    picture = {"url": f"data:image/png;base64,{base64.b64encode(message.picture).decode()}"}
    content = [{"type": "image_url", "image_url": picture}, {"type": "text", "text": message.text}]
    return {"role": message.role, "content": content}
