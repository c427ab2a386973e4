import json

from fronts import ANNUAL

import tieout
from tieout.guidance.finder import GuidanceFinder, find_guidance
from tieout.readers.transcript import parse_transcript, read_transcript_bytes
from tieout.text.glossary import Glossary
from tieout.training.train_guidance import train_guidance

OPENING = "Welcome to Harbour's fourth quarter 2023 earnings call. Revenue was $90 million, up 4%. "


def table(speech):
    found = find_guidance(parse_transcript(OPENING + speech, "call.txt"))
    return [(each.metric, each.period, each.low, each.high) for each in found]


def test_the_period_and_the_metric_come_from_the_sentences_before():
    assert table(
        "Turning to our outlook for the first quarter. We expect revenue of $95 to $97 million. "
        "This represents growth of 6% to 8%. Gross margin of 44%, plus or minus 1 point."
    ) == [
        ("revenue", "Q1 FY2024", 95e6, 97e6),
        ("revenue growth", "Q1 FY2024", 0.06, 0.08),
        ("Gross margin", "Q1 FY2024", 0.43, 0.45),
    ]


def test_raised_guidance_is_the_new_range_and_not_the_old():
    assert table(
        "For the full year, we are raising our guidance for net sales from $400 million to "
        "$410 million to a range of $420 million to $430 million."
    ) == [("net sales", "FY2024", 420e6, 430e6)]


def test_an_item_said_twice_is_listed_once():
    said = "We expect 2024 capital expenditures of about $25 million. "
    assert table(said + "Demand is good. " + said) == [
        ("capital expenditures", "FY2024", 25e6, 25e6)
    ]


def test_a_range_does_not_repeat_a_figure_that_its_ends_add_up_to():
    found = table("We expect sales of $7 million in Peru. We expect sales of $2 to $5 million.")
    assert [each[2:] for each in found] == [(7e6, 7e6), (2e6, 5e6)]


def test_what_was_reduced_is_guidance_only_if_it_is_a_forecast():
    assert not table("As a result, we reduced our share count by about 4% for the year.")
    assert table("We reduced our 2024 capital spending forecast to about $20 million.")


def test_results_dividends_and_markets_are_not_guidance():
    assert not table(
        "We expect a good year, as our cash balance was about $80 million. We are raising our "
        "dividend to 26 cents. We expect an addressable market of $30 billion. "
        "Last quarter, we raised our margin guidance to 28%."
    )


def test_earnings_per_share_have_their_unit_and_basis():
    call = parse_transcript(OPENING + "We expect adjusted EPS of $2.50 to $2.60 in 2024.", "c.txt")
    [item] = find_guidance(call)
    assert (item.unit, item.basis, item.currency) == ("per_share", "adjusted", "USD")
    assert call.text[item.start : item.end][slice(*item.span)] == "$2.50 to $2.60"


def test_figures_on_two_bases_go_to_them_in_order():
    assert table(
        "For the first quarter, GAAP and non-GAAP gross margins are expected to be 40% and 42%, "
        "respectively, plus or minus 50 basis points."
    ) == [
        ("GAAP gross margins", "Q1 FY2024", 0.395, 0.405),
        ("non-GAAP gross margins", "Q1 FY2024", 0.415, 0.425),
    ]


def test_a_releases_table_gives_its_current_guidance_in_full_units():
    release = b"""<html><body><p>Harbour reports first quarter 2024 results.</p>
    <h2>Outlook</h2><table>
    <tr><td>(in millions)<td>Prior 2024 Guidance<td>Current 2024 Guidance
    <tr><td>Revenue<td>$400 - $410<td>$420 - $430
    <tr><td>Adjusted EBITDA<td>$70 - $75<td>$78 - $82</table></body></html>"""
    found = find_guidance(read_transcript_bytes(release, "release.html"))
    assert [(each.metric, each.period, each.low, each.high, each.basis) for each in found] == [
        ("Revenue", "FY2024", 420e6, 430e6, None),
        ("Adjusted EBITDA", "FY2024", 78e6, 82e6, "adjusted"),
    ]


def test_a_later_report_puts_the_actual_beside_the_guidance_with_no_verdict():
    said = (
        "For 2024, we expect revenue of $380 million to $390 million, representing growth of 3% to "
        "5%. We expect adjusted EPS of $1.50. We expect 2025 revenue of $450 million."
    )
    welcome = "Welcome to Larkspur's fourth quarter 2023 earnings call. "
    check = tieout.check(parse_transcript(welcome + said, "c.txt"), ANNUAL)
    actuals = [each.actual and round(each.actual.value, 3) for each in check.guidance]
    assert actuals == [412.6e6, 0.114, None, None]
    assert not check.disagreements


def test_a_model_trained_on_ones_own_labels_is_used_like_the_shipped_one(tmp_path):
    lines = (
        f"We expect sales of {{${n} million}}. Costs of ${n + 1} million fell." for n in range(40)
    )
    (tmp_path / "written.txt").write_text("\n".join(lines))
    (tmp_path / "call.txt").write_text("We expect sales of $7 million.")
    (tmp_path / "calls.jsonl").write_text(json.dumps({"call": "call.txt", "guidance": [[19, 29]]}))
    finder = GuidanceFinder(
        Glossary.load(), train_guidance(tmp_path, tmp_path, tmp_path / "m", print)
    )
    call = parse_transcript("We expect sales of $70 million. Costs were $9 million.", "c.txt")
    assert [each.low for each in finder.find(call)] == [70e6]


def test_a_sentence_that_a_transcript_cut_at_a_pause_goes_on():
    said = "We expect revenue to grow by at least 8%. and to grow earnings by at least 15%."
    assert [low for _, _, low, _ in table(said)] == [0.08, 0.15]
