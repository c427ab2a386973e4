"""The server's routes. None of them takes a path on disk."""

from importlib.resources import files
from typing import Annotated

from fastapi import APIRouter, Body, Depends, FastAPI, Query, Request, Response
from fastapi.concurrency import run_in_threadpool
from fastapi.exceptions import RequestValidationError
from starlette.requests import ClientDisconnect

from tieout.errors import InputError
from tieout.export.answer_entries import Entry, answer_entries, check_entries
from tieout.export.answer_records import Record, fact_record
from tieout.export.answer_workbook import workbook_bytes
from tieout.text.characters import plain
from tieout.web import views
from tieout.web.desk import Desk, Kind, OpenCall
from tieout.web.guard import MAX_UPLOAD_BYTES, UPLOAD_PATH, guard, refusal

_FACTS_SHOWN = 60
_XLSX = "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet"
_MEDIA_TYPES = {
    "html": "text/html",
    "css": "text/css",
    "js": "text/javascript",
    "svg": "image/svg+xml",
}
_MALFORMED = "The request is malformed. Reload the page."
_BROKEN_OFF = "The upload was broken off. Send the file again."
_CRASHED = "tieout failed on this. The terminal where it runs has the details."


async def _desk(request: Request) -> Desk:
    desk: Desk = request.app.state.desk
    return desk


OnDesk = Annotated[Desk, Depends(_desk)]
Text = Annotated[str, Body(embed=True)]
api = APIRouter(prefix=UPLOAD_PATH)


def create_app(desk: Desk, token: str) -> FastAPI:
    """It answers only under /TOKEN/."""
    app = FastAPI(openapi_url=None, redirect_slashes=False)
    app.state.desk, app.state.token = desk, token
    app.middleware("http")(guard)
    app.add_exception_handler(InputError, lambda _, error: refusal(400, plain(str(error))))
    app.add_exception_handler(RequestValidationError, lambda *_: refusal(422, _MALFORMED))
    app.add_exception_handler(ClientDisconnect, lambda *_: refusal(400, _BROKEN_OFF))
    app.add_exception_handler(Exception, lambda *_: refusal(500, _CRASHED))
    app.include_router(api)
    assets = {file.name: file for file in (files("tieout.web") / "static").iterdir()}

    @app.get("/")
    @app.get("/{name}")
    def asset(name: str = "index.html") -> Response:
        media_type = _MEDIA_TYPES.get(name.rpartition(".")[2])
        if name not in assets or not media_type:
            return refusal(404, "There is no such page. Open the printed address.")
        return Response(assets[name].read_bytes(), media_type=media_type)

    return app


@api.get("")
async def listing(desk: OnDesk) -> Record:
    """It takes no thread, since waiting questions may hold them all."""
    summaries = [views.summary(*each) for each in list(desk.files.items())]
    return {"files": summaries, "upload_limit": MAX_UPLOAD_BYTES}


@api.post("")
async def upload(desk: OnDesk, request: Request, name: str, kind: Kind | None = None) -> Record:
    return {"id": await run_in_threadpool(desk.open, await request.body(), name, kind)}


@api.get("/{file_id}")
def detail(desk: OnDesk, file_id: str) -> Record:
    return views.detail(desk, file_id)


@api.delete("/{file_id}")
def close(desk: OnDesk, file_id: str) -> None:
    desk.close(file_id)


@api.post("/{file_id}/turns")
def ask(
    desk: OnDesk, file_id: str, question: Text, after: Annotated[int | None, Body()] = None
) -> Record:
    file = desk.report(file_id)
    return views.turn_view(file, file.ask(plain(question), after))


@api.post("/{file_id}/turns/{number}/swaps")
def swap(desk: OnDesk, file_id: str, number: int, old: Text, new: Text) -> Record:
    file = desk.report(file_id)
    file.swap(number, old, new)
    return views.turn_view(file, number)


@api.delete("/{file_id}/turns/{number}/swaps")
def restore(desk: OnDesk, file_id: str, number: int) -> Record:
    file = desk.report(file_id)
    file.restore(number)
    return views.turn_view(file, number)


@api.get("/{file_id}/facts")
def facts(desk: OnDesk, file_id: str, words: Annotated[str, Query(max_length=200)] = "") -> Record:
    document = desk.report(file_id).document
    report, found = document.report, list(document.search(words).facts)
    if not words.strip():
        found.sort(key=lambda fact: fact.location.table is None)
    return {"total": len(found), "facts": [fact_record(f, report) for f in found[:_FACTS_SHOWN]]}


@api.get("/{file_id}/facts/{fact_id}")
def source(desk: OnDesk, file_id: str, fact_id: str) -> Record:
    file = desk.report(file_id)
    return views.source_view(file, file.fact(fact_id))


@api.get("/{file_id}/pages/{number}")
def page(desk: OnDesk, file_id: str, number: int) -> Response:
    from tieout.readers.pdf import render_page

    if not (pdf := desk.report(file_id).pdf):
        raise InputError("Only a PDF has pictures of its pages. Look at the table instead.")
    return Response(render_page(pdf, number), media_type="image/png")


@api.post("/{file_id}/check")
def check(desk: OnDesk, file_id: str, report: Text) -> Record:
    desk.check(file_id, report)
    return views.detail(desk, file_id)


@api.get("/{file_id}/workbook")
def workbook(desk: OnDesk, file_id: str) -> Response:
    if not (entries := _entries(desk, file_id)):
        raise InputError("There is nothing to export yet. Ask a question, or check a call.")
    return Response(workbook_bytes(entries), media_type=_XLSX)


def _entries(desk: Desk, file_id: str) -> list[Entry]:
    file = desk.file(file_id)
    if not isinstance(file, OpenCall):
        return list(answer_entries((turn.current for turn in file.turns), file.report))
    if checked := file.checked:
        return list(check_entries(checked.check, desk.report(checked.report_id).report))
    return []
