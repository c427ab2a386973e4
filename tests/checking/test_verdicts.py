from pathlib import Path

import pytest
from harbour import QUARTERS, quarterly_report, report, table

import tieout
from tieout.checking.results import overall
from tieout.readers.transcript import parse_transcript

EXAMPLES = Path(__file__).parents[2] / "examples"


@pytest.fixture(scope="module")
def annual():
    return tieout.open(EXAMPLES / "larkspur-10k.html")


@pytest.fixture(scope="module")
def quarterly():
    return tieout.Document(quarterly_report())


def check(document, text):
    return tieout.check(parse_transcript(text, "note.txt"), document)


def verdicts(document, text):
    return [each.verdict for each in check(document, text).statements]


@pytest.mark.parametrize(
    "text",
    [
        "Total revenue grew 11% to $412.6 million.",
        "Gross margin was 44%, up 150 basis points.",
        "Net income was $41.6 million, or $1.66 per diluted share, compared with $30 million.",
        "Research and development was 11.7% of revenue.",
        "We ended the year with over $55 million in cash.",
        "We returned about $17 million to shareholders through buybacks and dividends.",
        "Turning to the Field segment. Revenue was $164.7 million, up 14%.",
        "Revenue in 2023 was $370 million.",
    ],
)
def test_true_figures_agree(annual, text):
    assert set(verdicts(annual, text)) == {"agrees"}


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Total revenue grew 11% to $421.6 million.", ["agrees", "disagrees"]),
        ("Total revenue grew 14% to $412.6 million.", ["disagrees", "agrees"]),
        ("Operating income fell 34%.", ["disagrees"]),
        ("We paid $7.9 billion in dividends.", ["disagrees"]),
        ("Gross margin for the year was 46%.", ["disagrees"]),
        ("Revenue for 2024 was $370.4 million.", ["disagrees"]),
        ("Turning to the Field segment. Revenue was $146.7 million.", ["disagrees"]),
        ("We earned $1.86 per diluted share.", ["disagrees"]),
        ("Operating income was $56.4 million, or a 17% operating margin.", ["agrees", "disagrees"]),
        ("We had a net loss of $41.6 million.", ["disagrees"]),
    ],
)
def test_wrong_figures_disagree(annual, text, expected):
    assert verdicts(annual, text) == expected


def test_a_right_level_is_not_ticked_where_it_moved_the_other_way(annual):
    assert verdicts(annual, "Total revenue rose to $412.6 million.") == ["agrees"]
    (statement,) = check(annual, "Total revenue fell to $412.6 million.").statements
    assert statement.verdict == "not_found"
    assert "other way" in statement.answer.reason


def test_on_the_year_compares_with_a_year_earlier(quarterly):
    plain, idiom = (
        check(quarterly, f"Revenue was up 65% {words}.").statements[0].answer
        for words in ("year over year", "on the year")
    )
    assert idiom.question == plain.question
    assert "Q" in idiom.question.text


def test_a_notes_bullets_and_shorthand_are_read(annual):
    note = """Key points

- Revenue **$412.6m** (+11% y/y)
- Gross margin: 44.0% (FY23: 42.5%)
- Europe grew 11% and Asia Pacific 18%
- Field revenue +17% to $164.7m
"""
    found = check(annual, note)
    assert [each.printed for each in found.statements if each.verdict != "agrees"] == ["17%"]
    assert [note[each.start : each.end] for each in found.disagreements] == [note.splitlines()[-1]]


def test_a_printed_figure_bears_out_its_own_digits_and_not_their_neighbours(annual):
    assert verdicts(annual, "Diluted EPS was $1.67.") == ["disagrees"]


def test_an_equal_number_elsewhere_in_the_report_is_not_agreement(annual):
    assert verdicts(annual, "Net income was $48.3 million.") == ["disagrees"]


@pytest.mark.parametrize(
    "text",
    [
        "Adjusted operating income was $61 million.",
        "Non-GAAP earnings per share was $2.",
        "Revenue grew 9% in constant currency.",
        "Excluding the acquisition, revenue grew 8%.",
        "We expect revenue of $450 million.",
        "Fourth quarter revenue was $110 million.",
        "Revenue grew, driven by a 4% increase in services revenue.",
        "Turning to our drone business. Revenue was $300 million, up 40%.",
        "For Sky-Hook, revenue grew 14%.",
        "On the rental side, revenue grew 14%.",
        "Internationally, revenue grew 14%.",
        "Unless noted, all figures are non-GAAP. Thank you all. Operating income was $60 million.",
        "All growth rates are organic unless stated. Revenue grew 8%.",
        "Gross margin was 44.1% in the second half.",
        "Software and services revenue was $120 million.",
        "Revenue was up 3% sequentially.",
        "Q4 was good. The full year was too. Moving to the P&L. Gross margin was 46%.",
        "Q3 2024 review\n\nIt went well. We were pleased. So were they. Revenue was $104 million.",
    ],
)
def test_a_figure_that_could_be_another_measure_is_not_accused(annual, text):
    [*statements] = check(annual, text).statements
    assert overall(statements) == "not_found"
    assert all(each.answer.value is None and each.answer.reason for each in statements)


def test_a_disagreement_shows_both_values_and_the_cells(annual):
    [found] = check(annual, "Inventories were $35.1 million at year end.").disagreements
    assert (found.stated, found.answer.value, found.printed) == (35.1e6, 53.05e6, "$35.1 million")
    assert [fact.printed for fact in found.answer.operands] == ["53,050"]
    assert "35" not in found.question


def test_a_quarter_that_an_annual_report_lacks_is_named_as_the_reason(annual):
    [found] = check(annual, "Fourth quarter revenue was $110 million.").statements
    assert found.answer.reason == "The report has no statements for Q4 FY2024."


def test_one_cost_is_not_held_to_a_line_that_lists_several(tmp_path):
    path = tmp_path / "costs.csv"
    path.write_text(
        "(USD in thousands),2024,2023\nRevenue,$900,$800\n"
        '"Fuel, tyres and supplies",$202,$200\nTolls,$101,$100\n'
    )
    document = tieout.open(path)
    assert verdicts(document, "Fuel expense rose 9%.") == ["not_found"]
    assert verdicts(document, "Tolls rose 9% to $101,000.") == ["disagrees", "agrees"]


def test_an_unnamed_period_may_be_the_year_to_date_but_a_named_one_may_not(quarterly):
    assert verdicts(quarterly, "Operating income was $72 million.") != ["disagrees"]
    assert verdicts(quarterly, "Operating income was $72 million, a Q2 record.") == ["disagrees"]
    assert verdicts(quarterly, "Second quarter operating income was $72 million.") == ["disagrees"]


def test_a_call_about_another_quarter_is_not_held_to_this_one(quarterly):
    text = "Welcome to our third quarter call. Revenue was $230 million."
    assert verdicts(quarterly, text) == ["not_found"]


def test_a_draft_with_many_errors_is_told_so_and_keeps_its_disagreements(annual):
    found = check(annual, " ".join(f"Revenue for 2024 was ${500 + n} million." for n in range(9)))
    assert len(found.disagreements) == 9 and "same company" in found.warning


@pytest.mark.parametrize(
    "opening",
    [
        "Quillon Foods Inc. had a good year.",
        "# Quillon Foods FY2024\n\n",
        "Quillon reported today.",
    ],
)
def test_a_note_about_another_company_is_recognised_by_its_name(annual, opening):
    found = check(annual, f"{opening} Revenue was $500 million.")
    assert "Quillon" in found.warning and found.counts == {
        "agrees": 0,
        "disagrees": 0,
        "not_found": 1,
    }


def test_a_note_that_names_the_company_may_name_a_rival_too(annual):
    found = check(annual, "Quillon Foods Inc. trails Larkspur. Revenue was $421.6 million.")
    assert found.warning is None and len(found.disagreements) == 1


@pytest.mark.parametrize(
    "note",
    [
        "A good year\nAnalyst: Jane Smith\n\nNet income was $46.1 million.\n",
        "Q: Was it a good year?\nA: Yes.\nQ: And net income was $46.1 million.\nA: Indeed.\n",
        "Total revenue: strong\nGross margin: higher\nNet income: $46.1 million\n",
    ],
)
def test_what_looks_like_a_speaker_does_not_make_a_note_a_call(annual, note):
    assert verdicts(annual, note) == ["disagrees"]


def test_respectively_pairs_figures_with_their_subjects_or_their_years(annual):
    subjects = "Revenue and net income were $412.6 million and $46.1 million, respectively."
    years = "Revenue was $370.4 million and $412.6 million in {} and {}, respectively."
    assert verdicts(annual, subjects) == ["agrees", "disagrees"]
    assert verdicts(annual, years.format(2023, 2024)) == ["agrees"] * 2
    assert verdicts(annual, years.format(2024, 2023)) == ["disagrees"] * 2


def test_a_report_does_not_disagree_with_itself(annual):
    found = check(annual, "\n\n".join(each.text for each in annual.report.paragraphs))
    assert found.counts["agrees"] > 10 and not found.disagreements


def test_a_figure_is_not_ticked_from_an_unrelated_line_with_its_value(annual):
    assert verdicts(annual, "Headcount rose 11%.") == ["not_found"]
    assert verdicts(annual, "Zorvex was $53.05 million.") == ["not_found"]
    assert verdicts(annual, "Revenue was €412.6 million.") == ["not_found"]


def test_an_estimate_is_not_checked_and_the_result_beside_it_is(annual):
    found = check(annual, "Diluted EPS was $1.96 against our $1.60 estimate.").statements
    assert [each.verdict for each in found] == ["disagrees", "not_found"]
    assert "estimate" in found[1].answer.reason


def test_what_a_company_earned_is_its_net_income(annual):
    assert verdicts(annual, "Larkspur earned $41.6 million.") == ["agrees"]


def test_a_raised_dividend_is_not_held_to_the_total_paid(annual):
    assert verdicts(annual, "We are raising our dividend by 31%.") == ["not_found"]


def test_analysts_figures_are_not_managements(annual):
    call = (EXAMPLES / "larkspur-call.txt").read_text()
    call = call.replace("That's helpful.", "Revenue was $500 million.")
    found = check(annual, call)
    assert found.counts["agrees"] >= 10 and not found.disagreements
    assert ["analyst" in each.answer.reason for each in found.statements if each.stated == 5e8] == [
        True
    ]
    assert all(call[each.start : each.end] == each.text for each in found.statements)


def test_progress_counts_the_figures(annual):
    seen = []
    found = tieout.check(EXAMPLES / "larkspur-call.txt", annual, progress=lambda *p: seen.append(p))
    assert seen[-1] == (len(found.statements),) * 2


def test_too_many_figures_are_refused(annual):
    with pytest.raises(tieout.InputError, match="in parts"):
        check(annual, "Sales rose 5%, 6% and 7%. " * 2000)


def test_a_cash_flow_for_the_year_to_date_is_not_held_to_the_quarter():
    cover = "<p>Quay Ropes Inc. quarterly report for the quarterly period ended June 30, 2024</p>"
    flows = table(
        "Cash Flows", QUARTERS, "Cash provided by operating activities|$234|$210|$451|$402"
    )
    document = tieout.Document(report("quay.html", cover, flows))
    said = "Second quarter cash from operations was ${} million."
    assert verdicts(document, said.format(451)) != ["disagrees"]
    assert verdicts(document, said.format(284)) == ["disagrees"]


def test_a_figure_spoken_of_a_segment_is_not_accused_from_the_companys_line(annual):
    said = "Demand in this segment was mixed. Operating income was $52.1 million."
    assert verdicts(annual, "Operating income was $52.1 million.") == ["disagrees"]
    assert verdicts(annual, said) == ["not_found"]


def test_an_assumption_is_not_judged_by_what_happened(annual):
    assert verdicts(annual, "We're assuming net income of $41.6 million.") == ["not_found"]


def test_the_distance_from_a_forecast_is_not_the_change_on_the_year(annual):
    said = "Operating income was $56.4 million, about $2 million higher than we expected."
    assert verdicts(annual, said) == ["agrees", "not_found"]


def test_billions_for_millions_are_caught(annual):
    assert verdicts(annual, "Net income was $41.6 billion.") == ["disagrees"]
