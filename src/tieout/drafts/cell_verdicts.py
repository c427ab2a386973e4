"""The verdict on each figure in a draft's tables."""

import math
import re
from collections.abc import Callable, Iterator
from dataclasses import replace
from itertools import groupby

from tieout.answering.answer import Answer
from tieout.answering.question import Question
from tieout.checking.results import Statement
from tieout.checking.rounding import allowance, play_of
from tieout.drafts.cell_queries import StatedCell, stated_cells
from tieout.drafts.report_cells import ReportCells
from tieout.drafts.row_doubts import Judged, as_a_row
from tieout.errors import InputError
from tieout.program.execute import ProgramError
from tieout.program.language import Figure, flatten
from tieout.questions.query import Phrase, Query
from tieout.report.records import Report, last_step
from tieout.report.transcript import MARKUP, Transcript
from tieout.text.glossary import keywords
from tieout.text.numbers import Number
from tieout.text.period_parser import without_periods

MAX_CELLS = 3000
_SCALES = (1.0, 1e3, 1e6, 1e9)
_SURE = 0.95
_SIGNED = re.compile(
    r"^(?!.*\b(?:tax|taxes|expenses?|costs?)$)"
    r"(?=.*\b(?:income|profit|earnings|eps|ebit\w*|margin|cash flow|equity)\b)",
    re.IGNORECASE,
)
_VAGUE = [set(keywords(label)) for label in ("other", "other, net", "total", "all other", "net")]
_UNSURE = "The report has no line that is surely this one."


def check_tables(
    draft: Transcript, report: Report, evaluate: Callable[[Query], Answer]
) -> Iterator[Statement]:
    """The words of a cell choose the report's figure. Its value can only spare it a verdict."""
    cells = list(stated_cells(draft, report))
    if not cells:
        return
    printed = ReportCells(report)
    copied = [_as_copied(cell, printed) for cell in cells]
    if sum(bool(x.query) for x, y in zip(cells, copied, strict=True) if not y) > MAX_CELLS:
        limit = f"{MAX_CELLS:,} figures in tables"
        raise InputError(f"{draft.name} has over {limit}. Check it in parts.")
    text = draft.visible or draft.text
    judged = (y or _as_meant(x, printed, evaluate) for x, y in zip(cells, copied, strict=True))
    for _, row in groupby(judged, lambda each: each.cell.row):
        yield from (_statement(each, text) for each in as_a_row(list(row)))


def _statement(found: Judged, text: str) -> Statement:
    (start, end), (first, last) = found.cell.row, found.cell.place
    lead, figure = (_shown(text[a:b]) for a, b in ((start, first), (first, last)))
    return Statement(
        start,
        end,
        _shown(text[start:end]),
        (len(lead), len(lead) + len(figure)),
        None,
        found.stated,
        found.answer.unit or found.cell.number.unit,
        found.verdict,
        found.answer,
    )


def _as_copied(cell: StatedCell, printed: ReportCells) -> Judged | None:
    """A cell that the report prints with the same label, head and value."""
    for fact in printed.worded_as(cell):
        answer = Answer.computed(Question(cell.about), flatten(Figure(fact)), 1.0)
        if (found := _judged(cell, answer)).verdict == "agrees":
            return found
    return None


def _as_meant(
    cell: StatedCell, printed: ReportCells, evaluate: Callable[[Query], Answer]
) -> Judged:
    if cell.query and not cell.query.segment and printed.names_a_part(cell.title):
        titled = replace(cell, query=replace(cell.query, segment=cell.title))
        if (found := _as_meant(titled, printed, evaluate)).verdict != "not_found":
            return found
    question = Question(cell.about)
    answer = evaluate(cell.query) if cell.query else Answer(question, None, 0, reason=cell.reason)
    found = _judged(cell, replace(answer, question=question))
    doubt = _doubt(cell, answer, printed) if found.verdict == "disagrees" else None
    return found.doubted(doubt) if doubt else found


def _doubt(cell: StatedCell, answer: Answer, printed: ReportCells) -> str | None:
    """Why a cell that differs from the answer may still be right."""
    assert cell.fact and cell.query
    if set(keywords(without_periods(last_step(cell.fact.label)))) in _VAGUE:
        return "Its label does not say what it is of."
    found = {word for fact in answer.operands for word in printed.words_around(fact)}
    is_named = isinstance(cell.query.subject, Phrase) and cell.query.subject.words
    if is_named and not found.issuperset(keywords(cell.query.segment)):
        return f'The report has no figure for "{cell.query.segment}".'
    if other := printed.could_be(cell.fact, cell.number.decimals, answer):
        name = ", ".join(filter(None, (other.label, without_periods(other.column).strip())))
        return f'It may be the report\'s "{name}".'
    return None


def _shown(text: str) -> str:
    return text.replace(MARKUP, "").replace("\t", " | ")


def _judged(cell: StatedCell, answer: Answer) -> Judged:
    number, value = cell.number, answer.value
    unjudged = Judged(cell, "not_found", number.value, answer)
    if not isinstance(value, float | int):
        return unjudged.doubted(answer.reason or _UNSURE)
    if (number.unit == "fraction") != (answer.unit == "fraction"):
        return unjudged.doubted(_UNSURE)
    if number.currency and answer.currency and not _is_in(number, answer.currency):
        return unjudged.doubted(f"The report is in {answer.currency}.")
    scale = number.scale or 1.0
    if answer.unit == "per_share" and number.unit != "per_share":
        scale = 1.0
    elif not cell.has_scale and value and number.number:
        scale = min(_SCALES, key=lambda each: abs(math.log(abs(number.number * each / value))))
    stated = number.number * scale
    is_points = bool(answer.unit == "fraction" and cell.query and cell.query.trend == "change")
    allowed = allowance(replace(number, scale=scale), is_points=is_points, is_tabled=True)
    is_printed = len(answer.operands) == 1
    agrees = allowed.holds(abs(value), _play(answer), is_printed) and (
        stated * value >= 0 or _takes_either_sign(cell)
    )
    found = Judged(cell, "agrees" if agrees else "disagrees", stated, answer)
    return found if agrees or answer.confidence >= _SURE else found.doubted(_UNSURE)


def _is_in(number: Number, currency: str) -> bool:
    """A bare "$" is read as USD, and may be any dollar."""
    return number.currency == currency or (number.currency == "USD" and currency.endswith("D"))


def _takes_either_sign(cell: StatedCell) -> bool:
    """Tables differ in the sign that they put on a cost. A result or a change has only one."""
    is_level = bool(cell.query and cell.query.trend == "level")
    return is_level and not _SIGNED.search(last_step(cell.about.partition(", ")[0]))


def _play(answer: Answer) -> float:
    try:
        return play_of(answer.program) if answer.program else 0.0
    except ProgramError:
        return 0.0
