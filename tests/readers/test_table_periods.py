from readers.grids import ANNUAL, QUARTERLY, each, facts_of, periods, report_of


def test_the_quarter_is_told_from_the_year_to_date_in_any_order():
    text = """
| Nine months | < | Three months | <
| 2024 | 2023 | 2024 | 2023
Diluted EPS | 4.12 | 3.58 | 1.47 | 1.21
"""
    found = periods(QUARTERLY + text)
    assert (found["1.47"], found["3.58"]) == ("3 months to 30 Sep 2024", "9 months to 30 Sep 2023")


def test_the_latest_year_need_not_come_first():
    report = report_of("| 2024 | 2025\nRevenue | 11 | 20")
    assert [fact.value for fact in report.facts if fact.period == report.period] == [20]


def test_a_full_year_stays_a_full_year():
    assert periods(ANNUAL + "| Year ended Dec 31\nCapex | (400)") == {
        "(400)": "year to 31 Dec 2024"
    }


def test_a_year_that_ends_in_february_is_named_as_the_company_names_it():
    report = report_of(
        "Fiscal 2024 ended February 2, 2025.\n| Feb 2, 2025 | Jan 28, 2024\nInventory | 23 | 21"
    )
    year = report.calendar.year(2024)
    assert [fact.value for fact in report.facts if fact.period.ends_with(year)] == [23]


def test_the_stub_or_the_caption_completes_the_years_of_the_columns():
    in_stub = "Three months ended March 31, | 2024 | 2023\nSales | 5 | 4"
    in_caption = "For the three months ended March 31\n| 2024 | 2023\nSales | 5 | 4"
    assert periods(in_stub)["4"] == periods(in_caption)["4"] == "3 months to 31 Mar 2023"


def test_in_a_quarterly_report_a_bare_year_may_be_a_day_that_the_title_names():
    text = """
Loans as of September 30, 2024 and December 31, 2023 were as follows:
| 2024 | 2023
Loans | 5 | 4
"""
    assert periods(QUARTERLY + text) == {"5": "at 30 Sep 2024", "4": "at 31 Dec 2023"}


def test_a_date_is_a_span_in_a_statement_of_operations():
    text = "# Statements of Operations\n| December 31, 2024\nSales | 5"
    assert periods(ANNUAL + text)["5"] == "year to 31 Dec 2024"


def test_total_assets_is_a_balance_even_under_year_ended():
    found = periods(ANNUAL + "| Year ended December 31, 2023\nSales | 5\nTotal assets | 9")
    assert found == {"5": "year to 31 Dec 2023", "9": "at 31 Dec 2023"}


def test_a_heading_row_dates_the_rows_under_it():
    text = "| First Quarter | Second Quarter\n2024 | |\nSales | 5 | 6\n2023 | |\nSales | 3 | 4"
    assert periods(ANNUAL + text)["4"] == "3 months to 30 Jun 2023"


def test_the_rows_between_two_balances_are_the_span_between_them():
    text = (
        "| Goodwill\nBalance at January 1, 2024 | 70\nAcquired | 5\nBalance at June 30, 2024 | 75"
    )
    assert [*periods(text).values()] == [
        "at 31 Dec 2023",
        "6 months to 30 Jun 2024",
        "at 30 Jun 2024",
    ]


def test_an_opening_balance_belongs_to_the_day_before_its_column_begins():
    text = "| December 31, 2024\nBeginning balance | 70\nAdditions | 5\nEnding balance | 75"
    assert [*periods(ANNUAL + text).values()] == [
        "at 31 Dec 2023",
        "year to 31 Dec 2024",
        "at 31 Dec 2024",
    ]


def test_a_maturity_schedule_is_a_balance_at_the_reports_date():
    down = report_of(ANNUAL + "| Amount\n2025 | 10\n2026 | 20\nThereafter | 30").facts
    across = report_of(ANNUAL + "| 2025 | 2026 | Thereafter\nLeases | 10 | 20 | 30").facts
    assert {fact.period.describe() for fact in (*down, *across)} == {"at 31 Dec 2024"}
    assert [fact.label for fact in down] == ["2025", "2026", "Thereafter"]


def test_a_date_in_a_labels_aside_does_not_date_the_row():
    text = "| Sep 30, 2024\nPlant, net of depreciation ($93 as of December 31, 2023) | 500"
    assert periods(text) == {"$93": "at 31 Dec 2023", "500": "at 30 Sep 2024"}


def test_a_year_in_the_name_of_a_thing_is_no_period():
    text = "| 2024\n2019 restructuring charges | 5"
    assert periods(ANNUAL + text)["5"] == "year to 31 Dec 2024"


def test_a_change_column_carries_the_later_period():
    text = ANNUAL + "| 2024 | Change | 2023 | Change | 2022\nSales | 121 | 10% | 110 | 11% | 99"
    assert (periods(text)["10%"], periods(text)["11%"]) == (
        "year to 31 Dec 2024",
        "year to 31 Dec 2023",
    )
    assert [key for key, changed in each(text, "is_change").items() if changed] == ["10%", "11%"]


def test_guidance_keeps_its_future_period():
    text = ANNUAL + "# Outlook\n| Full year 2025\nSales | 500"
    assert periods(text)["500"] == "year to 31 Dec 2025"


def test_a_table_that_names_no_period_in_a_report_without_one_has_none():
    assert periods("| Amount\nSales | 5") == {"5": None}


def test_a_banner_that_compares_leaves_the_columns_their_own_periods():
    text = """
| SALES vs. PRIOR PERIOD | < | <
| THIRD QUARTER | < | <
| 2024 | 2023 | % Change
Cloth | 712 | 663 | 7.4%
"""
    facts = facts_of(QUARTERLY + text)
    assert facts["7.4%"].period == facts["712"].period != facts["663"].period
    assert [fact.is_change for fact in facts.values()] == [False, False, True]


def test_a_date_within_a_long_label_leaves_the_columns_their_dates():
    text = """
# Balance Sheets
| Sep 30, 2024 | Dec 31, 2023
Looms, net of depreciation of $971 ($933 as of December 31, 2023) | 640 | 580
"""
    assert periods(QUARTERLY + text)["640"] == "at 30 Sep 2024"


def test_guidance_is_for_the_year_that_its_heading_names():
    text = "We weave.\n# 2024 Financial Guidance\nRanges are shown below.\nSales | $6.7 billion"
    assert periods(QUARTERLY + text) == {"$6.7 billion": "year to 31 Dec 2024"}


def test_a_statement_keeps_its_heads_across_a_page_of_html():
    page = "41\nTable of Contents\nLarkspur Annual Report\n"
    text = (
        ANNUAL
        + f"{page}Some words end this page.\n" * 4
        + "# Consolidated Statements of Cash Flows\n"
    )
    text += f"| 2024 | 2023\nNet income | 11 | 12\n{page}Dividends paid | 13 | 14"
    assert periods(text)["14"] == "year to 31 Dec 2023"


def test_the_date_of_the_auditors_signature_dates_no_statement():
    text = ANNUAL + "February 12, 2025\n# Consolidated Statements of Income\n| 2024 | 2023\n"
    assert periods(text + "Sales | 11 | 12")["11"] == "year to 31 Dec 2024"


def test_charge_offs_are_a_flow_in_a_table_of_balances():
    text = (
        QUARTERLY
        + "We lend.\n# Credit quality\n| September 30, 2024\nLoans | 900\nGross charge-offs | 12"
    )
    assert periods(text) == {"900": "at 30 Sep 2024", "12": "9 months to 30 Sep 2024"}


def test_a_roll_forward_under_one_banner_is_dated_by_its_balances():
    text = """| Six months ended June 30, 2024
Balance, December 31, 2023 | 100
Net income | 11
Balance, March 31, 2024 | 111"""
    assert periods(text)["11"] == "3 months to 31 Mar 2024"


def test_a_balance_on_january_1_opens_its_columns_year():
    text = ANNUAL + "| 2024 | 2023\nBalance at January 1 | 11 | 12"
    assert periods(text) == {"11": "at 31 Dec 2023", "12": "at 31 Dec 2022"}


def test_a_date_of_issue_in_the_stub_is_no_period():
    text = ANNUAL + "We owe.\n# Debt\nTrust | Issuance date | Amount\nAlder I | 06/25/2003 | $5,000"
    assert periods(text)["$5,000"] == "at 31 Dec 2024"


def test_what_was_bought_is_dated_by_the_day_of_the_deal():
    text = ANNUAL + "We grew.\n# Acquisitions\nOn May 3, 2024, we acquired Birch.\n"
    text += "The assets acquired were as follows:\n"
    assert periods(text + "Cash | 11\nGoodwill | 12")["12"] == "at 3 May 2024"


def test_an_excerpts_coming_years_fall_due_after_its_latest_date():
    text = "Future lease payments at December 31, 2024:\n2025 | 14\n2026 | 11\nTotal | 25"
    assert set(periods(text).values()) == {"at 31 Dec 2024"}


def test_for_the_years_ended_or_as_of_a_day_leaves_flows_and_balances_their_own():
    text = """Amounts by segment follow (in millions) for the years ended or as of December 31:
| Marine | Aviation
Revenue | |
  2024 | 412 | 230
  2023 | 385 | 221
Segment assets | |
  2024 | 96 | 47
  2023 | 91 | 45
"""
    found = periods(ANNUAL + text)
    assert (found["385"], found["96"]) == ("year to 31 Dec 2023", "at 31 Dec 2024")


def test_a_column_keeps_its_year_under_a_banner_that_mentions_another():
    text = "| Year ended % of 2024 net | < | <\n| 2024 | 2023 | 2022\nSales | 61 | 52 | 43"
    found = periods(ANNUAL + text)
    assert [found[each][-4:] for each in ("61", "52", "43")] == ["2024", "2023", "2022"]


def test_several_columns_without_heads_are_not_all_given_the_reports_year():
    text = """
| 2024 | 2023
Sales | 61 | 52
Selected data follow, with their years drawn as a picture.
Fees | 281 | 307 | 304
Interest | 96 | 84 | 97
"""
    found = {fact.printed: fact.period for fact in report_of(ANNUAL + text).facts}
    assert found["61"] is not None
    assert [found[each] for each in ("281", "307", "304")] == [None] * 3


def test_ratios_that_follow_a_balance_sheet_keep_their_own_lengths():
    sheet = "# Balance Sheets\n| December 31, 2024\nTotal assets | $812"
    ratios = "| Three months ended December 31, 2024\nEfficiency ratio | 50.4%"
    found = periods(f"{ANNUAL}{sheet}\n\n{ratios}")
    assert found == {"$812": "at 31 Dec 2024", "50.4%": "3 months to 31 Dec 2024"}


def test_a_banks_rates_among_its_balances_are_for_the_period():
    text = """
| At or for the three months ended September 30, 2024
Total assets | $812
Loans | 640
Deposits | 702
Efficiency ratio | 61.5%
"""
    found = periods(QUARTERLY + text)
    assert (found["640"], found["61.5%"]) == ("at 30 Sep 2024", "3 months to 30 Sep 2024")
