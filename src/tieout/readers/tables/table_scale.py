"""Which scale holds for a table, and what the "$" and "%" on its first numbers say of the rest."""

import re
from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import cached_property, lru_cache
from itertools import pairwise

from tieout.readers.basis import is_change_column
from tieout.readers.outline.notation import Notation
from tieout.readers.outline.surroundings import Surroundings
from tieout.readers.tables.cell_currencies import Currencies
from tieout.readers.tables.cell_units import Hints, Measure, Setting, measure, share_measure
from tieout.readers.tables.column_heads import Heads
from tieout.readers.tables.counted_things import COUNTED_OR_VALUED, MAY_BE_COUNTED
from tieout.readers.tables.currency_marks import Subunit, caption_sign, subunit_in
from tieout.readers.tables.grid_shape import Row
from tieout.readers.tables.row_labels import Path
from tieout.readers.tables.scale_notes import (
    ScaleNote,
    is_only_a_note,
    scale_note,
    with_brackets_closed,
)
from tieout.readers.tables.summed_rows import Summed, summed_rows
from tieout.readers.tables.unit_clues import (
    Clue,
    Kind,
    column_clue,
    is_about_money,
    kind_of,
    names_an_amount,
    row_clue,
    speaks_of_money,
)
from tieout.text.number_words import CURRENCY_NAMES, CURRENCY_SIGNS, UNITS_TO_A_DOLLAR
from tieout.text.numbers import Number
from tieout.text.period import MONTH_PATTERN

_WHOLE_STOCK = re.compile(r"weighted|basic|diluted|common|balance", re.IGNORECASE)
# The value of $100 invested, and the pay of officers, are printed in whole dollars.
_WHOLE_DOLLARS = re.compile(
    r"total (?:\w+ )?return(?! swap)|performance graph|\$100 (?!million|billion)|compensation table"
    r"|^item 1[0-4]|audit fees|salary\b(?! (?:incr|grow|scale|cont))|\(\$\)",
    re.IGNORECASE,
)
_AWARDS = re.compile(r"vested|forfeit|granted", re.IGNORECASE)
_SHORTEN_CENTS = ("EUR", "AUD", "NZD", "ZAR", "SGD")
_MOST_AWARDS = 1.5e9
_CHANGE = re.compile(r"chang|%|percent|grow|var|incr|decr|\bvs|/|yoy|margin|rate|yield|ratio")
_FOR_COUNTS = re.compile(r"\b(?:statistics|volumes?) (\(in [^()]*\)), and ")
_TOTAL = re.compile(r"\btotal\b|retained")
_HELD_SHARES = re.compile(r"(?:treasury|own|ordinary|preference) shares")
_DIGIT = re.compile(r"\d")
_WORD = re.compile(r"[a-z]{3,}")
_TIME = re.compile(
    rf"\b(?:{MONTH_PATTERN}|three|six|nine|twelve|months?|weeks?|quarters?|years?|ended|ending"
    r"|fiscal|the|for|first|second|third|fourth|half|ytd|(?:un)?audited|restated)\b"
)
_LONGEST_TITLE = 200
_LONGEST_NAME = 50
_LARGEST_PERCENTAGE = 1000


class Scaler:
    """Measures the numbers under one set of heads, row by row from the top."""

    def __init__(
        self,
        heads: Heads,
        body: Sequence[tuple[Row, Path]],
        around: Surroundings,
        notation: Notation,
        footnotes: Mapping[str, ScaleNote],
        first: Heads,
    ) -> None:
        self.footnotes = footnotes
        self.heading_note: ScaleNote | None = None
        self.most_shares = 0.0
        self.body = [(row, path) for row, path in body if row.kind == "data"]
        self.columns = [_clue_of(head, first) for head in heads.columns]
        self.marks: dict[int, tuple[Kind | None, int]] = {}
        numbers = [(c, e.number) for row, _ in self.body for c, e in row.values.items() if e.number]
        self.signed = {column for column, number in numbers if number.currency}
        self.sign = next((number.currency for _, number in numbers if number.currency), None)
        self.columns = _as_marked_on_top(self.columns, dict(reversed(numbers)))
        notes = _notes(heads, around, self.signed)
        self.things_note = next((n for n in notes if self.sign and n.is_for_things), None)
        notes = [note for note in notes if note is not self.things_note]
        self.stated = next((note for note in notes if note.amounts), None)
        note = self.stated or self._carried(around, notation.signs_tables)
        said = (*heads.columns[0][::-1], *(c for c in around.caption if len(c) < _LONGEST_TITLE))
        sign = next(filter(None, map(caption_sign, said)), None)
        rows = [row for row, _ in self.body]
        self.currencies = Currencies(rows, self.columns, sign, notation.currency)
        is_money = bool(self.sign or note or sign) or any("($)" in c.words for c in self.columns)
        if notes and notes[0].amounts is None:
            note = replace(notes[0], amounts=note.amounts if note else None)
        if note and note.sign and not self.sign:
            self.columns = _as_parts_of_a_total(self.columns)
        decimals = _usual_decimals([number for _, number in numbers])
        kind = self._kind(heads, around.title)
        if notes and notes[0].amounts is None and not self.sign and not self._lists_amounts():
            kind = kind or "shares"
        self.setting = Setting(
            note,
            is_money,
            decimals if self.stated else min(decimals, 1),
            kind,
            # Shares come whole, so a count with one decimal is scaled.
            self._shares(note or (around.carried_note if decimals == 1 else None), kind),
            self.most_shares,
            self._counts(notes, around.title),
            not ((self.signed or (note and note.sign)) and speaks_of_money(around.title)),
            self.stated is not None,
            next(filter(None, map(subunit_in, said)), None),
            any(row.kind == "heading" and "share" in row.stub_text.lower() for row, _ in body),
            max((abs(number.number) for _, number in numbers), default=0.0),
            UNITS_TO_A_DOLLAR.get(notation.currency or "", 1.0),
        )
        self._row: tuple[Row | None, int, Kind | None] = None, 0, None

    @cached_property
    def _summed(self) -> Summed:
        return summed_rows(self.body)

    @cached_property
    def _has_counts(self) -> bool:
        return any(row_clue(path).kind in ("shares", "count") for _, path in self.body)

    @cached_property
    def _numerators(self) -> set[int]:
        """Rows of whole numbers that have the very label of an amount per share below them."""
        names: dict[str, list[tuple[Row, int]]] = defaultdict(list)
        for row, _ in self.body:
            decimals = max((e.number.decimals for e in row.entries if e.number), default=0)
            names[row.stub_text].append((row, decimals))
        pairs = (pair for rows in names.values() for pair in pairwise(rows))
        return {id(row) for (row, own), (_, below) in pairs if own == 0 and below >= 2}

    def currency(self, number: Number, row: Row, clue: Clue, column: int) -> str | None:
        return self.currencies.of(number, row, clue, column, self.setting.note)

    def pass_heading(self, text: str) -> None:
        """A scale on a line of its own holds for the rest of the table."""
        if self.sign:
            self.marks.clear()
        note = scale_note(text)
        self.heading_note = None if is_only_a_note(text) else note
        if note and note.amounts and (is_only_a_note(text) or not self.setting.note):
            shares = self._shares(note, self.setting.kind)
            self.setting = replace(self.setting, note=note, is_money=True, shares=shares)
            self.stated = self.stated or note

    def measure(self, number: Number, row: Row, clue: Clue, column: int) -> Measure:
        if self._row[0] is not row:
            self._row = row, *self._across(row)
        _, decimals, row_kind = self._row
        in_row = row_kind if abs(number.number) < _LARGEST_PERCENTAGE else None
        marked = self._column_mark(column, number) or _row_mark(row, number)
        marked = marked if number.currency else in_row or marked
        # A column of prices or rates beside amounts has decimals of its own.
        is_alike = self._are_periods and self.columns[column].kind is None
        decimals = max(decimals, number.decimals) if is_alike else number.decimals
        is_doubted = clue.kind or clue.names_things or clue.sign or decimals >= 2
        hints = Hints(marked, decimals, bool(is_doubted) and id(row) in self._summed.money)
        if clue.kind == "per_share" or self._has_counts:
            clue = self._corrected(row, clue)
        if clue.note is None and (self.footnotes or self.heading_note or self.things_note):
            clue = clue._replace(note=self._row_note(row, clue))
        if clue.kind is None and not hints.adds_up and self._counts_orders(row, clue):
            clue = clue._replace(kind="count")
        setting = self.setting
        if (note := setting.note) and note.by_currency:
            currency = self.currency(number, row, clue, column) or ""
            amounts = dict(note.by_currency).get(currency, note.amounts)
            setting = replace(setting, note=replace(note, amounts=amounts))
        return measure(number, clue, self.columns[column], setting, hints)

    def _counts_orders(self, row: Row, clue: Clue) -> bool:
        """Between amounts that each carry a "$", the orders that carry none are counted."""
        if not self.sign or not _names_either(clue.words) or id(row) in self._summed.money:
            return False
        return not _is_signed(row) and self._signs_each_amount

    @cached_property
    def _c_is_cents(self) -> bool:
        """Outside America, a "(c)" with no "(a)" or "(b)" before it marks no footnote."""
        words = (*(row.stub_text for row, _ in self.body), *(c.words for c in self.columns))
        is_lettered = any("(a)" in each or "(b)" in each for each in words)
        return not is_lettered and self.currencies.home in _SHORTEN_CENTS

    @cached_property
    def _signs_each_amount(self) -> bool:
        signed = [
            _is_signed(row) for row, path in self.body if names_an_amount(row_clue(path).words)
        ]
        return sum(_is_signed(row) for row, _ in self.body) > 1 and all(signed)

    def _corrected(self, row: Row, clue: Clue) -> Clue:
        """The rows around it outweigh a row's own words."""
        if clue.kind == "per_share":
            if row.stub_text.endswith("(c)") and self._c_is_cents:
                return clue._replace(subunit=Subunit("(c)", None))
            is_amount = not self._row[1] and self._are_periods and id(row) in self._numerators
            return clue._replace(kind=None, is_plain=False) if is_amount else clue
        proven = self._summed.kinds.get(id(row))
        if proven == "amount":
            return clue._replace(kind=None) if clue.kind == "shares" else clue
        if proven and self._are_periods and (clue.kind is None or clue.inherited):
            return clue._replace(kind=proven, inherited=False)
        return clue

    @cached_property
    def _are_periods(self) -> bool:
        """Whether the columns differ only in time, so that a row holds one kind of number."""
        heads = [self.columns[column].words for column in self._levels]
        return len({*map(_undated, heads)}) == 1 and len({*heads}) == len(heads)

    @cached_property
    def _levels(self) -> list[int]:
        """The columns that hold no changes, notes or rates."""
        return [
            column
            for column, clue in enumerate(self.columns)
            if column and clue.kind is None and _DIGIT.search(clue.words)
            if not _CHANGE.search(clue.words)
        ]

    def _across(self, row: Row) -> tuple[int, Kind | None]:
        """A row's most decimals, and what a "%" or an "x" in one period says of the others."""
        entries = map(row.values.get, self._levels if self._are_periods else ())
        numbers = [entry.number for entry in entries if entry and entry.number]
        plain = [number.decimals for number in numbers if number.scale is None]
        kind: Kind | None = None
        if len(plain) < len(numbers) and not any(number.currency for number in numbers):
            is_multiple = any(number.unit == "ratio" for number in numbers)
            is_percent = any(number.scale_word == "%" for number in numbers)
            kind = "percent" if is_percent else "ratio" if is_multiple else None
        return max(plain, default=0), kind

    def _row_note(self, row: Row, clue: Clue) -> ScaleNote | None:
        """From a footnote, or from a heading such as "Lines (000):" even past its total."""
        if _is_signed(row) or names_an_amount(clue.words):
            self.heading_note = None
            return self.footnotes.get(row.stub_text[-3:])
        return self.footnotes.get(row.stub_text[-3:], self.heading_note or self.things_note)

    def _carried(self, around: Surroundings, signs_are_usual: bool) -> ScaleNote | None:
        words = " ".join((around.section, around.title, *(c.words for c in self.columns[1:9])))
        # Without a currency sign, a table that states no scale may well be counting things.
        is_money = self.sign or around.nth or not signs_are_usual or self._lists_amounts()
        return around.carried_note if is_money and not _WHOLE_DOLLARS.search(words) else None

    def _lists_amounts(self) -> bool:
        """Whether a good part of the rows, or of the columns, are named for amounts of money."""
        rows = [row_clue(path) for _, path in self.body]
        named = ([names_an_amount(c.words) for c in clues] for clues in (rows, self.columns[1:]))
        return any(3 * sum(flags) > len(flags) for flags in named)

    def _counts(self, notes: list[ScaleNote], title: str) -> Measure:
        """A scale covers counts where it says so, or in a table that holds nothing else."""
        if (said := _FOR_COUNTS.search(title)) and (own := scale_note(said[1])) and own.amounts:
            return Measure(own.amounts, "count", own.source)
        rows = (row_clue(path) for _, path in self.body)
        has_money = self.sign or any(speaks_of_money(clue.words) for clue in rows)
        if not notes or not notes[0].amounts or notes[0].sign or has_money:
            return Measure(1.0, "count")
        return Measure(notes[0].amounts, "count", notes[0].source)

    def _column_mark(self, column: int, number: Number) -> Kind | None:
        if number.currency:
            self.marks[column] = "amount", number.decimals
        elif column not in self.marks and (number.number or number.unit):
            is_percent = number.scale == 0.01 and (number.decimals or column not in self.signed)
            self.marks[column] = "percent" if is_percent else None, number.decimals
        kind, decimals = self.marks.get(column, (None, 0))
        return None if kind == "percent" and not _could_be_percent(number, decimals) else kind

    def _kind(self, heads: Heads, title: str) -> Kind | None:
        """What the stub's head or the title says that all the numbers are."""
        possible = ["per_share"] if self.sign else ["shares", "count", "per_share"]
        possible += [] if self.sign or self.stated else ["percent"]
        corner = [t for t in with_brackets_closed(heads.columns[0]) if not is_only_a_note(t)]
        texts = (*corner[-1:], title[:_LONGEST_TITLE])
        kinds = (kind_of(text) for text in texts if not is_only_a_note(text))
        kind = next((kind for kind in kinds if kind in possible), None)
        return kind or ("count" if self._is_titled_for_things(title.lower()) else None)

    def _is_titled_for_things(self, title: str) -> bool:
        """ "Subscribers", over rows such as "Postpaid" and "Prepaid"."""
        if self.sign or (self.stated and self.stated.sign) or len(title) > _LONGEST_NAME:
            return False
        words = (title, *(row_clue(path).words for _, path in self.body))
        return bool(MAY_BE_COUNTED.search(title)) and not any(map(is_about_money, words))

    def _shares(self, note: ScaleNote | None, kind: Kind | None) -> Measure:
        columns = {n for n, clue in enumerate(self.columns) if "shares" in (kind, clue.kind)}
        counts = [
            (abs(entry.number.number), path)
            for row, path in self.body
            if (whole_row := row_clue(path).kind == "shares") or columns
            for column, entry in row.values.items()
            if entry.number and not entry.number.currency and (whole_row or column in columns)
        ]
        largest, path = max(counts, default=(0.0, ()))
        self.most_shares = largest
        found = share_measure(note, largest, _WHOLE_STOCK.search(" ".join(path)) is not None)
        are_awards = any(_AWARDS.search(" ".join(path)) for _, path in counts)
        is_too_many = are_awards and largest * found.scale > _MOST_AWARDS
        return Measure(1.0, "count") if is_too_many and found.scale < 1e6 else found


@lru_cache(maxsize=1 << 12)
def _names_either(words: str) -> bool:
    return COUNTED_OR_VALUED.search(words) is not None


def _is_signed(row: Row) -> bool:
    return any(entry.number and entry.number.currency for entry in row.entries)


def _notes(heads: Heads, around: Surroundings, signed: set[int]) -> list[ScaleNote]:
    """Nearest first. A note over only some columns may be a wide head that misses the others."""
    stub = reversed(with_brackets_closed(heads.columns[0]))
    if notes := [note for note in (*map(scale_note, stub), around.note) if note]:
        return notes
    over_columns = [
        (column, note)
        for column, head in enumerate(heads.columns)
        for part in head
        if column and is_only_a_note(part) and (note := scale_note(part)) and note.amounts
    ]
    if not over_columns:
        return []
    first, note = over_columns[0]
    # Over the last few columns of a table with no amounts, it is about floor space or the like.
    is_for_things = 3 * first > 2 * len(heads.columns) and not (signed or note.sign)
    # The causes of a change may be in billions beside amounts in the report's own scale.
    usual = around.carried_note
    is_aside = first > 2 and over_columns[-1][0] == len(heads.columns) - 1
    return [] if is_for_things or (is_aside and usual and usual.amounts != note.amounts) else [note]


@lru_cache(maxsize=1 << 12)
def _undated(words: str) -> frozenset[str]:
    return frozenset(_WORD.findall(_TIME.sub("", words)))


def _clue_of(head: tuple[str, ...], first: Heads) -> Clue:
    """Part-way down a table in millions of yen, the head "Yen" is over whole yen."""
    for part in head:
        name = part.lower().strip("()")
        is_spelled = name in CURRENCY_NAMES and name not in CURRENCY_SIGNS
        is_subunit = (subunit := subunit_in(part)) and subunit.word.lower() == name
        if (is_spelled or is_subunit) and not any(part in each for each in first.columns):
            if is_subunit:
                return column_clue(tuple(each for each in head if not scale_note(each)))
            return column_clue(head)._replace(note=ScaleNote(1.0, None, name, part), sign=name)
    return column_clue(head)


def _as_marked_on_top(columns: list[Clue], tops: Mapping[int, Number]) -> list[Clue]:
    """A column of "Common shares" that opens with "$27.1" is their amount, and not their count.

    Of two columns under one head, such as "Change", one that opens with "2.7%" is in percent.
    """
    marked = list(columns)
    for n, top in tops.items():
        clue, left = columns[n], tops.get(n - 1)
        is_twin = left and left.scale != 0.01 and clue.words and clue.words == columns[n - 1].words
        if clue.kind == "shares" and top.currency and top.decimals < 2:
            marked[n] = clue._replace(kind=None, inherited=False)
        elif is_twin and top.scale == 0.01 and is_change_column(clue.words):
            marked[n] = clue._replace(kind="percent", inherited=False)
    return marked


def _as_parts_of_a_total(columns: list[Clue]) -> list[Clue]:
    """With no "$" to tell, "Vessels" or "Treasury shares" beside a "Total" of money is money."""
    has_total = any(_TOTAL.search(clue.words) for clue in columns[1:])
    if not has_total or any(clue.kind == "amount" for clue in columns[1:]):
        return columns
    return [
        clue._replace(kind=None, inherited=False, names_things=False)
        if clue.names_things or (clue.inherited and _HELD_SHARES.search(clue.words))
        else clue
        for clue in columns
    ]


def _usual_decimals(numbers: Sequence[Number]) -> int:
    counts = Counter(number.decimals for number in numbers if number.scale is None)
    return min((places for places, n in counts.items() if 5 * n >= counts.total()), default=0)


def _row_mark(row: Row, number: Number) -> Kind | None:
    """Some reports print "%" only after the first number of a row."""
    first = row.entries[0].number
    if first and first.scale == 0.01 and first.decimals:
        return "percent" if _could_be_percent(number, first.decimals) else None
    return None


def _could_be_percent(number: Number, decimals: int) -> bool:
    size = abs(number.number)
    return size < _LARGEST_PERCENTAGE and (number.decimals == decimals or not size)
