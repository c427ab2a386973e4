from dataclasses import replace

from ledgers import BALANCE, CASH_FLOW, INCOME, amount, dates, filing, financials, of, table, years

from tieout.export.citations import place_of
from tieout.export.ratio_grid import ratio_grid
from tieout.financials import Financials
from tieout.program.execute import execute
from tieout.program.language import flatten
from tieout.text.glossary import Glossary

SEGMENTS = table(
    "Segment information",
    years(2024, 2023),
    """
Europe:
  Net sales | 5,100 | 4,789
  Operating income | 1,234 | 1,112
Americas:
  Net sales | 4,660 | 4,371
  Operating income | 896 | 803
""",
)


def labels(grid):
    return [row.label for row in grid.rows]


def span(months, *numbers):
    return [f"{months} months ended June 30, {year}" for year in numbers]


def earnings(months, sales, costs, tax):
    rows = {
        "Net sales": sales,
        "Operating expenses": costs,
        "Income before income taxes": sales - costs,
        "Income taxes": tax,
        "Net income": sales - costs - tax,
    }
    heads = span(months, 2025, 2024)
    own = "\n".join(f"{name} | {value} | {value // 2}" for name, value in rows.items())
    more = f"Net income | {rows['Net income']} | 7\nHedges | 4 | 2\nComprehensive income | 9 | 9"
    return (
        table("Consolidated Statements of Income", heads, own),
        table("Consolidated Statements of Comprehensive Income", heads, more),
    )


def test_the_half_year_may_follow_the_quarters_comprehensive_income():
    found = of(*earnings("Three", 5_104, 3_312, 406), *earnings("Six", 9_918, 6_550, 772))
    grid = found.grid("income", by="quarter")
    sales = {grid.periods[period]: each.value for period, each in grid.rows[0].values.items()}
    assert (sales["Q1 FY2025"], sales["Q2 FY2025"]) == (4_814e6, 5_104e6)


def test_a_line_that_a_note_prints_for_another_period_makes_no_column():
    note = table(
        "Windows",
        [*years(2024, 2023), "Three months ended December 31, 2024"],
        "Total revenues | 9,760 | 9,160 | 2,511",
    )
    grid = of(INCOME, note).grid("income", by="all")
    assert list(grid.periods.values()) == ["FY2023", "FY2024"]


def test_a_statement_without_a_whole_quarter_is_said_to_be_left_out(caplog):
    assert [grid.kind for grid in of(INCOME, BALANCE).grids(by="quarter")] == ["balance"]
    assert "No whole quarter is in the income statement" in caplog.text


def test_a_period_from_a_note_takes_the_statements_sign():
    rows = "Provision for income taxes | 334 | 299 | 261"
    found = of(INCOME, table("Three-year review", years(2024, 2023, 2022), rows))
    line, year = found.item("income_tax"), found.report.calendar.year(2022)
    assert amount(found, "income_tax", year) == 261e6
    assert execute(flatten(found.amount(line, year, as_printed=True))) == -261e6


def test_a_column_of_segments_that_lacks_a_part_is_left_out():
    rows = "Net sales:\n  Marine|5,215|4,904\n  Aviation|3,045|2,871\n  Rail|1,500|"
    parts = table("Segment information", years(2024, 2023), rows)
    assert list(of(INCOME, parts).grid("segments").periods.values()) == ["FY2024"]


def test_one_line_for_basic_and_diluted_is_the_diluted_one_whichever_tag_was_read():
    rows = "Revenue|976|901\nNet loss|(125)|(140)\n"
    rows += "Net loss per share, basic and diluted|$(1.25)|$(1.42)"
    report = filing(table("Statements of Operations", years(2024, 2023), rows))
    tag = "us-gaap:EarningsPerShareBasic"
    facts = tuple(replace(f, concept=tag) if f.unit == "per_share" else f for f in report.facts)
    assert amount(financials(replace(report, facts=facts)), "eps") == -1.25


def test_there_is_no_ratio_to_negative_equity():
    rows = "Total assets|900|880\nLong-term debt|950|800\nTotal liabilities|950|800\n"
    rows += "Total stockholders' equity|(50)|80"
    found = of(INCOME, table("Consolidated Balance Sheets", dates(2024, 2023), rows))
    ratios = {row.key: row.values for row in ratio_grid(found, found.grids()).rows}
    assert [each.value for each in ratios["debt_to_equity"].values()] == [10]
    assert "return_on_equity" not in ratios


def test_regions_that_report_a_profit_are_segments_and_add_up_to_the_company():
    grid = of(INCOME, SEGMENTS).grid("segments")
    assert labels(grid) == [
        *("Revenue by segment", "Europe", "Americas", "Total"),
        *("Operating income by segment", "Europe", "Americas"),
    ]
    assert [each.value for each in grid.rows[3].values.values()] == [9_160e6, 9_760e6]


def test_the_total_of_positive_parts_is_positive_though_the_cash_flows_print_it_negative():
    flows = "Cash from operating activities|1,900|1,700\nCapital expenditures|(412)|(385)\n"
    flows += "Cash used in investing activities|(412)|(385)"
    rows = "Capital expenditures:\n  Marine|300|285\n  Aviation|112|100\n"
    rows += "Total capital expenditures|412|385"
    found = of(
        INCOME,
        table("Consolidated Statements of Cash Flows", years(2024, 2023), flows),
        table("Segment information", years(2024, 2023), rows),
    )
    assert [v.value for v in found.grid("segments").rows[-1].values.values()] == [385e6, 412e6]


def test_a_list_of_only_some_of_the_revenue_is_not_shown_as_the_companys():
    rows = "Net sales:\n  Car parks | 41 | 37\n  Royalties | 23 | 22\nTotal net sales | 64 | 59"
    grid = of(INCOME, SEGMENTS, table("Other segment items", years(2024, 2023), rows)).grid(
        "segments"
    )
    assert "Car parks" not in labels(grid)


def test_a_finance_arm_with_its_own_line_in_the_statement_is_still_a_segment():
    statement = """
Equipment sales | 8,412 | 7,911
Financial services revenue | 1,348 | 1,249
Total revenue | 9,760 | 9,160
Operating expenses | 8,030 | 7,645
Operating income | 1,730 | 1,515
"""
    parts = table(
        "Segment results for the year ended December 31, 2024",
        ["Marine", "Aviation", "Leasing", "Consolidated"],
        "Revenue | 5,215 | 3,197 | 1,348 | 9,760",
    )
    found = of(table("Consolidated Statements of Income", years(2024, 2023), statement), parts)
    assert labels(found.grid("segments"))[1:] == ["Marine", "Aviation", "Leasing", "Total"]


def test_a_banks_standard_statement_starts_from_its_interest():
    statement = """
Interest income | 5,456 | 5,605
Interest expense | 1,803 | 1,792
Net interest income | 3,653 | 3,813
Noninterest income | 506 | 536
Noninterest expense | 1,823 | 1,769
Income before income taxes | 2,336 | 2,580
Basic earnings per share | $1.21 | $1.33
"""
    found = of(table("Consolidated Statements of Income", years(2024, 2023), statement))
    assert labels(found.grid("income", standard=True))[:8] == [
        *("Interest income", "Interest expense", "Net interest income", "Noninterest income"),
        *("Revenue", "Noninterest expense", "Pretax income", "Basic EPS"),
    ]


def test_a_table_is_cited_by_its_number_in_its_own_file():
    first, second = filing(INCOME, BALANCE, name="a.html"), filing(INCOME, CASH_FLOW, name="b.html")
    found = financials(first, second)
    fact = found.item("operating_cash_flow").first
    assert (place_of(fact)[-7:], fact.to_dict()["location"]["table"]) == ("table 1", 1)
    assert "Cash Flows" in found.report.tables[fact.location.table].title


def by_quarter(found, kind):
    grid = found.grid(kind, by="quarter")
    return {
        row.label: [row.values[p].value / 1e6 if p in row.values else None for p in grid.periods]
        for row in grid.rows
    }


def interim(name, end, year, statement, *notes, months="Three months"):
    heads = [f"{months} ended {end}, {each}" for each in (year, year - 1)]
    cover = f"Thornbury Glass Inc. Form 10-Q for the quarterly period ended {end}, {year}"
    titles = ("Consolidated Statements of Income", "Revenue by market")
    tables = (
        table(title, heads, rows) for title, rows in zip(titles, (statement, *notes), strict=False)
    )
    return filing(*tables, name=name, cover=cover)


def income(revenue, other, label="Other, net", indent=""):
    def row(name, values):
        return " | ".join((name, *(f"{value:,}" for value in values)))

    operating = [each - 1_013 for each in revenue]
    rows = (
        row("Total revenue", revenue),
        row("Operating expenses", (1_013, 1_013)),
        row("Operating income", operating),
        row(f"{indent}Interest income", (41, 41)),
        row(indent + label, other),
        row("Net income", [a + 41 + b for a, b in zip(operating, other, strict=True)]),
    )
    return "\n".join(rows)


def test_a_renamed_line_is_joined_across_the_filings_in_between():
    found = financials(
        interim("a.html", "March 31", 2024, income((2_417, 2_105), (189, 59), indent="  ")),
        interim("b.html", "June 30", 2024, income((2_533, 2_210), (36, 66), indent="  ")),
        interim("c.html", "March 31", 2025, income((2_871, 2_417), (236, 189), "Sundry gains")),
    )
    assert by_quarter(found, "income")["Sundry gains"] == [59, 66, 189, 36, 236]
    assert "Other, net" not in labels(found.grid("income"))


def test_a_line_indented_under_one_with_figures_brings_no_heading():
    found = financials(
        interim("a.html", "March 31", 2024, income((2_417, 2_105), (189, 59), indent="  ")),
        interim("b.html", "March 31", 2025, income((2_871, 2_417), (236, 12), "Sundry gains")),
    )
    assert labels(found.grid("income")).count("Operating income") == 1


def test_the_markets_have_a_fourth_quarter_though_one_lists_its_own_parts():
    nine_months = """
Revenue by end market:
Data centers | 4,310 | 3,902
Gaming | 2,105 | 2,211
Other markets | 902 | 735
Total revenue | 7,317 | 6,848
"""
    year = """
Revenue by end market:
Data centers | 5,873 | 5,301
  Compute | 4,650 | 4,187
  Networking | 1,223 | 1,114
Gaming | 2,710 | 2,884
All other | 1,177 | 975
Total revenue | 9,760 | 9,160
"""
    statement = income((7_317, 6_848), (189, 59))
    found = financials(
        interim("q3.html", "September 30", 2024, statement, nine_months, months="Nine months"),
        filing(INCOME, table("Revenue by market", years(2024, 2023), year)),
    )
    rows = by_quarter(found, "segments")
    assert [rows[name][-1] for name in ("Data centers", "Gaming", "All other")] == [1563, 605, 275]


def test_advances_from_a_home_loan_bank_are_debt_in_a_summary_with_no_sides():
    summary = """
Total assets | 12,159 | 11,220
Loans, net | 10,372 | 9,382
Total deposits | 9,567 | 8,983
Advances from the FHLB | 770 | 458
Borrowings and debentures | 76 | 168
Total stockholders' equity | 1,184 | 1,073
"""
    assert amount(of(table("Balance Sheet", dates(2024, 2023), summary)), "debt") == 846e6


def test_a_second_quarters_cash_flows_come_from_two_filings_that_word_a_gain_apart():
    def cash_flows(name, heads, rows):
        end = heads[0].partition("ended ")[2]
        cover = f"Thornbury Glass Inc. Form 10-Q for the quarterly period ended {end}"
        return filing(table("Statements of Cash Flows", heads, rows), name=name, cover=cover)

    first = """
Net income | 1,144 | 2,539
Unrealized currency gain | (63) | (25)
Net cash provided by operating activities | 1,081 | 2,514
Net cash used in investing activities | (584) | (484)
Net cash used in financing activities | (196) | (233)
Net increase in cash | 301 | 1,797
Cash at beginning of period | 7,189 | 6,924
Cash at end of period | 7,490 | 8,721
"""
    half = """
Net income | 2,638 | 5,153
Unrealized currency (gain) loss | 197 | (317)
Net cash provided by operating activities | 2,835 | 4,836
Net cash used in investing activities | (1,309) | (1,018)
Net cash used in financing activities | (736) | (561)
Net increase in cash | 790 | 3,257
Cash at beginning of period | 7,189 | 6,924
Cash at end of period | 7,979 | 10,181
"""
    quarter = [f"Three months ended March 31, {year}" for year in (2024, 2023)]
    found = financials(
        cash_flows("q1.html", quarter, first), cash_flows("q2.html", span("Six", 2024, 2023), half)
    )
    rows = by_quarter(found, "cash_flow")
    assert rows["Unrealized currency (gain) loss"] == [-25, -292, -63, 260]
    assert rows["Cash at beginning of period"] == [6924, 8721, 7189, 7490]


BANK_INCOME = """
Selected income statement data:
  Interest and dividend income | 5,456 | 5,605
  Interest expense | 1,803 | 1,792
  Net interest income | 3,653 | 3,813
  Noninterest income | 506 | 536
  Noninterest expense | 1,823 | 1,769
  Income before income taxes | 2,336 | 2,580
  Net income | 1,811 | 1,907
"""


def test_the_interest_paid_on_borrowings_is_not_the_debt():
    rows = BANK_INCOME.replace("Interest expense", "Borrowings")
    found = of(table("Consolidated Statements of Income", years(2024, 2023), rows), BALANCE)
    assert amount(found, "debt") == 2625e6


def test_a_users_formulas_may_define_debt_and_net_debt_by_each_other(tmp_path):
    own = tmp_path / "own.toml"
    own.write_text('format_version = 1\n[metrics.debt]\nformulas = ["net_debt + cash"]')
    report = filing(BALANCE.replace("Long-term debt", "Total debt"))
    assert amount(Financials(report, Glossary.load(own)), "debt") == 2625e6


def test_a_summary_of_several_statements_keeps_its_first_line():
    rows = BANK_INCOME + "Other data:\n  Total assets | 92,159 | 91,220"
    found = of(table("Highlights", years(2024, 2023), rows))
    assert amount(found, "interest_income") == 5456e6


def test_a_utility_that_lists_its_long_term_debt_first_has_it_counted_once():
    rows = """
Plant at cost | 31,206 | 29,736
Accumulated depreciation | (7,018) | (6,513)
Plant, net | 24,188 | 23,223
Other assets | 1,308 | 1,564
Total assets | 25,496 | 24,787
Capitalization:
  Total common shareholders' equity | 12,123 | 11,050
  Long-term debt | 11,607 | 10,926
  Redeemable preferred stock | 2 | 3
  Total long-term debt | 11,609 | 10,929
Total capitalization | 23,732 | 21,979
Current liabilities:
  Short-term debt | 579 | 1,456
  Accounts payable | 1,185 | 1,352
Total current liabilities | 1,764 | 2,808
Total capitalization and liabilities | 25,496 | 24,787
"""
    found = of(table("Consolidated Balance Sheets", dates(2024, 2023), rows))
    assert [amount(found, key) for key in ("short_term_debt", "debt")] == [579e6, 12188e6]


def test_a_count_whose_scale_is_in_doubt_is_not_blamed_on_ocr(caplog):
    users = table("Users", years(2024, 2023), "Monthly active users | 640 | 574", "(€ millions)")
    found = of(INCOME, users)
    found.grids()
    assert (any(fact.doubt for fact in found.report.facts), caplog.text) == (True, "")


def test_restricted_cash_is_a_term_of_the_total_below_it_and_no_remainder():
    rows = """
Net cash provided by operating activities | 1,641 | 1,395
Net cash used in investing activities | (623) | (581)
Net cash used in financing activities | (845) | (720)
Net increase in cash | 173 | 94
Cash at beginning of year | 2,642 | 2,548
Cash at end of year | 2,815 | 2,642
Cash and cash equivalents | 2,398 | 2,311
Restricted cash | 417 | 331
Total cash and restricted cash | 2,815 | 2,642
"""
    *_, restricted, total = of(
        table("Consolidated Statements of Cash Flows", years(2024, 2023), rows)
    ).statements["cash_flow"]
    assert (restricted.terms, total.terms[-1].line) == ((), restricted)
