"""The one interpreter: text blocks and cell grids, from any format, become a report's facts."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import chain

from tieout.readers.basis import basis_of
from tieout.readers.blocks import Block, Cell, Grid, Text
from tieout.readers.cover import Cover, latest_period, read_cover
from tieout.readers.furniture import lists_exhibits, without_page_furniture
from tieout.readers.headers import sections
from tieout.readers.headings import names_a_statement
from tieout.readers.layout import Layout, lay_out
from tieout.readers.outline import Outline
from tieout.readers.prose import Passage, PassageReader, stated_sentences
from tieout.readers.scales import matching_scale, scaled_figures
from tieout.readers.tables import PlacedGrid, read_table
from tieout.report.records import PATH_SEPARATOR, Fact, Report, Sentence, Table

_LONGEST_BULLET = 4


def interpret(blocks: Sequence[Block], name: str) -> Report:
    cover = read_cover(blocks)
    layouts: dict[int, Layout] = {}
    unfolded: list[Block] = []
    for block in blocks:
        if isinstance(block, Text):
            unfolded.append(block)
        elif lists_exhibits(block):
            continue
        elif layout := lay_out(block, cover.decimal_comma):
            layouts[id(block)] = layout
            unfolded.append(block)
        else:
            unfolded += [_paragraph(row, block.page) for row in block.rows if row]
    reader = _ReportReader(cover)
    for block in without_page_furniture(unfolded):
        if isinstance(block, Text):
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
    def __init__(self, cover: Cover) -> None:
        self.cover = cover
        self.outline = Outline()
        self.tables: list[Table] = []
        self.sentences: list[Sentence] = []
        self.parts: list[list[Fact]] = []
        self.unscaled: dict[int, PlacedGrid] = {}
        self.last: PlacedGrid | None = None

    def read_text(self, block: Text) -> None:
        footnote_scale = self.outline.footnote_scale(block.text)
        if self.outline.read(block) and not block.tags:
            return
        sentences = list(stated_sentences(block.text, self.cover.decimal_comma))
        if not sentences:
            return
        section = self.outline.section
        note = footnote_scale or (
            self.outline.standing_note if self.cover.prose_is_scaled else None
        )
        basis = basis_of(section.rpartition(PATH_SEPARATOR)[2])
        passage = Passage(block.tags, basis, note, page=block.page, box=block.box)
        reader = PassageReader(passage, self.cover)
        for sentence in sentences:
            facts = reader.facts(sentence, len(self.sentences))
            # A bare number that no word names is a page, an exhibit or a list's marker.
            if named := [fact for fact in facts if fact.label or fact.unit or fact.scale != 1]:
                self.parts.append(named)
                self.sentences.append(Sentence(sentence.text, section))

    def read_grid(self, grid: Grid, layout: Layout) -> None:
        self._read_title_rows(layout)
        around = self.outline.enter_table()
        before = self.last.sections[-1][0] if self.last and around.nth else None
        self.last = PlacedGrid(grid, layout, sections(layout, before), around, len(self.tables))
        found = read_table(self.last, self.cover)
        if not found.is_scaled:
            self.unscaled[len(self.parts)] = self.last
        self.parts.append(found.facts)
        self.tables.append(self.last.table())
        self.outline.leave_table(found.stated, found.has_currency and not found.is_scaled)

    def report(self, name: str) -> Report:
        self._scale_by_repeated_figures()
        facts, clock = tuple(chain.from_iterable(self.parts)), self.cover.clock
        return Report(
            name,
            facts,
            tuple(self.tables),
            tuple(self.sentences),
            clock.calendar,
            clock.period or latest_period(facts),
            self.cover.company,
            self.cover.ticker,
        )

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

    def _scale_by_repeated_figures(self) -> None:
        """A table that states no scale takes that of the same figures printed elsewhere."""
        known = scaled_figures(chain.from_iterable(self.parts)) if self.unscaled else {}
        for index, placed in self.unscaled.items():
            if note := matching_scale(self.parts[index], known):
                with_note = replace(placed, around=replace(placed.around, note=note))
                self.parts[index] = read_table(with_note, self.cover).facts
