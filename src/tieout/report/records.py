"""A report as an analyst sees it: numbers that know their label, period, scale and place."""

from dataclasses import dataclass, field
from typing import Any, Literal, NamedTuple

from tieout.text.fiscal_calendar import FiscalCalendar
from tieout.text.measures import Unit
from tieout.text.period import Period
from tieout.text.quick_records import quick

Basis = Literal["reported", "adjusted", "pro_forma", "guidance"]
Box = tuple[float, float, float, float]
"""Left, top, right and bottom, in points from the top left corner of a PDF page."""

PATH_SEPARATOR = " > "


def last_step(path: str) -> str:
    """A label or a heading without those that it stands under."""
    return path.rpartition(PATH_SEPARATOR)[2]


@quick
@dataclass(frozen=True, slots=True)
class Location:
    """A cell of `Report.tables[table]`, or a stretch of `Report.sentences[sentence]`.

    Pages count from 1, everything else from 0. `row` and `column` index `Table.rows`.
    """

    page: int | None = None
    table: int | None = None
    row: int | None = None
    column: int | None = None
    sentence: int | None = None
    span: tuple[int, int] | None = None
    sheet: str | None = None
    box: Box | None = None
    file: str | None = None
    tables_before: int = field(default=0, repr=False)
    """Among several reports, `table` counts on through those of the files before its own."""

    @property
    def table_in_file(self) -> int | None:
        """The table's number as a user cites it, and as `tieout facts --table` takes it."""
        return None if self.table is None else self.table - self.tables_before


@quick
@dataclass(frozen=True, slots=True)
class Fact:
    """One number of a report."""

    id: str
    printed: str
    value: float
    """The printed number, sign included, times its scale."""
    scale: float
    """What the printed number was multiplied by: 1e6 for millions, 0.01 for a percentage."""
    unit: Unit | None
    currency: str | None
    label: str
    """The row's label under its parent headings; in prose, the words that name the number."""
    column: str
    period: Period | None
    location: Location
    basis: Basis = "reported"
    scale_source: str | None = None
    """The words that gave the scale, such as "(in millions)"."""
    is_change: bool = False
    """Whether the number is a difference between periods ("% change", "increased by")."""
    concept: str | None = None
    """The XBRL concept, such as "us-gaap:Revenues", where the file is tagged."""
    members: tuple[str, ...] = ()
    """The XBRL dimension members, such as "us-gaap:ServiceMember". A typed one is its text."""
    axes: tuple[str, ...] = ()
    """The dimension of each member, such as "srt:ProductOrServiceAxis"."""
    decimals: int | None = None
    """XBRL's accuracy: -6 is to the nearest million. None where exact or untagged."""
    tagged_sign: int | None = None
    """The sign of the XBRL value, 1 or -1. That of `value` is as printed, and may differ."""
    recognised: bool = False
    """Whether it was read from the picture of a page, and so may have been misread."""
    doubt: str | None = None
    """Why the figure is not given as an answer."""

    @property
    def number(self) -> float:
        """The signed number as printed, before its scale."""
        return float(f"{self.value / self.scale:.15g}")

    def to_dict(self) -> dict[str, Any]:
        place, period = self.location, self.period
        extras = {name: getattr(place, name) for name in ("sentence", "sheet", "box", "file")}
        tagged = {
            "members": list(self.members),
            "axes": list(self.axes),
            "decimals": self.decimals,
            "tagged_sign": self.tagged_sign,
        }
        return {
            "id": self.id,
            "printed": self.printed,
            "value": self.value,
            "unit": self.unit,
            "currency": self.currency,
            "label": self.label,
            "column": self.column,
            "period": period and period.to_dict(),
            "location": {"page": place.page, "table": place.table_in_file}
            | {"row": place.row, "column": place.column}
            | {name: value for name, value in extras.items() if value is not None},
            "basis": self.basis,
            "scale": self.scale,
            "scale_source": self.scale_source,
            "concept": self.concept,
            **(tagged if self.concept else {}),
            **({"recognised": True} if self.recognised else {}),
            **({"doubt": self.doubt} if self.recognised or self.doubt else {}),
        }


class RowType(NamedTuple):
    """What a row of a table is. Its path is its parents' names and then its own."""

    kind: Literal["head", "heading", "data"]
    path: tuple[str, ...] = ()
    bold: bool = False

    @property
    def depth(self) -> int:
        return max(len(self.path) - 1, 0)


class ColumnType(NamedTuple):
    """What a column holds in a run of rows. A table's heads may start again part-way down."""

    rows: range
    column: int
    heads: tuple[str, ...]
    """Top to bottom, without notes on the scale."""
    role: Literal["value", "change", "reference"]


@dataclass(frozen=True, slots=True)
class Table:
    """A table as it was understood: spacer columns gone, "$" and ")" joined to their number.

    Every row has the same length, and column 0 is the stub. Rows keep their order in the file.
    """

    title: str
    """The caption, the heading right above, or the sentence that introduces the table."""
    section: str
    """The headings that the table stands under, outermost first."""
    rows: tuple[tuple[str, ...], ...]
    header_rows: int
    row_types: tuple[RowType, ...]
    column_types: tuple[ColumnType, ...]


@dataclass(frozen=True, slots=True)
class Sentence:
    """A sentence of prose that holds at least one fact."""

    text: str
    section: str


class Paragraph(NamedTuple):
    """A paragraph of prose, whether or not it holds a fact."""

    text: str
    section: str
    location: Location


@dataclass(frozen=True, slots=True, eq=False)
class Report:
    """Everything read from one file. Facts are in reading order."""

    name: str
    facts: tuple[Fact, ...]
    tables: tuple[Table, ...]
    sentences: tuple[Sentence, ...]
    calendar: FiscalCalendar
    period: Period | None
    """What the report is about: the year of an annual report, the quarter of a quarterly one."""
    company: str | None = None
    ticker: str | None = None
    form: str | None = None
    """Such as "10-K", "10-Q" or "20-F". An amendment ends in "/A"."""
    cik: str | None = None
    """The SEC's number for the company, in ten digits."""
    paragraphs: tuple[Paragraph, ...] = field(default=(), kw_only=True)

    @property
    def period_name(self) -> str | None:
        """As the company would say it: "Q2 FY2024"."""
        return self.calendar.name(self.period) if self.period else None
