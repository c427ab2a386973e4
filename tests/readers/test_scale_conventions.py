"""The ways in which filers state a scale, and what is read where they do not."""

import pytest
from readers.grids import ANNUAL, each, facts_of

from tieout.readers.blocks import Text
from tieout.readers.interpret import interpret
from tieout.readers.tables.scale_notes import scale_note

PROSE = "Tamarack Mills weaves and sells cloth in many countries, as it has for a long time. " * 4
INCOME = "# Statement of Earnings (Loss)\n{}\n| 2024 | 2023\nSales | $ 8,214 | $ 7,905\n"
DEBT = f"# Note 5. Debt\n{PROSE}\nBorrowings were as follows:\n| 2024\nBonds | $ 640\nLoans | 75\n"


def value(text, printed="$ 640"):
    return each(ANNUAL + text, "value")[printed]


@pytest.mark.parametrize(
    "words",
    [
        "(Millions)",
        "($ millions)",
        "(MILLIONS OF DOLLARS)",
        "(in millions of dollars except per-share)",
        "(Dollars in millions; per-share amounts in dollars)",
        "(Shares in thousands, dollars in millions)",
        "(Shares and amounts in millions)",
        "($ and shares in millions, except per share amounts)",
        "(Vehicles in thousands, dollars in millions)",
        "For the years ended December 31 (In millions)",
        "Amounts are stated in millions of dollars.",
        "Amounts in billions are computed from amounts in millions.",
    ],
)
def test_wordings_of_millions(words):
    assert scale_note(words).amounts == 1e6


@pytest.mark.parametrize(
    "statement",
    [
        "(Dollars in millions, unless otherwise noted)",
        "(dollars in millions, except share data and where noted)",
        "In this report, dollar amounts are in millions.",
        "Our financial statements are presented in millions of dollars.",
        "Dollar amounts throughout are stated in millions, except per share data.",
        "We report in millions of U.S. dollars.",
        "Unless otherwise noted, tables are presented in U.S. dollars in millions.",
        "Amounts reported in billions in this report are computed based on amounts in millions.",
        "# Notes to Financial Statements\n(in millions of dollars except per-share)",
        "# Management's Discussion and Analysis\n($ in millions)",
    ],
)
def test_a_scale_stated_once_holds_for_the_tables_far_below(statement):
    assert value(f"# About This Report\n{statement}\n{PROSE}\n# Cloth\n{PROSE}\n{DEBT}") == 640e6


def test_a_sentence_about_one_table_does_not_stand():
    text = f"Amounts in the following table are in thousands.\nFees | $ 12\n{DEBT}"
    assert value(text) == 640


def test_damages_of_billions_of_dollars_are_no_scale():
    text = "# Storms\nAll such amounts are uncertain and could result in billions of dollars.\n"
    assert value(f"{INCOME.format('(In millions)')}{text}Repairs | $ 640") == 640e6


@pytest.mark.parametrize(
    "table",
    [
        "Borrowings | (In millions) | 2024\nBonds | | $ 640",
        "BORROWINGS (In millions) | < | <\n| 2024 | 2023\nBonds | $ 640 | $ 1",
        "(Dollars in |\nmillions) | 2024\nBonds | $ 640",
        "(In millions, except shares in\nthousands)\n| 2024\nBonds | $ 640",
        "(in millions of $, | Year |\nexcept %) | 2024\nBonds | $ 640",
        "| 2024\nBonds | $ 640\n(In millions) |",
        "| 2024\nBonds | $ 640\n(In millions)\nBonds fall due in turn.",
        "| 2024\nBonds | $ 640\nNote: Amounts in millions.",
    ],
)
def test_a_scale_in_beside_or_under_its_table(table):
    assert value(table) == 640e6


def test_an_exception_split_over_two_rows_does_not_make_a_table_of_percentages():
    assert value("(in millions of $, | Year\nexcept %) | 2024\nSales | 17.5", "17.5") == 17.5e6


def test_a_line_between_two_tables_is_the_caption_of_the_second():
    values = each("Chair | $ 925\n(In millions)\nBonds | $ 640", "value")
    assert values == {"$ 925": 925, "$ 640": 640e6}


def test_a_footnote_scales_only_the_rows_that_bear_its_mark():
    text = "| 2024\nBales (1) | 1,809\nLooms | 848\n(1) | In thousands."
    assert each(text, "value") == {"1,809": 1_809_000, "848": 848}


@pytest.mark.parametrize(
    "between",
    [
        "# Backlog\n(In billions)\nOrders | $ 4.1\n",
        "# Backlog\n(In billions, unless otherwise noted)\nOrders | $ 4.1\n",
        "# Balance Sheet\n(In billions)\nAssets | $ 9.3\n",
        "# Balance Sheet\n(In thousands)\nAssets of the venture | $ 930\n",
        "# Grants\n(In thousands)\nCost | $ 41\nSo it was.\n(In thousands)\nValue | $ 17\n",
    ],
)
def test_a_table_in_another_scale_does_not_change_the_scale_of_what_follows(between):
    assert value(INCOME.format("(In millions)") + between + DEBT) == 640e6


def test_the_statements_scale_reaches_back_to_the_discussion_before_them():
    fact = facts_of(ANNUAL + DEBT + INCOME.format("(In millions)"))["$ 640"]
    assert (fact.value, fact.scale_source) == (640e6, "the scale of the report's other tables")


@pytest.mark.parametrize(
    "table",
    [
        "# Average Selling Prices\nLoom sales | $ 640",
        "# Item 5. Market for Equity\nCloth index | $ 640",
        "# Gross Profit per Unit\nLooms | $ 640",
    ],
)
def test_the_statements_scale_does_not_reach_back_to_prices(table):
    assert value(f"{table}\n{INCOME.format('(In millions)')}") == 640


def test_amounts_without_a_currency_sign_take_the_standing_scale_but_counts_do_not():
    text = (
        INCOME.format("(In millions)") + "# Leases\n| 2024\nLease cost | 64\nInterest expense | 9\n"
    )
    values = each(text + "# Plants\n| 2024\nOhio | 12\nUtah | 3", "value")
    assert (values["64"], values["12"]) == (64e6, 12)


def test_page_numbers_of_statements_are_not_amounts():
    index = "# Index\nStatements of Income | 52\nStatements of Cash Flows | 55"
    assert value(INCOME.format("(In millions)") + index, "52") == 52


def test_prose_gives_the_scale_of_a_report_that_states_none():
    assert value(f"Sales rose to $8.2 billion.\n{INCOME.format('')}{DEBT}") == 640e6


def test_a_whole_dollar_filer_stays_in_whole_dollars():
    text = "Sales were $8.2 million.\n# Statements of Operations\nSales | $ 8,214,377\n"
    text += f"# Note 2. Venture\n(In thousands)\nAssets | $ 930\n{DEBT}"
    assert value(text) == 640


def test_repeated_figures_overrule_a_standing_note():
    text = "All amounts are in millions.\n# Venture\nFees | $ 4,127\nRents | 2,356\n"
    text += "# Fees\n(In thousands)\nFees | $4,127\nRents | $2,356"
    assert value(text, "$ 4,127") == 4_127_000


def test_a_carried_scale_that_would_dwarf_the_company_is_not_applied():
    text = INCOME.format("(In millions)") + "# Buybacks\nRemaining | $ 48,127,392"
    assert value(text, "$ 48,127,392") == 48_127_392


def test_billions_over_the_last_columns_leave_the_others_in_the_reports_scale():
    text = """
Dollar amounts in tables are in millions.
# Sales
So they went.
# By Cause
| 2024 | 2023 | Volume | Price
| | | (Dollars in billions) | <
Cloth | $ 640 | $ 310 | $ 0.2 | $ 0.1
"""
    assert (value(text), value(text, "$ 0.2")) == (640e6, 0.2e9)


def test_a_note_about_things_does_not_scale_money():
    text = INCOME.format("(In millions)") + "# Fleet\n(vehicles in thousands)\n"
    facts = facts_of(text + "Wholesale | 2,926\nNet income | $ 640")
    assert (facts["2,926"].value, facts["2,926"].unit) == (2_926_000, "count")
    assert facts["$ 640"].value == 640e6


def test_gallons_in_millions_are_a_count():
    (fact,) = facts_of("(Gallons in millions)\nHouseholds | 40,267").values()
    assert (fact.value, fact.unit) == (40_267e6, "count")


def test_a_headings_scale_outlasts_a_total_within_its_group():
    text = """
(dollars in millions) | 2024
Service revenue | $ 640
Net additions (‘000): |
Prepaid | 304
Total wireless | 290
Phones | (136)
"""
    fact = facts_of(text)["(136)"]
    assert (fact.value, fact.unit) == (-136_000, "count")


def test_thousands_over_floor_space_leave_the_store_counts_alone():
    text = """
| | | | | Square feet | <
| | | | | (in thousands) | <
| Was | Opened | Closed | Open | Selling | Gross
East | 848 | 24 | 70 | 802 | 2,402 | 4,155
"""
    values = each(text, "value")
    assert (values["802"], values["2,402"]) == (802, 2_402_000)


def test_the_amount_of_common_stock_is_money_whatever_its_label_says_of_shares():
    text = "(In millions, except shares in thousands)\nCash | $ 90\n"
    text += "Common stock, $0.01 par value: 500 shares authorized; 151 shares outstanding | 83,276"
    assert value(text, "83,276") == 83_276e6


def test_billions_of_awards_are_read_as_printed():
    text = "(in thousands)\n| Shares | Value\nGranted | 2,492,535 | $ 640\nVested | 810,200 | 75"
    assert value(text, "2,492,535") == 2_492_535


def test_an_exercise_price_in_whole_dollars_is_per_share():
    text = "(in millions)\n| Shares | Average Exercise Price\nOpen | 23 | $ 281\nLost | 1 | 443"
    assert value(text, "443") == 443


def test_a_row_in_whole_units_is_not_scaled():
    assert value("(In thousands)\nSales | $ 90\nOutput, in whole bales | 2,926", "2,926") == 2926


def test_cells_with_their_own_marks():
    text = "Sales | $67.0 to $70.0 billion\nCosts | $5.1 to 5.3 billion\nDividend | 12.5p"
    assert [*each(text, "value").values()] == [67e9, 70e9, 5.1e9, 5.3e9, 0.125]


def test_notes_may_leave_the_scale_of_their_prose_to_the_page_head():
    spelled = [Text(f"Sales were ${n}.5 million.", page=1) for n in range(20, 40)]
    pages = [
        block
        for page in range(2, 8)
        for block in (
            Text("(In thousands)", page=page),
            Text(
                f"Fees were ${page},310 and ${page},420 in the two years, as before.",
                page=page,
            ),
        )
    ]
    assert interpret([*spelled, *pages], "test").facts[-1].value == 7_420_000


def test_a_price_per_ton_ignores_the_table_scale():
    table = "(Dollars in millions)\n| 2024\nSales | $ 8,214\nAverage price per metric ton | $ 640\n"
    assert value(table) == 640


def test_a_row_with_its_own_scale_is_no_percentage():
    table = "Results\n| 2024 | 2023\nLike sales | 2.4% | 1.8%\nVisits (in millions) | 41.5 | 39.2\n"
    assert value(table, "41.5") == 41.5e6


def test_a_title_that_mentions_a_percentage_gives_way_to_its_scale():
    title = "Fleet sales and those sales as a percentage of all sales (vehicles in thousands):"
    assert value(f"{title}\n| 2024 | 2023\nNorth | 196 | 148\nSouth | 87 | 91\n", "196") == 196e3


def test_a_combined_ratio_is_a_percentage_without_its_sign():
    table = "($ in millions)\n| 2024 | 2023\nFees | $ 812 | $ 790\nCombined ratio | 101.2 | 0.95\n"
    assert (value(table, "101.2"), value(table, "0.95")) == (1.012, 0.95)
