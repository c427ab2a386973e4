"""The server: its routes, its files, and what it says when something fails."""

from importlib.resources import files

from fastapi import FastAPI, Response
from fastapi.exceptions import RequestValidationError
from starlette.requests import ClientDisconnect

from tieout.errors import InputError
from tieout.text.characters import plain
from tieout.web import answer_routes, file_routes, history_routes
from tieout.web.desk import Desk
from tieout.web.guard import guard, refusal

ROUTERS = (file_routes.router, answer_routes.router, history_routes.router)

_MEDIA_TYPES = {
    "html": "text/html",
    "css": "text/css",
    "js": "text/javascript",
    "svg": "image/svg+xml",
}
_MALFORMED = "The request is malformed. Reload the page."
_BROKEN_OFF = "The upload was broken off. Send the file again."
_CRASHED = "tieout failed on this. The terminal where it runs has the details."


def create_app(desk: Desk, token: str) -> FastAPI:
    """It answers only under /TOKEN/."""
    app = FastAPI(openapi_url=None, redirect_slashes=False)
    app.state.desk, app.state.token = desk, token
    app.middleware("http")(guard)
    app.add_exception_handler(InputError, lambda _, error: refusal(400, plain(str(error))))
    app.add_exception_handler(RequestValidationError, lambda *_: refusal(422, _MALFORMED))
    app.add_exception_handler(ClientDisconnect, lambda *_: refusal(400, _BROKEN_OFF))
    app.add_exception_handler(Exception, lambda *_: refusal(500, _CRASHED))
    for router in ROUTERS:
        app.include_router(router)
    assets = {file.name: file for file in (files("tieout.web") / "static").iterdir()}

    @app.get("/")
    @app.get("/{name}")
    def asset(name: str = "index.html") -> Response:
        media_type = _MEDIA_TYPES.get(name.rpartition(".")[2])
        if name not in assets or not media_type:
            return refusal(404, "There is no such page. Open the printed address.")
        return Response(assets[name].read_bytes(), media_type=media_type)

    return app
