"""Lists, quotes and alternatives, in the terminal and in every export."""

import csv
import json
from dataclasses import replace

import pytest
from fronts import ANNUAL, fact_id, formulas, sheet
from harbour import YEARS, annual_report, quarterly_report, report, table
from typer.testing import CliRunner

import tieout
from tieout.answering.answer import Answer, Quote
from tieout.answering.question import Question
from tieout.cli import app
from tieout.cli.answers import answer_view
from tieout.cli.batch_results import report_batch
from tieout.export.answer_entries import answer_entries
from tieout.export.answer_records import answer_record, shown_answer
from tieout.export.answer_workbook import workbook_bytes
from tieout.financials.history import combine
from tieout.report.records import Location

HARBOUR = tieout.Document(annual_report())


def value(program, *printed, document=HARBOUR, **fields):
    ids = (fact_id(document, each) for each in printed)
    return replace(document.calculate(program.format(*ids)), **fields)


MARGINS = Answer(
    Question("Margin by year?"),
    None,
    0.9,
    reading="Net margin, FY2021 to FY2024",
    items=(
        Answer(Question(""), None, 0.0, reason="Not printed.", name="FY2021"),
        value("divide({}, {})", "80", "1,000", name="FY2023"),
        value("divide({}, {})", "130", "1,200", name="FY2024"),
    ),
)
REGIONS = value("{}", "860", name="Iberia"), value("{}", "300", name="Baltic")
LARGEST = replace(REGIONS[0], question=Question("Largest?"), items=REGIONS, reading="The largest")
QUOTE = Quote("=Sales rose because of lamps.", Location(page=7), "Results")
WHY = Answer(Question("Why?"), None, 0.8, quotes=(QUOTE,), reading="The reasons")
EARLIER = value("{}", "1,000", question=Question("Sales in 2023?"), reading="Sales, FY2023")


def view(answer, document=HARBOUR):
    return [" ".join(line.split()) for line in answer_view(answer, document.report).splitlines()]


def test_a_series_is_a_table_with_each_values_formula_and_cells():
    lines = view(MARGINS)
    assert lines[:3] == [
        "FY2021 No answer Not printed.",
        "FY2023 8% 80 / 1,000",
        "FY2024 10.8% 130 / 1,200",
    ]
    assert lines[4].startswith("FY2023 80 Net income year to 31 Dec 2023 USD millions table 0")
    assert "read as: Net margin, FY2021 to FY2024" in lines


def test_a_ranking_is_numbered_and_a_quote_has_its_place():
    assert view(LARGEST)[:2] == ["1. Iberia USD 860 million", "2. Baltic USD 300 million"]
    assert view(WHY)[:2] == ['"=Sales rose because of lamps."', "page 7, Results"]


def test_an_alternative_is_shown_whole():
    lines = view(value("{}", "1,200", alternatives=(EARLIER,)))
    first, cell, reading = lines[lines.index("Or you may mean:") + 1 :][:3]
    assert (first, reading) == ("[1] USD 1,000 million", "read as: Sales, FY2023")
    assert cell.startswith("$1,000 Net sales")


def test_a_number_at_the_prompt_takes_an_alternative_for_follow_ups(monkeypatch):
    offered, bases = Answer(Question("?"), None, 0.0, alternatives=(LARGEST, EARLIER)), []
    monkeypatch.setattr("tieout.api.cold_start.open_to_ask", lambda *arguments: HARBOUR)
    monkeypatch.setattr(HARBOUR, "ask", lambda text, after: bases.append(after) or offered)
    done = CliRunner().invoke(app, ["ask", str(ANNUAL), "--json"], input="Sales?\n2\n2022\n")
    assert [json.loads(line)["answer"] for line in done.stdout.splitlines()] == [None, 1e9, None]
    assert bases == [None, EARLIER]


def test_an_assistant_over_mcp_can_cite_every_item():
    item = shown_answer(MARGINS, HARBOUR.report)["items"][1]
    assert item["working"] == "80 / 1,000"
    assert item["operands"][0]["source"]["period"] == "year to 31 Dec 2023"


def test_each_item_is_a_line_with_a_live_formula():
    content = workbook_bytes(answer_entries([MARGINS, WHY], HARBOUR.report))
    *years, why = sheet(content, "Answers")
    assert [(line["Item"], line["Answer"]) for line in years[:2]] == [
        ("FY2021", "no answer"),
        ("FY2023", 0.08),
    ]
    assert years[1]["Read as"] == MARGINS.reading
    assert formulas(content) == ["Operands!A2/Operands!A3", "Operands!A4/Operands!A5"]
    assert (why["Item"], why["Note"]) == ("page 7, Results", QUOTE.text)


def exported(tmp_path, records, as_grid):
    about = {"id": 1, "file": "a.html", "history": [], "report_period": "FY2024"}
    lines = (json.dumps(about | {"question": asked} | record) for asked, record in records.items())
    (tmp_path / "a.jsonl").write_text("\n".join(lines))
    book, values = tmp_path / "a.xlsx", tmp_path / "a.csv"
    report_batch(tmp_path / "a.jsonl", as_grid=as_grid, xlsx=book, csv=values)
    return book.read_bytes(), list(csv.reader(values.read_text("utf-8-sig").splitlines()))


def records(*answers):
    return {each.question.text: answer_record(each, HARBOUR.report) for each in answers}


def test_a_grid_gives_a_list_a_line_for_each_value_and_notes_another_period(tmp_path, capsys):
    now = value("{}", "1,200", question=Question("Sales?"))
    book, (heads, *lines) = exported(tmp_path, records(LARGEST, EARLIER, now), as_grid=True)
    assert heads[4:] == [
        "Largest?",
        "Sales in 2023?",
        "Sales?",
        "Largest? (note)",
        "Sales in 2023? (note)",
    ]
    assert [line[4:] for line in lines] == [
        ["860000000", "1000000000", "1200000000", "1. Iberia", "FY2023"],
        ["300000000", "", "", "2. Baltic", ""],
    ]
    assert [line["Largest?"] for line in sheet(book, "Grid")] == [860e6, 300e6]
    shown = capsys.readouterr()
    assert "USD 1,000 million  FY2023" in shown.out
    assert "3 answered, 0 declined" in shown.err


@pytest.mark.parametrize("as_grid", [True, False])
def test_answers_stored_by_the_first_release_are_exported(tmp_path, as_grid):
    fields = "answer text unit currency confidence formula program operands definition reason"
    fields += " nearest restated template sources"
    (record,) = records(EARLIER).values()
    book, (_, line) = exported(
        tmp_path, {"Sales?": {f: record[f] for f in fields.split()}}, as_grid
    )
    assert "1000000000" in line
    assert "Operands!A2" in formulas(book)


@pytest.mark.parametrize(
    ("program", "period", "differs"),
    [
        ("{}", "H1 FY2024", True),
        ("subtract({}, {})", "Q1 FY2024", True),
        ("{1}", "Q2 FY2024", False),
    ],
)
def test_an_answer_knows_whether_it_is_of_the_reports_period(program, period, differs):
    quay = tieout.Document(quarterly_report())
    record = answer_record(value(program, "400", "210", document=quay), quay.report)
    assert (record["period"], record["period_differs"]) == (period, differs)


def test_a_figure_from_before_a_split_says_that_it_was_adjusted():
    def filing(year, heads, *rows):
        cover = f"<p>Harbour Lamps Inc. annual report for the year ended December 31, {year}</p>"
        return report(f"{year}.html", cover, table("Statements of Income", heads, *rows))

    new = ["Net sales|$1,200|$1,000", "Net income|130|80", "Diluted earnings per share|$1.30|$0.80"]
    old = ["Net sales|$1,000|$800", "Net income|80|60", "Diluted earnings per share|$3.20|$2.40"]
    both = tieout.Document(
        combine(
            [
                filing(2024, YEARS[:2], *new, "Weighted average diluted shares|100|100"),
                filing(2023, YEARS[1:], *old, "Weighted average diluted shares|25|25"),
            ]
        )
    )
    answer = value("{}", "2.40", document=both)
    note = "$2.40 in 2023.html is adjusted for a later 4-for-1 split"
    assert (answer.value, note in view(answer, both)) == (0.6, True)
    assert (
        sheet(workbook_bytes(answer_entries([answer], both.report)), "Answers")[0]["Note"] == note
    )
