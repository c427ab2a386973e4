import draftmaker
import pytest
from fronts import ANNUAL

import tieout
from tieout.readers.transcript import read_transcript_bytes

FORMATS = {
    "note.md": draftmaker.markdown,
    "note.txt": draftmaker.aligned,
    "note.html": draftmaker.page,
    "note.docx": draftmaker.word,
    "note.pptx": draftmaker.slides,
}


@pytest.fixture(scope="module")
def report():
    return tieout.open(ANNUAL)


def verdicts(report, content, name="note.md"):
    check = tieout.check(read_transcript_bytes(content, name), report)
    return {each.printed: each.verdict for each in check.statements}


def of_table(report, *rows):
    found = verdicts(report, draftmaker.markdown([row.split("|") for row in rows]))
    return {printed: verdict for printed, verdict in found.items() if "million" not in printed}


@pytest.mark.parametrize("name", FORMATS)
def test_every_format_gives_the_same_verdicts_on_prose_tables_and_notes(report, name):
    found = verdicts(report, FORMATS[name](), name)
    assert len(found) == 15
    assert [x for x in found if found[x] == "disagrees"] == ["$65.4 million", "118.6"]
    assert [x for x in found if found[x] == "not_found"] == ["450.0", "200.0", "$1.90"]


def test_a_charts_data_is_checked_as_a_table(report):
    found = verdicts(report, draftmaker.slides(with_chart=True), "deck.pptx")
    assert (found["370.4"], found["421.6"]) == ("agrees", "disagrees")


def test_a_figure_under_the_wrong_year_disagrees(report):
    found = of_table(report, "$m|2023A|2024A", "Revenue|412.6|370.4", "Net income|30.0|41.6")
    assert found == {"412.6": "disagrees", "370.4": "disagrees", "30.0": "agrees", "41.6": "agrees"}


def test_a_stated_scale_must_be_right_and_an_unstated_one_is_free(report):
    assert set(of_table(report, "$ billion|2024", "Revenue|412.6", "Net income|41.6").values()) == {
        "disagrees"
    }
    assert set(of_table(report, "|2024", "Revenue|412.6", "Net income|41.6").values()) == {"agrees"}


def test_growth_and_margin_rows_are_of_the_row_above(report):
    found = of_table(
        report,
        "$m|FY23|FY24",
        "Revenue|370|413",
        "y/y|12.6%|14.1%",
        "Operating income|42|56",
        "% margin|11.3%|13.7%",
    )
    assert [x for x in found if found[x] != "agrees"] == ["14.1%"]


def test_periods_may_run_down_the_side(report):
    found = of_table(
        report, "Year|Revenue ($m)|Net income ($m)", "2023|370.4|30.0", "2024|412.6|46.1"
    )
    assert found == {"370.4": "agrees", "30.0": "agrees", "412.6": "agrees", "46.1": "disagrees"}


def test_a_cost_may_be_in_brackets_but_a_profit_may_not(report):
    found = of_table(report, "$m|2024", "Cost of revenue|(231.1)", "Net income|(41.6)")
    assert found == {"(231.1)": "agrees", "(41.6)": "disagrees"}


def test_a_line_or_a_quarter_that_the_report_lacks_is_listed_and_not_judged(report):
    found = of_table(report, "$m|Q4 2024", "Revenue|110.2", "Price target|54.0")
    assert found == {"110.2": "not_found", "54.0": "not_found"}


def test_a_change_in_margin_may_come_from_rounded_margins(report):
    rows = (
        "|2023|2024|Change",
        "Gross margin|42.5%|44.0%|+160bps",
        "Operating margin|11.3%|13.7%|+320bps",
    )
    found = of_table(report, *rows)
    assert (found["+160bps"], found["+320bps"]) == ("agrees", "disagrees")


def test_a_table_under_a_segments_name_is_that_segments(report):
    note = b"## Services\n\n| $m | 2023 | 2024 |\n|---|---|---|\n| Revenue | 78.7 | 92.4 |"
    assert verdicts(report, note) == {"78.7": "agrees", "92.4": "disagrees"}


def test_a_row_that_differs_throughout_is_taken_for_another_line(report):
    found = of_table(
        report, "$m|2023|2024|Change", "Net income|35.2|47.9|36.1%", "Revenue|370.4|412.6|17.4%"
    )
    assert [found[x] for x in ("35.2", "47.9", "36.1%")] == ["not_found"] * 3
    assert found["17.4%"] == "disagrees"


def test_a_table_needs_no_prose_around_it(report):
    found = verdicts(
        report, b"| $m | 2024 |\n|---|---|\n| Revenue | 421.6 |\n| Net income | 41.6 |"
    )
    assert found == {"421.6": "disagrees", "41.6": "agrees"}


def test_offsets_in_markdown_are_the_files_own(report):
    content = draftmaker.markdown()
    check = tieout.check(read_transcript_bytes(content, "note.md"), report)
    written = [content.decode()[each.start : each.end] for each in check.statements]
    assert written[0] == "Total revenue was **$412.6** million in 2024."
    assert written[2].startswith("Revenue | 370.4")


def test_a_damaged_deck_is_refused_in_one_line():
    content = draftmaker.slides()
    with pytest.raises(tieout.InputError, match=r"deck\.pptx"):
        read_transcript_bytes(content[:2000] + bytes(9000) + content[11000:], "deck.pptx")
