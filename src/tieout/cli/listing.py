"""Facts laid out for a terminal or a spreadsheet."""

from collections import Counter
from collections.abc import Iterable, Sequence

from tieout.export.citations import column_words, measure_of, place_of, shortened
from tieout.export.safe_csv import csv_bytes
from tieout.report.records import Fact, Report
from tieout.text.characters import plain

_CSV_HEADS = (
    "id label column printed value unit currency start end basis page sheet table row scale_source"
)


def fact_list(report: Report, facts: Sequence[Fact]) -> str:
    title = ", ".join(filter(None, (report.company or report.name, report.period_name)))
    return "\n".join([plain(title), *fact_lines(facts)])


def fact_lines(facts: Sequence[Fact]) -> list[str]:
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
    return aligned(rows, right={0})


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
    rows = (
        (
            fact.id,
            fact.label,
            fact.column,
            fact.printed,
            fact.value,
            fact.unit,
            fact.currency,
            fact.period and fact.period.start,
            fact.period and fact.period.end,
            fact.basis,
            fact.location.page,
            fact.location.sheet,
            fact.location.table,
            fact.location.row,
            fact.scale_source,
        )
        for fact in facts
    )
    return csv_bytes([_CSV_HEADS.split(), *rows])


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
