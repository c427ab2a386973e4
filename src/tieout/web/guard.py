"""Who may talk to the server, and how much they may say."""

import re
import secrets
from collections.abc import Awaitable, Callable

from fastapi import Request, Response
from fastapi.responses import JSONResponse, RedirectResponse

from tieout.readers.limits import MEGABYTE

UPLOAD_PATH = "/api/files"
MAX_UPLOAD_BYTES = 100 * MEGABYTE
_MAX_MESSAGE_BYTES = 64_000
_OWN_HOST = re.compile(r"(?:127\.0\.0\.1|localhost)(?::\d+)?")
_HEADERS = {
    "Content-Security-Policy": (
        "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; "
        "connect-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'; "
        "require-trusted-types-for 'script'"
    ),
    "Cache-Control": "no-store",
    "Cross-Origin-Opener-Policy": "same-origin",
    "Cross-Origin-Resource-Policy": "same-origin",
    # The address holds the token.
    "Referrer-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
}


def new_token() -> str:
    return secrets.token_hex(16)


async def guard(request: Request, proceed: Callable[[Request], Awaitable[Response]]) -> Response:
    response = (
        _take_token(request) or _stranger(request) or _oversized(request) or await proceed(request)
    )
    response.headers.update(_HEADERS)
    return response


def refusal(status: int, message: str) -> Response:
    return JSONResponse({"error": message}, status)


def _take_token(request: Request) -> Response | None:
    """Every path starts with the token, and the routes see only the rest.

    A cookie would not do: browsers send it to every port, and so to other accounts' servers.
    """
    token = request.app.state.token
    given, slash, rest = request.scope["path"].removeprefix("/").partition("/")
    if not secrets.compare_digest(given.encode(errors="replace"), token.encode()):
        return refusal(403, "This address lacks the token. Open the one that tieout serve printed.")
    request.scope["path"] = f"/{rest}"
    return None if slash else RedirectResponse(f"/{token}/")


def _stranger(request: Request) -> Response | None:
    host = request.headers.get("host", "")
    # Another site can point its own name at this machine, and so pass for the same origin.
    if not _OWN_HOST.fullmatch(host):
        return refusal(403, "This server answers only to 127.0.0.1 and localhost. Use one of them.")
    is_own_origin = request.headers.get("origin", f"http://{host}") == f"http://{host}"
    is_own_site = request.headers.get("sec-fetch-site", "none") in ("same-origin", "none")
    if request.scope["path"] != "/" and not (is_own_origin and is_own_site):
        return refusal(403, "Other sites may not use this server. Open its own page.")
    return None


def _oversized(request: Request) -> Response | None:
    """The stated length can be trusted: the HTTP server passes on no more than that."""
    if "transfer-encoding" in request.headers:
        return refusal(411, "The request does not state its length. Send Content-Length.")
    length = int(request.headers.get("content-length", 0))
    if request.scope["path"] != UPLOAD_PATH and length > _MAX_MESSAGE_BYTES:
        return refusal(413, "That is too long for a question. Shorten it.")
    if length > MAX_UPLOAD_BYTES:
        limit = MAX_UPLOAD_BYTES // MEGABYTE
        return refusal(413, f"Uploads may be up to {limit} MB. Give this file to `tieout serve`.")
    return None
