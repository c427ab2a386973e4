"""Which rows add up to which, found from their values in every column at once."""

import math
from bisect import bisect_left
from collections.abc import Callable, Hashable, Iterable, Iterator, Mapping, Sequence
from itertools import islice, product
from typing import NamedTuple

from tieout.financials.precision import last_digit
from tieout.report.records import Fact

_MOST_TERMS = 60
_MOST_FREE_SIGNS = {True: 10, False: 7}
"""By whether the row calls itself a total."""
_MOST_SIGNINGS = 40
_MOST_PIVOTS = 3
_MOST_LEVELS = 40
_LEAST_EVIDENCE = 2.0
"""Digits of agreement beyond chance, unless the row calls itself a total."""
_LEAST_FOR_A_TOTAL = 0.3
_SURE = {True: 3.5, False: 5.0}
_HALF = 0.5001


class Series(NamedTuple):
    """A row's cells, by column."""

    cells: Mapping[Hashable, Fact]
    is_total: bool
    """Whether its wording or its type says so."""
    is_only_a_term: bool = False
    """A minority's share is what the parent's leaves of the whole, and no total for all that."""


Signed = tuple[int, int]
"""A sign, and the place of a row."""
Terms = tuple[Signed, ...]


class Fit(NamedTuple):
    """How well some terms make a total, column by column."""

    terms: Terms
    holds: dict[Hashable, float]
    """The digits in which the sum holds, in each column where it does."""
    gaps: dict[Hashable, float]
    """The total less its terms, in each column where rounding cannot explain that."""
    chance: float
    """The digits that would agree by luck, given how many sums were tried."""

    @property
    def evidence(self) -> float:
        return sum(self.holds.values()) - self.chance


Rescue = Callable[[int, Sequence[int], Sequence[Fit]], Terms]
"""Gives the terms of a total that does not add up, or none.

It is told the total's place, the rows beside it that are in no other sum (nearest first), and the
sums of them that hold in only some columns.
"""


def tolerance(figures: Iterable[Fact]) -> float:
    """How far apart rounding can put the two sides: each figure is off by half its last digit."""
    return _HALF * sum(map(last_digit, figures))


def find_sums(rows: Sequence[Series], rescue: Rescue | None = None) -> dict[int, Terms]:
    """From the place of each total to its terms, which stand right above it or right below."""
    sums: dict[int, Terms] = {}
    unspent: list[int] = []
    # A sum with little evidence may be chance, and must not hide its terms from a later total.
    maybe_unspent: list[int] = []
    for place, row in enumerate(rows):
        has_doubt = row.is_total and maybe_unspent != unspent
        stacks = [unspent, maybe_unspent] if has_doubt else [unspent]
        nears = [stack[: -_MOST_TERMS - 1 : -1] for stack in stacks]
        if terms := _terms(rows, place, nears, rescue, has_signs=True):
            own = {term for _, term in terms}
            for overruled in [at for at in own if any(p in own for _, p in sums.get(at, ()))]:
                del sums[overruled]
            sums |= {place: terms[::-1]} if _bottoms_out(place, terms, sums) else {}
            is_sure = fit_of(rows, place, terms).evidence >= _SURE[row.is_total] + _luck(terms)
            for stack in (unspent, maybe_unspent) if is_sure else (unspent,):
                del stack[bisect_left(stack, terms[-1][1]) :]
        unspent.append(place)
        maybe_unspent.append(place)
    spent = {term for terms in sums.values() for _, term in terms}
    for place in (place for place in reversed(range(len(rows))) if place not in sums):
        below = [p for p in range(place + 1, min(place + _MOST_TERMS, len(rows))) if p not in spent]
        terms = _terms(rows, place, [below], rescue, has_signs=False)
        if terms and _bottoms_out(place, terms, sums):
            sums[place] = terms
    return dict(sorted(sums.items()))


def _bottoms_out(place: int, terms: Terms, sums: Mapping[int, Terms]) -> bool:
    """Whether a new total makes no circle, and is shallow enough to recurse through."""
    level = {term for _, term in terms}
    for _ in range(_MOST_LEVELS):
        if not level or place in level:
            break
        level = {term for at in level for _, term in sums.get(at, ())}
    return not level


def fit_of(rows: Sequence[Series], place: int, terms: Terms, tries: int = 1) -> Fit:
    holds, gaps = {}, {}
    for column, cell in rows[place].cells.items():
        cells = [(sign, each) for sign, p in terms if (each := rows[p].cells.get(column))]
        if not cells:
            continue
        gap = cell.value - sum(sign * each.value for sign, each in cells)
        figures = (cell, *(each for _, each in cells))
        if gap and abs(gap) > tolerance(figures):
            gaps[column] = gap
        else:
            largest = max(abs(each.value) for _, each in cells)
            digit = max(map(last_digit, figures))
            holds[column] = math.log10(max(largest / (digit + 4 * abs(gap)), 1))
    return Fit(terms, holds, gaps, math.log10(tries))


def _terms(
    rows: Sequence[Series],
    place: int,
    nears: Sequence[Sequence[int]],
    rescue: Rescue | None,
    *,
    has_signs: bool,
) -> Terms:
    """The fewest of the rows, taken nearest first, that make the row at the place."""
    total = rows[place]
    if total.is_only_a_term:
        return ()
    columns = [column for column, cell in total.cells.items() if cell.value]
    columns.sort(key=lambda each: -abs(total.cells[each].value))
    least = _LEAST_FOR_A_TOTAL if total.is_total else _LEAST_EVIDENCE
    free = _MOST_FREE_SIGNS[total.is_total] if has_signs else 0
    partial: dict[Terms, Fit] = {}
    # A wrong figure hides its sum from its own column, so another must show it.
    for near, column in product(nears, columns[: 1 if rescue is None else _MOST_PIVOTS]):
        pivot = total.cells[column]
        values = [cell.value if (cell := rows[p].cells.get(column)) else 0.0 for p in near]
        signings = _signings(values, pivot.value, last_digit(pivot), free)
        for signs, tries in islice(signings, _MOST_SIGNINGS):
            terms = tuple(zip(signs, near, strict=False))
            if terms in partial or not (len(terms) > 1 or (total.is_total and has_signs)):
                continue
            fit = partial[terms] = fit_of(rows, place, terms, tries)
            if not fit.gaps and fit.evidence >= least:
                return terms
    if rescue and columns and nears[0]:
        return rescue(place, nears[0], list(partial.values()))
    return ()


def _luck(terms: Terms) -> float:
    """The digits that a free choice of signs brings into agreement."""
    return len(terms) * math.log10(2) if any(sign < 0 for sign, _ in terms) else 0.0


def _signings(
    values: Sequence[float], total: float, digit: float, free: int
) -> Iterator[tuple[tuple[int, ...], int]]:
    """Signs under which the first few values make the total, and how many such were tried."""
    running = 0.0
    for count, value in enumerate(values, 1):
        running += value
        slack = (count + 1) * _HALF * digit
        if abs(running - total) <= slack:
            yield (1,) * count, 1
        elif free and abs(2 * value - running - total) <= slack:
            yield (*(-1,) * (count - 1), 1), 2
    partial = [0.0]
    for count, value in enumerate(values[:free], 1):
        slack, wanted = (count + 1) * _HALF * digit, total - value
        for mask in [mask for mask, each in enumerate(partial) if abs(each - wanted) <= slack]:
            yield (*(-1 if mask >> at & 1 else 1 for at in range(count - 1)), 1), len(partial)
        if count < min(free, len(values)):
            partial = [each + value for each in partial] + [each - value for each in partial]
