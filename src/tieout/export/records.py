"""An answer as plain data, with enough about its operands to cite them and redo the sum."""

from typing import Any

from tieout.answering.answer import Answer
from tieout.export.wording import heading_of, measure_of, place_of
from tieout.program.formula import formula, in_full
from tieout.report.records import Fact, Report

Record = dict[str, Any]


def answer_record(answer: Answer, report: Report) -> Record:
    """`Answer.to_dict()`, the `template` of its formula, and a `sources` entry for each operand."""
    sources = [source_record(fact, report) for fact in answer.operands]
    return answer.to_dict() | {"template": template(answer), "sources": sources}


def source_record(fact: Fact, report: Report) -> Record:
    return {
        "report": fact.location.file or report.name,
        "period": fact.period.describe() if fact.period else "period unknown",
        "measure": measure_of(fact),
        "place": place_of(fact),
        "heading": heading_of(fact, report),
    }


def template(answer: Answer) -> str | None:
    """The formula with each operand's position in its stead: `({0} - {1}) / {1}`."""
    fields = {fact.id: f"{{{at}}}" for at, fact in enumerate(answer.operands)}
    program = answer.program
    return program and formula(program, lambda fact: fields.get(fact.id) or in_full(fact))
