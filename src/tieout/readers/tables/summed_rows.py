"""Rows that add up hold one kind of number, whatever their labels suggest."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from tieout.readers.tables.grid_shape import Row
from tieout.readers.tables.row_labels import Path
from tieout.readers.tables.unit_clues import Kind, kind_of, names_an_amount
from tieout.text.numbers import Number

_LONGEST_SUM = 30
_LEAST_TOTAL = 20
"""Smaller numbers add up by chance."""


class _Term(NamedTuple):
    row: Row
    number: Number
    name: str


class Summed(NamedTuple):
    """Rows are given by their `id`."""

    money: set[int]
    """Those that add up with an amount of money."""
    kinds: dict[int, Kind]
    """What a sum proves that its rows are: amounts, shares or counts."""


def summed_rows(body: Sequence[tuple[Row, Path]]) -> Summed:
    found = Summed(set(), {})
    for run in _runs(body):
        rows = [id(term.row) for term in run]
        kinds = [kind_of(term.name) for term in run]
        named = [kind for kind in kinds if kind]
        is_signed = any(term.number.currency for term in run)
        if is_signed or any(names_an_amount(term.name) for term in run):
            found.money.update(rows)
            if is_signed or (names_an_amount(run[-1].name) and kinds[-1] is None):
                found.kinds.update(dict.fromkeys(rows, "amount"))
        elif {*named} in ({"shares"}, {"count"}) and (len(named) > 1 or kinds[-1]):
            found.kinds.update(dict.fromkeys(rows, named[0]))
    return found


def _runs(body: Sequence[tuple[Row, Path]]) -> Iterator[list[_Term]]:
    """Rows that, in the first column, sum to the row under them, which ends the run."""
    first = min(
        (column for row, _ in body for column, e in row.values.items() if e.number), default=0
    )
    terms = [
        _Term(row, number, " ".join(path[-1:]).lower())
        for row, path in body
        if first in row.values and (number := row.values[first].number) and number.scale is None
    ]
    for end, total in enumerate(terms):
        rest = total.number.number
        if abs(rest) < _LEAST_TOTAL:
            continue
        for start in range(end - 1, max(end - _LONGEST_SUM, 0) - 1, -1):
            rest -= terms[start].number.number
            if abs(rest) < 1e-6 and end - start > 1:
                yield terms[start : end + 1]
                break
