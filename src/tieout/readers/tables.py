"""One grid's facts: its cells, with the labels, heads, scale and periods that apply to them."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace

from tieout.readers.basis import basis_of, is_change_column, is_change_row, table_basis
from tieout.readers.blocks import Cell, Grid
from tieout.readers.clock import frame_of
from tieout.readers.cover import Cover
from tieout.readers.dating import SectionDater
from tieout.readers.headers import Head, Heads, sections
from tieout.readers.labels import Path, label_paths
from tieout.readers.layout import Entry, Layout, Row
from tieout.readers.outline import Surroundings
from tieout.readers.prose import Passage, PassageReader, stated_sentences
from tieout.readers.scales import ScaleNote, is_only_a_note, scale_note
from tieout.readers.tagging import tagged
from tieout.readers.timing import is_only_a_period
from tieout.readers.units import (
    Clue,
    Kind,
    Measure,
    Setting,
    column_clue,
    kind_of,
    measure,
    row_clue,
    share_measure,
)
from tieout.report.numbers import Number, is_nil, scaled
from tieout.report.period import Period
from tieout.report.records import PATH_SEPARATOR, Basis, Fact, Location, Table

_REFERENCES = re.compile(
    r"notes?(?: no\.?| ref\.?)?|pages?(?: no\.?| number)?|ref\.?|exhibit(?: no\.?| number)?|item",
    re.IGNORECASE,
)
_CALENDAR = re.compile(r"(?i)year|matur|due|date|since|expir|acquired|built|opened")
_WHOLE_STOCK = re.compile(r"(?i)weighted|basic|diluted|common|balance")
_ZERO = Number("0", 0.0, 0)


@dataclass(frozen=True, slots=True)
class _Column:
    text: str
    clue: Clue
    is_change: bool
    is_reference: bool
    holds_years: bool


def as_table(layout: Layout, around: Surroundings) -> Table:
    columns = range(1, layout.width)
    rows = tuple(
        (row.stub_text, *(row.values[c].cell.text if c in row.values else "" for c in columns))
        for row in layout.rows
    )
    return Table(around.title, around.section, rows, layout.header_rows)


class TableReader:
    def __init__(
        self,
        grid: Grid,
        layout: Layout,
        around: Surroundings,
        index: int,
        cover: Cover,
        before: Heads | None,
    ) -> None:
        self.grid, self.rows, self.around, self.index, self.cover = (
            grid,
            layout.rows,
            around,
            index,
            cover,
        )
        self.sections = sections(layout, before)
        self.paths = label_paths(layout.rows, layout.header_rows)
        numbers = [
            e.number for row in self.rows if row.kind == "data" for e in row.entries if e.number
        ]
        self.sign = next((number.currency for number in numbers if number.currency), None)
        decimals = Counter(number.decimals for number in numbers if number.scale is None)
        self.usual_decimals = min(
            (d for d, n in decimals.items() if 5 * n >= decimals.total()), default=0
        )
        self.basis = table_basis(around.title, around.section.rpartition(PATH_SEPARATOR)[2])
        self.note: ScaleNote | None = None
        self.is_scaled = False

    def facts(self) -> list[Fact]:
        around = self.around
        stubs = [line for heads, _ in self.sections[:1] for line in heads.columns[0]]
        heads_text = " ".join(
            part for heads, _ in self.sections[:1] for head in heads.columns for part in head
        )
        looks_ahead = "guidance" in (self.basis, basis_of(heads_text), basis_of(around.title))
        frame = frame_of(self.cover.clock, around.title, around.caption, around.nth, looks_ahead)
        facts: list[Fact] = []
        for heads, indexes in self.sections:
            columns = [_column(head) for head in heads.columns]
            setting = self._setting(heads, stubs, columns)
            periods = SectionDater(heads, frame, around.title).periods(
                self.rows, self.paths, indexes
            )
            marks: dict[int, tuple[Kind | None, int]] = {}
            for index in indexes:
                row = self.rows[index]
                if row.kind == "data":
                    facts += self._embedded(index, 0, row.stub, setting, periods[index][1:])
                    facts += self._row(index, columns, setting, marks, periods[index])
                else:
                    marks = {} if self.sign else marks
                    setting = _under_heading(setting, row)
                    facts += self._embedded(index, 0, row.stub, setting, periods[index][1:])
        return facts

    def _setting(self, heads: Heads, stubs: Sequence[str], columns: list[_Column]) -> Setting:
        around = self.around
        words = (*reversed(heads.columns[0]), *stubs)
        notes = [note for note in (*map(scale_note, words), around.note) if note]
        if not notes:
            # A note over only some columns, such as a wide head that misses the first.
            parts = {part for head in heads.columns[1:] for part in head}
            notes = [
                note
                for part in sorted(parts)
                if (note := scale_note(part)) and note.source == part and note.amounts
            ][:1]
        stated = next((note for note in notes if note.amounts), None)
        # Without a currency sign, a table that states no scale may well be counting things.
        has_sign = self.sign or around.nth or not self.cover.signs_tables
        note = stated or (around.carried_note if has_sign else None)
        self.is_scaled = self.is_scaled or note is not None
        if notes and notes[0].amounts is None:
            note = replace(notes[0], amounts=note.amounts if note else None)
        self.note = stated or self.note
        title = around.title if len(around.title) < 200 else ""
        kinds = (
            kind_of(text) for text in (*heads.columns[0][-1:], title) if not is_only_a_note(text)
        )
        kind = next(
            (
                k
                for k in kinds
                if k
                in (("per_share",) if self.sign else ("percent", "shares", "count", "per_share"))
            ),
            None,
        )
        is_money = bool(self.sign or (note and note.amounts))
        decimals = self.usual_decimals if stated else min(self.usual_decimals, 1)
        return Setting(note, is_money, decimals, kind, self._shares(note, columns, kind))

    def _shares(self, note: ScaleNote | None, columns: list[_Column], kind: Kind | None) -> Measure:
        counts = [
            (abs(entry.number.number), path)
            for row, path in zip(self.rows, self.paths, strict=True)
            if row.kind == "data"
            for column, entry in row.values.items()
            if entry.number and not entry.number.currency
            if "shares" in (kind, columns[column].clue.kind, row_clue(path).kind)
        ]
        largest, path = max(counts, default=(0.0, ()))
        return share_measure(note, largest, _WHOLE_STOCK.search(" ".join(path)) is not None)

    def _row(
        self,
        index: int,
        columns: list[_Column],
        setting: Setting,
        marks: dict[int, tuple[Kind | None, int]],
        periods: Sequence[Period | None],
    ) -> list[Fact]:
        row, path = self.rows[index], self.paths[index]
        label, clue = PATH_SEPARATOR.join(path), row_clue(path)
        is_change = bool(path) and is_change_row(path[-1])
        currency = self.sign or (setting.note and setting.note.currency) or self.cover.currency
        facts = []
        for position, entry in row.values.items():
            column, cell = columns[position], entry.cell
            number = entry.number or _nil(entry, position, row, periods, column)
            if number is None:
                if not is_nil(cell.text):
                    facts += self._embedded(
                        index,
                        position,
                        [cell],
                        setting,
                        periods[position : position + 1],
                        column.text,
                    )
                continue
            if column.is_reference or (
                entry.is_year
                and (column.holds_years or _CALENDAR.search(label[-20:]))
                and not cell.tags
                and not column.clue.kind
                and periods.count(periods[position]) == len(periods)
            ):
                continue
            marked = _mark(marks, position, number) or _row_mark(row, number)
            size = measure(number, clue, column.clue, setting, marked)
            fact = Fact(
                f"t{self.index}r{index}c{position}",
                cell.text,
                scaled(number.number, size.scale),
                size.scale,
                size.unit,
                (number.currency or currency) if size.unit in ("money", "per_share") else None,
                label,
                column.text,
                periods[position],
                self._location(index, position, cell),
                _basis(path, column.text, self.basis),
                size.source,
                is_change or column.is_change,
            )
            facts.append(tagged(fact, cell.tags[0], number) if cell.tags else fact)
        return facts

    def _location(
        self, row: int, column: int, cell: Cell, span: tuple[int, int] | None = None
    ) -> Location:
        return Location(
            cell.page or self.grid.page,
            self.index,
            row,
            column,
            None,
            span,
            self.grid.sheet,
            cell.box,
        )

    def _embedded(
        self,
        row: int,
        column: int,
        cells: list[Cell],
        setting: Setting,
        periods: Sequence[Period | None],
        head: str = "",
    ) -> list[Fact]:
        """Numbers within words: "Receivables, net of allowances of $25 and $30"."""
        text = " ".join(cell.text for cell in cells)
        sentences = list(stated_sentences(text, self.cover.decimal_comma))
        if not sentences or is_only_a_period(text):
            return []
        tags = tuple(tag for cell in cells for tag in cell.tags)
        passage = Passage(
            text,
            tags,
            "reported",
            setting.note,
            list(dict.fromkeys(periods)) or [self.cover.clock.period],
        )
        reader = PassageReader(passage, self.cover)
        path = self.paths[row]
        facts: list[Fact] = []
        for sentence in sentences:

            def place(_: int, number: Number, start: int = sentence.start) -> tuple[str, Location]:
                span = start + number.span[0], start + number.span[1]
                return f"t{self.index}r{row}c{column}n{span[0]}", self._location(
                    row, column, cells[0], span
                )

            found = zip(reader.facts(sentence, place), sentence.numbers, strict=True)
            for fact, number in found:
                if fact.concept or _is_quantity(number, fact):
                    is_named = column == 0 and number.unit != "fraction"
                    own = (
                        (*path[:-1], fact.label)
                        if is_named
                        else (*path, fact.label if column else "rate")
                    )
                    basis = fact.basis if column == 0 else _basis(path, head, self.basis)
                    facts.append(
                        replace(
                            fact,
                            label=PATH_SEPARATOR.join(filter(None, own)),
                            column=head,
                            basis=basis,
                        )
                    )
        return facts


def _column(head: Head) -> _Column:
    text = " ".join(part for part in head if not is_only_a_note(part))
    return _Column(
        text,
        column_clue(head),
        is_change_column(text),
        bool(head and _REFERENCES.fullmatch(head[-1])),
        bool(_CALENDAR.search(text)),
    )


def _basis(path: Path, column: str, table: Basis) -> Basis:
    return basis_of(*path[-1:], column, *path[-2::-1], default=table)


def _under_heading(setting: Setting, row: Row) -> Setting:
    """A scale on a line of its own holds for the rest of the table."""
    note = scale_note(row.stub_text)
    is_alone = note and note.amounts and is_only_a_note(row.stub_text)
    return (
        replace(setting, note=note, is_money=True)
        if is_alone or (note and not setting.note)
        else setting
    )


def _mark(marks: dict[int, tuple[Kind | None, int]], column: int, number: Number) -> Kind | None:
    """Only the first number of a column carries the "$" or "%" that the rest share."""
    if number.currency:
        marks[column] = "amount", number.decimals
    elif column not in marks and (number.number or number.unit):
        marks[column] = "percent" if number.scale == 0.01 else None, number.decimals
    kind, decimals = marks.get(column, (None, 0))
    if kind == "percent" and (
        abs(number.number) >= 1000 or (decimals != number.decimals and number.number)
    ):
        return None
    return kind


def _row_mark(row: Row, number: Number) -> Kind | None:
    """Some reports print "%" only after the first number of a row."""
    first = row.entries[0].number
    is_alike = first and first.scale == 0.01 and first.decimals == number.decimals > 0
    return "percent" if is_alike and abs(number.number) < 1000 else None


def _nil(
    entry: Entry, position: int, row: Row, periods: Sequence[Period | None], column: _Column
) -> Number | None:
    """A dash is nil where the same line has an amount in another period, and else a blank."""
    if column.is_change or not is_nil(entry.cell.text) or "%" in entry.cell.text:
        return None
    for other, beside in row.values.items():
        if beside.number and beside.number.scale is None and periods[other] != periods[position]:
            return replace(_ZERO, decimals=beside.number.decimals, currency=beside.number.currency)
    return None


def _is_quantity(number: Number, fact: Fact) -> bool:
    """Not the "1" of "Less than 1 year" or the "90" of "90 days past due"."""
    if fact.location.column == 0 and number.scale == 1:
        return False
    return bool(
        number.unit
        or number.scale
        or number.decimals
        or "," in number.printed
        or "share" in fact.label.lower()
    )
