"""A count, a rate or a multiple takes no money scale and no currency."""

import pytest
from readers.grids import each, facts_of

TABLE = "(€ in millions)\n| 2024 | 2023\nRevenue | 8,214 | 7,905\n"


def read(rows, printed, table=TABLE):
    fact = facts_of(table + rows)[printed]
    return fact.value, fact.unit, fact.currency


@pytest.mark.parametrize(
    "label",
    [
        "Monthly active users",
        "Premium subscribers",
        "Customers",
        "Homes ordered",
        "Units sold",
        "Used unit sales",
        "Passengers carried",
        "Car velocity (daily miles per car)",
        "Miles per day",
        "Shipments (tonnes)",
        "Employees (FTE)",
        "Number of loans",
    ],
)
def test_things_are_counted_as_printed_beside_money(label):
    assert read(f"{label} | 221 | 208", "221") == (221, "count", None)


@pytest.mark.parametrize(
    "rows",
    [
        "Monthly active users (millions) | 640 | 574",
        "Subscribers (m) | 640 | 574",
        "Monthly active users | 640 | 574\nWe had 640 million monthly active users.",
    ],
)
def test_a_count_takes_a_scale_of_its_own(rows):
    assert read(rows, "640") == (640e6, "count", None)


def test_a_scale_that_names_no_currency_covers_what_is_counted_in_millions():
    table = "(In millions)\n| 2024\nRevenue | $ 8,214\n"
    assert read("Trips | 640", "640", table) == (640e6, "count", None)


def test_a_money_scale_over_a_column_of_counts_is_not_theirs():
    text = "| Number of loans | Balance\n| (Dollars in thousands) | <\nFarms | 7 | $ 640"
    assert each(text, "value") == {"7": 7, "$ 640": 640_000}


def test_things_that_add_up_to_money_are_money():
    rows = "Subscribers | 640 | 574\nAdvertisers | 75 | 61\nTotal revenue | 715 | 635"
    assert read(rows, "640") == (640e6, "money", "EUR")


@pytest.mark.parametrize(
    "row",
    [
        "Effective tax rate | 19 | 21",
        "Operating margin | 19 | 21",
        "Revenue growth | 19 | 21",
        "Return on equity | 19 | 21",
        "ROCE | 19 | 21",
        "Occupancy | 19 | 21",
        "Share of group | 19 | 21%",
        "Share of group | 21% | 19",
        "Share of group (%) | 19 | 21",
    ],
)
def test_a_percentage_in_whole_numbers_is_no_amount(row):
    assert read(row, "19") == (0.19, "fraction", None)


@pytest.mark.parametrize("label", ["Tax at statutory rate", "Effect of change in tax rate"])
def test_an_amount_may_be_named_for_a_rate(label):
    assert read(f"{label} | 19 | 21", "19") == (19e6, "money", "EUR")


@pytest.mark.parametrize(
    "row",
    [
        "Net debt / EBITDA | 2.5 | 2.1",
        "Interest cover | 2.5 | 2.1",
        "Gearing (x) | 2.5 | 2.1",
        "Cover | 2.5 | 2.1x",
        "Average exchange rate | 2.5 | 2.1",
        "Exchange rates: |\n  Closing rate | 2.5 | 2.13",
    ],
)
def test_multiples_and_exchange_rates_are_plain_ratios(row):
    assert read(row, "2.5") == (2.5, "ratio", None)


@pytest.mark.parametrize("label", ["Average salary", "ARPU", "Revenue per ton", "Average ticket"])
def test_an_amount_for_each_one_is_in_whole_money(label):
    assert read(f"{label} | 520 | 500", "520") == (520, "money", "EUR")


def test_turnover_and_the_unrounded_amounts_of_a_sheet_are_money():
    rows = "Turnover | 64 | 57\nOther | 9 | 8\nMore | 7 | 6\nNet income | 41.57 | 17.5"
    assert (read(rows, "64")[0], read(rows, "41.57")[0]) == (64e6, 41.57e6)


def test_a_price_in_prose_takes_no_standing_scale():
    assert read("(1) Sold at €75 per barrel.", "€75") == (75, "money", "EUR")


def test_a_scale_from_elsewhere_does_not_reach_a_table_that_shows_no_sign_of_money():
    text = "All amounts are in millions.\n# Board\nThe directors are:\n| Age\nA. Rowan | 52"
    assert "52" not in facts_of(text)


def test_columns_named_for_things_are_money_beside_their_total():
    text = "€m | Vessels | Treasury shares | Total\nOpening balance | 640 | 75 | 715"
    assert {*each(text, "unit").values()} == {"money"}


def test_a_used_thing_has_a_price_like_any_other():
    assert read("Used gross profit per vehicle | €2,205 | €2,113", "€2,205")[0] == 2205


def test_a_yield_under_a_price_is_money():
    rows = "Revenue per package |\n  Overnight | 23.61 | 22.18\n  Composite yield | 23.85 | 22.56"
    assert read(rows, "23.85")[:2] == (23.85, "money")


def test_a_column_of_percent_changes_stays_one_down_to_the_counts_and_prices():
    text = """
(dollars in millions) | 2024 | 2023 | Increase | <
Service | $1,864 | $1,815 | $49 | 2.7%
Connections (in thousands):|
  Broadband | 287 | 181 | 106 | 58.6
Revenue per account | $131.83 | $124.16 | $7.67 | 6.2
"""
    found = facts_of(text)
    assert [found[each].value for each in ("58.6", "6.2", "106")] == pytest.approx(
        [0.586, 0.062, 106_000]
    )


@pytest.mark.parametrize(
    ("row", "expected"),
    [
        ("Average spending by a member (dollars) | 540 | 510", (540, "money")),
        ("Sales per average gross square foot | 540 | 510", (540, "money")),
        ("Production (thousands of oil-equivalent barrels daily) | 540 | 510", (540e3, "count")),
        ("Operating cost ratio | 14.9 | 14.6", (0.149, "fraction")),
        ("Financial leverage (to 1) | 9.1 | 9.9", (9.1, "ratio")),
    ],
)
def test_a_row_that_says_what_it_is_in_leaves_the_tables_scale(row, expected):
    assert read(row, row.split(" | ")[1])[:2] == expected


def test_the_first_word_of_percent_change_does_not_spread_over_the_counts():
    text = """
| Second quarter | < | < | Six months | < | <
| | | Percent | | | Percent
(in 000s) | 2024 | 2023 | Change | 2024 | 2023 | Change
Subscribers | 326 | 813 | (59.9) | 750 | 1,504 | (50.1)
"""
    found = each(text, "value")
    assert (found["326"], found["(59.9)"]) == (326e3, -0.599)


@pytest.mark.parametrize(
    ("label", "value"),
    [("Shipments (kmt)", 221e3), ("Production (MMBbl)", 221e6), ("Production (MBbl/d)", 221)],
)
def test_a_unit_with_a_prefix_is_counted_in_tons_or_barrels_but_a_daily_rate_is_not(label, value):
    assert read(f"{label} | 221 | 208", "221") == (value, "count", None)


def test_capital_to_risk_weighted_assets_is_a_percentage_without_its_sign():
    rows = "Tier 1 capital to risk weighted assets | 11.83 | 12.20"
    assert read(rows, "11.83") == (pytest.approx(0.1183), "fraction", None)


def test_a_title_may_give_the_statistics_a_scale_of_their_own():
    title = "Revenue (dollars in millions), parcel statistics (in thousands), and margins were:\n"
    table = f"{title}| 2024 | 2023\nRevenue | $8,214 | $7,905\n"
    assert read("Average daily parcel volume | 640 | 574", "640", table) == (640e3, "count", None)
