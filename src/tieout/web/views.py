"""What the page is told. Everything is data: no markup is made here, or passed on."""

from collections.abc import Iterator, Sequence
from dataclasses import asdict

from tieout.answering.answer import Answer
from tieout.checking.results import Statement, overall
from tieout.export.answer_records import Record, fact_record, shown_answer, template
from tieout.report.records import Fact, Report
from tieout.report.transcript import Utterance
from tieout.web.desk import Desk, OpenCall, OpenReport

# A sheet may have thousands of rows, which no page could show at once.
_ROWS_AROUND, _COLUMNS_AROUND = 120, 30


def summary(file_id: str, file: OpenReport | OpenCall) -> Record:
    if isinstance(file, OpenCall):
        about = f"Call · {len(file.arguments.claims):,} claims"
        return {"id": file_id, "kind": "call", "title": file.transcript.name, "about": about}
    report = file.report
    return {
        "id": file_id,
        "kind": "report",
        "title": report.company or report.name,
        "name": report.name,
        "about": " · ".join(filter(None, (report.period_name, f"{len(report.facts):,} figures"))),
    }


def detail(desk: Desk, file_id: str) -> Record:
    file = desk.file(file_id)
    if isinstance(file, OpenCall):
        return summary(file_id, file) | _call(file, desk)
    turns = [turn_view(file, number) for number in range(len(file.turns))]
    return summary(file_id, file) | {"turns": turns}


def turn_view(file: OpenReport, number: int) -> Record:
    turn = file.turn(number)
    given = turn.given.text if turn.is_edited else None
    return _answer(turn.current, file.report) | {"number": number, "before_edits": given}


def _answer(answer: Answer, report: Report) -> Record:
    asked = {"question": answer.question.text, "template": template(answer)}
    return shown_answer(answer, report) | asked


def source_view(file: OpenReport, fact: Fact) -> Record:
    """The fact's table or sentence as it was read, and its page where the file is a PDF."""
    report, place = file.report, fact.location
    view = {"fact": fact_record(fact, report)}
    if place.table is not None:
        view["table"] = _table(report, place.table, place.row or 0, place.column or 0)
    elif place.sentence is not None:
        own = [f for f in report.facts if f.location.sentence == place.sentence]
        marks = [(f.location.span, f.id) for f in own if f.location.span]
        view["sentence"] = {"parts": list(_parts(report.sentences[place.sentence].text, marks))}
    if file.pdf and place.page:
        view["page"] = _page(report, file.pdf, place.page, fact)
    return view


def _table(report: Report, index: int, row: int, column: int) -> Record:
    table = report.tables[index]
    rows = _window(row, _ROWS_AROUND, len(table.rows), always=table.header_rows)
    columns = _window(column, _COLUMNS_AROUND, len(table.rows[0]), always=1)
    facts: dict[tuple[int | None, int | None], list[str]] = {}
    for fact in report.facts:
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


def _page(report: Report, pdf: bytes, number: int, chosen: Fact) -> Record:
    """Numbers in prose share the box of their paragraph, so only the chosen one gets it."""
    from tieout.readers.pdf import page_size

    width, height = page_size(pdf, number)
    boxes = [
        {"id": fact.id, "box": fact.location.box, "label": f"{fact.label}: {fact.printed}"}
        for fact in report.facts
        if fact.location.page == number and fact.location.box
        if fact is chosen or fact.location.span is None
    ]
    return {"number": number, "width": width, "height": height, "boxes": boxes}


def _call(call: OpenCall, desk: Desk) -> Record:
    checked, found = call.checked, call.arguments
    statements = checked.check.statements if checked else ()
    numbered: dict[int, list[tuple[int, Statement]]] = {}
    for number, statement in enumerate(statements):
        numbered.setdefault(statement.start, []).append((number, statement))

    def sentence(spoken: Utterance) -> Record:
        marks = [(each.span, number) for number, each in numbered.get(spoken.start, ())]
        return {"start": spoken.start, "end": spoken.end, "parts": list(_parts(spoken.text, marks))}

    view: Record = {
        "speakers_labelled": found.speakers_labelled,
        "turns": [
            {
                "speaker": turn.speaker,
                "title": turn.title,
                "side": turn.side,
                "paragraphs": [list(map(sentence, paragraph)) for paragraph in turn.paragraphs],
            }
            for turn in call.transcript.turns
        ],
        "units": [
            asdict(unit)
            | {"verdict": checked and overall(checked.check.within(unit.start, unit.end))}
            for unit in found.units
        ],
        "links": [asdict(link) for link in found.links],
    }
    if checked:
        report = desk.report(checked.report_id).report
        view["check"] = {
            "report": checked.report_id,
            "counts": checked.check.counts,
            "warning": checked.check.warning,
            "statements": [_statement(each, report) for each in statements],
        }
    return view


def _statement(statement: Statement, report: Report) -> Record:
    return statement.to_dict(lambda answer: _answer(answer, report))


def _parts(text: str, marks: Sequence[tuple[tuple[int, int], str | int]]) -> Iterator[Record]:
    """The text cut at its marks. JavaScript would count offsets differently."""
    at = 0
    for (start, end), mark in sorted(marks, key=lambda pair: pair[0]):
        if start >= at:
            yield {"text": text[at:start]}
            yield {"text": text[start:end], "mark": mark}
            at = end
    yield {"text": text[at:]}
