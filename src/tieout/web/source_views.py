"""What the page is told of where a figure or a quote stands."""

from itertools import takewhile

from tieout.answering.answer import Quote
from tieout.export.answer_records import Record, fact_record
from tieout.report.records import Fact, Location
from tieout.web.histories import History
from tieout.web.text_marks import cut

# A sheet may have thousands of rows, which no page could show at once.
_ROWS_AROUND, _COLUMNS_AROUND = 120, 30
_PARAGRAPHS_AROUND = 2


def fact_source(history: History, fact: Fact) -> Record:
    """The fact's table or sentence as it was read, and its page where the file is a PDF."""
    report, place = history.report, fact.location
    record = fact_record(fact, report)
    view = {
        "fact": record,
        "current": fact.id,
        "heading": record["source"]["heading"] or record["source"]["report"],
        "place": ", ".join(filter(None, (place.file, record["source"]["place"]))),
        "page": _page(history, place, fact),
    }
    if place.table is not None:
        view["table"] = _table(history, place.table, place.row or 0, place.column or 0)
    elif place.sentence is not None:
        own = [f for f in history.facts.values() if f.location.sentence == place.sentence]
        marks = [(f.location.span, f.id) for f in own if f.location.span]
        view["prose"] = [cut(report.sentences[place.sentence].text, marks)]
    return view


def quote_source(history: History, quote: Quote) -> Record:
    """The quote among the paragraphs of its section."""
    paragraphs, place = history.report.paragraphs, quote.location
    # A quote may run on into the next paragraph.
    opening = quote.text[: next((at for at, c in enumerate(quote.text) if c == "\n"), 60)][:60]
    holders = (
        at for at, each in enumerate(paragraphs) if each.location == place and opening in each.text
    )
    texts = [quote.text]
    if (at := next(holders, None)) is not None:
        before, after = (
            [each.text for each in takewhile(lambda each: each.section == quote.section, side)]
            for side in (paragraphs[:at][::-1][:_PARAGRAPHS_AROUND], paragraphs[at:][:4])
        )
        texts = [*before[::-1], *after]
    whole = "\n".join(texts)
    start = whole.replace("\n", " ").find(quote.text.replace("\n", " "))
    span = (start, start + len(quote.text)) if start >= 0 else _opening_span(whole, opening)
    page = _page(history, place, None)
    if page and place.box:
        page["boxes"].append({"id": "quote", "box": place.box, "label": "The quote's paragraph"})
    return {
        "current": "quote",
        "heading": quote.section or history.title,
        "place": ", ".join(
            filter(None, (place.file, f"page {place.page}" if place.page else None))
        ),
        "prose": [cut(whole, [(span, "quote")])],
        "page": page,
    }


def _opening_span(whole: str, opening: str) -> tuple[int, int]:
    start = whole.find(opening)
    return start, f"{whole}\n".find("\n", start)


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
