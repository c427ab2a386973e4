"""The one interpreter: text blocks and cell grids, from any format, become a report's facts."""

from collections import deque
from collections.abc import Sequence
from dataclasses import asdict, replace
from itertools import chain, zip_longest

from tieout.readers.basis import basis_of
from tieout.readers.blocks import Block, Cell, CoverTags, Grid, ScanMarks, Text
from tieout.readers.ocr.recognition_marks import marked
from tieout.readers.outline.cover import Cover, latest_period, read_cover
from tieout.readers.outline.headings import names_a_statement
from tieout.readers.outline.page_furniture import lists_exhibits, without_page_furniture
from tieout.readers.outline.segment_headings import segments_over
from tieout.readers.outline.surroundings import Outline
from tieout.readers.prose.bare_amounts import ReadSentence, settle_bare_amounts
from tieout.readers.prose.sentence_facts import Passage, PassageReader, Stated, stated_sentences
from tieout.readers.tables.cell_facts import PlacedGrid, read_table
from tieout.readers.tables.column_heads import sections
from tieout.readers.tables.grid_shape import Layout, lay_out
from tieout.readers.tables.scale_notes import ScaleNote
from tieout.readers.tables.side_by_side import unfolded
from tieout.readers.tables.unstated_scales import ReadTable, settle_scales
from tieout.report.records import Location, Paragraph, Report, Sentence, last_step
from tieout.text.period import Period
from tieout.text.period_parser import periods_in

_LONGEST_BULLET = 4
_RECENT_AMOUNTS = 8
_NOTES_UNDER_A_TABLE = 3


def interpret(blocks: Sequence[Block], name: str) -> Report:
    if blocks and isinstance(marks := blocks[-1], ScanMarks):
        return marked(interpret(blocks[:-1], name), blocks, marks)
    cover = read_cover(blocks)
    layouts: dict[int, Layout] = {}
    kept: list[Block] = []
    for block in blocks:
        if isinstance(block, CoverTags):
            continue
        if isinstance(block, Text):
            kept.append(block)
        elif lists_exhibits(block):
            continue
        elif layout := lay_out(unfolded(block), cover.notation.decimal_comma):
            layouts[id(block)] = layout
            kept.append(block)
        else:
            kept += [_paragraph(row, block.page) for row in block.rows if row]
    kept = without_page_furniture(kept)
    reader = _ReportReader(cover, Outline(segments_over(kept)))
    for block, following in zip_longest(kept, kept[1:]):
        if isinstance(block, Text):
            if not isinstance(following, Grid):
                reader.read_under_table(block)
            reader.read_text(block)
        else:
            reader.read_grid(block, layouts[id(block)])
    return reader.report(name)


def _paragraph(cells: list[Cell], page: int | None) -> Text:
    """A row of a grid that only arranges text, such as a list of bullets."""
    marker = cells[0].text
    if (
        len(cells) > 1
        and len(marker) <= _LONGEST_BULLET
        and not any(c.isalnum() or c == "*" for c in marker)
    ):
        cells = cells[1:]
    text = " ".join(cell.text for cell in cells)
    tags = tuple(tag for cell in cells for tag in cell.tags)
    return Text(text, all(cell.bold for cell in cells), tags, cells[0].page or page, cells[0].box)


class _ReportReader:
    def __init__(self, cover: Cover, outline: Outline) -> None:
        self.cover, self.outline = cover, outline
        self.tables: list[ReadTable] = []
        self.sentences: list[Sentence] = []
        self.paragraphs: list[Paragraph] = []
        self.parts: list[ReadSentence | ReadTable] = []
        self.paragraphs_above_table = 0
        self.recent_are_bare: deque[bool] = deque(maxlen=_RECENT_AMOUNTS)

    def read_under_table(self, block: Text) -> None:
        """A table that states no scale above may state it on the line below."""
        note = self.outline.note_below(block.text)
        if note and not (table := self.tables[-1]).is_stated:
            around = replace(table.placed.around, note=note, note_is_distant=False)
            table.placed = replace(table.placed, around=around)
            table.found = read_table(table.placed, self.cover)

    def read_text(self, block: Text) -> None:
        footnote_scale = self.outline.footnote_scale(block.text)
        if self.outline.read(block) and not block.tags:
            return
        section = self.outline.section
        self.paragraphs.append(Paragraph(block.text, section, Location(block.page, box=block.box)))
        sentences = list(
            stated_sentences(block.text, block.tags, self.cover.notation.decimal_comma)
        )
        if not sentences:
            return
        note = footnote_scale or self._prose_note(sentences)
        basis = basis_of(last_step(section))
        ahead = self._looked_ahead_to(last_step(section)) if basis == "guidance" else []
        passage = Passage(basis, note, ahead, block.page, block.box)
        reader = PassageReader(passage, self.cover)
        is_near = len(self.paragraphs) - self.paragraphs_above_table <= _NOTES_UNDER_A_TABLE
        under = self.tables[-1] if self.tables and is_near else None
        for sentence in sentences:
            facts = reader.facts(sentence, len(self.sentences))
            # A bare number that no word names is a page, an exhibit or a list's marker.
            if named := [fact for fact in facts if fact.label or fact.unit or fact.scale != 1]:
                self.parts.append(ReadSentence(sentence.text, named, under))
                self.sentences.append(Sentence(sentence.text, section))

    def read_grid(self, grid: Grid, layout: Layout) -> None:
        self._read_title_rows(layout)
        around = self.outline.enter_table()
        before = self.tables[-1].placed.sections[-1][0] if around.continues else None
        follows = any(table.found.note or table.found.has_currency for table in self.tables[-1:])
        parts = sections(layout, before)
        placed = PlacedGrid(grid, layout, parts, around, len(self.tables), follows)
        found = read_table(placed, self.cover)
        self.tables.append(ReadTable(placed, found))
        self.parts.append(self.tables[-1])
        self.paragraphs_above_table = len(self.paragraphs)
        self.outline.leave_table(found.stated, found.has_currency and not found.note)

    def report(self, name: str) -> Report:
        prose = [part for part in self.parts if isinstance(part, ReadSentence)]
        settle_scales(self.tables, (fact for each in prose for fact in each.facts), self.cover)
        settle_bare_amounts(prose, self.tables)
        parts = (p.facts if isinstance(p, ReadSentence) else p.found.facts for p in self.parts)
        facts, clock = tuple(chain.from_iterable(parts)), self.cover.clock
        return Report(
            name,
            facts,
            tuple(table.placed.table(table.found) for table in self.tables),
            tuple(self.sentences),
            clock.calendar,
            clock.period or latest_period(facts),
            **asdict(self.cover.identity),
            paragraphs=tuple(self.paragraphs),
        )

    def _looked_ahead_to(self, heading: str) -> list[Period]:
        """The one period of a heading such as "Second Quarter 2020 Outlook"."""
        clock = self.cover.clock
        named = periods_in(heading, clock.calendar, clock.period)
        return named if len(named) == 1 and clock.is_future(named[0]) else []

    def _prose_note(self, sentences: list[Stated]) -> ScaleNote | None:
        """The notes may leave "thousand" to their page heads while the discussion spells it out."""
        note = self.outline.standing_note
        if note is None or self.cover.notation.prose_is_scaled:
            return note
        amounts = (n for sentence in sentences for n in sentence.numbers if n.currency)
        self.recent_are_bare.extend(not n.scale for n in amounts if n.scale or n.decimals < 2)
        is_habit = sum(self.recent_are_bare) == _RECENT_AMOUNTS
        is_in_notes = is_habit and not self.outline.chapter.lower().startswith("item")
        return note if is_in_notes and note is self.outline.running_note else None

    def _read_title_rows(self, layout: Layout) -> None:
        """Releases and sheets put a table's title inside it."""
        is_above_heads = True
        for row in layout.rows[: layout.header_rows]:
            is_above_heads &= row.kind == "heading"
            is_statement = "consolidated" in row.stub_text.lower() and names_a_statement(
                row.stub_text
            )
            if is_above_heads or is_statement:
                self.outline.read(Text(row.stub_text, heading=True))
