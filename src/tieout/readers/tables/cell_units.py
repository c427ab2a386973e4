"""What a table's number measures, and so which scale applies to it."""

import re
from dataclasses import dataclass
from typing import NamedTuple

from tieout.readers.tables.scale_notes import ScaleNote
from tieout.readers.tables.unit_clues import Clue, Kind, speaks_of_money
from tieout.text.measures import Unit
from tieout.text.numbers import Number

_MOST_SHARES = 4e10
_MOST_MONEY = 1e14
_AWARD_PRICE = re.compile(r"exercise price|average grant|fair value per")
_UNIT_PRICE = re.compile(
    r"\bper (?:\w+ )?(?:ton|tonne|ounce|barrel|vehicle|home|room|ticket|subscriber|customer)\b"
    r"(?![^>]*(?:>|illion|thous|000))"
)
_HIGHEST_AWARD_PRICE = 2000


class Measure(NamedTuple):
    scale: float
    unit: Unit | None
    source: str | None = None


@dataclass(frozen=True, slots=True)
class Setting:
    """What holds for a table as a whole."""

    note: ScaleNote | None
    is_money: bool
    usual_decimals: int
    kind: Kind | None
    """What its title says that all its numbers are."""
    shares: Measure
    counts: Measure
    """How its shares, and its counts of other things, are scaled."""
    may_count: bool
    """False where the title says that rows such as "Stores" are amounts of money."""


_UNSCALED: dict[Kind | None, Measure] = {
    "per_share": Measure(1.0, "per_share"),
    "price": Measure(1.0, "money"),
    "percent": Measure(0.01, "fraction"),
    "rate": Measure(0.01, "fraction"),
    "points": Measure(0.0001, "fraction"),
    "ratio": Measure(1.0, "ratio"),
    "days": Measure(1.0, "days"),
    "years": Measure(1.0, None),
}


def measure(
    number: Number, row: Clue, column: Clue, table: Setting, marked: Kind | None
) -> Measure:
    """`marked` is what a "$" or "%" at the top of the column says of the cells below it."""
    if number.scale is not None:
        is_money = table.is_money and number.scale > 1 and row.kind not in ("shares", "count")
        return Measure(
            number.scale, number.unit or ("money" if is_money else None), number.scale_word
        )
    kind = _kind(number, row, column, table, marked)
    if kind in _UNSCALED:
        return _UNSCALED[kind]
    own = row.note or column.note
    if kind == "count":
        counted = row.note or (column.note if column.kind == "count" else None)
        scale = counted and (counted.shares or counted.amounts)
        return Measure(scale, "count", counted.source) if counted and scale else table.counts
    if kind == "shares" or (row.note and row.note.amounts is None and not number.currency):
        return share_measure(own, abs(number.number), True) if own else table.shares
    note = own if own and own.amounts else table.note
    unit: Unit | None = "money" if table.is_money or number.currency or own else None
    if note is None or note.amounts is None or abs(number.number) * note.amounts > _MOST_MONEY:
        return Measure(1.0, unit)
    if note.exceptions and _is_excepted(note, f"{row.words} {column.words}"):
        return Measure(1.0, "money" if number.currency else None)
    is_count = not (number.currency or note.currency) and _scales_things(note, row, table)
    return Measure(note.amounts, "count" if is_count else unit, note.source)


def _scales_things(note: ScaleNote, row: Clue, table: Setting) -> bool:
    """ "(Gallons in millions)", or "Lines (000)" in a table of "(dollars in millions)"."""
    if not note.is_for_things and note is row.note and table.note and table.note.currency:
        return note.amounts != table.note.amounts and not speaks_of_money(row.words)
    return note.is_for_things


def _is_excepted(note: ScaleNote, words: str) -> bool:
    words = words.replace(note.source.lower(), "")
    return any(name in words for name in note.exceptions)


def _kind(
    number: Number, row: Clue, column: Clue, table: Setting, marked: Kind | None
) -> Kind | None:
    if row.kind or column.kind:
        for clue in sorted((column, row), key=lambda clue: (clue.inherited, clue.kind == "amount")):
            if clue.kind == "amount":
                break
            if clue.kind and _fits(clue, number, table, marked):
                return clue.kind
    is_scaled = row.note and row.note.amounts and "change" not in column.words
    if marked == "percent" and not number.currency and not is_scaled:
        return marked
    scale = (table.note and table.note.amounts) or 1.0
    if (
        number.decimals >= 2
        and table.usual_decimals < 2
        and 1 < scale < 1e9
        and not (row.note or column.note)
    ):
        # Amounts in thousands or millions are not printed to the cent.
        return "per_share" if number.currency or marked == "amount" else "ratio"
    is_bare = not (number.currency or number.decimals)
    if is_bare and ((row.names_things and table.may_count) or (column.names_things and not marked)):
        return "count"
    return (
        table.kind if table.kind and _fits(Clue(table.kind, True), number, table, marked) else None
    )


def _fits(clue: Clue, number: Number, table: Setting, marked: Kind | None) -> bool:
    """Whether the number looks like what the words suggest."""
    size, decimals = abs(number.number), number.decimals
    if clue.kind in ("per_share", "price"):
        if decimals >= 2 or not table.note:
            return True
        if not clue.inherited and _UNIT_PRICE.search(clue.words):
            return True
        is_award = not (clue.inherited or decimals) and _AWARD_PRICE.search(clue.words)
        if is_award and size < _HIGHEST_AWARD_PRICE:
            return True
        return "day" in clue.words or not (clue.inherited or size >= 100 or decimals)
    if number.currency:
        return False
    match clue.kind:
        case "shares":
            return not (clue.inherited and decimals == 2 and table.usual_decimals < 2)
        case "count":
            return not (clue.inherited and marked == "amount")
        case "rate":
            return size < 100 and 4 > decimals > table.usual_decimals
        case "percent" if "ratio" in clue.words.split() and decimals > 1:
            # A combined ratio of 94.9 is in percent, and one of 0.95 is not.
            return 2 < size < 1000
        case "ratio":
            return size < 100 and marked != "percent" and (decimals > 0 or not clue.inherited)
        case _:
            return size < 1000


def share_measure(note: ScaleNote | None, largest: float, is_all_shares: bool) -> Measure:
    """A note that speaks only of money may or may not cover share counts; their size decides.

    `is_all_shares` says that the counts are the company's whole stock, and not some awards.
    """
    scale = note and (note.shares or note.amounts)
    if not note or not scale or largest * scale > _MOST_SHARES:
        return Measure(1.0, "count")
    only_money = note.shares is None and note.currency
    if only_money and scale < 1e6 and not (is_all_shares and largest < 1e6):
        return Measure(1.0, "count")
    return Measure(scale, "count", note.source)
