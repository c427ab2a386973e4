"""CSV and its kin, with commas, semicolons or tabs."""

import csv
import io
import re
from collections import Counter
from itertools import islice, pairwise

from tieout.errors import InputError
from tieout.readers.blocks import Block, Cell
from tieout.readers.files import too_large
from tieout.readers.limits import MAX_CELLS
from tieout.readers.sheets.cell_text import Row, cell_text, indent_of, is_amount
from tieout.readers.sheets.decimal_marks import with_numbers
from tieout.readers.sheets.sheet_regions import sheet_blocks
from tieout.text.numbers import parse_number

_DELIMITERS = "\t;,"
_SAMPLE_CHARACTERS = 50_000
_SAMPLE_ROWS = 200
_MANY_FIELDS = 40
_DECLARED = re.compile(r'"?sep=([^\r\n"])"?[,;\t]*(?:\r\n?|\n)')
_RUNAWAY = re.compile(r"\d[,;\t][^\r\n]{0,400}\d\)?(?:[\r\n]\s*$|[\r\n][^\r\n]{0,400}[,;\t]\d)")
"""Rows of numbers inside one field, where a quote was left open."""
_NOTE_NUMBER = re.compile(r"\d\d?")
_SPLIT_NUMBER = re.compile(r"[-($€£ ]*\d{1,3},\d{3}(?:\.\d+)?\)?")
_WORDS_AND_NUMBER = re.compile(r"(?m)^([^,;\t\n]*[A-Za-z:] [-($€£ ]*\d{1,3})(?:,\d{3}(?!\d))+")
_REMARKS = re.compile(r"(?:notes?|comments?|commentary|remarks?|source)$", re.IGNORECASE)
_PADDING = re.compile(r"\S\s{2,}[$(\d]")


def find_delimiter(text: str, named_csv: bool) -> str | None:
    """The mark that best parts the rows into labels and numbers, or None for other text."""
    if declared := _DECLARED.match(text):
        return declared[1]
    sample = text[:_SAMPLE_CHARACTERS]
    # In other text, pipes rule a table that stands among paragraphs.
    marks = _DELIMITERS + "|" if named_csv or '"|"' in sample else _DELIMITERS
    # The comma of "Revenue: $5,000" parts nothing.
    sample = sample if named_csv else _WORDS_AND_NUMBER.sub(r"\1", sample)
    fits = {mark: _fit(sample, mark) for mark in marks}
    best = max(fits, key=fits.__getitem__)
    return best if fits[best] > (0 if named_csv else 0.4) else None


def _fit(sample: str, delimiter: str) -> float:
    """The share of rows that have numbers after their label and the usual count of fields."""
    reader = csv.reader(io.StringIO(sample, newline=""), delimiter=delimiter, skipinitialspace=True)
    rows = [row for row in islice(reader, _SAMPLE_ROWS) if any(map(str.strip, row))]
    widths = Counter(len(row) for row in rows if _is_row_of_numbers(row))
    return widths.total() / len(rows) if widths else 0.0


def _is_row_of_numbers(fields: list[str]) -> bool:
    # A call may be one line, whose commas now and then set a number apart.
    if len(fields) > _MANY_FIELDS and sum(len(f.split()) for f in fields) > 4 * len(fields):
        return False
    # A comma inside "1,250" parts a line of any other layout into fields that look like numbers.
    if any(";" in field or "\t" in field or "|" in field for field in fields[:1]):
        return False
    if any(_PADDING.search(field.strip()) and not parse_number(field) for field in fields):
        return False
    return any(parse_number(cell_text(field)) for field in fields[1:])


def read_delimited(text: str, delimiter: str, name: str) -> list[Block]:
    declared = _DECLARED.match(text)
    body = text[declared.end() :] if declared else text
    # Leading spaces are an indent, unless they only pad the way to a quoted field.
    padded = f'{delimiter} "' in body
    reader = csv.reader(io.StringIO(body, newline=""), delimiter=delimiter, skipinitialspace=padded)
    rows: list[Row] = []
    cells = widest_head = last_head = 0
    amount_widths: list[int] = []
    fields: list[str] = []
    try:
        for fields in reader:
            row = _row(fields)
            if _RUNAWAY.search(fields[-1] if fields else ""):
                raise csv.Error
            if any(map(is_amount, row[1:])):
                # Empty fields may pad the header as far as the halves of "1,250" reach.
                is_split = delimiter == "," and last_head and _has_split_number(fields)
                is_split = is_split and not _NOTE_NUMBER.fullmatch(row[-1].text)
                _check_width(row, last_head + 1 if is_split else widest_head, name, reader.line_num)
                amount_widths.append(len(fields))
            elif len(row) > 1 or (row and row[0].column):
                widest_head = max(widest_head, len(fields))
                last_head = max([last_head, *(c.column for c in row if not _REMARKS.match(c.text))])
            if (cells := cells + len(row)) > MAX_CELLS:
                raise too_large(name, f"{MAX_CELLS:,} cells")
            if row or (rows and rows[-1]):
                rows.append(row)
    except csv.Error:
        raise InputError(
            f"{name} has a quote that is never closed, near line {reader.line_num}. "
            "Close it, or export the file again."
        ) from None
    if fields and parse_number(fields[-1].rstrip(",.")) and _stops_early(body, amount_widths):
        raise InputError(
            f"{name} stops in the middle of line {reader.line_num}. Download or export it again, "
            "or if that line is whole, end it with a line break."
        )
    return sheet_blocks(with_numbers(rows, name, delimiter), sheet=None)


def _stops_early(text: str, amount_widths: list[int]) -> bool:
    """Whether the last number may be only the first digits of one."""
    last_line = text[max(text.rfind("\n"), text.rfind("\r")) + 1 :]
    *others, last = amount_widths or [0]
    return bool(last_line) and (last_line.count('"') % 2 == 1 or last < min(others, default=0))


def _row(fields: list[str]) -> Row:
    return [
        Cell(text, column, indent=indent_of(field))
        for column, field in enumerate(fields)
        if field and (text := cell_text(field))
    ]


def _has_split_number(fields: list[str]) -> bool:
    return any(_SPLIT_NUMBER.fullmatch(",".join(pair)) for pair in pairwise(fields[1:]))


def _check_width(row: Row, widest_head: int, name: str, line: int) -> None:
    """An unquoted "1,250" would put 1 in one column and 250 in the next."""
    if widest_head and row[-1].column >= widest_head and is_amount(row[-1]):
        raise InputError(
            f"{name} has more fields in line {line} ({row[0].text[:40]!r}) than in its header. "
            "Put quotes around labels and numbers that hold the separator."
        )
