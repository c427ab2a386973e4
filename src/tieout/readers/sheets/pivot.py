"""Exports from databases give a record a row. A statement gives a period a column."""

import re

from tieout.readers.blocks import Cell, Text
from tieout.readers.sheets.cell_text import check_area
from tieout.text.numbers import is_nil, parse_number
from tieout.text.period_parser import find_periods

Record = dict[int, str]

_VALUE_HEAD = re.compile(r"(?:values?|amounts?|val|figure|actual)\b\s*", re.IGNORECASE)
_QUARTER_HEAD = re.compile(r"(?:fiscal[ _]?)?(?:quarter|qtr|q)", re.IGNORECASE)
_OTHER_DATE_HEAD = re.compile(r"start|begin|from|fil(?:ed|ing)|accept|publish|updat", re.IGNORECASE)
_ISO_DAY = re.compile(r"\d{4}-\d\d-\d\d")
_TOTAL = re.compile(r"(?:grand )?totals?:?|sum", re.IGNORECASE)
_ROW_NUMBER_HEAD = re.compile(r"|#|id|index|no\.?|cik", re.IGNORECASE)


def with_periods_across(rows: list[list[Cell]]) -> tuple[list[Text], list[list[Cell]]] | None:
    """A caption and the table turned, if it has one head row and a period in each other row.

    A row of units may follow the head. A closing total belongs to no period and is left out.
    """
    head, *records = [{cell.column: cell.text for cell in row} for row in rows if row]
    if len(records) > 1 and not any(map(parse_number, records[0].values())):
        units = records.pop(0)
        head |= {
            c: f"{head.get(c, '')} ({unit.strip('()[]')})"
            for c, unit in units.items()
            if not is_nil(unit)
        }
    if records and _TOTAL.fullmatch(records[-1][min(records[-1])]):
        records.pop()
    if not records or any(_names_year(text) for text in head.values()):
        return None
    columns = sorted({column for record in records for column in record})
    dating = [c for c in columns if all(_is_period(r.get(c, ""), head.get(c, "")) for r in records)]
    used = [c for c in dating if not _OTHER_DATE_HEAD.search(head.get(c, ""))]
    if not any(_names_year(records[0][column]) for column in used):
        return None
    rest = [
        c for c in columns if c not in dating and not _is_row_number(head.get(c, ""), c, records)
    ]
    values = [c for c in rest if any(parse_number(record.get(c, "")) for record in records)]
    words = [column for column in rest if column not in values]
    constant = [c for c in words if len({record.get(c) for record in records}) == 1]
    if not values or any(column not in head for column in values):
        return None
    naming = [column for column in words if column not in constant]
    if not naming and all(_VALUE_HEAD.match(head[column]) for column in values):
        naming, constant = constant[-1:], constant[:-1]
    lines = _lines(head, records, used, naming, values)
    if lines is None:
        return None
    caption = " ".join(filter(None, (records[0].get(column) for column in constant)))
    stub = " ".join(head.get(column, "") for column in used)
    numbers = {cell.text: cell.number for row in rows for cell in row}
    grid = _grid(stub, lines)
    for cell in (cell for row in grid[1:] for cell in row[1:]):
        cell.number = numbers[cell.text]
    return [Text(caption, heading=True)] if caption else [], grid


def _names_year(text: str) -> bool:
    return bool(_ISO_DAY.fullmatch(text)) or any(mention.has_year for mention in find_periods(text))


def _is_period(text: str, head: str) -> bool:
    if _QUARTER_HEAD.fullmatch(head) and text in ("1", "2", "3", "4"):
        return True
    return bool(_ISO_DAY.fullmatch(text)) or any(
        mention.span == (0, len(text)) for mention in find_periods(text)
    )


def _is_row_number(head: str, column: int, records: list[Record]) -> bool:
    digits = all(record.get(column, "").isdigit() for record in records)
    return digits and _ROW_NUMBER_HEAD.fullmatch(head) is not None


def _lines(
    head: Record, records: list[Record], dating: list[int], naming: list[int], values: list[int]
) -> dict[str, dict[str, str]] | None:
    """The values by label and period, or None if two records claim the same place."""
    lines: dict[str, dict[str, str]] = {}
    for record in records:
        parts = (record[column] for column in dating)
        period = " ".join(f"Q{part}" if len(part) == 1 else part for part in parts)
        name = [record[column] for column in naming if column in record]
        for column in values:
            if column not in record:
                continue
            measure = _VALUE_HEAD.sub("", head[column], 1) if name else head[column]
            line = lines.setdefault(" ".join([*name, measure]).strip().replace("_", " "), {})
            if line.setdefault(period, record[column]) != record[column]:
                return None
    return lines


def _grid(stub: str, lines: dict[str, dict[str, str]]) -> list[list[Cell]]:
    periods = dict.fromkeys(period for line in lines.values() for period in line)
    check_area(len(periods) * len(lines))
    place = {period: column for column, period in enumerate(periods, 1)}
    # "Year ended" over the dates says how long each period is; "Date" says nothing.
    length = f"{stub} " if re.search(r"end(?:ed|ing)", stub, re.IGNORECASE) else ""
    rows = [[Cell(length + period, column) for period, column in place.items()]]
    for label, line in lines.items():
        cells = sorted((place[period], text) for period, text in line.items())
        rows.append([Cell(label, 0), *(Cell(text, column) for column, text in cells)])
    return rows
