"""Telling tieout's own outputs from reports. Their values are in full units, beside the scale
that the report printed, so reading one as a report would give wrong numbers."""

import csv
import io
import re
import zipfile
import zlib

WORKBOOK_MARK = "Exported by tieout"
"""The name of a custom property, which spreadsheet programs keep when they save."""

PAGE_MARK = "A draft marked up by tieout"

STATEMENT_HEADS = ["Statement", "Line", "Key", "Unit", "Currency"]

_OPENING = 4096
_PART_OPENING = 65_536
_ANSWER_SHEETS = (b'name="Answers"', b'name="Operands"')
_CSV_OPENINGS = (
    ["Id", "Report", "Question", "Answer", "Unit", "Formula"],
    ["id", "label", "column", "printed", "value", "unit"],
    STATEMENT_HEADS,
)
_GRID_OPENING = ["Company", "Report", "Period", "Currency"]
_FILE_NAME = re.compile(r"\.[a-z]\w{1,4}$", re.IGNORECASE)
_BATCH_ROW = re.compile(r'\{"id": .*"question": .*"history": ')
_FIRST_HEAD = re.compile(r'"?(?:[Ii]d|Company|Statement)"?([,;\t])')


def is_own_output(data: bytes) -> bool:
    if data.startswith(b"PK\x03\x04"):
        return _is_own_workbook(data)
    text = data[:_OPENING].decode("utf-8-sig", "replace")
    if f'content="{PAGE_MARK}"' in text:
        return True
    if not (first := _FIRST_HEAD.match(text)):
        return bool(_BATCH_ROW.match(text))
    heads, *rows = csv.reader(io.StringIO(text, newline=""), delimiter=first[1])
    if heads[: len(_GRID_OPENING)] == _GRID_OPENING:
        # A user's own table may have these heads, but it does not name files under them.
        return any(_FILE_NAME.search(report) for row in rows for report in row[1:2])
    return any(heads[: len(opening)] == opening for opening in _CSV_OPENINGS)


def _is_own_workbook(data: bytes) -> bool:
    sheets = _part(data, "xl/workbook.xml")
    is_of_answers = all(name in sheets for name in _ANSWER_SHEETS)
    return is_of_answers or WORKBOOK_MARK.encode() in _part(data, "docProps/custom.xml")


def _part(data: bytes, name: str) -> bytes:
    """Empty for a damaged file, whose reader will say what is wrong."""
    try:
        with zipfile.ZipFile(io.BytesIO(data)) as archive, archive.open(name) as part:
            return part.read(_PART_OPENING)
    except (KeyError, EOFError, OSError, RuntimeError, ValueError, zipfile.BadZipFile, zlib.error):
        return b""
