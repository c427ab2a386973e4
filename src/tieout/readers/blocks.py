"""What every format's reader gives the interpreter: text and grids, in reading order."""

from dataclasses import dataclass

from tieout.report.records import Box
from tieout.text.measures import Unit
from tieout.text.numbers import Number
from tieout.text.period import Period


@dataclass(slots=True)
class Tag:
    """What inline XBRL says about a number."""

    printed: str
    concept: str
    scale: float
    period: Period | None
    unit: Unit | None
    currency: str | None
    members: tuple[str, ...]
    axes: tuple[str, ...] = ()
    decimals: int | None = None
    sign: int = 1
    digits: str | None = None
    """The unsigned decimal that `printed` stands for, where its format is known."""
    is_plain: bool = True
    """Whether it is printed as in "1,234.5", and means that."""
    lead: str = ""
    """The few characters before it, by which it is found in its text."""
    nested: "Tag | None" = None
    """Another tag on the same number."""


@dataclass(slots=True)
class Cell:
    """A non-empty cell that covers `span` of its grid's columns, from `column` on."""

    text: str
    column: int
    span: int = 1
    indent: float = 0.0
    """How far the text stands from the left, in points. Only differences within a grid count."""
    bold: bool = False
    tags: tuple[Tag, ...] = ()
    box: Box | None = None
    page: int | None = None
    """Set where a grid runs over several pages."""
    number: Number | None = None
    """Set where the file says more than the text does, as a workbook's cell format may."""


@dataclass(slots=True)
class Grid:
    """Rows of cells, left to right. A blank row is an empty list."""

    rows: list[list[Cell]]
    page: int | None = None
    sheet: str | None = None
    is_scale_in_doubt: bool = False
    """Whether an earlier table of its sheet has a scale, and nothing shows that it shares it."""


@dataclass(slots=True)
class Text:
    """A paragraph or a heading, on one line."""

    text: str
    heading: bool = False
    """Whether its type sets it apart (bold, large). The interpreter also judges by the words."""
    tags: tuple[Tag, ...] = ()
    page: int | None = None
    box: Box | None = None
    minor: bool = False
    """Whether a heading is of the lowest rank: italic or underlined, and not bold."""
    running: bool = False
    """Whether it is repeated on page after page. The interpreter finds this out itself."""


@dataclass(slots=True)
class CoverTags(Text):
    """What a file declares of itself apart from its words. It is the first block, and empty."""

    company: str | None = None
    ticker: str | None = None
    form: str | None = None
    cik: str | None = None
    period: Period | None = None
    """The fiscal year up to the report's date."""
    fiscal_year: int | None = None


@dataclass(slots=True)
class ScanMarks(Text):
    """Which of a file's words were recognised in pictures. It is the last block, and empty."""

    pages: frozenset[int] = frozenset()
    unclear: tuple[Text, ...] = ()
    """The figures that could not be read for sure."""


Block = Grid | Text
