"""One grid's facts: its cells, with the labels, heads, scale and periods that apply to them."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from tieout.readers.basis import (
    basis_of,
    is_change_column,
    is_change_row,
    table_basis,
    without_comparing_banner,
)
from tieout.readers.blocks import Cell, Grid
from tieout.readers.outline.cover import Cover
from tieout.readers.outline.surroundings import Surroundings
from tieout.readers.prose.sentence_facts import Passage, PassageReader, has_digits, stated_sentences
from tieout.readers.tables.cell_dates import cell_periods
from tieout.readers.tables.cell_entries import Entry
from tieout.readers.tables.clock import frame_of
from tieout.readers.tables.column_dates import ColumnDater, Periods
from tieout.readers.tables.column_heads import Heads
from tieout.readers.tables.foot_scales import notes_at_foot
from tieout.readers.tables.grid_shape import Layout, Row
from tieout.readers.tables.head_times import is_only_a_period, timing_of, year_named
from tieout.readers.tables.row_labels import Path, label_paths
from tieout.readers.tables.scale_notes import ScaleNote, is_only_a_note, scale_note
from tieout.readers.tables.table_scale import Scaler
from tieout.readers.tables.unit_clues import row_clue
from tieout.readers.tag_overrides import TaggedText, tagged
from tieout.report.records import (
    PATH_SEPARATOR,
    Basis,
    ColumnType,
    Fact,
    Location,
    RowType,
    Table,
    last_step,
)
from tieout.text.numbers import Number, is_nil, scaled
from tieout.text.period import Period

_REFERENCES = re.compile(
    r"notes?(?: no\.?| ref\.?)?|pages?(?: no\.?| number)?|ref\.?|exhibit(?: no\.?| number)?|item",
    re.IGNORECASE,
)
_NAMES_YEARS = re.compile(r"year|matur|due|date|since|expir|acquired|built|opened", re.IGNORECASE)


@dataclass(frozen=True, slots=True)
class PlacedGrid:
    """A grid with all that is known of it before its cells are read."""

    grid: Grid
    layout: Layout
    sections: Sequence[tuple[Heads, range]]
    around: Surroundings
    index: int
    follows_amounts: bool = True
    """Whether the table before it holds money."""

    def table(self, found: "TableFacts") -> Table:
        columns = range(1, self.layout.width)
        rows = tuple(
            (row.stub_text, *(row.values[c].cell.text if c in row.values else "" for c in columns))
            for row in self.layout.rows
        )
        row_types = tuple(
            RowType(row.kind, path, bool(row.stub) and row.stub[0].bold)
            for row, path in zip(self.layout.rows, found.paths, strict=True)
        )
        title, section = self.around.title, self.around.section
        return Table(title, section, rows, self.layout.header_rows, row_types, found.column_types)


@dataclass(frozen=True, slots=True)
class TableFacts:
    facts: list[Fact]
    stated: ScaleNote | None
    """The scale that the table or its caption gives."""
    has_currency: bool
    note: ScaleNote | None
    """The scale that was applied, whether stated or carried."""
    paths: list[Path]
    column_types: tuple[ColumnType, ...]


@dataclass(frozen=True, slots=True)
class _Column:
    text: str
    is_change: bool
    is_reference: bool
    heads: tuple[str, ...]

    def typed(self, rows: range, position: int) -> ColumnType:
        if self.is_reference:
            return ColumnType(rows, position, self.heads, "reference")
        return ColumnType(rows, position, self.heads, "change" if self.is_change else "value")


def read_table(placed: PlacedGrid, cover: Cover) -> TableFacts:
    around, rows = placed.around, placed.layout.rows
    paths = label_paths(rows, placed.layout.header_rows)
    heading = last_step(around.section)
    basis = table_basis(around.title, heading)
    first_heads = " ".join(part for head in placed.sections[0][0].columns for part in head)
    if basis == "pro_forma" and _names_some_columns(placed.sections[0][0], basis):
        basis = "reported"
    looks_ahead = basis_of(first_heads, around.title, default=basis) == "guidance"
    frame = frame_of(cover.clock, around.title, around.caption, around.nth, looks_ahead)
    if looks_ahead and frame.caption is None:
        frame = replace(frame, caption=year_named(around.title, heading))
    if frame.is_balance_sheet and around.continues and timing_of(first_heads).has_length:
        # It has no title of its own, and only follows the balance sheet.
        frame = replace(frame, is_balance_sheet=False)
    facts: list[Fact] = []
    column_types: list[ColumnType] = []
    stated, has_currency, applied = None, False, None
    below, by_mark = notes_at_foot(rows)
    for heads, indexes in placed.sections:
        body = [(rows[index], paths[index]) for index in indexes]
        # Later parts of a table often leave out the scale and the currency sign.
        nth = around.nth * (placed.follows_amounts or not placed.layout.header_rows) + has_currency
        context = replace(around, note=stated or around.note or below, nth=nth)
        scaler = Scaler(heads, body, context, cover.notation, by_mark, placed.sections[0][0])
        periods = cell_periods(body, ColumnDater(heads, frame), around.title)
        reader = _RowReader(placed, cover, scaler, _columns(heads), basis)
        column_types += [each.typed(indexes, at) for at, each in enumerate(reader.columns) if at]
        for index, under_columns in zip(indexes, periods, strict=True):
            facts += reader.facts(index, paths[index], under_columns)
        stated = scaler.stated or stated
        has_currency |= scaler.sign is not None
        note = scaler.setting.note
        applied = applied or (note if note and note.amounts else None)
    return TableFacts(facts, stated, has_currency, applied, paths, tuple(column_types))


def _names_some_columns(heads: Heads, basis: Basis) -> bool:
    """Under a "Pro forma" title, a head that repeats the words sets its column apart."""
    return len({basis_of(" ".join(head)) == basis for head in heads.columns[1:]}) > 1


def _own_words(heads: Heads) -> list[tuple[str, ...]]:
    """Without scale notes. "Notes" on a line of its own heads the first column alone."""
    words = [tuple(part for part in head if not is_only_a_note(part)) for head in heads.columns]
    if len(words) < 3 or len(words[1]) < 2 or words[1][0].lower() not in ("note", "notes"):
        return words
    mark = words[1][0]
    rest = [tuple(part for part in head if part != mark) for head in words]
    # The head of the first period may reach across the column of notes.
    return [rest[0], (mark,), *rest[2:]] if rest[1] == rest[2] else rest


def _is_reference(words: tuple[str, ...], printed: tuple[str, ...]) -> bool:
    """Not "Senior" over "Notes" over "(In thousands)"."""
    return any(map(_REFERENCES.fullmatch, (" ".join(words), *printed[-1:])))


def _columns(heads: Heads) -> list[_Column]:
    words = _own_words(heads)
    changes = (False, *(is_change_column(" ".join(h)) for h in without_comparing_banner(words[1:])))
    return [
        _Column(" ".join(head), is_change, _is_reference(head, printed), head)
        for printed, head, is_change in zip(heads.columns, words, changes, strict=True)
    ]


@dataclass(frozen=True, slots=True)
class _RowReader:
    placed: PlacedGrid
    cover: Cover
    scaler: Scaler
    columns: list[_Column]
    basis: Basis

    def facts(self, index: int, path: Path, periods: Periods) -> Iterator[Fact]:
        row = self.placed.layout.rows[index]
        if row.kind == "heading":
            self.scaler.pass_heading(row.stub_text)
        if any(cell.tags or has_digits(cell.text) for cell in row.stub):
            yield from self._within_words(index, 0, row.stub, path, periods[1:])
        for position, entry in row.values.items():
            column, cell, period = self.columns[position], entry.cell, periods[position]
            number = entry.number or _nil(row, position, periods, column)
            if number is None and entry.is_value:
                yield from self._range(index, position, path, period)
            elif number is None:
                yield from self._within_words(index, position, [cell], path, [period])
            elif not (column.is_reference or _is_a_year(entry, column, path, periods)):
                fact = self._fact(index, position, number, path, period)
                yield tagged(fact, cell.tags[0], number) if cell.tags else fact

    def _fact(
        self, index: int, position: int, number: Number, path: Path, period: Period | None
    ) -> Fact:
        row, column = self.placed.layout.rows[index], self.columns[position]
        cell = row.values[position].cell
        clue = row_clue(path)
        if number.mark:
            number = self.cover.notation.settled(number, clue.words, column.is_change)
        size = self.scaler.measure(number, row, clue, position)
        is_money = size.unit in ("money", "per_share")
        return Fact(
            f"t{self.placed.index}r{index}c{position}",
            cell.text,
            scaled(number.number, size.scale),
            size.scale,
            size.unit,
            self.scaler.currency(number, row, clue, position) if is_money else None,
            PATH_SEPARATOR.join(path),
            column.text,
            period,
            self._location(index, position, cell, None),
            self._basis(path, column),
            size.source,
            column.is_change or (bool(path) and is_change_row(path[-1])),
        )

    def _within_words(
        self, row: int, column: int, cells: list[Cell], path: Path, periods: Periods
    ) -> Iterator[Fact]:
        """Numbers within words: "Receivables, net of allowances of $25 and $30"."""
        text = " ".join([cell.text for cell in cells])
        tags = [tag for cell in cells for tag in cell.tags]
        sentences = list(stated_sentences(text, tags, self.cover.notation.decimal_comma))
        if not sentences or is_only_a_period(text):
            return
        note = scale_note(self.columns[column].text) if column else None
        note, basis = note or self.scaler.setting.note, self._basis(path, self.columns[column])
        passage = Passage(basis, note, list(dict.fromkeys(periods)), is_in_table=True)
        reader = PassageReader(passage, self.cover)
        for sentence in sentences:
            for number, fact in zip(sentence.numbers, reader.facts(sentence), strict=True):
                if not (fact.concept or _is_quantity(number, fact, column)):
                    continue
                span = sentence.start + number.span[0], sentence.start + number.span[1]
                yield replace(
                    fact,
                    id=f"t{self.placed.index}r{row}c{column}n{span[0]}",
                    label=PATH_SEPARATOR.join(filter(None, _inner_path(path, column, fact))),
                    column=self.columns[column].text if column else "",
                    location=self._location(row, column, cells[0], span),
                    basis=basis,
                )

    def _range(self, index: int, column: int, path: Path, period: Period | None) -> Iterator[Fact]:
        """The two ends of "$2.46 - $2.52", each scaled as a cell of its own would be."""
        row = self.placed.layout.rows[index]
        cell = row.values[column].cell
        marked = TaggedText(cell.text, cell.tags, self.cover.notation.decimal_comma)
        numbers, tags = marked.numbers(0, len(cell.text))
        for end, number, tag in zip(("low", "high"), numbers, tags, strict=False):
            fact = self._fact(index, column, number, path, period)
            fact = replace(
                fact,
                id=f"{fact.id}n{number.span[0]}",
                printed=number.printed,
                label=PATH_SEPARATOR.join((*path, end)),
                location=self._location(index, column, cell, number.span),
            )
            yield tagged(fact, tag, number) if tag else fact

    def _basis(self, path: Path, column: _Column) -> Basis:
        return basis_of(*path[-1:], column.text, *path[-2::-1], default=self.basis)

    def _location(
        self, row: int, column: int, cell: Cell, span: tuple[int, int] | None
    ) -> Location:
        grid, table = self.placed.grid, self.placed.index
        return Location(
            cell.page or grid.page, table, row, column, None, span, grid.sheet, cell.box
        )


def _nil(row: Row, position: int, periods: Periods, column: _Column) -> Number | None:
    """A dash is nil where the same line has an amount in another period, and else a blank."""
    text = row.values[position].cell.text
    if row.values[position].cell.tags and is_nil(text):
        return Number(text, 0.0, 0)
    if column.is_change or "%" in text or not is_nil(text):
        return None
    for other in range(max(position - 12, 1), position + 13):
        beside = row.values[other].number if other in row.values else None
        if beside and beside.scale is None and periods[other] != periods[position]:
            return Number(text, 0.0, beside.decimals, currency=beside.currency)
    return None


def _is_a_year(entry: Entry, column: _Column, path: Path, periods: Periods) -> bool:
    """The "2027" under "Maturity" is not an amount, but under "Year ended 2024" it is."""
    if not entry.is_year or entry.cell.tags:
        return False
    has_dated_columns = len(set(periods[:4])) > 1
    names_years = _NAMES_YEARS.search(column.text) and not any(map(str.isdigit, column.text))
    return bool(names_years or (_NAMES_YEARS.search("".join(path)[-20:]) and not has_dated_columns))


def _is_quantity(number: Number, fact: Fact, column: int) -> bool:
    """Not the "1" of "Less than 1 year" or the "90" of "90 days past due"."""
    if column == 0 and number.scale == 1:
        return False
    is_marked = number.unit or number.scale or number.decimals or "," in number.printed
    return bool(is_marked) or "share" in fact.label.lower()


def _inner_path(path: Path, column: int, fact: Fact) -> Path:
    """A number in the stub is named apart from its row, so as not to pass for the row's amount."""
    if column:
        return (*path, fact.label)
    return (*path, "rate") if fact.unit == "fraction" else (*path[:-1], fact.label)
