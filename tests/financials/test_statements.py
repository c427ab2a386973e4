import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from ledgers import (
    BALANCE,
    CASH_FLOW,
    GLOSSARY,
    INCOME,
    amount,
    dates,
    financials,
    of,
    table,
    years,
)

from tieout.financials.glossary_formulas import worked_out
from tieout.program.execute import execute
from tieout.program.language import flatten
from tieout.readers import read_bytes

THORNBURY = of(INCOME, BALANCE, CASH_FLOW)


def computed(found, key):
    return execute(flatten(worked_out(found, key, found.report.period)))


@pytest.mark.parametrize(
    ("key", "expected"),
    [
        ("revenue", 9760e6),
        ("sga", 1910e6),
        ("net_income", 1225e6),
        ("consolidated_net_income", 1256e6),
        ("eps", 4.05),
        ("basic_eps", 4.10),
        ("inventory", 1204e6),
        ("liabilities", 3558e6),
        ("equity", 3773e6),
        ("total_equity", 3892e6),
        ("debt", 2625e6),
        ("operating_cash_flow", 1641e6),
    ],
)
def test_a_key_names_the_companys_line_and_the_parents_share(key, expected):
    assert amount(THORNBURY, key) == pytest.approx(expected)


@pytest.mark.parametrize(
    ("key", "size"), [("income_tax", 334e6), ("capex", 635e6), ("buybacks", 665e6)]
)
def test_a_cost_printed_in_brackets_is_taken_at_its_size(key, size):
    assert (amount(THORNBURY, key), THORNBURY.item(key).first.value) == (size, -size)


def test_a_tax_credit_stays_negative():
    rows = "Revenue|900|800\nLoss before income taxes|(250)|(310)\nIncome tax benefit|55|62\n"
    found = of(table("Statements of Operations", years(2024, 2023), rows + "Net loss|(195)|(248)"))
    assert amount(found, "income_tax") == -55e6


def test_a_total_knows_its_terms_and_their_signs():
    terms = [(sign, line.leaf) for sign, line in THORNBURY.item("gross_profit").terms]
    assert terms == [(1, "Total revenues"), (-1, "Cost of sales")]
    above = [line.key for line in THORNBURY.totals_of(THORNBURY.item("cash"))]
    assert above == ["current_assets", "assets"]


def test_a_summary_before_the_statements_repeats_them():
    summary = table("Results", years(2024, 2023), "Sales|9,760|9,160\nOperating income|1,730|1,515")
    found = of(summary, INCOME)
    revenue = found.item("revenue")
    assert revenue.table == 1
    assert [line.repeats for line in found.measuring("revenue") if line.table == 0] == [revenue]
    assert len(found.printings(revenue.first)) == 2


@pytest.mark.parametrize(
    "title", ["Parent Company Only Statements of Income", "Standalone statement of profit and loss"]
)
def test_the_holding_companys_own_accounts_are_not_the_groups(title):
    rows = "Revenue|410|380\nOperating income|305|290\nIncome taxes|5|4\nNet income|300|286"
    found = of(table(title, years(2024, 2023), rows), INCOME)
    assert amount(found, "revenue") == 9760e6
    assert all(line.is_parent_only for line in found.items if line.table == 0)


def test_an_investees_statement_is_not_taken_where_the_company_prints_none():
    title = "Summarized results of our equity method investees"
    assert of(table(title, years(2024, 2023), "Revenue|410|380\nNet income|30|28")).statements == {}


def test_a_statement_runs_on_over_the_page():
    assets = table("Balance Sheets", dates(2024), "Cash|815\nGoodwill|1,204\nTotal assets|2,019")
    claims = "Accounts payable|933\nTotal liabilities|933\nTotal stockholders' equity|1,086"
    found = of(assets, table("Balance Sheets (continued)", dates(2024), claims))
    assert (amount(found, "assets"), amount(found, "equity")) == (2019e6, 1086e6)


def test_of_several_columns_for_a_year_the_restated_one_is_the_statement():
    heads = [f"{year} {which}" for year in years(2024) for which in ("As reported", "As restated")]
    found = of(table("Statements of Income", heads, "Revenue|884|853\nNet income|79|62"))
    assert amount(found, "revenue") == 853e6


def test_a_banks_revenue_is_its_net_interest_income_and_its_fees():
    rows = """
Interest income | 412 | 360
Interest expense | 162 | 130
Net interest income | 250 | 230
Provision for credit losses | 14 | 11
Net interest income after provision for credit losses | 236 | 219
Noninterest income:
  Service revenue | 31 | 29
  Other | 19 | 16
Total noninterest income | 50 | 45
Total noninterest expense | 171 | 165
Income tax expense | 25 | 21
Net income | 90 | 78
"""
    bank = of(table("Consolidated Statements of Income", years(2024, 2023), rows))
    assert bank.item("revenue") is None
    assert (computed(bank, "revenue"), amount(bank, "net_income")) == (300e6, 90e6)


def test_an_insurers_premiums_are_a_part_of_its_revenue():
    rows = """
Net premiums earned | 4,120 | 3,870
Net investment income | 515 | 402
Total revenues | 4,635 | 4,272
Losses and loss adjustment expenses | 2,710 | 2,655
Net income | 488 | 351
"""
    insurer = of(table("Consolidated Statements of Operations", years(2024, 2023), rows))
    values = [amount(insurer, key) for key in ("revenue", "earned_premiums", "claims")]
    assert values == [4635e6, 4120e6, 2710e6]


def test_ifrs_statements_have_the_same_keys():
    profit = """
Turnover | 2,840 | 2,615
Operating profit | 431 | 388
Finance costs | (36) | (41)
Profit before taxation | 395 | 347
Taxation | (99) | (83)
Profit for the year | 296 | 264
Attributable to:
  Owners of the parent | 281 | 251
  Non-controlling interests | 15 | 13
"""
    position = """
Non-current assets
  Property, plant and equipment | 1,410 | 1,355
  Trade and other receivables | 22 | 19
  | 1,432 | 1,374
Current assets
  Trade and other receivables | 388 | 341
  Cash and cash equivalents | 205 | 177
  | 593 | 518
Total assets | 2,025 | 1,892
Current liabilities
  Borrowings | (75) | (60)
  Trade and other payables | (402) | (377)
  | (477) | (437)
Non-current liabilities
  Borrowings | (510) | (545)
  Provisions | (43) | (38)
  | (553) | (583)
Total liabilities | (1,030) | (1,020)
Net assets | 995 | 872
Share capital | 120 | 120
Retained earnings | 814 | 700
Equity attributable to owners of the parent | 934 | 820
Non-controlling interests | 61 | 52
Total equity | 995 | 872
"""
    group = of(
        table("Group income statement", years(2024, 2023), profit, "£ million"),
        table("Group statement of financial position", dates(2024, 2023), position, "£ million"),
    )
    expected = {"revenue": 2840, "pretax_income": 395, "income_tax": 99, "net_income": 281}
    expected |= {"receivables": 388, "current_assets": 593, "current_liabilities": 477}
    expected |= {"liabilities": 1030, "debt": 585, "equity": 934}
    assert {key: amount(group, key) / 1e6 for key in expected} == expected


def test_revenue_with_no_printed_total_is_the_sum_of_its_streams():
    rows = (
        "Revenues:\n  Glass|731|687\n  Repairs|245|229\nCost of sales|612|583\nNet income|125|106"
    )
    assert amount(of(table("Statements of Income", years(2024, 2023), rows)), "revenue") == 976e6


def test_earnings_per_share_that_differ_by_class_are_not_the_companys():
    rows = "Revenue|976|916\nNet income|125|106\nDiluted earnings per share:\n"
    rows += "  Class A|$4.05|$3.37\n  Class B|$3.65|$3.03"
    assert of(table("Statements of Income", years(2024, 2023), rows)).item("eps") is None


def test_a_spreadsheet_may_run_its_statements_together():
    rows = "USD,2024,2023\nRevenue,976,916\nNet income,125,106\nCash,81,64\nTotal assets,745,702\n"
    found = financials(read_bytes(f"{rows}Total liabilities,355,367\n".encode(), "model.csv"))
    keys = {kind: [line.key for line in lines] for kind, lines in found.statements.items()}
    assert keys == {
        "income": ["revenue", "net_income"],
        "balance": ["cash", "assets", "liabilities"],
    }


def test_a_users_own_name_for_an_item_is_recognised(tmp_path):
    own = tmp_path / "house.toml"
    own.write_text('format_version = 1\n[items.revenue]\nnames = ["takings"]\n')
    report = of(table("Statements of Income", years(2024), "Takings|976\nNet income|125")).report
    assert type(THORNBURY)(report, type(GLOSSARY).load(own)).item("revenue").leaf == "Takings"


@settings(max_examples=25, deadline=None, derandomize=True)
@given(
    st.lists(st.integers(1000, 99_999), min_size=8, max_size=8, unique=True),
    st.booleans(),
)
def test_profit_is_revenue_less_costs_however_the_costs_are_signed(numbers, brackets):
    def row(label, values, is_cost=False):
        cells = (f"({abs(v):,})" if v < 0 or (is_cost and brackets) else f"{v:,}" for v in values)
        return "|".join([label, *cells])

    sales, cost, selling, tax = (numbers[at : at + 2] for at in range(0, 8, 2))
    sales = [each + 300_000 for each in sales]
    before = [a - b - c for a, b, c in zip(sales, cost, selling, strict=True)]
    rows = [
        row("Net sales", sales),
        row("Cost of sales", cost, True),
        row("Selling and administrative", selling, True),
        row("Income before taxes", before),
        row("Income taxes", tax, True),
        row("Net income", [a - b for a, b in zip(before, tax, strict=True)]),
    ]
    found = of(table("Statements of Income", years(2024, 2023), "\n".join(rows)))
    costs = sum(amount(found, key) for key in ("cost_of_revenue", "sga", "income_tax"))
    assert amount(found, "revenue") - costs == amount(found, "net_income")


def test_an_item_with_a_current_and_a_noncurrent_line_is_neither_of_them():
    rows = (
        "Total assets|900\nCurrent portion of deferred revenue|310\nTotal current liabilities|310"
    )
    rows += "\nDeferred revenue, less current portion|40\nTotal liabilities|350"
    assert of(table("Balance Sheets", dates(2024), rows)).item("deferred_revenue") is None


def test_earnings_per_share_may_follow_on_a_page_that_brings_net_income_forward():
    title = "Consolidated Statements of Operations"
    first = table(title, years(2024), "Revenue|976\nNet income|125")
    second = table(title, years(2024), "Net income|125\nDiluted earnings per share|$4.05")
    assert amount(of(first, second), "eps") == 4.05
