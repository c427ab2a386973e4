"""Routes that ask, change an answer, check a call, and export the results."""

from typing import Annotated

from fastapi import APIRouter, Body, Response

from tieout.errors import InputError
from tieout.export.answer_entries import answer_entries, check_entries
from tieout.export.answer_records import Record
from tieout.export.answer_workbook import workbook_bytes
from tieout.export.marked_copy import marked_copy, word_bytes
from tieout.text.characters import plain
from tieout.web.answer_views import turn_view
from tieout.web.guard import UPLOAD_PATH
from tieout.web.histories import found, nth
from tieout.web.route_parts import Number, OnDesk, Text, workbook_reply
from tieout.web.source_views import quote_source

router = APIRouter(prefix=UPLOAD_PATH + "/{entry_id}")


@router.post("/turns")
def ask(
    desk: OnDesk, entry_id: str, question: Text, after: Annotated[int | None, Body()] = None
) -> Record:
    company = desk.company(entry_id)
    number = company.conversation.ask(company.history, plain(question), after)
    return turn_view(company.conversation, number)


@router.post("/turns/{number}/swap")
def swap(desk: OnDesk, entry_id: str, number: int, place: Number, fact: Text) -> Record:
    conversation = desk.company(entry_id).conversation
    nth(conversation.turns, number).swap(place, fact)
    return turn_view(conversation, number)


@router.post("/turns/{number}/fact")
def take_fact(desk: OnDesk, entry_id: str, number: int, fact: Text) -> Record:
    conversation = desk.company(entry_id).conversation
    nth(conversation.turns, number).take_fact(fact)
    return turn_view(conversation, number)


@router.post("/turns/{number}/alternative")
def take_alternative(desk: OnDesk, entry_id: str, number: int, alternative: Number) -> Record:
    conversation = desk.company(entry_id).conversation
    nth(conversation.turns, number).take_alternative(alternative)
    return turn_view(conversation, number)


@router.post("/turns/{number}/undo")
def undo(desk: OnDesk, entry_id: str, number: int) -> Record:
    conversation = desk.company(entry_id).conversation
    nth(conversation.turns, number).undo()
    return turn_view(conversation, number)


@router.get("/turns/{number}/quotes/{quote}")
def quote(desk: OnDesk, entry_id: str, number: int, quote: int) -> Record:
    turn = nth(desk.company(entry_id).conversation.turns, number)
    return quote_source(turn.history, nth(turn.answer.quotes, quote))


@router.get("/answers.xlsx")
def answers(desk: OnDesk, entry_id: str) -> Response:
    turns = desk.company(entry_id).conversation.turns
    entries = [each for t in turns for each in answer_entries([t.answer], t.history.report)]
    if not entries:
        raise InputError("There is nothing to export yet. Ask a question first.")
    return workbook_reply(workbook_bytes(entries))


@router.post("/checks/{company_id}")
def check(desk: OnDesk, entry_id: str, company_id: str) -> None:
    desk.check(entry_id, company_id)


@router.get("/checks/{company_id}/verdicts.xlsx")
def verdicts(desk: OnDesk, entry_id: str, company_id: str) -> Response:
    checked = found(desk.call(entry_id).checks.get(company_id))
    if not (entries := list(check_entries(checked.check, checked.history.report))):
        raise InputError("The text states no figures, so there is nothing to export.")
    return workbook_reply(workbook_bytes(entries))


@router.get("/checks/{company_id}/copy")
def copy(desk: OnDesk, entry_id: str, company_id: str) -> Response:
    call = desk.call(entry_id)
    checked, word = found(call.checks.get(company_id)), word_bytes(call.data, call.transcript.name)
    content = marked_copy(call.transcript, checked.check, checked.history.report, word)
    return Response(content, media_type="application/octet-stream")
