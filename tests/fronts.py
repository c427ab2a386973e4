"""What the tests of batch, export, mcp and web have in common."""

import io
import os
import re
import subprocess
import sys
import zipfile
from pathlib import Path
from xml.etree import ElementTree

from python_calamine import CalamineWorkbook

from tieout.batch.work import Settings

EXAMPLES = Path(__file__).parents[1] / "examples"
ANNUAL, INCOME = EXAMPLES / "larkspur-10k.html", EXAMPLES / "larkspur-income.csv"
CALL = EXAMPLES / "larkspur-call.txt"
TIEOUT = [sys.executable, "-c", "from tieout.cli import main; main()"]


class Doomed(Settings):
    """Ends the worker's process on a report that holds the word "fatal", as a crash would."""

    def fingerprint(self, report):
        if b"fatal" in report:
            os._exit(1)
        return super().fingerprint(report)


def fact_id(document, printed):
    return next(fact.id for fact in document.facts if fact.printed.strip("$") == printed)


def sheet(content, name):
    """A worksheet's stored values, as a dictionary for each line."""
    book = CalamineWorkbook.from_filelike(io.BytesIO(content))
    heads, *rows = book.get_sheet_by_name(name, load_merged_cells=False).to_python()
    return [dict(zip(heads, row, strict=True)) for row in rows]


def formulas(content):
    with zipfile.ZipFile(io.BytesIO(content)) as book:
        parts = [book.read(name) for name in book.namelist() if "worksheets/sheet" in name]
    return [f.text for part in parts for f in ElementTree.fromstring(part).findall(".//{*}f")]


def recalculated(content, folder):
    """By LibreOffice. Without its stored values, the workbook can only be right by calculation."""
    with (
        zipfile.ZipFile(io.BytesIO(content)) as old,
        zipfile.ZipFile(folder / "a.xlsx", "w") as new,
    ):
        for name in old.namelist():
            blanked, count = re.subn(rb"</f><v>[^<]*</v>", b"</f>", old.read(name))
            assert count == old.read(name).count(b"</f>")
            new.writestr(name, blanked)
    profile = f"-env:UserInstallation={(folder / 'profile').as_uri()}"
    command = [
        "soffice",
        profile,
        "--headless",
        "--convert-to",
        "xlsx",
        "--outdir",
        "out",
        "a.xlsx",
    ]
    subprocess.run(command, cwd=folder, check=True, capture_output=True)
    return (folder / "out" / "a.xlsx").read_bytes()
