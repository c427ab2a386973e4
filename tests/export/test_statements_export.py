import csv
import io
import json
import os
import re
import shutil
import subprocess
import zipfile

import pytest
from edgar_standin import figures, serving, wrenfield
from fronts import ANNUAL, TIEOUT, formulas, recalculated
from ledgers import BALANCE, CASH_FLOW, INCOME, filing, financials, of, page, table, years
from python_calamine import CalamineWorkbook
from typer.testing import CliRunner

import tieout
from tieout.cli import app
from tieout.export.statements_csv import statements_csv
from tieout.export.statements_workbook import statements_workbook
from tieout.readers.own_outputs import is_own_output

NINE_MONTHS = table(
    "Statements of Income",
    [f"Nine months ended September 30, {year}" for year in (2024, 2023)],
    "Total revenues|7,215|6,790\nNet income|930|801\nDiluted earnings per share|$6.02|$5.10",
)


def run(*arguments):
    return CliRunner().invoke(app, ["financials", *map(str, arguments)], catch_exceptions=False)


def sheets(content):
    book = CalamineWorkbook.from_filelike(io.BytesIO(content))
    return {
        name: book.get_sheet_by_name(name, load_merged_cells=False).to_python()
        for name in book.sheet_names
    }


def row(rows, label):
    return next(each[1:] for each in rows if each[0] == label)


@pytest.fixture(scope="module")
def history():
    cover = "Thornbury Glass Inc. quarterly report for the period ended September 30, 2024"
    return financials(
        filing(INCOME, BALANCE, CASH_FLOW), filing(NINE_MONTHS, name="q3", cover=cover)
    )


def test_every_value_in_the_json_is_its_formula_over_its_operands(history):
    lines = [line for each in history.to_dict()["statements"] for line in each["lines"]]
    values = [value for line in lines for value in line["values"]]
    assert all(eval(each["formula"]) == pytest.approx(each["value"]) for each in values)
    [revenue] = [line for line in lines if line["key"] == "revenue"]
    fourth = revenue["values"][-1]
    assert fourth["period"] == {"start": "2024-10-01", "end": "2024-12-31"}
    assert (fourth["value"], len(fourth["operands"])) == (2545e6, 2)


def test_totals_and_derived_quarters_are_live_formulas(history):
    written = formulas(statements_workbook(history, history.grids(by="all")))
    assert {"B6+B7", "B8-B9", "C8 - E8"} <= set(written)


@pytest.mark.skipif(not shutil.which("soffice"), reason="needs LibreOffice")
@pytest.mark.parametrize("options", [{"by": "all"}, {"by": "quarter", "standard": True}])
def test_libreoffice_recalculates_the_same_statements(history, options, tmp_path):
    content = statements_workbook(history, history.grids(**options))
    stored, computed = sheets(content), sheets(recalculated(content, tmp_path))
    assert "Ratios" in stored
    for name, rows in stored.items():
        for own, theirs in zip(rows[4:], computed[name][4:], strict=True):
            assert theirs == pytest.approx(own)


def test_the_workbooks_styles_hold_numbers_where_its_schema_wants_them(history):
    content = statements_workbook(history, history.grids(by="quarter"))
    assert "Other inputs" in sheets(content)
    styles = zipfile.ZipFile(io.BytesIO(content)).read("xl/styles.xml")
    assert not re.search(rb'="(True|False|None)"', styles)


def test_a_total_that_is_off_by_rounding_keeps_its_printed_value():
    rows = "Revenue|976.4\nCost of sales|612.3\nGross profit|364.2\nNet income|125.0"
    found = of(table("Statements of Income", years(2024), rows))
    assert "B5-B6+0.1" in formulas(statements_workbook(found, found.grids()))


def test_a_label_that_looks_like_a_formula_stays_text():
    found = of(
        table("Statements of Income", years(2024), "Revenue|976\n=SUM(A1:A9)|12\nNet income|125")
    )
    assert not any("SUM" in each for each in formulas(statements_workbook(found, found.grids())))
    assert "'=SUM(A1:A9)" in statements_csv(found.grids()).decode()


def test_the_standard_statement_computes_what_is_not_printed(history):
    rows = history.grid("cash_flow", standard=True).rows
    values = {row.key: [each.value for each in row.values.values()] for row in rows}
    assert (values["capex"], values["free_cash_flow"]) == ([590e6, 635e6], [805e6, 1006e6])


def test_a_statement_is_a_data_frame():
    pytest.importorskip("pandas")
    frame = tieout.open(ANNUAL).financials.grid("income").frame()
    assert frame.loc["Total revenue", "FY2024"] == 412_600_000


def test_the_csv_has_balances_under_their_years_and_is_never_read_back():
    content = run(ANNUAL, "--csv").stdout_bytes
    rows = {each["Key"]: each for each in csv.DictReader(io.StringIO(content.decode("utf-8-sig")))}
    assert (rows["revenue"]["FY2024"], rows["assets"]["FY2024"]) == ("412600000", "341810000")
    assert is_own_output(content)


def test_the_terminal_shows_the_statements_in_their_own_scale():
    shown = run(ANNUAL).stdout
    assert "Income statement, USD thousands" in shown
    assert "412,600" in next(line for line in shown.splitlines() if "Total revenue" in line)


def test_a_report_without_statements_gets_one_line(tmp_path):
    path = tmp_path / "stores.html"
    path.write_text(page(table("Stores", years(2024), "Opened|12\nClosed|4")))
    with pytest.raises(tieout.InputError, match="has no income statement"):
        run(path)


def test_a_ticker_becomes_a_three_year_workbook(tmp_path):
    with serving(wrenfield()) as edgar:
        fetch = [*TIEOUT, "fetch", "WREN", "--form", "10-K", "--last", "3", "-o", tmp_path]
        subprocess.run(fetch, env=os.environ | edgar.environment, check=True, capture_output=True)
    book = tmp_path / "model.xlsx"
    reply = json.loads(run(tmp_path / "WREN", "--xlsx", book, "--json").stdout)
    assert [each["kind"] for each in reply["statements"]] == ["income", "balance", "cash_flow"]
    revenue = row(sheets(book.read_bytes())["Income statement"], "Revenue")
    assert revenue[-3:] == [
        figures(y)["STATEMENTS OF OPERATIONS"]["Revenue"] for y in (2022, 2023, 2024)
    ]
