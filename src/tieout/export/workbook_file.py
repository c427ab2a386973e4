"""Starting and finishing any workbook that tieout exports."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any, BinaryIO

from xlsxwriter import Workbook

from tieout.readers.own_outputs import WORKBOOK_MARK


@contextmanager
def new_workbook(out: BinaryIO) -> Iterator[Any]:
    """It is marked, so that it is never read back as a report."""
    # By default the sheets pass through temporary files, which a failure leaves behind.
    book = Workbook(out, {"in_memory": True})
    book.set_custom_property(WORKBOOK_MARK, True)
    yield book
    book.close()
