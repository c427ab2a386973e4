import csv
import io
import json
from pathlib import Path

from typer.testing import CliRunner

from tieout.cli import app

EXAMPLE = Path(__file__).parents[2] / "examples" / "larkspur-income.csv"


def run(*arguments):
    return CliRunner().invoke(app, ["facts", *map(str, arguments)])


def found(*arguments):
    return [json.loads(line) for line in run(EXAMPLE, "--json", *arguments).stdout.splitlines()]


def test_json_lists_every_fact_in_reading_order():
    facts = found()
    assert len(facts) == 42
    assert facts[0]["value"] == 318_400_000
    assert facts[0]["period"] == {"start": "2024-01-01", "end": "2024-12-31"}


def test_words_and_a_period_narrow_the_facts():
    assert [fact["printed"] for fact in found("service", "revenues", "-p", "FY23")] == ["78,650"]


def test_the_closest_label_comes_first():
    assert found("income", "before", "-p", "2024")[0]["label"] == "Income before income taxes"


def test_a_printed_number_can_be_looked_up():
    assert [fact["label"] for fact in found("3120")] == ["Interest expense"]


def test_a_table_is_shown_with_its_periods_and_the_source_of_its_scale():
    shown = run(EXAMPLE, "--table", 0).stdout
    assert "[year to 31 Dec 2022]" in shown
    assert "Scale read from: (USD in thousands, except per share amounts)" in shown


def test_no_match_is_said_on_standard_error():
    result = run(EXAMPLE, "goodwill")
    assert (result.exit_code, result.stdout) == (0, "")
    assert "No fact matches" in result.stderr


def test_an_unknown_period_or_table_is_bad_input():
    assert "is not one period" in str(run(EXAMPLE, "-p", "soon").exception)
    assert "counted from 0" in str(run(EXAMPLE, "-t", 3).exception)


def test_a_report_s_words_stay_text_in_a_terminal_and_a_spreadsheet(tmp_path):
    page = tmp_path / "odd.html"
    page.write_text(
        "<table><tr><td></td><td>2024</td></tr>"
        "<tr><td>=SUM(A1) [red]sales\x1b[2J</td><td>-5</td></tr></table>"
    )
    shown = run(page).stdout
    assert "[red]sales" in shown
    assert "\x1b" not in shown
    [row] = csv.DictReader(io.StringIO(run(page, "--csv").stdout))
    assert (row["label"][:5], row["value"]) == ("'=SUM", "-5")
