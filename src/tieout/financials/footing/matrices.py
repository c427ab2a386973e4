"""A report's tables as matrices of like figures, to be added down or across."""

import re
from bisect import bisect
from collections import Counter, defaultdict
from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import groupby

from tieout.financials.footing.findings import Kind, is_cell
from tieout.financials.gathering import column_words
from tieout.financials.precision import last_digit
from tieout.financials.sums import Series
from tieout.report.records import Fact, Report, Table, last_step

_TOTAL = re.compile(r"\b(?:sub-?)?totals?\b|^(?:consolidated|aggregate)\b", re.I)
_RESULT = re.compile(
    r"\b(?:net|balances?|end|ending|closing|gross|present value|carrying|adjusted|before"
    r"|liabilit(?:y|ies)|obligations?|consideration|purchase price|outstanding|effective"
    r"|profit|operating income)\b|^\W*$",
    re.I,
)
_WORDED_SCALE = re.compile(r"[a-z]{2}|\d\s?[kmb]\b", re.I)
_FEWEST_ACROSS = 3
_LARGEST_RATE = 1000


@dataclass(frozen=True, slots=True)
class Matrix:
    """Its series are a table's rows or, for totals across, its columns."""

    kind: Kind
    table: Table
    series: Sequence[Series]
    names: Sequence[str]

    def is_called_total(self, place: int) -> bool:
        """A row of figures without a label is a total too."""
        name = self.names[place]
        return _TOTAL.search(name) is not None if name else self.kind == "sum"

    def first(self, place: int) -> Fact:
        return next(iter(self.series[place].cells.values()))


def matrices(report: Report) -> Iterator[Matrix]:
    cells = filter(is_cell, report.facts)
    for number, facts in groupby(cells, key=lambda fact: fact.location.table or 0):
        table = report.tables[number]
        for measure, alike in _grouped(_with_rates_marked(list(facts)), measure_class).items():
            if measure == "growth":
                continue
            alike = _in_column_scale(alike)
            yield _down(table, alike)
            yield from _across(table, alike)


def measure_class(fact: Fact) -> str:
    """Figures of different classes never add up to each other."""
    if fact.unit == "fraction":
        return "growth" if fact.is_change else "rate"
    return "per_share" if fact.unit == "per_share" and last_digit(fact) < fact.scale else "amount"


def _down(table: Table, facts: Sequence[Fact]) -> Matrix:
    rows = _grouped(facts, lambda fact: fact.location.row)
    names = [table.rows[row[0].location.row or 0][0] for row in rows.values()]
    series = [
        Series({fact.location.column: fact for fact in row}, _may_be_total(name))
        for row, name in zip(rows.values(), names, strict=True)
    ]
    return Matrix("sum", table, series, names)


def _across(table: Table, facts: Sequence[Fact]) -> Iterator[Matrix]:
    """Under each set of heads: all columns, and those that alternate, as years or measures may."""
    starts = sorted({each.rows.start for each in table.column_types})
    for run in _grouped(facts, lambda fact: bisect(starts, fact.location.row or 0)).values():
        columns = sorted(
            _grouped(run, lambda fact: fact.location.column).values(),
            key=lambda column: column[0].location.column or 0,
        )
        # A column without a head holds footnote marks, and shares do not add to amounts.
        columns = [column for column in columns if column[0].column]
        amounts = [column for column in columns if column[0].unit != "count"]
        columns = amounts if len(amounts) >= _FEWEST_ACROSS else columns
        choices = {tuple(range(len(columns)))}
        for naming in (lambda f: f.period, lambda f: last_step(f.column)):
            alike = defaultdict(list)
            for at, column in enumerate(columns):
                alike[naming(column[0])].append(at)
            choices |= {tuple(each) for each in alike.values() if each[-1] - each[0] >= len(each)}
        for choice in sorted(choices, key=lambda each: (-len(each), each)):
            if len(choice) >= _FEWEST_ACROSS:
                yield _of_columns(table, [columns[at] for at in choice])


def _of_columns(table: Table, columns: Sequence[Sequence[Fact]]) -> Matrix:
    names = [column_words(column[0].column) for column in columns]
    series = [
        Series({fact.location.row: fact for fact in column}, bool(name) and _may_be_total(name))
        for column, name in zip(columns, names, strict=True)
    ]
    return Matrix("cross_sum", table, series, names)


def _may_be_total(name: str) -> bool:
    return bool(_TOTAL.search(name) or _RESULT.search(name))


def _with_rates_marked(facts: list[Fact]) -> list[Fact]:
    """A column of percentages may print the sign in its first row only."""
    rates = {
        column
        for column, cells in _grouped(facts, lambda fact: fact.location.column).items()
        if "%" in cells[0].printed
        and all(
            abs(cell.number) < _LARGEST_RATE and cell.printed[0] not in "$€£¥" for cell in cells
        )
    }
    return [
        replace(fact, value=fact.number / 100, scale=0.01, unit="fraction", currency=None)
        if fact.location.column in rates and fact.unit == "money"
        else fact
        for fact in facts
    ]


def _in_column_scale(facts: list[Fact]) -> list[Fact]:
    """A column adds up as it is printed, even where a row's scale was read differently."""
    if len({fact.scale for fact in facts}) == 1:
        return facts
    scales = {
        column: Counter(fact.scale for fact in cells).most_common(1)[0][0]
        for column, cells in _grouped(facts, lambda fact: fact.location.column).items()
    }
    return [
        fact
        if fact.scale == (scale := scales[fact.location.column])
        or _WORDED_SCALE.search(fact.printed)
        else replace(fact, value=fact.number * scale, scale=scale)
        for fact in facts
    ]


def _grouped(facts: Iterable[Fact], key: Callable[[Fact], Hashable]) -> dict[Hashable, list[Fact]]:
    groups: dict[Hashable, list[Fact]] = defaultdict(list)
    for fact in facts:
        groups[key(fact)].append(fact)
    return groups
