"""Scales, hundredths, calendars and counts as reports of many countries print them."""

import pytest
from readers.grids import facts_of, periods

from tieout.errors import InputError
from tieout.readers import read_bytes
from tieout.text.number_words import CURRENCY_SIGNS
from tieout.text.numbers import find_numbers, parse_number


@pytest.mark.parametrize(
    ("corner", "value", "currency"),
    [
        ("R$ mil", 842e3, "BRL"),
        ("USD mil", 842e6, "USD"),
        ("Rm", 842e6, "ZAR"),
        ("RM'000", 842e3, "MYR"),
        ("RMB 10,000", 842e4, "CNY"),
        ("Mkr", 842e6, "SEK"),
        ("ThUS$", 842e3, "USD"),
        ("Md€", 842e9, "EUR"),
        ("€/000", 842e3, "EUR"),
        ("Baht: Thousand", 842e3, "THB"),
        ("USD (M)", 842e6, "USD"),
        ("(en miles de euros)", 842e3, "EUR"),
        ("(単位：百万円)", 842e6, "JPY"),
        ("₦'million", 842e6, "NGN"),
        ("PHPm", 842e6, "PHP"),
        ("Shs'000", 842e3, None),
        ("TL thousand", 842e3, None),
    ],
)
def test_a_local_spelling_of_the_scale(corner, value, currency):
    fact = facts_of(f"{corner} | 2024 | 2023\nRevenue | 842 | 790")["842"]
    assert (fact.value, fact.currency) == (value, currency)


def test_each_currency_of_a_caption_has_its_own_scale():
    facts = facts_of(
        "(In millions of Korean won and thousands of U.S. dollars)\n"
        "| 2024 | 2024\nRevenue | ₩ 980,000 | $ 663,000\nProfit | 98,000 | 66,300"
    )
    assert (facts["98,000"].value, facts["66,300"].value) == (98e9, 66.3e6)


@pytest.mark.parametrize(
    ("rows", "value"),
    [
        ("| Cents | Cents\nBasic earnings per share | 41.2 | 39.8", 0.412),
        ("EPS (GBp) | 41.2 | 39.8", 0.412),
        ("EPS (c) | 41.2 | 39.8", 0.412),
        ("Profit (b) | 90 | 80\nEPS (c) | 41.2 | 39.8", 41.2),
        ("BVPS | 41.2 | 39.8", 41.2),
        ("P/E | 41.2 | 39.8", 41.2),
        ("Net promoter score | 41.2 | 39.8", 41.2),
        ("Emissions (tCO2e) | 41.2 | 39.8", 41.2),
        ("E.P.S. | 41.2 | 39.8", 41.2),
        ("Issue price | 41.2 | 39.8", 41.2),
        ("Paying subscribers | 41.2 | 39.8", 41.2),
        ("Debt to equity | 41.2 | 39.8", 41.2),
        ("Market share | 41.2 | 39.8", 0.412),
        ("Gearing | 41.2 | 39.8", 0.412),
    ],
)
def test_rows_that_the_scale_of_the_heads_does_not_reach(rows, value):
    table = "| 2024 | 2023\n| €'000 | €'000\nRevenue | 18,400 | 16,100\n"
    assert facts_of(table + rows)["41.2"].value == value


def test_orders_are_counted_only_where_every_amount_has_a_sign():
    table = "(dollars in thousands)\n| 2024\nRevenue | $ 842\nOrders | 1,950\nNet income | {}95"
    assert facts_of(table.format("$ "))["1,950"].value == 1950
    assert facts_of(table.format(""))["1,950"].value == 1950e3


def test_a_few_hundred_users_beside_millions_are_in_doubt():
    table = "(€ millions)\n| 2024\nRevenue | 8,420\nMonthly active users | 640\nStores | 412\n"
    facts = facts_of(table)
    assert facts["640"].to_dict()["doubt"]
    assert not facts["412"].doubt
    assert not facts_of(table + "We had 640 million monthly active users.")["640"].doubt


@pytest.mark.parametrize(
    ("said", "end"),
    [
        ("Our fiscal year ends on the last Saturday in September.", "2024-09-28"),
        ("The financial year runs from 1 July to 30 June.", "2024-06-30"),
        ("Fiscal year end: September", "2024-09-30"),
        ("Fiscal year is April-March.", "2024-03-31"),
        (
            "Our fiscal year ends on the Saturday closest to January 31, "
            "and is named for the year in which it begins.",
            "2025-02-01",
        ),
    ],
)
def test_a_declared_year_end_dates_bare_years(said, end):
    fact = facts_of(f"{said}\n| 2024 | 2023\nRevenue | 842 | 790")["842"]
    assert str(fact.period.end) == end


def test_a_period_from_inception_runs_to_its_last_day():
    head = "Period from March 15, 2023 (inception) through December 31, 2023"
    period = facts_of(f"| {head}\nNet loss | (420)")["(420)"].period
    assert period.to_dict() == {"start": "2023-03-15", "end": "2023-12-31"}


def test_amounts_that_look_like_years_are_no_second_row_of_heads():
    found = periods("| 2024 | 2023\nRevenue | 2010 | 1985\nProfit | 300 | 200")
    assert found["2010"] == found["300"] == "year to 31 Dec 2024"


def test_a_minus_in_brackets_and_square_metres():
    facts = facts_of("($ millions)\n| 2024\nNet income | (-)1,250\nArea | 1,200 m²")
    assert (facts["(-)1,250"].value, facts["1,200 m²"].value) == (-1250e6, 1200)


@pytest.mark.parametrize(
    ("rows", "value"),
    [
        ("Retail doors | 41", None),
        ("Tier 1 leverage | 41 | 8.1", None),
        ("EPS (fils) | 41", None),
        ("Dividends | 41", 41e6),
        ("Europe | 41", 41e6),
        ("Beverages | 41\nSnacks | 801", 41e6),
        ("Contractors | 41\nOperating profit | 95", 41e6),
    ],
)
def test_an_unknown_statistic_under_the_last_amount_is_in_doubt(rows, value):
    fact = facts_of(f"($ millions)\n| 2024 | 2023\nRevenue | 842 | 790\n{rows}")["41"]
    assert (fact.value, bool(fact.doubt)) == (value or 41, value is None)


def test_renminbi_against_the_digits_are_not_ringgit():
    facts = facts_of("| 2024 | 2024\nRevenue | RMB7,300 | RM4,600\nProfit | —730 | 460")
    assert [fact.currency for fact in facts.values()] == ["CNY", "MYR"] * 2
    assert facts["—730"].value == -730


def test_every_sign_gives_its_currency_in_cells_prose_and_heads():
    for sign, code in CURRENCY_SIGNS.items():
        for gap in ("", " "):
            amount = f"{sign.upper()}{gap}842"
            assert parse_number(amount).currency == code, amount
            assert find_numbers(f"Sales were {amount} million.")[0].currency == code, amount
        for head in (f"{sign.upper()}'000", f"{sign.upper()} thousand"):
            fact = facts_of(f"{head} | 2024 | 2023\nRevenue | 842 | 790")["842"]
            assert (fact.value, fact.currency) == (842e3, code), head


def test_pence_after_a_year_in_a_head():
    facts = facts_of("| 2024 pence per share | 2024 £m\nFinal | 8.0 | 24.3")
    assert (facts["8.0"].value, facts["24.3"].value) == (0.08, 24.3e6)


@pytest.mark.parametrize(
    ("head", "start", "end"),
    [
        ("Q1-Q3 2024", "2024-01-01", "2024-09-30"),
        ("2024 Act", "2024-01-01", "2024-12-31"),
        ("2024_Q2", "2024-04-01", "2024-06-30"),
        ("2024M02", "2024-02-01", "2024-02-29"),
    ],
)
def test_heads_that_programs_write(head, start, end):
    other = head.replace("2024", "2023").replace("2023M02", "2024M03")
    period = facts_of(f"| {head} | {other}\nRevenue | 842 | 790")["842"].period
    assert period.to_dict() == {"start": start, "end": end}


@pytest.mark.parametrize(
    ("text", "value", "currency"),
    [
        ("SEK 1,245 m", 1245e6, "SEK"),
        ("Rs 1,245 cr", 1245e7, "INR"),
        ("R12.5 billion", 12.5e9, "ZAR"),
        ("4,485 hundred million yen", 4485e8, "JPY"),
    ],
)
def test_local_amounts_in_prose(text, value, currency):
    [number] = find_numbers(f"Sales were {text} in the year.")
    assert (number.printed, number.value, number.currency) == (text, value, currency)


def test_half_of_an_unquoted_number_is_no_comment():
    with pytest.raises(InputError, match="Put quotes"):
        read_bytes(b"Item,2024,2023,Notes\nRevenue,1,250,980\n", "a.csv")
    assert read_bytes(b"Item,2024,2023,Notes\nRevenue,120,100,5\n", "a.csv").facts[0].value == 120


@pytest.mark.parametrize(
    "style",
    ["font-size:0", "opacity:0", "clip:rect(0,0,0,0)", "text-decoration:line-through"],
)
def test_digits_that_cannot_be_seen_are_no_part_of_a_number(style):
    cell = f'<td style="font-size:0"><span style="{style}">9</span><b style="font-size:9pt">345</b>'
    page = f"<html><table><tr><td><td>2024<tr><td>Revenue{cell}</table></html>"
    assert [fact.value for fact in read_bytes(page.encode(), "a.html").facts] == [345]
