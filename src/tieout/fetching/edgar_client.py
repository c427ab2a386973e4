"""Requests that keep to the SEC's rules of fair access, and what its error pages mean."""

import re
import threading
import time
from http import HTTPStatus
from http.client import HTTPException, HTTPResponse
from typing import Any
from urllib.error import HTTPError
from urllib.parse import urlsplit
from urllib.request import HTTPRedirectHandler, Request, build_opener

from tieout.errors import InputError
from tieout.readers.files import unpack
from tieout.readers.limits import MAX_FILE_BYTES

PAUSE_SECONDS = 0.25
"""Between requests. The SEC allows ten a second, for all of a user's programs together."""

_ARCHIVES, _DATA = "https://www.sec.gov", "https://data.sec.gov"
_PATIENCE_SECONDS = 30
_OPENING = 8192
_MISSING = re.compile(rb"<Code>(?:AccessDenied|NoSuchKey)</Code>")
_NOTICE = re.compile(rb"<title>\s*SEC\.gov \|([^<]*)", re.IGNORECASE)
_TURN = threading.Lock()


class UnavailableError(InputError):
    """One thing cannot be had, and the rest may go on. Any other error stops all requests."""


class Edgar:
    def __init__(self, user_agent: str, address: str | None = None) -> None:
        """`address` stands in for both of the SEC's hosts."""
        if address and not re.match(r"https?://[^/\s]", address):
            raise InputError(f"{address} is not a web address. Start it with https://.")
        self._address = address and address.rstrip("/")
        self._headers = {"User-Agent": user_agent, "Accept-Encoding": "gzip"}
        self._opener = build_opener(_SameHostRedirects)

    def get(self, path: str, what: str) -> bytes:
        """`what` names the thing in messages."""
        host = self._address or (_DATA if path.startswith("/submissions/") else _ARCHIVES)
        try:
            with _TURN:
                time.sleep(PAUSE_SECONDS)
                status, content = self._exchange(host + path)
        except (HTTPException, OSError, ValueError) as error:
            reason = getattr(error, "reason", error)
            raise InputError(
                f"The connection to {host} failed ({reason}). Check the network, and fetch again."
            ) from error
        try:
            content = unpack(content, f"The reply for {what}")
        except InputError:
            # An error's status says enough without its page.
            if status == HTTPStatus.OK:
                raise
        _refuse_error_page(status, content[:_OPENING], what)
        return content

    def _exchange(self, url: str) -> tuple[int, bytes]:
        request = Request(url, headers=self._headers)
        try:
            reply: HTTPResponse = self._opener.open(request, timeout=_PATIENCE_SECONDS)
        except HTTPError as error:
            with error:
                return error.code, error.read(MAX_FILE_BYTES)
        with reply:
            content = reply.read(MAX_FILE_BYTES + 1)
            # Reading up to a limit does not notice a connection that closed early.
            if reply.length and len(content) <= MAX_FILE_BYTES:
                raise HTTPException("the reply was cut short")
            return reply.status, content


class _SameHostRedirects(HTTPRedirectHandler):
    """The user's name and address go to no other host."""

    def redirect_request(self, req: Request, *details: Any) -> Request | None:
        if urlsplit(details[-1])[:2] != urlsplit(req.full_url)[:2]:
            return None
        time.sleep(PAUSE_SECONDS)
        return super().redirect_request(req, *details)


def _refuse_error_page(status: int, opening: bytes, what: str) -> None:
    notice = _NOTICE.search(opening)
    title = notice[1].lower() if notice else b""
    if status == HTTPStatus.OK and not notice:
        return
    if b"undeclared" in title:
        raise InputError(
            "The SEC did not accept your name and email address. Give real ones with --identity."
        )
    # The archives answer 403 for a path that does not exist, and that is no block.
    if status == HTTPStatus.NOT_FOUND or _MISSING.search(opening):
        raise UnavailableError(f"EDGAR does not have {what}. Look for it on sec.gov.")
    if b"threshold" in title or status in (HTTPStatus.FORBIDDEN, HTTPStatus.TOO_MANY_REQUESTS):
        raise InputError(
            "The SEC has blocked this machine's requests. Wait ten minutes, since a request "
            "before then extends the block, and check that --identity has a real email address."
        )
    raise InputError(f"EDGAR is not serving {what} now (status {status}). Try again later.")
