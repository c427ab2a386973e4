"""An answer as plain data, with enough about its operands to cite them and redo the sum."""

from collections.abc import Callable
from typing import Any

from tieout.answering.answer import Answer
from tieout.export.answer_notes import answer_period, split_notes
from tieout.export.citations import column_words, heading_of, measure_of, place_of
from tieout.financials.history import restatements
from tieout.program.formula import formula, in_full
from tieout.report.records import Fact, Report

Record = dict[str, Any]


def answer_json(answer: Answer, report: Report) -> Record:
    """What `tieout ask --json` gives."""
    return _throughout(answer, report, lambda each: {})


def answer_record(answer: Answer, report: Report) -> Record:
    """`answer_json`, with what a spreadsheet needs to cite each value and to redo its sum."""

    def more(each: Answer) -> Record:
        sources = [source_record(fact, report) for fact in each.operands]
        return {"template": template(each), "sources": sources} | answer_period(each, report)

    return _throughout(answer, report, more)


def shown_answer(answer: Answer, report: Report) -> Record:
    """`answer_json`, with the `source` inside each fact, for a page or an assistant."""

    def more(each: Answer) -> Record:
        return {
            "working": each.working,
            "operands": [fact_record(fact, report) for fact in each.operands],
            "nearest": [fact_record(fact, report) for fact in each.nearest],
        }

    return _throughout(answer, report, more)


def _throughout(answer: Answer, report: Report, more: Callable[[Answer], Record]) -> Record:
    """Items and alternatives are answers too, and get the same fields."""
    common = {
        "restated": [each.to_dict() for each in restatements(report, answer.operands)],
        "splits": split_notes(answer, report),
        "items": [_throughout(each, report, more) for each in answer.items],
        "alternatives": [_throughout(each, report, more) for each in answer.alternatives],
    }
    return answer.to_dict() | common | more(answer)


def source_record(fact: Fact, report: Report) -> Record:
    return {
        "report": fact.location.file or report.name,
        "period": fact.period.describe() if fact.period else "period unknown",
        "column": column_words(fact),
        "measure": measure_of(fact),
        "place": place_of(fact),
        "heading": heading_of(fact, report),
    }


def template(answer: Answer) -> str | None:
    """The formula with each operand's position in its stead: `({0} - {1}) / {1}`."""
    fields = {fact.id: f"{{{at}}}" for at, fact in enumerate(answer.operands)}
    if answer.program is None:
        return None
    return formula(answer.program, lambda fact: fields.get(fact.id) or in_full(fact))


def fact_record(fact: Fact, report: Report) -> Record:
    """`Fact.to_dict()`, with its `source` in words."""
    return fact.to_dict() | {"source": source_record(fact, report)}


def is_declined(record: Record) -> bool:
    """Records of version 0.1.0 have neither items nor quotes."""
    return record["answer"] is None and not record.get("items") and not record.get("quotes")
