"""What a table's number measures, and so which scale applies to it."""

import re
from dataclasses import dataclass
from functools import lru_cache
from typing import NamedTuple

from tieout.readers.tables.counted_things import IN_BULK, MEASURED_IN
from tieout.readers.tables.currency_marks import Subunit
from tieout.readers.tables.scale_notes import ScaleNote
from tieout.readers.tables.unit_clues import Clue, Kind, names_an_amount, speaks_of_money
from tieout.report.records import last_step
from tieout.text.measures import Unit
from tieout.text.number_words import currency_of
from tieout.text.numbers import Number

_MOST_SHARES = 4e10
_MOST_MONEY = 1e14
_MOST_THINGS = 1e13
_HIGHEST_AVERAGE = 2e7
_SMALL_PRICE = 100
_HIGHEST_AWARD_PRICE = 2000
_MARGINS_APART = 25
"""A "margin" this many times smaller than the table's largest amount is a percentage."""
_AVERAGED = re.compile(r"average|equivalent|fte")
_PER_SHARE_DATA = re.compile(
    r"(?:.* > )?(?:data |amounts )?per (?:\w+ )?share[^>]* > (?!total)[^>]*$"
)
_PER_SHARE = re.compile(r"per (?:\w+ )?share")
_MARGIN = re.compile(r"(?:^|> )(?:\w+ ){0,2}margin$")
_QUOTIENT = re.compile(r" to | on |/| as a")
# "Debt / net income", but not "Gain / (loss)" or "Increase / decrease".
_DIVIDED = re.compile(
    r"(?:debt|assets|liabilities|ebit(?:da)?r?|price|value)"
    r" ?/ ?(?:\w+ ){0,2}(?:income|equity|sales|revenues?|earnings|ebit(?:da)?r?)$"
)
_BY_DAY = re.compile(r"\bday ?rate|per (?:\w+ )?day")
_LARGE_PRICE = 1000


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
    most_shares: float
    """Its largest count of shares, as printed."""
    counts: Measure
    """How its counts of other things are scaled."""
    may_count: bool
    """False where the title says that rows such as "Stores" are amounts of money."""
    is_stated: bool
    """Whether the note is the table's own."""
    subunit: Subunit | None
    """What its caption says that amounts per share are in."""
    heads_per_share: bool
    """Whether a heading within it speaks of amounts per share."""
    largest: float
    units_to_a_dollar: float
    """Of its currency, as an order of magnitude."""


_UNSCALED: dict[Kind | None, Measure] = {
    "per_share": Measure(1.0, "per_share"),
    "price": Measure(1.0, "money"),
    "percent": Measure(0.01, "fraction"),
    "rate": Measure(0.01, "fraction"),
    "points": Measure(0.0001, "fraction"),
    "ratio": Measure(1.0, "ratio"),
    "exchange": Measure(1.0, "ratio"),
    "days": Measure(1.0, "days"),
    "years": Measure(1.0, None),
}


class Hints(NamedTuple):
    """What the cells around a number say of it."""

    marked: Kind | None
    """What a "$" or "%" elsewhere in its column or row makes it."""
    decimals: int
    """The most in its row, since a sheet prints 0.70 as 0.7."""
    adds_up: bool
    """Whether its row is part of a sum of money."""


def measure(number: Number, row: Clue, column: Clue, table: Setting, hints: Hints) -> Measure:
    if number.scale is not None:
        counts = row.kind in ("shares", "count") or column.kind == "count" or row.names_things
        is_money = table.is_money and number.scale > 1 and not counts
        unit = number.unit or ("money" if is_money else "count" if counts else None)
        if unit == "per_share" and row.kind == "price":
            unit = "money"
        return Measure(number.scale, unit if number.scale != 1 else number.unit, number.scale_word)
    kind = _kind(number, row, column, table, hints)
    if kind == "average" and hints.decimals >= 2 > table.usual_decimals:
        kind = "price"
    if kind in ("per_share", "price"):
        return _price(kind, number, row, column, table)
    if kind in _UNSCALED:
        return _UNSCALED[kind]
    own = row.note or column.note
    if kind == "count":
        return _count(number, row, column, table)
    if kind == "shares" or (row.note and row.note.amounts is None and not number.currency):
        largest = max(abs(number.number), table.most_shares if own is table.note else 0.0)
        return share_measure(own, largest, True) if own else table.shares
    note = own if own and own.amounts else table.note
    if _is_in_whole_units(row, note) and not hints.adds_up:
        return Measure(1.0, "per_share" if _PER_SHARE.search(row.words) else "money")
    is_signed = number.currency or row.sign or column.sign
    unit = "money" if table.is_money or is_signed or own else None
    most = _HIGHEST_AVERAGE if kind == "average" and not row.note else _MOST_MONEY
    if (
        note is None
        or note.amounts is None
        or abs(number.number) * note.amounts > most * table.units_to_a_dollar
    ):
        return Measure(1.0, unit)
    if note.exceptions and _is_excepted(note, f"{row.words} {column.words}"):
        return Measure(1.0, "money" if number.currency or kind == "average" else None)
    is_count = not (number.currency or note.sign) and _scales_things(note, row, table)
    return Measure(note.amounts, "count" if is_count else unit, note.source)


def _is_in_whole_units(row: Clue, note: ScaleNote | None) -> bool:
    """Under "(Millions of yen)", a row has no other reason to say "(yen)"."""
    if row.words.endswith("(dollars)"):
        return True
    if row.note or row.sign == "$" or not (row.sign and note and note.sign):
        return False
    return currency_of(row.sign) == currency_of(note.sign)


def _price(kind: Kind, number: Number, row: Clue, column: Clue, table: Setting) -> Measure:
    """Pence and cents become the main unit, unless the cell or its row says that it is in that."""
    unit = _UNSCALED[kind].unit
    stated = table.subunit if kind == "per_share" and not row.sign else None
    subunit = (
        None if number.currency else row.subunit or (not row.sign and column.subunit) or stated
    )
    return Measure(0.01, unit, subunit.word) if subunit else Measure(1.0, unit)


def _count(number: Number, row: Clue, column: Clue, table: Setting) -> Measure:
    """A scale that names a currency is never that of a count."""
    for note in (row.note, column.note if column.kind == "count" else None):
        if note and (scale := note.shares or (None if note.sign else note.amounts)):
            return Measure(scale, "count", note.source)
    words = row.words if row.kind == "count" or row.names_things else column.words
    leaf = last_step(words)
    if " per " in leaf:
        return Measure(1.0, "count")
    note = table.note
    if note and (note.is_for_things or "units" in note.source.lower().partition("except")[0]):
        return Measure(note.shares or note.amounts or 1.0, "count", note.source)
    if not note or not note.amounts or note.sign or _is_excepted(note, words):
        return table.counts
    # People and things come whole, so a count with decimals is scaled.
    is_bulk = IN_BULK.search(leaf) or (number.decimals and not _AVERAGED.search(leaf))
    is_covered = is_bulk and table.is_stated and not MEASURED_IN.search(leaf)
    if is_covered and abs(number.number) * note.amounts < _MOST_THINGS:
        return Measure(note.amounts, "count", note.source)
    return table.counts


def _scales_things(note: ScaleNote, row: Clue, table: Setting) -> bool:
    """ "(Gallons in millions)", or "Lines (000)" in a table of "(dollars in millions)"."""
    if not note.is_for_things and note is row.note and table.note and table.note.sign:
        return note.amounts != table.note.amounts and not speaks_of_money(row.words)
    return note.is_for_things


def _is_excepted(note: ScaleNote, words: str) -> bool:
    words = words.replace(note.source.lower(), "")
    return any(name in words for name in note.exceptions)


def _kind(number: Number, row: Clue, column: Clue, table: Setting, hints: Hints) -> Kind | None:
    marked = hints.marked
    if row.is_plain and (column.kind in ("amount", "shares") or _heads_amounts(column.words)):
        row = row._replace(is_plain=False)
    if row.kind or column.kind:
        for clue in sorted((column, row), key=lambda clue: (clue.inherited, clue.kind == "amount")):
            if clue.kind == "amount":
                break
            is_overruled = clue is column and clue.kind == "percent" and marked == "amount"
            if clue.kind and not is_overruled and _fits(clue, number, table, hints):
                return clue.kind
    is_scaled = row.note and row.note.amounts and "change" not in column.words
    if marked in ("percent", "ratio") and not number.currency and not is_scaled:
        return marked
    scale = (table.note and table.note.amounts) or 1.0
    if (
        hints.decimals >= 2
        and table.usual_decimals < 2
        and 1 < scale < 1e9
        and not (row.note or column.note or hints.adds_up)
        and not _is_an_exact_amount(number, last_step(row.words), table, marked)
    ):
        # Amounts in thousands or millions are not printed to the cent.
        return "per_share" if number.currency or marked == "amount" else "ratio"
    is_set_apart = hints.decimals > table.usual_decimals and not (number.currency or hints.adds_up)
    if is_set_apart and abs(number.number) < _SMALL_PRICE and _DIVIDED.search(row.words):
        return "ratio"
    in_row = row.names_things and table.may_count and not hints.adds_up
    is_scaled_apart = row.note and not row.note.sign
    is_bare = not number.currency and (is_scaled_apart or not number.decimals)
    if is_bare and (in_row or (column.names_things and not marked)):
        return "count"
    # A title that speaks of amounts per share does not cover "Revenue (millions)".
    kind = None if table.kind == "per_share" and is_scaled else table.kind
    return kind if kind and _fits(Clue(kind, True), number, table, hints) else None


@lru_cache(maxsize=1 << 12)
def _heads_amounts(words: str) -> bool:
    """A row named "Diluted EPS" may run through the income and the shares that it divides."""
    return "numerator" in words or names_an_amount(words.partition("except")[0])


def _is_an_exact_amount(number: Number, name: str, table: Setting, marked: Kind | None) -> bool:
    """A sheet keeps the decimals that a printed report rounds away."""
    if not names_an_amount(name) or _QUOTIENT.search(name):
        return False
    is_signed = number.currency or marked == "amount"
    return abs(number.number) >= _LARGE_PRICE or not (is_signed or table.heads_per_share)


def _fits(clue: Clue, number: Number, table: Setting, hints: Hints) -> bool:
    """Whether the number looks like what the words suggest."""
    size, decimals, marked = abs(number.number), hints.decimals, hints.marked
    if clue.kind in ("per_share", "price"):
        return _is_a_price(clue, size, table, hints)
    if clue.kind == "exchange":
        return decimals >= 2 or not (clue.inherited or hints.adds_up or number.currency)
    if clue.kind == "average":
        return not clue.inherited
    if number.currency:
        return False
    match clue.kind:
        case "shares":
            return not (clue.inherited and decimals == 2 and table.usual_decimals < 2)
        case "count":
            is_amount = hints.adds_up and "number" not in clue.words
            is_marked = marked == "percent" or (clue.inherited and marked == "amount")
            return not (is_amount or is_marked)
        case "rate":
            is_small = _MARGIN.search(clue.words) and table.largest > _MARGINS_APART * size
            is_plain = bool(clue.is_plain or is_small) and not hints.adds_up
            return size < 100 and (is_plain or 4 > decimals > table.usual_decimals)
        case "percent" if "ratio" in clue.words.split() and decimals > 1:
            # A combined ratio of 94.9 is in percent, and one of 0.95 is not.
            return 2 < size < 1000
        case "ratio":
            is_small = size < 100 or (clue.words.endswith(" ratio") and not hints.adds_up)
            return is_small and marked != "percent" and (decimals > 0 or not clue.inherited)
        case _:
            return size < 1000


def _is_a_price(clue: Clue, size: float, table: Setting, hints: Hints) -> bool:
    """Words about amounts per share also stand over the earnings that are divided."""
    if clue.is_plain or hints.decimals >= 2 or not table.note or _BY_DAY.search(clue.words):
        return True
    if clue.inherited:
        is_listed = (
            _PER_SHARE_DATA.match(clue.words) and size < _SMALL_PRICE * table.units_to_a_dollar
        )
        return bool(is_listed or hints.decimals > table.usual_decimals) and not hints.adds_up
    if hints.decimals or hints.adds_up or "numerator" in clue.words:
        return False
    return size < (_HIGHEST_AWARD_PRICE if "average grant" in clue.words else _SMALL_PRICE)


def share_measure(note: ScaleNote | None, largest: float, is_all_shares: bool) -> Measure:
    """A note that speaks only of money may or may not cover share counts; their size decides.

    `is_all_shares` says that the counts are the company's whole stock, and not some awards.
    """
    scale = note and (note.shares or note.amounts)
    if not note or not scale or largest * scale > _MOST_SHARES:
        return Measure(1.0, "count")
    only_money = note.shares is None and note.sign
    if only_money and scale < 1e6 and not (is_all_shares and largest < 1e6):
        return Measure(1.0, "count")
    return Measure(scale, "count", note.source)
