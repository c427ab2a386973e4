"""An answer as plain data, with enough about its operands to cite them and redo the sum."""

from typing import Any

from tieout.answering.answer import Answer
from tieout.export.citations import column_words, heading_of, measure_of, place_of
from tieout.financials.history import restatements
from tieout.program.formula import formula, in_full
from tieout.report.records import Fact, Report

Record = dict[str, Any]


def answer_json(answer: Answer, report: Report) -> Record:
    """What `tieout ask --json` gives."""
    restated = [each.to_dict() for each in restatements(report, answer.operands)]
    return answer.to_dict() | {"restated": restated}


def answer_record(answer: Answer, report: Report) -> Record:
    """`answer_json`, the `template` of its formula, and a `sources` entry for each operand."""
    sources = [source_record(fact, report) for fact in answer.operands]
    return answer_json(answer, report) | {"template": template(answer), "sources": sources}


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


def shown_answer(answer: Answer, report: Report) -> Record:
    """`answer_json`, with the `source` inside each fact, for a page or an assistant."""
    return answer_json(answer, report) | {
        "working": answer.working,
        "operands": [fact_record(fact, report) for fact in answer.operands],
        "nearest": [fact_record(fact, report) for fact in answer.nearest],
    }
