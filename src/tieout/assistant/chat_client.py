"""A client for any endpoint that speaks OpenAI's chat completions."""

import json
import os
import threading
import urllib.error
import urllib.request
from collections.abc import Sequence
from concurrent.futures import Future
from dataclasses import dataclass
from http.client import HTTPException
from typing import Any
from urllib.parse import SplitResult, urlsplit

from tieout.errors import InputError

Message = dict[str, Any]

_LARGEST_REPLY = 1 << 20
_PASSING = (408, 409, 429, 500, 502, 503, 504)
_THIS_MACHINE = ("localhost", "127.0.0.1", "::1")


class ChatError(Exception):
    """Completes "The endpoint ...". It never holds the reply, where some servers quote the key."""

    def __init__(self, failure: str, *, may_pass: bool = False, wait: int | None = None) -> None:
        super().__init__(failure)
        self.may_pass, self.wait = may_pass, wait


@dataclass(frozen=True, slots=True)
class ChatClient:
    url: str
    """The address that `/chat/completions` is added to."""
    model: str
    key_variable: str
    """The environment variable that holds the key, if one is needed."""

    def __post_init__(self) -> None:
        self._key()

    @property
    def host(self) -> str:
        return self._address().netloc

    def reply(self, messages: Sequence[Message], seconds: float, **fields: object) -> Message:
        """The model's next message. Raises ChatError, at the latest after so many seconds."""
        body = {"model": self.model, "messages": messages, **fields}
        address = self._address()
        url = address._replace(path=address.path.rstrip("/") + "/chat/completions").geturl()
        headers = {"Content-Type": "application/json"}
        if key := self._key():
            headers["Authorization"] = f"Bearer {key}"
        request = urllib.request.Request(url, json.dumps(body).encode(), headers)
        reply: Future[bytes] = Future()
        # A socket's timeout starts again with every byte, so it does not bound a slow reply.
        threading.Thread(target=self._send, args=(request, seconds, reply), daemon=True).start()
        try:
            return _message(reply.result(seconds))
        except TimeoutError:
            raise ChatError("took too long", may_pass=True) from None

    def _send(self, request: urllib.request.Request, seconds: float, reply: Future[bytes]) -> None:
        # What is meant for this machine must not leave it by way of a proxy.
        proxies = urllib.request.ProxyHandler({} if self._is_local() else None)
        opener = urllib.request.build_opener(proxies, _NoRedirects)
        try:
            with opener.open(request, timeout=seconds) as response:
                reply.set_result(response.read(_LARGEST_REPLY))
        except urllib.error.HTTPError as error:
            error.close()
            asked = error.headers.get("Retry-After", "")[:6]
            wait = int(asked) if asked.isdecimal() else None
            failure = f"answered with status {error.code}"
            reply.set_exception(ChatError(failure, may_pass=error.code in _PASSING, wait=wait))
        except TimeoutError as error:
            reply.set_exception(error)
        except (OSError, HTTPException, ValueError):
            reply.set_exception(ChatError("could not be reached", may_pass=True))

    def _address(self) -> SplitResult:
        try:
            address = urlsplit(self.url.strip())
            is_web = address.scheme in ("http", "https") and address.hostname and address.port != 0
        except ValueError:
            is_web = False
        if not is_web:
            raise InputError("The endpoint is not a web address. Give one like https://HOST/v1.")
        if "@" in address.netloc:
            raise InputError(f"The endpoint holds a login. Put the key in {self.key_variable}.")
        return address

    def _is_local(self) -> bool:
        return self._address().hostname in _THIS_MACHINE

    def _key(self) -> str:
        is_private = self._is_local() or self._address().scheme == "https"
        key = os.environ.get(self.key_variable, "").strip()
        if key and not is_private:
            raise InputError(f"http would expose the key. Use https, or unset {self.key_variable}.")
        if not (key.isascii() and key.isprintable()):
            raise InputError(f"{self.key_variable} holds more than a key. Set it to the key alone.")
        return key


class _NoRedirects(urllib.request.HTTPRedirectHandler):
    def redirect_request(self, *arguments: Any, **named: Any) -> None:
        return None


def _message(reply: bytes) -> Message:
    try:
        message: Message = json.loads(reply)["choices"][0]["message"]
        if isinstance(message.get("content"), str | None):
            return message
    except (ValueError, LookupError, TypeError, AttributeError, RecursionError):
        pass
    raise ChatError("did not reply with a chat completion")
