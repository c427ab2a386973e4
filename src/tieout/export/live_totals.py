"""Which printed totals of a grid can be written as sums of the rows that it shows."""

from collections.abc import Iterator
from typing import NamedTuple

from tieout.financials import Financials, LineItem
from tieout.financials.precision import last_digit
from tieout.financials.statement_grids import Grid
from tieout.text.period import Period

Terms = tuple[tuple[int, int], ...]
"""Signs, each with the place of a row."""


class Sum(NamedTuple):
    terms: Terms
    rounding: float
    """What the printed total is above the sum of the printed terms."""


def live_totals(grid: Grid, financials: Financials) -> dict[tuple[int, Period], Sum]:
    """By the total's row and column."""
    places = {row.line: at for at, row in enumerate(grid.rows) if row.line}
    found: dict[tuple[int, Period], Sum] = {}
    for at, own in enumerate(grid.rows):
        if grid.kind == "segments" and own.is_total and not own.depth:
            options = [tuple((1, row) for row in _parts_above(grid, at))]
        else:
            options = list(dict.fromkeys(_terms(own.line, financials, places))) if own.line else []
        for period, total in own.values.items() if options else ():
            if not total.is_printed:
                continue
            for terms in (terms for terms in options if not _needs(terms, at, period, found)):
                shown = [(s, v) for s, row in terms if (v := grid.rows[row].values.get(period))]
                gap = total.value - sum(sign * each.value for sign, each in shown)
                digits = gap / last_digit(total.program.facts[0])
                if shown and abs(digits) <= (len(shown) + 1) / 2:
                    found[at, period] = Sum(terms, gap if abs(digits) > 1e-4 else 0.0)
                    break
    return found


def _parts_above(grid: Grid, total: int) -> range:
    heading = max(at for at in range(total) if not grid.rows[at].values)
    return range(heading + 1, total)


def _terms(line: LineItem, financials: Financials, places: dict[LineItem, int]) -> Iterator[Terms]:
    """Each filing may have made the total from other lines."""
    for edition in line.editions or (line,):
        terms = [(sign, financials.line_of(term.first)) for sign, term in edition.terms]
        if terms and all(term in places for _, term in terms):
            yield tuple((sign, places[term]) for sign, term in terms if term)


def _needs(terms: Terms, row: int, period: Period, found: dict[tuple[int, Period], Sum]) -> bool:
    """Whether the sum would go round in a circle."""
    inner = (found[at, period].terms for _, at in terms if (at, period) in found)
    return any(at == row for _, at in terms) or any(_needs(t, row, period, found) for t in inner)
