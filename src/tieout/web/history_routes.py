"""Routes that read a history: its figures, pages, statements and footing."""

from dataclasses import replace
from typing import Annotated

from fastapi import APIRouter, Depends, Query, Response

from tieout.errors import InputError
from tieout.export.answer_records import Record, fact_record
from tieout.export.footing_workbook import footing_workbook
from tieout.export.statements_workbook import statements_workbook
from tieout.financials.statement_grids import By
from tieout.web.answer_views import answer_view
from tieout.web.histories import History, found, nth
from tieout.web.route_parts import OnDesk, workbook_reply
from tieout.web.source_views import fact_source
from tieout.web.statement_views import footing_view, grid_view

_FACTS_SHOWN = 60


async def _history(desk: OnDesk, history_id: str) -> History:
    return desk.history(history_id)


Opened = Annotated[History, Depends(_history)]
router = APIRouter(prefix="/api/histories/{history_id}")


@router.get("/search")
def search(history: Opened, words: Annotated[str, Query(max_length=200)]) -> Record:
    hits = history.document.search(words, limit=_FACTS_SHOWN)
    facts = [fact_record(fact, history.report) for fact in hits.facts or hits.near]
    return {"facts": facts, "more": hits.more, "is_near": not hits.facts}


@router.get("/opening")
def opening(history: Opened) -> Record:
    """What to show before anything is asked: the income statement, or else the first table."""
    lines = history.document.financials.statements.get("income")
    facts = [lines[0].first] if lines else history.report.facts
    return fact_source(history, min(facts, key=lambda fact: fact.location.table is None))


@router.get("/facts/{fact_id}")
def source(history: Opened, fact_id: str) -> Record:
    return fact_source(history, history.fact(fact_id))


@router.get("/pages/{file}/{number}")
def page(history: Opened, file: int, number: int) -> Response:
    from tieout.readers.pdf import render_page

    if not (pdf := nth(history.files, file).pdf):
        raise InputError("Only a PDF has pictures of its pages. Look at the table instead.")
    return Response(render_page(pdf, number), media_type="image/png")


@router.get("/statements")
def statements(history: Opened, by: By | None = None, standard: bool = False) -> Record:
    """A report without statements, or without whole quarters, is no failure."""
    try:
        return {"grids": [grid_view(grid) for grid in history.grids(by, standard)]}
    except InputError as error:
        return {"grids": [], "reason": str(error)}


@router.get("/statements/{grid}/{row}/{column}")
def cell(
    history: Opened, grid: int, row: int, column: int, by: By | None = None, standard: bool = False
) -> Record:
    table = nth(history.grids(by, standard), grid)
    line, period = nth(table.rows, row), nth(list(table.periods), column)
    answer = history.document.calculate(found(line.values.get(period)).program)
    if line.unit == "ratio":
        answer = replace(answer, unit="ratio")
    return answer_view(answer, history) | {"question": f"{line.label}, {table.periods[period]}"}


@router.get("/statements.xlsx")
def statements_export(history: Opened, by: By | None = None, standard: bool = False) -> Response:
    grids = history.grids(by or "all", standard)
    return workbook_reply(statements_workbook(history.document.financials, grids))


@router.get("/footing")
def footing(history: Opened) -> Record:
    return footing_view(history.footing)


@router.get("/footing.xlsx")
def footing_export(history: Opened) -> Response:
    return workbook_reply(footing_workbook(history.footing))
