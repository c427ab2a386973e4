"""The facts under consideration as columns of numbers, and how any two of them relate."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, fields

import numpy as np
from numpy.typing import ArrayLike, NDArray

from tieout.answering.question_terms import YEAR
from tieout.answering.word_index import Index, Line
from tieout.report.records import Fact
from tieout.text.fiscal_calendar import FiscalCalendar
from tieout.text.period import SLACK_DAYS

Column = NDArray[np.float64]
YEAR_DAYS, QUARTER_DAYS = 365, 91
UNKNOWN = -1
_CLEAR_LEANING = 0.05


@dataclass(frozen=True, slots=True)
class Traits:
    """One entry for each fact. Texts are coded as numbers that are equal where the texts are."""

    line: Column
    place: Column
    """The fact's position within its line."""
    table: Column
    column: Column
    heading: Column
    label: Column
    year: Column
    end: Column
    months: Column
    value: Column
    unit: Column
    scale: Column
    cell: Column
    total_down: Column
    total_across: Column
    """The `cell` of the totals that the fact is a term of."""
    leaning: Column
    """How much better the fact fits the question's denominator than its numerator."""

    @classmethod
    def of(cls, lines: Sequence[Line], index: Index, leaning: ArrayLike) -> "Traits":
        codes: dict[str | None, int] = {}

        def code(text: str | None) -> int:
            return codes.setdefault(text, len(codes))

        rows = [
            (
                line.number,
                place,
                UNKNOWN if line.table is None else line.table,
                UNKNOWN if fact.location.column is None else fact.location.column,
                code(fact.column),
                code(line.leaf),
                _year_of(fact, line, index.report.calendar),
                fact.period.end.toordinal() if fact.period else UNKNOWN,
                fact.period.months if fact.period else UNKNOWN,
                fact.value,
                code(fact.unit),
                fact.scale,
                code(fact.id),
                *(
                    code(totals[fact.id].id) if fact.id in totals else UNKNOWN
                    for totals in index.totals(line.table)
                ),
            )
            for line in lines
            for place, fact in enumerate(line.facts)
        ]
        return cls(*np.column_stack([np.array(rows, np.float64), leaning]).T)

    def take(self, indices: Iterable[int]) -> "Traits":
        chosen = list(indices)
        return Traits(*(getattr(self, each.name)[chosen] for each in fields(self)))


def _year_of(fact: Fact, line: Line, calendar: FiscalCalendar) -> int:
    """The year that a question would call the fact by. For "due in 2027" it is not its period's."""
    named = YEAR.findall(fact.column) or YEAR.findall(line.leaf) or YEAR.findall(line.text)
    if line.table is None and not named:
        return UNKNOWN
    own = calendar.fiscal_year(fact.period.end) if fact.period else UNKNOWN
    if fact.period and (not named or {str(own), str(fact.period.end.year)} & set(named)):
        return own
    return int(named[-1]) if named else UNKNOWN


def near(days: Column, target: Column | float) -> NDArray[np.bool_]:
    return np.asarray(np.abs(days - target) <= SLACK_DAYS)


def relations(traits: Traits) -> dict[str, NDArray[np.bool_]]:
    """How each candidate (a column of the matrices) stands to an operand already chosen (a row)."""

    def gap(values: Column) -> Column:
        return values[None, :] - values[:, None]

    def both(flags: NDArray[np.bool_]) -> NDArray[np.bool_]:
        return flags[None, :] & flags[:, None]

    lines, places = gap(traits.line), gap(traits.place)
    years, days, months = gap(traits.year), gap(traits.end), gap(traits.months)
    size = gap(np.log10(np.abs(traits.value) + 1e-4))
    same_line = lines == 0
    same_table = both(traits.table != UNKNOWN) & (gap(traits.table) == 0)
    same_column = same_table & (gap(traits.column) == 0)
    yeared, dated = both(traits.year != UNKNOWN), both(traits.end != UNKNOWN)
    down, across = (
        each[:, None] == traits.cell for each in (traits.total_down, traits.total_across)
    )
    return {
        "same_fact": same_line & (places == 0),
        "same_line": same_line,
        "later_in_line": same_line & (places > 0),
        "next_in_line": same_line & (places == 1),
        "previous_in_line": same_line & (places == -1),
        "same_place": places == 0,
        "same_table": same_table,
        "same_column": same_column,
        "next_row": same_column & (lines == 1),
        "previous_row": same_column & (lines == -1),
        "lower_row": same_column & (lines > 0),
        "nearby_line": np.abs(lines) <= 2,
        "same_heading": both(traits.table != UNKNOWN) & (gap(traits.heading) == 0),
        "same_label": gap(traits.label) == 0,
        "same_year": yeared & (years == 0),
        "year_before": yeared & (years == -1),
        "year_after": yeared & (years == 1),
        "earlier_year": yeared & (years < 0),
        "later_year": yeared & (years > 0),
        "same_end": dated & near(days, 0),
        "ends_year_before": dated & near(days, -YEAR_DAYS),
        "ends_quarter_before": dated & near(days, -QUARTER_DAYS),
        "ends_earlier": dated & (days < 0),
        "same_length": dated & (months == 0),
        "shorter": dated & (months < 0),
        "larger": size > 0,
        "equal": size == 0,
        "very_close_in_size": np.abs(size) < 0.15,
        "close_in_size": np.abs(size) < 0.5,
        "far_larger": size > 2,
        "far_smaller": size < -2,
        "same_unit": gap(traits.unit) == 0,
        "same_scale": gap(traits.scale) == 0,
        "same_kind_of_line": gap(np.sign(traits.table + 0.5)) == 0,
        "its_total_down": down,
        "its_total_across": across,
        "its_term": (down | across).T,
        "fellow_term": both(traits.total_down != UNKNOWN) & (gap(traits.total_down) == 0),
        "fits_denominator_better": gap(traits.leaning) > _CLEAR_LEANING,
        "fits_numerator_better": gap(traits.leaning) < -_CLEAR_LEANING,
    }
