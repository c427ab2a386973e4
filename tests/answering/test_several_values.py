import json
from dataclasses import replace

import pytest
from marlow import ANNUAL, YEARS, report, table

from tieout.answering.model import Answerer, Model
from tieout.financials.history import combine
from tieout.text.glossary import Glossary

GLOSSARY = Glossary.load()
MODEL = Model.load()
YEARLY = Answerer(ANNUAL, MODEL, GLOSSARY)
WATER = "Industrial Water Systems"


def values(answer):
    return {item.name: item.value for item in answer.items}


@pytest.mark.parametrize(
    ("question", "expected"),
    [
        ("revenue for the last 3 years", {"FY2022": 1200e6, "FY2023": 1320e6, "FY2024": 1452e6}),
        ("FCF in 2023 and 2024", {"FY2023": 137e6, "FY2024": 150e6}),
        ("Marine sales trend", {"FY2022": 397e6, "FY2023": 459e6, "FY2024": 525e6}),
        ("debt maturing in each of the next two years", {"FY2025": 12e6, "FY2026": 117e6}),
        ("revenue by segment", {WATER: 927e6, "Marine": 525e6}),
        ("sales growth by segment in 2023", {WATER: 58 / 803, "Marine": 62 / 397}),
        ("operating margin by segment", {WATER: 173 / 927, "Marine": 84 / 525}),
        ("revenue mix by segment", {WATER: 927 / 1452, "Marine": 525 / 1452}),
        ("revenue, net income and EPS", {"revenue": 1452e6, "net income": 184e6, "EPS": 3.68}),
    ],
)
def test_a_list_has_each_value_and_no_sum(question, expected):
    answer = YEARLY.answer(question)
    assert values(answer) == pytest.approx(expected)
    assert answer.value is None
    assert all(item.operands and item.formula for item in answer.items)


@pytest.mark.parametrize(
    ("question", "order"),
    [
        ("Which segment grew fastest?", ["Marine", WATER]),
        ("Which segment had the lowest operating margin?", ["Marine", WATER]),
        ("biggest segment", [WATER, "Marine"]),
        ("In which year were buybacks highest?", ["FY2023", "FY2024", "FY2022"]),
        ("Which is larger, dividends or buybacks?", ["buybacks", "dividends"]),
    ],
)
def test_a_ranking_names_its_winner_and_keeps_the_rest(question, order):
    answer = YEARLY.answer(question)
    assert list(values(answer)) == order
    assert (answer.name, answer.value) == (order[0], answer.items[0].value)


def test_a_year_that_the_report_lacks_stays_in_the_series_with_its_reason():
    oldest, *others = YEARLY.answer("inventory for the last three years").items
    assert (oldest.name, oldest.value) == ("FY2022", None)
    assert "not for FY2022" in oldest.reason
    assert [item.value for item in others] == [166e6, 174e6]


def test_a_peak_is_not_named_while_one_of_its_years_is_missing():
    assert YEARLY.answer("highest inventory over the last three years").is_declined


def test_a_breakdown_that_is_not_printed_is_not_replaced_by_its_total():
    answer = YEARLY.answer("revenue by region")
    assert answer.is_declined
    assert "by region" in answer.reason


def test_a_guided_range_is_given_whole():
    outlook = report(
        "<p>Annual results for the year ended December 31, 2024</p>",
        table("Results", YEARS, "Revenue | $383 | $350 | $320"),
        "<p>For 2025, we expect revenue of $390 million to $410 million.</p>",
    )
    answerer = Answerer(outlook, MODEL, GLOSSARY)
    assert values(answerer.answer("2025 revenue guidance")) == {"Low": 390e6, "High": 410e6}
    assert answerer.answer("top end of 2025 revenue guidance").value == 410e6


EXPLAINED = Answerer(
    report(
        table("Results", YEARS, "Net sales | $90 | $80 | $70", "Research | 9 | 10 | 7"),
        "<p>Net sales could fall because of tariffs.</p>",
        "<p>Research and development expense decreased, as the valve project ended. That was due "
        "to lower prototype costs.</p>",
        "<p>Diluted EPS is computed from net income attributable to shareholders, which results in "
        "a lower figure than basic EPS.</p>",
        "<p>Demand was firm. Net sales increased primarily due to higher pump prices.</p>",
    ),
    MODEL,
    GLOSSARY,
)


def test_why_quotes_the_sentence_that_gives_the_cause():
    answer = EXPLAINED.answer("Why did revenue go up?")
    assert answer.quotes[0].text == "Net sales increased primarily due to higher pump prices."
    assert answer.value is None


def test_why_may_follow_a_question_about_the_figure():
    answer = EXPLAINED.answer("why?", EXPLAINED.answer("R&D growth"))
    assert "prototype" in answer.quotes[0].text


@pytest.mark.parametrize(("asked", "cause"), [("", "pump prices"), (" in 2023", "valve volumes")])
def test_why_quotes_the_filing_that_first_reported_the_period(asked, cause):
    def filing(year, sales, why):
        heads = "|".join(f"Year ended December 31, {each}" for each in (year, year - 1))
        page = report(
            f"<p>Annual results for the year ended December 31, {year}</p>",
            table("Statements of income", f"|{heads}", f"Net sales|{sales}"),
            f"<p>Net sales increased primarily due to higher {why}.</p>",
            f"<p>We expect capital expenditures of $50 million in {year + 1}.</p>",
        )
        return replace(page, name=f"{year}.html")

    old, new = (2023, "$8,123|$7,456", "valve volumes"), (2024, "$9,789|$8,123", "pump prices")
    both = Answerer(combine([filing(*old), filing(*new)]), MODEL, GLOSSARY)
    (quote,) = both.answer(f"Why did sales rise{asked}?").quotes
    assert cause in quote.text


@pytest.mark.parametrize("question", ["Why did goodwill fall?", "Why did net income change?"])
def test_why_is_declined_where_the_report_gives_no_cause(question):
    assert EXPLAINED.answer(question).is_declined


@pytest.mark.parametrize("question", ["revenue by segment", "Why did revenue grow?"])
def test_a_list_and_a_cause_can_be_written_as_json(question):
    assert json.loads(json.dumps(YEARLY.answer(question).to_dict()))["reading"]


def test_a_comma_parts_two_figures_but_not_a_figure_from_its_qualifier():
    assert len(YEARLY.answer("operating income, operating margin").items) == 2
    assert YEARLY.answer("EPS growth, diluted").value == pytest.approx(0.86 / 2.82)


def test_a_change_and_the_level_that_it_led_to_are_no_range():
    told = report(
        "<p>Annual results for the year ended December 31, 2024</p>",
        table("Results", YEARS, "Revenue | $983 | $950 | $920"),
        "<p>Fuel surcharges decreased $100 million to $569 million in 2024.</p>",
    )
    assert not Answerer(told, MODEL, GLOSSARY).describer.index.ranges


def _sales(title, *rows, total="Net sales"):
    """Each earlier year is a little smaller."""
    rows = (*rows, (total, sum(size for _, size in rows)))
    lines = (f"{name}|${size}|${size - size // 10}|${size - size // 5}" for name, size in rows)
    return table(title, YEARS, *lines)


def _annual(*tables):
    heading = "<p>Annual report for the fiscal year ended December 31, 2024</p>"
    return Answerer(report(heading, *tables), MODEL, GLOSSARY)


def test_a_segment_may_be_named_like_an_instruction():
    income = "Net sales|$960|$864|$768", "Operating income|70|63|56"
    carrier = _annual(
        table("Consolidated Statements of Income", YEARS, *income),
        _sales("Net sales by segment", ("Express", 750), ("Ground", 210)),
        _sales("Operating income by segment", ("Express", 30), ("Ground", 40), total="Total"),
    )
    assert carrier.answer("Express operating margin").value == pytest.approx(30 / 750)


def test_a_count_of_parts_chooses_among_breakdowns():
    fine = ("Paint", 210), ("Lumber", 330), ("Tools", 120), ("Garden", 240)
    shop = _annual(
        table("Consolidated Statements of Income", YEARS, "Net sales|$900|$810|$720"),
        _sales("Net sales by product", *fine),
        _sales("Net sales by product line", ("Building", 540), ("Decor", 110), ("Outdoor", 250)),
    )
    answer = shop.answer("sales across the three product lines")
    assert values(answer) == {"Building": 540e6, "Decor": 110e6, "Outdoor": 250e6}


def test_sales_outside_one_region_are_all_the_others():
    regions = ("United States", 510), ("Europe", 260), ("Rest of world", 130)
    maker = _annual(
        table("Consolidated Statements of Income", YEARS, "Net sales|$900|$810|$720"),
        _sales("Net sales by region", *regions),
    )
    for question in ("non-US sales", "ex-US sales", "sales outside the United States"):
        assert maker.answer(question).value == 390e6


def test_the_growth_of_a_line_that_is_a_growth_rate_is_that_rate():
    rates = table("Monetization", YEARS, "Paid clicks change|19%|23%|31%")
    assert _annual(rates).answer("paid clicks growth").value == pytest.approx(0.19)


def test_a_product_named_for_the_company_is_not_the_company():
    assert YEARLY.answer("Marlow One revenue").is_declined
