"""Whether a sheet's rate of 0.8 is 80% or 0.8%, settled from the rest of its table."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import islice
from statistics import median

from tieout.readers.blocks import Cell, Text
from tieout.readers.sheets.cell_text import Row, has_amounts, number_of
from tieout.readers.sheets.number_formats import shown_number
from tieout.readers.tables.unit_clues import kind_of, row_clue
from tieout.text.numbers import Number

_Values = dict[int, float]

_FRACTION, _PERCENT = 1.0, 0.01
"""The two scales that a bare rate may have."""
_SAYS_PERCENT = re.compile(r"%|per ?cent")
_CHANGE = re.compile(r"change|\bvar|growth|\b[yqm]/?o?[yqm]\b")
_SELDOM_TINY = re.compile(r"gross|ebitda|tax rate")
_SALES = re.compile(r"^(?!.*(?:cost|marketing|tax)).*(?:revenue|sales|turnover|total income)")
_COST = re.compile(r"cost of|cogs")
_WORD = re.compile(r"[a-z&]{3,}")
_NAMES_NO_LINE = frozenset({"margin", "rate", "growth", "change", "percent", "total", "the"})
_FARTHEST = 40
_MOST_SOURCES = 6
_MOST_CHECKED = 24
_LAGS = (1, -1, 4, -4, 12, -12)
_ALIKE = 8
"""A rate is within this factor of the same rate in other periods."""


@dataclass(frozen=True)
class _Series:
    """A row or a column, with its cells by their place along it."""

    name: str
    cells: dict[int, Cell]

    @cached_property
    def numbers(self) -> dict[int, Number]:
        return {at: number for at, cell in self.cells.items() if (number := number_of(cell))}

    @cached_property
    def bare(self) -> dict[int, Number]:
        return {at: n for at, n in self.numbers.items() if _is_bare(n)}

    @cached_property
    def values(self) -> _Values:
        return {at: number.value for at, number in islice(self.numbers.items(), _MOST_CHECKED)}

    @property
    def is_rate(self) -> bool:
        return kind_of(self.name) in ("rate", "percent")

    @property
    def is_percentage(self) -> bool:
        """A "rate" or a "spread" may as well be a price."""
        clue = row_clue((self.name,))
        return clue.kind == "percent" or clue.is_plain or "margin" in self.name


def with_percent_signs(rows: list[Row], titles: list[Text]) -> list[Row]:
    """Rates become percentages where the table shows their scale, and else stay bare numbers."""
    top = next((index for index, row in enumerate(rows) if has_amounts(row)), len(rows))
    body = [row for row in rows[top:] if len(row) > 1]
    heads: dict[int, str] = defaultdict(str)
    for cell in (cell for row in rows[:top] for cell in row if cell.column):
        heads[cell.column] += f" {cell.text.lower()}"
    under: dict[int, dict[int, Cell]] = defaultdict(dict)
    for index, row in enumerate(body):
        for cell in row[1:]:
            under[cell.column][index] = cell
    columns = {n: _Series(heads[n].strip(), under[n]) for n in sorted(under)}
    rates = {n for n, c in columns.items() if _CHANGE.search(c.name) or c.is_rate}
    lines = [
        _Series(row[0].text.lower(), {c.column: c for c in row[1:] if c.column not in rates})
        for row in body
    ]
    corner = [row[0].text for row in rows[:top] if row and not row[0].column]
    caption = " ".join([*(title.text for title in titles), *corner]).lower()
    by_row = [at for at, line in enumerate(lines) if line.is_rate and line.bare]
    found = [(lines[at], _own_scale(lines[at], _from_rows(lines, at))) for at in by_row]
    amounts = [column for n, column in columns.items() if n not in rates][:_MOST_CHECKED]
    for column in (columns[n] for n in sorted(rates) if columns[n].bare):
        if (scale := _own_scale(column, _from_columns(amounts))) or column.is_rate:
            found.append((column, scale))
    shown: dict[int, Cell] = {}
    whole_rows = {id(lines[at]): body[at][1:] for at in by_row}
    for series, scale in _settled(found, caption):
        # A rate's own change is held as the rate is, unless its column, which comes later, tells.
        for cell in whole_rows.get(id(series), series.cells.values()):
            if (number := number_of(cell)) and _is_bare(number):
                shown[id(cell)] = _shown(cell, number, scale)
    return [[shown.get(id(cell), cell) for cell in row] for row in rows] if shown else rows


def _is_bare(number: Number) -> bool:
    return number.scale is None and number.unit is None


def _settled(
    found: Sequence[tuple[_Series, float | None]], caption: str
) -> Iterator[tuple[_Series, float | None]]:
    """A rate that does not show its own scale follows the table's others, or else its label."""
    proven = {scale for series, scale in found if scale and series.bare == series.numbers}
    usual = proven | {_PERCENT for s, scale in found if not scale and _looks_like_percent(s)}
    for series, scale in found:
        is_small = all(abs(number.number) < 1 for number in series.bare.values())
        if scale is None and not is_small:
            # Growth of 1.5 among fractions is 150% or 1.5%.
            if _FRACTION in proven and not _looks_like_percent(series):
                yield series, None
            continue
        if scale is None and series.is_percentage and len(usual) == 1:
            scale = min(usual)
        if scale is None and _FRACTION not in usual and _is_said_in_percent(series, caption):
            scale = _PERCENT
        yield series, scale


def _is_said_in_percent(series: _Series, caption: str) -> bool:
    """People write "%" in the label of a margin of 0.44 too, and mean 44%."""
    decimals = max(number.decimals for number in series.bare.values())
    is_computed = "margin" in series.name or _CHANGE.search(series.name)
    if decimals > (1 if is_computed else 2) or _SELDOM_TINY.search(series.name):
        return False
    return _SAYS_PERCENT.search(f"{series.name} {caption}") is not None


def _looks_like_percent(series: _Series) -> bool:
    """A "gross margin" of 4,200 is an amount, and says nothing of the rates."""
    largest = max(abs(number.number) for number in series.bare.values())
    has_decimals = any(number.decimals for number in series.bare.values())
    is_named = has_decimals or "margin" not in series.name or "%" in series.name
    return series.is_percentage and is_named and 3 < largest <= 100


def _own_scale(series: _Series, computed: Iterator[_Values]) -> float | None:
    """By the figures that it is computed from, or by its own cells that have a percent sign."""
    rates = dict(islice(series.bare.items(), _MOST_CHECKED))
    scales = {s for each in computed for s in (_FRACTION, _PERCENT) if _agrees(rates, s, each)}
    signed = [abs(n.value) for n in series.numbers.values() if n.unit == "fraction" and n.number]
    if len(scales) != 1 and signed:
        ratio = median(abs(number.number) for number in rates.values()) / median(signed)
        scales = {s for s in (_FRACTION, _PERCENT) if 1 / _ALIKE < ratio * s < _ALIKE}
    return scales.pop() if len(scales) == 1 else None


def _agrees(rates: dict[int, Number], scale: float, computed: _Values) -> bool:
    """In most places, since a column of changes gives a margin's in points."""
    pairs = [(n, computed[at] / scale) for at, n in rates.items() if n.number and at in computed]
    hits = sum(
        abs(abs(n.number) - abs(exact)) <= min(0.51 / 10**n.decimals, abs(exact)) + abs(exact) / 200
        for n, exact in pairs
    )
    return 3 * hits > 2 * len(pairs)


def _from_rows(lines: Sequence[_Series], at: int) -> Iterator[_Values]:
    """What a row may be computed as: from the rows that it names, or else the one above it."""
    name = lines[at].name
    places = range(max(at - _FARTHEST, 0), min(at + _FARTHEST, len(lines)))
    near = [lines[n] for n in sorted(places, key=lambda n: abs(n - at)) if not lines[n].is_rate]
    words = set(_WORD.findall(name)) - _NAMES_NO_LINE
    named = [line for line in near if not words.isdisjoint(_WORD.findall(line.name))]
    bases = [line for line in near if "margin" not in name or _SALES.match(line.name)]
    for source in named[:_MOST_SOURCES] or lines[max(at - 1, 0) : at]:
        if _CHANGE.search(name):
            for lag in _LAGS:
                yield _growth(source.values, {n + lag: v for n, v in source.values.items()})
        else:
            yield from (_ratio(source.values, b.values) for b in bases if b is not source)
    for cost in (line for line in near if "gross" in words and _COST.search(line.name)):
        spent = {n: abs(value) for n, value in cost.values.items()}
        yield from (_growth(spent, base.values) for base in bases)


def _from_columns(amounts: Sequence[_Series]) -> Iterator[_Values]:
    """A change or a ratio between two columns, or each row's share of the largest."""
    for column in amounts:
        largest = max(column.values.values(), key=abs, default=0.0)
        yield _ratio(column.values, dict.fromkeys(column.values, largest))
        for other in (other for other in amounts if other is not column):
            yield _growth(column.values, other.values)
            yield _ratio(column.values, other.values)


def _ratio(parts: _Values, wholes: _Values) -> _Values:
    return {at: part / wholes[at] for at, part in parts.items() if wholes.get(at)}


def _growth(later: _Values, earlier: _Values) -> _Values:
    return {at: ratio - 1 for at, ratio in _ratio(later, earlier).items()}


def _shown(cell: Cell, number: Number, scale: float | None) -> Cell:
    if scale == _FRACTION:
        text, percentage = shown_number(number.number, "General%")
        return replace(cell, text=text, number=percentage)
    if scale == _PERCENT:
        return replace(cell, number=replace(number, scale=scale, scale_word="%", unit="fraction"))
    return replace(cell, number=replace(number, scale=1.0))
