"""Routes that open, join and close files. None of them takes a path on disk."""

from importlib.resources import files

from fastapi import APIRouter, Request
from fastapi.concurrency import run_in_threadpool

from tieout.checking.passages import is_call
from tieout.export.answer_records import Record
from tieout.report.records import Report
from tieout.web.answer_views import turn_view
from tieout.web.call_views import call_view
from tieout.web.desk import Call, Entry
from tieout.web.guard import MAX_UPLOAD_BYTES, UPLOAD_PATH
from tieout.web.histories import Kind, is_prose
from tieout.web.route_parts import Ids, Number, OnDesk

router = APIRouter(prefix=UPLOAD_PATH)


@router.get("")
async def listing(desk: OnDesk) -> Record:
    """It takes no thread, since waiting questions may hold them all."""
    return {
        "files": [_summary(each) for each in list(desk.entries.values())],
        "closed": [_summary(each) for each in list(desk.closed.values())],
        "upload_limit": MAX_UPLOAD_BYTES,
        "notice": desk.assistant and desk.assistant.notice,
    }


@router.post("")
async def upload(desk: OnDesk, request: Request, name: str, kind: Kind | None = None) -> Record:
    return {"id": await run_in_threadpool(desk.open, await request.body(), name, kind)}


@router.post("/gather")
def gather(desk: OnDesk, ids: Ids) -> Record:
    """It follows the last of several uploads, so that their history is built only once."""
    homes, refusals = desk.gather(ids)
    return {"ids": homes, "refusals": refusals}


@router.post("/example")
def example(desk: OnDesk) -> Record:
    shipped = sorted((files("tieout.web") / "example").iterdir(), key=lambda file: file.name)
    opened = [desk.open(file.read_bytes(), file.name) for file in shipped]
    return {"id": opened[0]}


@router.get("/{entry_id}")
def detail(desk: OnDesk, entry_id: str, against: str | None = None) -> Record:
    entry = desk.entry(entry_id)
    if isinstance(entry, Call):
        return _summary(entry) | call_view(desk, entry, against)
    history, conversation = entry.history, entry.conversation
    return _summary(entry) | {
        "history": history.id,
        "is_prose": len(history.files) == 1 and is_prose(history.report),
        "turns": [turn_view(conversation, number) for number in range(len(conversation.turns))],
    }


@router.delete("/{entry_id}")
def close(desk: OnDesk, entry_id: str) -> None:
    desk.close(entry_id)


@router.post("/{entry_id}/reopen")
def reopen(desk: OnDesk, entry_id: str) -> Record:
    desk.reopen(entry_id)
    return {"id": entry_id}


@router.post("/{entry_id}/join")
def join(desk: OnDesk, entry_id: str, ids: Ids) -> Record:
    desk.join(entry_id, ids)
    return {"id": entry_id}


@router.post("/{entry_id}/separate")
def separate(desk: OnDesk, entry_id: str, number: Number) -> Record:
    return {"id": desk.separate(entry_id, number)}


@router.post("/{entry_id}/switch")
def switch(desk: OnDesk, entry_id: str) -> Record:
    return {"id": desk.switch(entry_id)}


def _summary(entry: Entry) -> Record:
    if isinstance(entry, Call):
        name = entry.transcript.name
        claims = _count(len(entry.arguments.claims), "claim")
        about = f"Call · {claims}" if is_call(entry.transcript) else "Draft"
        return {"id": entry.id, "kind": "call", "title": name, "name": name, "about": about}
    history = entry.history
    reports = [file.report for file in history.files]
    return {
        "id": entry.id,
        "kind": "report",
        "title": history.title,
        "name": reports[0].name if len(reports) == 1 else _count(len(reports), "file"),
        "period": history.report.period_name,
        "about": _about(history.report),
        "files": [{"name": each.name, "about": _about(each)} for each in reports],
    }


def _about(report: Report) -> str:
    return " · ".join(filter(None, (report.period_name, _count(len(report.facts), "figure"))))


def _count(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'s' * (number != 1)}"
