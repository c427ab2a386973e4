import json

import pytest
from fronts import ANNUAL, formulas, sheet
from marlow import table
from typer.testing import CliRunner

import tieout
from tieout.cli import app


def run(*arguments):
    return CliRunner().invoke(app, ["foot", *map(str, arguments)])


@pytest.fixture
def slipped(tmp_path):
    rows = ("=1+1 | 4,127 | 2,318", "Europe | 3,625 | 1,749", "Total sales | 7,779 | 4,067")
    path = tmp_path / "slipped.html"
    path.write_text(f"<html><body>{table('Sales', '| 2024 | 2023', *rows)}</body></html>")
    return path


def test_the_example_report_foots():
    assert "No differences in" in run(ANNUAL).stdout


def test_differences_come_first_with_the_likeliest_cell_and_then_the_coverage(slipped):
    text = run(slipped).stdout
    parts = ("1 difference", "7,752 = 4,127 + 3,625", "3,625 for 3,652", "Tested 6 of the 6")
    places = [text.index(part) for part in parts]
    assert places == sorted(places)


def test_json_gives_each_check_with_a_formula_for_its_expected_value(slipped):
    found = json.loads(run(slipped, "--json").stdout)
    assert found == tieout.foot(slipped).to_dict() == tieout.open(slipped).foot().to_dict()
    assert [check["verdict"] for check in found["checks"]] == ["differs", "ties"]
    assert all(eval(check["formula"]) == check["expected"] for check in found["checks"])


def test_the_workbook_has_live_checks_and_keeps_labels_as_text(slipped, tmp_path):
    run(slipped, "--xlsx", tmp_path / "foot.xlsx")
    content = (tmp_path / "foot.xlsx").read_bytes()
    (line,) = sheet(content, "Differences")
    assert (line["Printed"], line["Expected"], line["Verdict"]) == (7779, 7752, "differs")
    assert "Figures!A3+Figures!A4" in formulas(content)
    assert sheet(content, "Figures")[1]["Line"] == "=1+1"
    assert "already exists" in str(run(slipped, "--xlsx", tmp_path / "foot.xlsx").exception)
