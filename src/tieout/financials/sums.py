"""Which rows add up to which, found from their values in every column at once."""

import math
from collections.abc import Hashable, Iterator, Mapping, Sequence
from typing import NamedTuple

from tieout.financials.precision import last_digit
from tieout.report.records import Fact

_MOST_TERMS = 60
_MOST_FREE_SIGNS = 7
_LEAST_EVIDENCE = 2.0
"""Digits of agreement beyond chance, unless the row calls itself a total."""
_LEAST_FOR_A_TOTAL = 0.3


class Series(NamedTuple):
    """A row's cells, by column."""

    cells: Mapping[Hashable, Fact]
    is_total: bool
    """Whether its wording or its type says so."""


Signed = tuple[int, int]
"""A sign, and the place of a row."""


def find_sums(rows: Sequence[Series]) -> dict[int, tuple[Signed, ...]]:
    """From the place of each total to its terms, which stand right above it or right below."""
    sums: dict[int, tuple[Signed, ...]] = {}
    unspent: list[int] = []
    for place in range(len(rows)):
        if terms := _terms(rows, place, unspent[: -_MOST_TERMS - 1 : -1], has_signs=True):
            sums[place] = terms[::-1]
            del unspent[-len(terms) :]
        unspent.append(place)
    spent = {term for terms in sums.values() for _, term in terms}
    for place in (place for place in range(len(rows)) if place not in sums):
        below = range(place + 1, min(place + _MOST_TERMS, len(rows)))
        if terms := _terms(rows, place, [p for p in below if p not in spent], has_signs=False):
            sums[place] = terms
    return sums


def _terms(
    rows: Sequence[Series], place: int, near: Sequence[int], *, has_signs: bool
) -> tuple[Signed, ...]:
    """The fewest of the rows, taken nearest first, that make the row at the place."""
    total = rows[place]
    column = max(total.cells, key=lambda each: abs(total.cells[each].value), default=None)
    if column is None or not total.cells[column].value:
        return ()
    pivot = total.cells[column]
    values = [cell.value if (cell := rows[p].cells.get(column)) else 0.0 for p in near]
    least = _LEAST_FOR_A_TOTAL if total.is_total else _LEAST_EVIDENCE
    for signs, tries in _signings(values, pivot.value, last_digit(pivot), has_signs):
        terms = tuple(zip(signs, near, strict=False))
        is_enough = len(terms) > 1 or (total.is_total and has_signs)
        if is_enough and _evidence(rows, total, terms) - math.log10(tries) >= least:
            return terms
    return ()


def _signings(
    values: Sequence[float], total: float, digit: float, has_signs: bool
) -> Iterator[tuple[tuple[int, ...], int]]:
    """Signs under which the first few values make the total, and how many such were tried."""
    running = 0.0
    for count, value in enumerate(values, 1):
        running += value
        slack = _slack(count) * digit
        if abs(running - total) <= slack:
            yield (1,) * count, 1
        elif has_signs and abs(2 * value - running - total) <= slack:
            yield (*(-1,) * (count - 1), 1), 2
    partial = [0.0]
    for count, value in enumerate(values[:_MOST_FREE_SIGNS] if has_signs else (), 1):
        slack, wanted = _slack(count) * digit, total - value
        for mask in [mask for mask, each in enumerate(partial) if abs(each - wanted) <= slack]:
            yield (*(-1 if mask >> at & 1 else 1 for at in range(count - 1)), 1), len(partial)
        partial = [each + value for each in partial] + [each - value for each in partial]


def _evidence(rows: Sequence[Series], total: Series, terms: Sequence[Signed]) -> float:
    """The digits in which the sum holds, over all columns. Below zero if it fails in one."""
    digits = 0.0
    for column, cell in total.cells.items():
        cells = [(sign, each) for sign, p in terms if (each := rows[p].cells.get(column))]
        if not cells:
            continue
        gap = abs(sum(sign * each.value for sign, each in cells) - cell.value)
        digit = max(last_digit(each) for each in (cell, *(each for _, each in cells)))
        if gap > _slack(len(cells)) * digit:
            return -1.0
        largest = max(abs(each.value) for _, each in cells)
        digits += math.log10(max(largest / (digit + 4 * gap), 1))
    return digits


def _slack(count: int) -> float:
    """Each term, and the total, may be off by half of its last digit."""
    return (count + 1) * 0.5001
