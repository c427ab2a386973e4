"""Answers laid out for a terminal."""

from collections.abc import Iterator, Sequence
from textwrap import wrap

from tieout.answering.answer import Answer
from tieout.cli.listing import aligned
from tieout.export.answer_notes import assistant_note, quote_place, split_notes
from tieout.export.citations import column_words, heading_of, measure_of, place_of, shortened
from tieout.financials.history import Restatement, restatements
from tieout.report.records import Fact, Report
from tieout.text.characters import plain

_TITLE_WIDTH, _NAME_WIDTH, _QUOTE_WIDTH = 44, 40, 96


def answer_view(answer: Answer, report: Report) -> str:
    lines = _whole(answer, report)
    if answer.alternatives:
        lines.append("Possible, but not sure:" if answer.is_declined else "Or you may mean:")
    for number, other in enumerate(answer.alternatives, 1):
        first, *rest = _whole(other, report)
        lines += [f"  [{number}] {first}", *(f"    {line}" for line in rest)]
    return "\n".join(lines)


def operand_lines(facts: Sequence[Fact], report: Report) -> list[str]:
    return _indented(aligned([_citation(fact, report) for fact in facts], right={0}))


def _whole(answer: Answer, report: Report) -> list[str]:
    if answer.is_declined:
        lines = [plain(f"No answer. {answer.reason}"), *_indented(_notes(answer, report))]
        if answer.nearest and not answer.alternatives:
            lines += ["Nearest, but not the answer:", *operand_lines(answer.nearest, report)]
        return lines
    if answer.quotes:
        lines = list(_quote_lines(answer))
    elif answer.items:
        lines = _item_lines(answer, report)
    else:
        first = f"{answer.text}   {_working(answer)}".rstrip()
        lines = [first, *operand_lines(answer.operands, report)]
    return [*lines, *_indented(_notes(answer, report))]


def _item_lines(answer: Answer, report: Report) -> list[str]:
    """The values in one table, and below it the cells of each."""
    is_ranking = answer.value is not None
    values, cells = [], []
    for place, item in enumerate(answer.items, 1):
        name = f"{place}. " * is_ranking + shortened(item.name or "", _NAME_WIDTH)
        values.append((name, item.text, item.reason or _working(item)))
        for at, fact in enumerate(item.operands):
            cells.append(("" if at else name, *_citation(fact, report)))
    return [*aligned(values, right={1}), "", *_indented(aligned(cells, right={1}))]


def _quote_lines(answer: Answer) -> Iterator[str]:
    for quote in answer.quotes:
        yield from wrap(plain(f'"{quote.text}"'), _QUOTE_WIDTH)
        yield f"  {plain(shortened(quote_place(quote.to_dict()), _QUOTE_WIDTH))}"
        yield ""


def _notes(answer: Answer, report: Report) -> list[str]:
    values = answer.items or (answer,)
    facts = [fact for each in values for fact in each.operands]
    sure = None if answer.is_declined else f"confidence {min(answer.confidence, 0.99):.0%}"
    notes = (
        answer.reading and f"read as: {answer.reading}",
        *map(_restated, restatements(report, facts)),
        *(note for each in values for note in split_notes(each, report)),
        *(each.definition for each in values),
        assistant_note(answer.assistant) or sure,
    )
    return [plain(note) for note in dict.fromkeys(notes) if note]


def _working(answer: Answer) -> str:
    """A figure that is simply looked up has none."""
    is_lookup = answer.program is None or answer.program.steps[-1].operator == "lookup"
    return "" if is_lookup else answer.working or ""


def _citation(fact: Fact, report: Report) -> tuple[str, ...]:
    return (
        fact.printed,
        shortened(" | ".join(filter(None, (fact.label, column_words(fact))))),
        fact.period.describe() if fact.period else "period unknown",
        measure_of(fact),
        ", ".join(filter(None, (fact.location.file, place_of(fact)))),
        shortened(heading_of(fact, report), _TITLE_WIDTH),
    )


def _indented(lines: Sequence[str]) -> list[str]:
    return [f"  {line}" for line in lines]


def _restated(restatement: Restatement) -> str:
    old, new = restatement.earlier, restatement.later
    was = f"{old.printed} ({measure_of(old)})" if old.scale != new.scale else old.printed
    return f"restated: {new.printed} was {was} in {old.location.file}"
