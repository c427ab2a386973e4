"""XLS and ODS give the facts that XLSX does."""

import io
import shutil
import subprocess
from datetime import date
from zipfile import ZipFile

import pytest
import xlsxwriter
import xlwt

from tieout.errors import InputError
from tieout.readers import read_bytes

DAYS = [date(2024, 12, 31), date(2023, 12, 31), date(2022, 12, 31)]
HIDDEN_ROW, HIDDEN_COLUMN = 2, 2
ROWS = [
    ("Revenue", 1250.5, "#,##0.00"),
    ("Draft revenue", 999, "0"),
    ("Gross margin", 0.008, "0.0%"),
    ("Net debt / EBITDA", 2.5, '0.0"x"'),
    ("Backlog", 12.5, '[$€-407]0.0"M"'),
    ("Goodwill", 4_200_000, "#,##0,"),
    ("Net income", -75, "#,##0;(#,##0)"),
    ("Scratch", 31, ";;;"),
]
SEEN = {
    "Revenue": 1250.5,
    "Gross margin": 0.008,
    "Net debt / EBITDA": 2.5,
    "Backlog": 12.5e6,
    "Goodwill": 4_200_000,
    "Net income": -75,
}
ODS = """<office:document-content xmlns:office="urn:oasis:names:tc:opendocument:xmlns:office:1.0"
 xmlns:table="urn:oasis:names:tc:opendocument:xmlns:table:1.0"
 xmlns:text="urn:oasis:names:tc:opendocument:xmlns:text:1.0"><office:body><office:spreadsheet>
<table:table table:name="Results"><table:table-column table:number-columns-repeated="2"/>
<table:table-column table:visibility="collapse"/>
<table:table-row><table:table-cell/>
 <table:table-cell office:value-type="date" office:date-value="2024-12-31"/>
 <table:table-cell office:value-type="date" office:date-value="2023-12-31"/></table:table-row>
<table:table-row><table:table-cell><text:p>Cash</text:p></table:table-cell>
 <table:table-cell office:value-type="currency" office:currency="GBP" office:value="125"
  table:number-columns-repeated="2"/></table:table-row>
<table:table-row table:visibility="filter">
 <table:table-cell><text:p>Draft</text:p></table:table-cell>
 <table:table-cell office:value-type="float" office:value="999"/></table:table-row>
<table:table-row><table:table-cell><text:p>Gearing</text:p></table:table-cell>
 <table:table-cell office:value-type="percentage" office:value="0.008"/></table:table-row>
<table:table-row table:number-rows-repeated="1048000"><table:table-cell/></table:table-row>
</table:table></office:spreadsheet></office:body></office:document-content>"""


def xls(from_1904):
    book = xlwt.Workbook()
    book.dates_1904 = from_1904
    sheet, draft = book.add_sheet("Results"), book.add_sheet("Draft")
    for column, day in enumerate(DAYS, 1):
        sheet.write(0, column, day, xlwt.easyxf(num_format_str="d mmm yyyy"))
    for row, (label, value, code) in enumerate(ROWS, 1):
        sheet.write(row, 0, label)
        draft.write(row, 0, f"Old {label}")
        for column in (1, 2, 3):
            sheet.write(row, column, value, xlwt.easyxf(num_format_str=code))
            draft.write(row, column, value)
    sheet.row(HIDDEN_ROW).hidden = sheet.col(HIDDEN_COLUMN).hidden = draft.visibility = 1
    book.save(out := io.BytesIO())
    return out.getvalue()


def xlsx(from_1904):
    with xlsxwriter.Workbook(out := io.BytesIO(), {"date_1904": from_1904}) as book:
        sheet, draft = book.add_worksheet("Results"), book.add_worksheet("Draft")
        sheet.write_row(0, 1, DAYS, book.add_format({"num_format": "d mmm yyyy"}))
        for row, (label, value, code) in enumerate(ROWS, 1):
            sheet.write_row(row, 0, [label, *[value] * 3], book.add_format({"num_format": code}))
            sheet.write(row, 0, label)
            draft.write_row(row, 0, [f"Old {label}", value])
        sheet.set_row(HIDDEN_ROW, options={"hidden": True})
        sheet.set_column(HIDDEN_COLUMN, HIDDEN_COLUMN, options={"hidden": True})
        draft.hide()
    return out.getvalue()


def ods(manifest=""):
    with ZipFile(out := io.BytesIO(), "w") as archive:
        archive.writestr("mimetype", "application/vnd.oasis.opendocument.spreadsheet")
        archive.writestr("META-INF/manifest.xml", f"<manifest>{manifest}</manifest>")
        archive.writestr("content.xml", ODS)
    return out.getvalue()


def assert_is_as_seen(data, name):
    facts = read_bytes(data, name).facts
    assert {fact.label: fact.value for fact in facts} == SEEN
    assert {fact.period.end for fact in facts} == {DAYS[0], DAYS[2]}
    units = {fact.label: (fact.unit, fact.currency) for fact in facts}
    assert units["Backlog"] == ("money", "EUR")
    assert (units["Gross margin"][0], units["Net debt / EBITDA"][0]) == ("fraction", "ratio")


@pytest.mark.parametrize("from_1904", [False, True])
@pytest.mark.parametrize("write", [xls, xlsx])
def test_a_workbook_is_read_as_it_is_shown_in_either_date_system(write, from_1904):
    assert_is_as_seen(write(from_1904), f"larkspur.{write.__name__}")


@pytest.mark.skipif(not shutil.which("soffice"), reason="needs LibreOffice")
@pytest.mark.parametrize("kind", ["ods", "xls"])
def test_a_workbook_that_libreoffice_saved_is_read_as_it_is_shown(kind, tmp_path):
    (source := tmp_path / "larkspur.xlsx").write_bytes(xlsx(from_1904=True))
    profile = f"-env:UserInstallation={(tmp_path / 'profile').as_uri()}"
    command = ["soffice", profile, "--headless", "--convert-to", kind, source.name]
    subprocess.run(command, cwd=tmp_path, check=True, capture_output=True)
    assert_is_as_seen(source.with_suffix(f".{kind}").read_bytes(), f"larkspur.{kind}")


def test_an_ods_cell_s_type_gives_its_unit_and_hidden_cells_give_nothing():
    facts = read_bytes(ods(), "larkspur.ods").facts
    assert [(fact.label, fact.value, fact.currency, fact.period.end) for fact in facts] == [
        ("Cash", 125, "GBP", DAYS[0]),
        ("Gearing", 0.008, None, DAYS[0]),
    ]


def test_an_encrypted_ods_file_is_refused():
    with pytest.raises(InputError, match="without a password"):
        read_bytes(ods("<encryption-data/>"), "larkspur.ods")


@pytest.mark.parametrize(
    ("data", "name"), [(xls(False), "a.xls"), (ods(), "a.ods")], ids=["xls", "ods"]
)
def test_a_workbook_that_is_cut_short_is_refused(data, name):
    with pytest.raises(InputError):
        read_bytes(data[: len(data) // 3], name)
