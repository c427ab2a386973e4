"""What the page is told of where a figure or a quote stands."""

from collections.abc import Sequence

from tieout.answering.answer import Quote
from tieout.export.answer_notes import quote_place
from tieout.export.answer_records import Record, fact_record
from tieout.report.records import Fact, Location, Report, last_step
from tieout.web.histories import History
from tieout.web.text_marks import Span, cut

# A sheet may have thousands of rows, which no page could show at once.
_ROWS_AROUND, _COLUMNS_AROUND = 120, 30
_PARAGRAPHS_AROUND = 3


def fact_source(history: History, fact: Fact) -> Record:
    """The fact's table or sentence as it was read, and its page where the file is a PDF."""
    report, place = history.report, fact.location
    record = fact_record(fact, report)
    view = {
        "fact": record,
        "current": fact.id,
        "heading": last_step(record["source"]["heading"]) or record["source"]["report"],
        "place": ", ".join(filter(None, (place.file, record["source"]["place"]))),
        "page": _page(history, place, fact),
    }
    if place.table is not None:
        view["table"] = _table(history, place.table, place.row or 0, place.column or 0)
    elif place.sentence is not None:
        own = [f for f in history.facts.values() if f.location.sentence == place.sentence]
        marks = [(f.location.span, f.id) for f in own if f.location.span]
        view["prose"] = _prose(report, place, report.sentences[place.sentence].text, marks)
    return view


def quote_source(history: History, quote: Quote) -> Record:
    place = quote.location
    page = _page(history, place, None)
    if page and place.box:
        page["boxes"].append({"id": "quote", "box": place.box, "label": "The quote's paragraph"})
    return {
        "current": "quote",
        "heading": last_step(quote.section) or history.title,
        "place": quote_place(quote.to_dict() | {"section": ""}),
        "prose": _prose(history.report, place, quote.text, [((0, len(quote.text)), "quote")]),
        "page": page,
    }


def _prose(
    report: Report, place: Location, text: str, marks: Sequence[tuple[Span, str]]
) -> list[Record]:
    """The marked text among the paragraphs around it, or alone if no one paragraph holds it."""
    own = [each for each in report.paragraphs if each.location.file == place.file]
    holders = (at for at, p in enumerate(own) if p.location.page == place.page and text in p.text)
    if (at := next(holders, None)) is None:
        return [{"section": "", "parts": cut(text, marks)}]
    shift = own[at].text.find(text)
    moved = [((start + shift, end + shift), mark) for (start, end), mark in marks]
    return [
        {"section": last_step(own[n].section), "parts": cut(own[n].text, moved if n == at else ())}
        for n in range(max(at - _PARAGRAPHS_AROUND, 0), min(at + _PARAGRAPHS_AROUND + 1, len(own)))
    ]


def _table(history: History, index: int, row: int, column: int) -> Record:
    table = history.report.tables[index]
    rows = _window(row, _ROWS_AROUND, len(table.rows), always=table.header_rows)
    columns = _window(column, _COLUMNS_AROUND, len(table.rows[0]), always=1)
    facts: dict[tuple[int | None, int | None], list[str]] = {}
    for fact in history.facts.values():
        if fact.location.table == index:
            facts.setdefault((fact.location.row, fact.location.column), []).append(fact.id)
    return {
        "header_rows": table.header_rows,
        "is_partial": len(rows) < len(table.rows) or len(columns) < len(table.rows[0]),
        "rows": [
            [{"text": table.rows[r][c], "facts": facts.get((r, c), [])} for c in columns]
            for r in rows
        ],
    }


def _window(centre: int, reach: int, size: int, always: int) -> list[int]:
    return [*range(always), *range(max(centre - reach, always), min(centre + reach + 1, size))]


def _page(history: History, place: Location, chosen: Fact | None) -> Record | None:
    """A number that is not found among its page's characters has only its paragraph's box."""
    number = history.file_number(place)
    if not (place.page and (pdf := history.files[number].pdf)):
        return None
    from tieout.readers.pdf import page_size
    from tieout.readers.pdf.prose_boxes import prose_boxes

    facts = [
        fact
        for fact in history.facts.values()
        if (fact.location.page, fact.location.file) == (place.page, place.file)
    ]
    exact = prose_boxes(pdf, place.page, facts, history.report.sentences)
    boxes = [
        {
            "id": fact.id,
            "box": exact.get(fact.id, fact.location.box),
            "label": f"{fact.label}: {fact.printed}",
            "row": _row_of(history, fact),
        }
        for fact in facts
        if fact.location.box and (fact is chosen or fact.id in exact or not fact.location.span)
    ]
    width, height = page_size(pdf, place.page)
    return {"file": number, "number": place.page, "width": width, "height": height, "boxes": boxes}


def _row_of(history: History, fact: Fact) -> Record | None:
    place = fact.location
    if place.table is None or place.row is None:
        return None
    label = history.report.tables[place.table].rows[place.row][0]
    return {"key": f"{place.table}/{place.row}", "label": label}
