"""Answers laid out for a terminal."""

from collections.abc import Sequence

from tieout.answering.answer import Answer
from tieout.cli.listing import aligned
from tieout.export.citations import column_words, heading_of, measure_of, place_of, shortened
from tieout.financials.history import Restatement, restatements
from tieout.report.records import Fact, Report
from tieout.text.characters import plain

_TITLE_WIDTH = 44


def answer_view(answer: Answer, report: Report) -> str:
    if answer.value is None:
        nearest = ["Nearest, but not the answer:", *operand_lines(answer.nearest, report)]
        return "\n".join([plain(f"No answer. {answer.reason}"), *(nearest * bool(answer.nearest))])
    is_lookup = answer.program is not None and answer.program.steps[-1].operator == "lookup"
    notes = (
        *map(_restated, restatements(report, answer.operands)),
        answer.definition,
        f"confidence {min(answer.confidence, 0.99):.0%}",
    )
    return "\n".join(
        [
            answer.text if is_lookup else f"{answer.text}   {answer.working}",
            *operand_lines(answer.operands, report),
            *(f"  {plain(note)}" for note in notes if note),
        ]
    )


def operand_lines(facts: Sequence[Fact], report: Report) -> list[str]:
    rows = [
        (
            fact.printed,
            shortened(" | ".join(filter(None, (fact.label, column_words(fact))))),
            fact.period.describe() if fact.period else "period unknown",
            measure_of(fact),
            ", ".join(filter(None, (fact.location.file, place_of(fact)))),
            shortened(heading_of(fact, report), _TITLE_WIDTH),
        )
        for fact in facts
    ]
    return [f"  {line}" for line in aligned(rows, right={0})]


def _restated(restatement: Restatement) -> str:
    old, new = restatement.earlier, restatement.later
    was = f"{old.printed} ({measure_of(old)})" if old.scale != new.scale else old.printed
    return f"restated: {new.printed} was {was} in {old.location.file}"
