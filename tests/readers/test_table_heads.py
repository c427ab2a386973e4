from datetime import date

import pytest
from hypothesis import given
from hypothesis import strategies as st
from readers.grids import ANNUAL, each, periods, report_of

from tieout.text.period_parser import periods_in


@pytest.mark.parametrize("corner", ["USD", "EUR", "$", "£", "Rs.", "Item | USD"])
def test_a_currency_in_the_corner_leaves_the_newest_year_a_head(corner):
    gap = " |" * corner.count("|")
    found = periods(f"{corner} | 2024 | 2023\nRevenue{gap} | 1,200 | 1,100")
    assert found == {"1,200": "year to 31 Dec 2024", "1,100": "year to 31 Dec 2023"}


def test_an_amount_that_looks_like_a_year_keeps_its_sign():
    assert "$2019" in periods("| | 2024 | | 2023\nRevenue | $ | 2019 | $ | 2018")


def under(*heads, label="Revenue", above=""):
    amounts = [str(101 + n) for n in range(len(heads))]
    found = periods(f"{above}\nItem | {' | '.join(heads)}\n{label} | {' | '.join(amounts)}")
    return [found[amount] for amount in amounts]


def asked(text, words):
    report = report_of(text)
    return [period.describe() for period in periods_in(words, report.calendar, report.period)]


@pytest.mark.parametrize(
    ("period", "heads"),
    [
        (
            "year to 31 Dec 2024",
            "January 1, 2024 to December 31, 2024|FY2024 (January 1, 2024 to December 31, 2024)"
            "|1 Jan - 31 Dec 2024|1 Jan-31 Dec 2024|01.01.-31.12.2024|1.1.2024-31.12.2024"
            "|01/01/2024 - 31/12/2024|01/01/2024-12/31/2024|2024-01-01 - 2024-12-31|Jan-Dec 2024"
            "|Jan - Dec 24|January through December 2024|1-12/2024|2024/1/1~2024/12/31"
            "|20240101-20241231|Jan. 1 – Dec. 31, 2024"
            "|For the period 1 January 2024 to 31 December 2024",
        ),
        (
            "year to 31 Mar 2024",
            "From April 1, 2023 To March 31, 2024|Apr 2023 - Mar 2024|FY3/2024|FY2024/3|FY24/3"
            "|FY03/24|2023-24|FY 2023-24|F.Y. 2023-24|FY23-24|FY23/24|2023/2024|2023-2024"
            "|FY2023 (Apr. 1, 2023 - Mar. 31, 2024)",
        ),
        (
            "3 months to 30 Sep 2024",
            "July 1 - September 30, 2024|Jul-Sep 2024|7-9/2024|Q2 FY2024-25|Q2FY24-25|Q2 FY3/2025"
            "|July 2024 to September 2024|Quarter ended 30 Sep 24",
        ),
        ("month to 31 Jan 2024", "January 1 - 31, 2024|1-31 January 2024|Jan 1 - Jan 31, 2024"),
        ("year to 3 Feb 2024", "January 29, 2023 - February 3, 2024"),
        (
            "22 Jul 2023 to 30 Sep 2023",
            "Nine Months Ended September 30, 2023 Successor July 22 to September 30",
        ),
    ],
)
def test_a_head_may_be_a_range_of_dates_or_another_countrys_name_for_a_year(period, heads):
    assert {head: under(head)[0] for head in heads.split("|")} == dict.fromkeys(
        heads.split("|"), period
    )


@pytest.mark.parametrize(
    "heads",
    [
        "2011-10 2011-11 2011-12",
        "201110 201111 201112",
        "10/2011 11/2011 12/2011",
        "2011/10 2011/11 2011/12",
        "Oct-11 Nov-11 Dec-11",
        "2011-10-01 2011-11-01 2011-12-01",
    ],
)
def test_a_flow_under_a_month_among_months_is_that_months(heads):
    assert under(*heads.split())[1:] == ["month to 30 Nov 2011", "month to 31 Dec 2011"]


def test_a_year_and_two_digits_is_a_fiscal_year_among_years():
    assert under("2010-11", "2011-12") == ["year to 31 Mar 2011", "year to 31 Mar 2012"]
    assert under("2011-12", "2012-13", above="Year ended 30 June")[0] == "year to 30 Jun 2012"


def test_eight_digits_over_a_column_are_a_date():
    assert under("20241231", "20231231", label="Cash") == ["at 31 Dec 2024", "at 31 Dec 2023"]
    assert under("20240630", "20230630") == ["year to 30 Jun 2024", "year to 30 Jun 2023"]


@given(
    st.dates(date(2001, 1, 1), date(2023, 12, 31)),
    st.sampled_from(["%d/%m/%Y", "%m/%d/%y", "%d-%m-%Y"]),
)
def test_one_plain_date_settles_day_and_month_for_its_table(day, spelling):
    text = f"| {date(2024, 12, 31):{spelling}} | {day:{spelling}}\nTotal assets | 120 | 100"
    assert each(text, "period")["100"].end == day


@pytest.mark.parametrize(
    ("above", "period"),
    [
        ("", None),
        ("Signed on 14 August 2024.", "at 1 Jul 2024"),
        ("Printed 25/08/2024", "at 1 Jul 2024"),
        ("Printed 8/25/2024", "at 7 Jan 2024"),
        ("The year opened on July 1, 2024.", "at 1 Jul 2024"),
        (ANNUAL, "at 7 Jan 2024"),
    ],
)
def test_day_and_month_are_settled_by_the_report_or_left_undated(above, period):
    assert under("01/07/2024", "01/03/2024", label="Total assets", above=above)[0] == period


def test_dates_down_the_stub_settle_each_other():
    rows = "| Cash\nBalance at 05/07/2024 | 100\n"
    assert periods(rows)["100"] is None
    assert periods(rows + "Balance at 31/12/2024 | 120")["100"] == "at 5 Jul 2024"


def test_a_question_spells_its_dates_as_the_report_does():
    text = "| 31/12/2024 | 01/07/2024\nCash | 120 | 100"
    assert asked(text, "Cash at 01/07/2024?") == ["at 1 Jul 2024"]


@pytest.mark.parametrize(
    ("head", "first", "second"),
    [
        ("S.No", "1", "2"),
        ("Sr. No.", "I", "II"),
        ("#", "1.", "2."),
        ("", "1", "2"),
        ("", "(a)", "(b)"),
        ("Note", "12", "4"),
        ("Note", "3", ""),
        ("Account", "4000", "5000"),
        ("Account code", "2010", "2020"),
    ],
)
def test_a_column_of_serial_numbers_is_neither_label_nor_amount(head, first, second):
    text = (
        f"{head} | Particulars | 2024 | 2023\n{first} | Sales | 120 | 110\n{second} | Tax | 60 | 55"
    )
    assert each(text, "label") == {"120": "Sales", "110": "Sales", "60": "Tax", "55": "Tax"}
    assert periods(text)["55"] == "year to 31 Dec 2023"


def test_share_counts_before_their_labels_stay_amounts():
    text = "Shares | Holding | Value\n100 | Alder | 1,900\n250 | Birch | 2,700"
    assert {"100", "250"} <= periods(text).keys()


@pytest.mark.parametrize(
    "words",
    [
        'We refer to the 53 weeks ended February 3, 2018 as "fiscal 2017".',
        "Fiscal 2017 refers to the 53-week period ended February 3, 2018.",
        "References to “fiscal 2017” are to the year ended February 3, 2018.",
        "FY2017 (53 weeks ended February 3, 2018)",
        "The year ended February 3, 2018 (“Fiscal 2017”) had 53 weeks.",
        "Fiscal 2017 ended on February 3, 2018.",
        "Our fiscal year ends on the Saturday nearest January 31. Sales rose in fiscal 2017.",
    ],
)
def test_a_retailer_says_once_what_it_calls_its_year(words):
    text = f"{words}\n| January 28, 2017 | February 3, 2018\nInventories | 61 | 66"
    assert asked(text, "end of fiscal 2017") == ["at 3 Feb 2018"]


def test_a_year_that_a_retailer_never_names_is_not_guessed():
    text = "| 52 weeks ended February 1, 2025 | 53 weeks ended February 3, 2024\nSales | 9 | 8"
    assert asked(text, "fiscal 2024")[0] not in periods(text).values()
    assert asked(text, "second quarter of 2024") == ["3 months to 3 Aug 2024"]


def test_a_japanese_company_may_name_its_year_for_its_start():
    text = "| FY2022 (April 1, 2022 to March 31, 2023) | FY2023 (April 1, 2023 to March 31, 2024)"
    text += "\nSales | 9 | 8"
    assert asked(text, "FY2023") == asked(text, "2023/24") == ["year to 31 Mar 2024"]


def test_in_yen_the_one_name_that_is_used_is_the_latest_years():
    table = (
        "(Millions of yen)\n| Year ended March 31, 2023 | Year ended March 31, 2024\nSales | 9 | 8"
    )
    for name in ("FY2023", "FY2024"):
        assert asked(f"Results for {name}.\n{table}", name) == ["year to 31 Mar 2024"]


def test_an_indian_year_ends_in_march():
    assert under("Q1FY25", "FY24", above="(₹ in crore)") == [
        "3 months to 30 Jun 2024",
        "year to 31 Mar 2024",
    ]


def test_sixteen_weeks_without_their_year_are_a_first_quarter():
    text = "| 16 weeks ended May 25, 2024 | 16 weeks ended May 20, 2023\nSales | 9 | 8"
    assert asked(text, "Q1 2024") == ["16 weeks to 25 May 2024"]


@pytest.mark.parametrize(
    "words",
    [
        "We changed our fiscal year end. July 1 to December 31, 2023 is the transition period.",
        "Results for the transition period from July 1, 2023 to December 31, 2023.",
        "Results for the transition period ended December 31, 2023.",
        "Six months ended December 31, 2023 (transition period)",
    ],
)
def test_years_before_a_transition_period_keep_their_old_end(words):
    text = f"""{words}
| Year ended December 31, 2024 | Six months ended December 31, 2023 | Year ended June 30, 2023
Sales | 960 | 430 | 820"""
    named = [asked(text, name)[0] for name in ("FY2024", "the transition period", "fiscal 2023")]
    assert named == [*periods(text).values()]


def test_a_contracts_transition_period_moves_no_year():
    text = ANNUAL + "Services run in a transition period from January 1, 2025 to June 30, 2025."
    assert report_of(text).calendar.end_month == 12


def test_dates_keep_their_columns_over_a_note_that_spans_the_table():
    text = """| | | $ Change | % Change
| June 30, 2024 | June 30, 2023 | |
| ($ in millions) | < | < | <
Sales | $145 | $38 | $107 | 282%"""
    assert periods(text)["$38"].endswith("30 Jun 2023")


def test_recurring_heads_part_way_down_stay_under_their_years():
    text = """| 2024 | < | 2023 | <
Tax rate | 25.3% | | 25.2% |
| Income | Per share | Income | Per share
Merger costs | $21 | $0.03 | $14 | $0.02"""
    assert periods(text)["$14"].endswith("2023")


def test_periods_that_start_again_stay_under_their_names():
    text = """| Parent | < | Minority | <
| Three months ended June 30, | < | < | <
| 2024 | 2023 | 2024 | 2023
Net income | $75 | $71 | $15 | $13
| Six months ended June 30, | < | < | <
| 2024 | 2023 | 2024 | 2023
Net income | $150 | $141 | $31 | $27"""
    assert each(text, "column")["$31"] == "Minority Six months ended June 30, 2024"


def test_a_head_over_a_repeated_year_is_that_columns_alone():
    text = "| | | Currency benefit\n| 2024 | 2023 | 2024\nRevenue | $649 | $571 | $48"
    columns = each(text, "column")
    assert (columns["$649"], columns["$48"]) == ("2024", "Currency benefit 2024")


def test_a_year_at_the_right_of_its_group_covers_the_group_though_the_last_is_short():
    text = """| | 2024 | | 2023 | 2022
| Amount | Increase | Amount | Increase | Amount
Sales | $974 | 11% | $874 | 9% | $802"""
    assert [periods(text)[amount][-4:] for amount in ("$974", "$874", "$802")] == [
        "2024",
        "2023",
        "2022",
    ]
