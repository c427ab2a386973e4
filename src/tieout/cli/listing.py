"""Facts laid out for a terminal or a spreadsheet. A report's words always stay plain text."""

import csv
import io
import re
from collections import Counter
from collections.abc import Iterable, Sequence
from decimal import Decimal

from tieout.report.periods import find_periods
from tieout.report.records import Fact, Report

_CONTROL = re.compile(r"[\x00-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069]")
_SCALE_NAMES = {1e3: "thousands", 1e5: "lakhs", 1e6: "millions", 1e7: "crores", 1e9: "billions"}
_LABEL_WIDTH = 64
_CSV_HEADS = (
    "id label column printed value unit currency start end basis page sheet table row scale_source"
)


def plain(text: str) -> str:
    """Without the characters that a terminal would obey."""
    return _CONTROL.sub(" ", text)


def fact_list(report: Report, facts: Sequence[Fact]) -> str:
    rows = [
        (
            fact.printed,
            measure_of(fact),
            shortened(fact.label),
            fact.period.describe() if fact.period else "",
            column_words(fact),
            place_of(fact),
        )
        for fact in facts
    ]
    about = report.calendar.name(report.period) if report.period else None
    title = ", ".join(filter(None, (report.company or report.name, about)))
    return "\n".join([plain(title), *aligned(rows, right={0})])


def table_view(report: Report, index: int, facts: Sequence[Fact]) -> str:
    """The table's cells under the period given to each column, with each row's unit and scale."""
    table = report.tables[index]
    width = len(table.rows[0])
    periods: list[set[str]] = [set() for _ in range(width)]
    measures: dict[int | None, dict[str, None]] = {}
    for fact in facts:
        if fact.location.column and fact.location.span is None:
            periods[fact.location.column].add(fact.period.describe() if fact.period else "unknown")
            measures.setdefault(fact.location.row, {})[measure_of(fact)] = None
    rows = [
        (
            shortened(row[0]),
            *map(shortened, row[1:]),
            "; ".join(filter(None, measures.get(at, ()))),
        )
        for at, row in enumerate(table.rows)
    ]
    read_as = (f"[{'by row' if len(p) > 1 else min(p)}]" if p else "" for p in periods)
    rows.insert(table.header_rows, (*read_as, ""))
    sources = Counter(fact.scale_source for fact in facts if fact.scale_source and fact.scale > 1)
    above = [
        f"Table {index}  {table.title}".strip(),
        table.section * (table.section != table.title),
    ]
    below = [f"Scale read from: {source}" for source, _ in sources.most_common(3)]
    grid = aligned(rows, right=set(range(1, width)))
    return "\n".join([*map(plain, filter(None, above)), "", *grid, *map(plain, below)])


def as_csv(facts: Iterable[Fact]) -> bytes:
    """With the byte-order mark that tells a spreadsheet the text is UTF-8."""
    out = io.StringIO()
    writer = csv.writer(out)
    writer.writerow(_CSV_HEADS.split())
    for fact in facts:
        period, place = fact.period, fact.location
        writer.writerow(
            (
                fact.id,
                *map(_as_text, (fact.label, fact.column, fact.printed)),
                f"{Decimal(repr(fact.value)).normalize():f}",
                fact.unit,
                fact.currency,
                period and period.start,
                period and period.end,
                fact.basis,
                place.page,
                _as_text(place.sheet or ""),
                place.table,
                place.row,
                _as_text(fact.scale_source or ""),
            )
        )
    return out.getvalue().encode("utf-8-sig", "replace")


def _as_text(text: str) -> str:
    """A spreadsheet would run a field that starts like a formula."""
    text = plain(text).strip()
    return f"'{text}" if text.startswith(("=", "+", "-", "@")) else text


def measure_of(fact: Fact) -> str:
    unit = {"per_share": "per share", "money": None, "fraction": None}.get(
        fact.unit or "", fact.unit
    )
    percent = "%" if fact.scale == 0.01 and fact.unit == "fraction" else None
    basis = None if fact.basis == "reported" else f"({fact.basis.replace('_', ' ')})"
    return " ".join(
        filter(None, (fact.currency, unit, _SCALE_NAMES.get(fact.scale), percent, basis))
    )


def column_words(fact: Fact) -> str:
    """The column's words, less those that only give the period."""
    text = fact.column
    if fact.period:
        for mention in reversed(find_periods(text)):
            text = text[: mention.span[0]] + text[mention.span[1] :]
    return shortened(" ".join(text.split()).strip(" ,>"), _LABEL_WIDTH // 2)


def place_of(fact: Fact) -> str:
    place = fact.location
    within = "text" if place.table is None else f"table {place.table}"
    return ", ".join(
        filter(None, (f"page {place.page}" if place.page else None, place.sheet, within))
    )


def shortened(text: str, width: int = _LABEL_WIDTH) -> str:
    """A label's last words tell it from its neighbours, so the cut is made in the middle."""
    if len(text) <= width:
        return text
    return f"{text[: width // 3]}…{text[-(width - width // 3 - 1) :]}"


def aligned(rows: Sequence[Sequence[str]], right: set[int]) -> list[str]:
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    return [
        "  ".join(
            plain(text).rjust(width) if at in right else plain(text).ljust(width)
            for at, (text, width) in enumerate(zip(row, widths, strict=True))
            if width
        ).rstrip()
        for row in rows
    ]
