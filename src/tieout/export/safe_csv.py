"""CSV that a spreadsheet opens safely."""

import csv
import io
from collections.abc import Iterable

from tieout.program.syntax import decimal_text
from tieout.text.characters import plain


def csv_bytes(rows: Iterable[Iterable[object]]) -> bytes:
    """With the byte-order mark that tells a spreadsheet the text is UTF-8."""
    out = io.StringIO()
    csv.writer(out).writerows(map(_field, row) for row in rows)
    return out.getvalue().encode("utf-8-sig")


def _field(value: object) -> object:
    if isinstance(value, float):
        return decimal_text(value)
    if not isinstance(value, str):
        return value
    # A spreadsheet would run a field that starts like a formula.
    text = plain(value).strip()
    return f"'{text}" if text.startswith(("=", "+", "-", "@")) else text
