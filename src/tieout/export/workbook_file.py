"""Starting and finishing any workbook that tieout exports."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any, BinaryIO

from xlsxwriter import Workbook

from tieout.readers.own_outputs import WORKBOOK_MARK
from tieout.text.characters import plain

# Modellers print inputs in blue and formulas in black.
INPUT_COLOUR = "#0000FF"


@contextmanager
def new_workbook(out: BinaryIO) -> Iterator[Any]:
    """It is marked, so that it is never read back as a report."""
    # By default the sheets pass through temporary files, which a failure leaves behind.
    book = Workbook(out, {"in_memory": True})
    book.set_custom_property(WORKBOOK_MARK, True)
    yield book
    book.close()


def write_text(sheet: Any, row: int, column: int, text: str, style: Any) -> None:
    """A report's words stay text, whatever they look like."""
    text = plain(text)
    # XlsxWriter takes a string inside <r> and </r> for its own markup, and copies it raw.
    sheet.write_string(row, column, " " * text.startswith("<r>") + text, style)
