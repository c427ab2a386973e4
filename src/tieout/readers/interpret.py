"""The one interpreter: text blocks and cell grids, from any format, become a report's facts."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import chain

from tieout.readers.basis import basis_of
from tieout.readers.blocks import Block, Cell, Grid, Text
from tieout.readers.cover import Cover, latest_period, read_cover
from tieout.readers.headers import Heads
from tieout.readers.layout import Layout, lay_out
from tieout.readers.outline import Outline, names_a_statement, without_page_furniture
from tieout.readers.prose import Passage, PassageReader, stated_sentences
from tieout.readers.scales import matching_scale, scaled_figures
from tieout.readers.tables import TableReader, as_table
from tieout.report.numbers import Number
from tieout.report.records import PATH_SEPARATOR, Fact, Location, Report, Sentence, Table

_LONGEST_MARKER = 4


def interpret(blocks: Sequence[Block], name: str) -> Report:
    cover = read_cover(blocks)
    reader = _ReportReader(cover)
    layouts = {id(b): lay_out(b, cover.decimal_comma) for b in blocks if isinstance(b, Grid)}
    unfolded = [
        part
        for block in blocks
        for part in (
            _paragraphs(block) if isinstance(block, Grid) and not layouts[id(block)] else [block]
        )
    ]
    for block in without_page_furniture(unfolded):
        if isinstance(block, Text):
            reader.read_text(block)
        elif layout := layouts[id(block)]:
            reader.read_table(block, layout)
    facts = reader.facts()
    return Report(
        name,
        facts,
        tuple(reader.tables),
        tuple(reader.sentences),
        cover.clock.calendar,
        cover.clock.period or latest_period(facts),
        cover.company,
        cover.ticker,
    )


def _paragraphs(grid: Grid) -> list[Block]:
    """The rows of a grid that only arranges text, such as a list of bullets."""
    return [_paragraph(row, grid.page) for row in grid.rows if row]


def _paragraph(cells: list[Cell], page: int | None) -> Text:
    if len(cells) > 1 and len(cells[0].text) <= _LONGEST_MARKER and not cells[0].text[0].isalnum():
        cells = cells[1:]
    text = " ".join(cell.text for cell in cells)
    tags = tuple(tag for cell in cells for tag in cell.tags)
    return Text(text, all(cell.bold for cell in cells), tags, cells[0].page or page, cells[0].box)


class _ReportReader:
    def __init__(self, cover: Cover) -> None:
        self.cover = cover
        self.outline = Outline()
        self.heads: Heads | None = None
        self.parts: list[list[Fact]] = []
        self.unscaled: dict[int, TableReader] = {}
        self.tables: list[Table] = []
        self.sentences: list[Sentence] = []

    def facts(self) -> tuple[Fact, ...]:
        """A table that states no scale takes that of the same figures printed elsewhere."""
        known = scaled_figures(chain.from_iterable(self.parts)) if self.unscaled else {}
        for index, reader in self.unscaled.items():
            if note := matching_scale(self.parts[index], known):
                reader.around = replace(reader.around, note=note)
                self.parts[index] = reader.facts()
        return tuple(chain.from_iterable(self.parts))

    def read_text(self, block: Text) -> None:
        if self.outline.read(block) and not block.tags:
            return
        section = self.outline.section
        note = self.outline.standing_note if self.cover.prose_is_scaled else None
        basis = basis_of(section.rpartition(PATH_SEPARATOR)[2])
        reader = PassageReader(Passage(block.text, block.tags, basis, note), self.cover)

        def place(nth: int, number: Number) -> tuple[str, Location]:
            index = len(self.sentences)
            return f"s{index}n{nth}", Location(
                block.page, sentence=index, span=number.span, box=block.box
            )

        for sentence in stated_sentences(block.text, self.cover.decimal_comma):
            self.parts.append(reader.facts(sentence, place))
            self.sentences.append(Sentence(sentence.text, section))

    def read_table(self, grid: Grid, layout: Layout) -> None:
        is_above_heads = True
        for row in layout.rows[: layout.header_rows]:
            is_above_heads &= row.kind == "heading"
            if is_above_heads or names_a_statement(row.stub_text):
                self.outline.read(Text(row.stub_text, heading=True))
        around = self.outline.around_table()
        reader = TableReader(
            grid, layout, around, len(self.tables), self.cover, self.heads if around.nth else None
        )
        self.parts.append(reader.facts())
        if not reader.is_scaled:
            self.unscaled[len(self.parts) - 1] = reader
        self.tables.append(as_table(layout, around))
        self.outline.leave_table(reader.note, reader.sign is not None)
        self.heads = reader.sections[-1][0]
