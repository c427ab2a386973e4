"""What a figure's own cell or sentence leaves out, and the report around it supplies."""

import pytest
from readers.grids import ANNUAL, QUARTERLY, each, facts_of, periods, report_of

KEY_FIGURES = "(in thousands of euros)\n|2024|2023\nRevenue|8,420|7,900\nEBITDA|910|850\n"
SALES = ANNUAL + "(in thousands)\n|2024|2023\nGames|$412,377|$398,120\nToys|702,811|655,040\n"
DISCUSSION = QUARTERLY + "We make drugs.\n# Results\n"
BY_DATE = "\n(in millions)|September 30, 2024|September 30, 2023\nOncology|$6,312|$5,090"


@pytest.mark.parametrize("label", ["Leases signed", "Savings accounts opened", "Sales staff"])
def test_things_with_a_word_for_money_in_their_name_are_counted(label):
    fact = facts_of(f"{KEY_FIGURES}{label}|1,240|1,100")["1,240"]
    assert (fact.value, fact.unit) == (1240, "count")


def test_what_may_be_a_number_of_deals_or_their_value_is_in_doubt():
    assert facts_of(f"{KEY_FIGURES}Loans approved|1,240|1,100")["1,240"].doubt
    assert facts_of(f"{KEY_FIGURES}Loans approved|€1,240|€1,100")["€1,240"].value == 1_240_000


def test_an_amount_in_prose_takes_the_scale_of_the_cell_that_prints_it():
    values = each(SALES + "Sales of toys were $702,811, and of puzzles $31,554.", "value")
    assert (values["$702,811"], values["$31,554"]) == (702_811_000, 31_554_000)


def test_notes_under_a_table_are_in_its_scale_where_one_of_them_shows_it():
    text = SALES + "All gaming totaled $540,480.\nToys had revenues of $655,040 in 2023."
    assert each(text, "value")["$540,480"] == 540_480_000


def test_a_bare_amount_under_a_table_in_thousands_is_otherwise_in_doubt():
    assert facts_of(SALES + "All gaming totaled $540,480.")["$540,480"].doubt


@pytest.mark.parametrize(
    "sentence", ["Deposits are insured up to $250,000.", "The median employee earned $61,455."]
)
def test_limits_and_pay_under_a_table_in_thousands_are_whole_dollars(sentence):
    fact = report_of(SALES + sentence).facts[-1]
    assert (fact.scale, fact.doubt) == (1, None)


def test_a_sentence_may_state_the_scale_of_its_list():
    values = each("Advertising was (in millions): 2024, $347.2; 2023, $334.5.", "value")
    assert [*values.values()] == [347_200_000, 334_500_000]


@pytest.mark.parametrize(
    ("title", "months"),
    [
        ("# Sales by area — Fiscal Third Quarter Ended", 3),
        ("Sales by area for the third quarters were as follows:", 3),
        ("Sales by area for the nine months were as follows:", 9),
    ],
)
def test_a_title_gives_the_length_of_the_periods_that_end_on_the_heads(title, months):
    assert periods(DISCUSSION + title + BY_DATE)["$5,090"] == f"{months} months to 30 Sep 2023"


def test_balances_stay_balances_under_a_title_that_names_the_quarter():
    text = "Third quarter highlights\n|September 30, 2024|December 31, 2023\nOther|$6,312|$5,090"
    assert periods(DISCUSSION + text)["$5,090"] == "at 31 Dec 2023"


def test_undated_cash_flows_of_a_quarterly_report_run_from_the_start_of_the_year():
    text = "Cash flow from operations was the result of:\nNet earnings|$16.5\nDepreciation|3.7"
    assert periods(DISCUSSION + text)["3.7"] == "9 months to 30 Sep 2024"


def test_headings_repeated_under_each_segment_stand_under_it():
    table = "\n|2024|2023\nWages|$11|$12\n"
    parts = (
        f"# Harbour {name} Group\nOur {name} segment sells rope.\n# Operating Expenses{table}"
        for name in ("Marine", "Inland")
    )
    report = report_of(ANNUAL + "".join(parts) + "# Interest Expense" + table)
    assert [each.section.removeprefix("Form 10-K > ") for each in report.tables] == [
        "Marine segment > Operating Expenses",
        "Inland segment > Operating Expenses",
        "Interest Expense",
    ]


@pytest.mark.parametrize(
    "sentence",
    [
        "Margin rose 170 basis points to 21.1%, compared to 19.4% in the third quarter of 2023.",
        "Margin was 21.1%, up from a low of 19.4% in the third quarter of 2023.",
        "Costs were 3%, against 19.4% in the third quarter of 2023, while margin rose to 21.1%.",
    ],
)
def test_the_period_of_a_comparison_dates_only_the_figure_compared_with(sentence):
    found = periods(f"{QUARTERLY}{sentence} Orders rose 5.4%.")
    assert found["21.1%"] == found["5.4%"] == "3 months to 30 Sep 2024"
    assert found["19.4%"] == "3 months to 30 Sep 2023"


def test_a_figure_that_restates_a_comparison_shares_its_period():
    text = "Profit was $9 million, versus $7 million in 2023, or $0.31 per share."
    assert periods(ANNUAL + text)["$0.31"] == "year to 31 Dec 2023"


def test_one_amount_over_another_is_a_multiple():
    text = "Millions|2024|2023\nDebt|$32,813|$31,192\nNet income|6,935|6,747\n"
    assert each(text + "Debt / net income|4.7|4.6", "value")["4.7"] == 4.7


def test_a_corner_that_names_things_above_its_scale_makes_a_table_of_counts():
    fact = facts_of("Revenue carloads|Year|<\nThousands|2024|2023\nGrain|216|200\nCoal|55|62")[
        "216"
    ]
    assert (fact.value, fact.unit) == (216_000, "count")
