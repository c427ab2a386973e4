"""Whose money a figure is, and in which of its units."""

import pytest
from hypothesis import given, seed
from hypothesis import strategies as st
from readers.grids import each, facts_of, report_of

from tieout.api.reports import Document
from tieout.errors import InputError
from tieout.report.currencies import in_currency

TRANSLATED = """
# Statements of Income
{}
| Year ended December 31, | < | <
| 2023 | 2024 | 2024
| {} | {} | {}
Total revenues | 6,100 | 7,300 | 1,000
Net income | 410 | 584 | 80
"""
RENMINBI = TRANSLATED.format("(In millions)", "RMB", "RMB", "US$")


def money(text, printed):
    fact = facts_of(text)[printed]
    return fact.value, fact.currency


@pytest.mark.parametrize(
    ("note", "scale", "currency"),
    [
        *((note, 1e3, "EUR") for note in ("kEUR", "TEUR", "T€", "k€", "€k", "EURk", "in TEUR")),
        *((note, 1e3, "EUR") for note in ("EUR 1,000", "(x € 1,000)", "Tsd. EUR", "EUR thousand")),
        *((note, 1e6, "EUR") for note in ("€m", "M€", "MEUR", "EURm", "Mio. EUR", "in € mn")),
        *((note, 1e6, "SEK") for note in ("MSEK", "SEKm", "SEK M", "SEK million", "(MSEK)")),
        *((note, 1e3, "GBP") for note in ("£'000", "£000", "£000s", "GBP ’000", "£k")),
        *((note, 1e7, "INR") for note in ("Rs crore", "(Rs. in crores)", "₹ Cr", "(INR Cr.)")),
        *((note, 1e5, "INR") for note in ("(Rs. in lakhs)", "Rs lacs")),
        *((note, 1e6, "JPY") for note in ("Unit: million yen", "(Millions of yen)", "JPY mn")),
        *((note, 1e8, "JPY") for note in ("(100 million yen)", "(¥100 million)")),
        *((note, 1e8, "JPY") for note in ("(Unit: 100 million yen)", "(Hundred millions of yen)")),
        ("(100 millions of yen)", 1e8, "JPY"),
        ("(Unit: RMB 10 thousand)", 1e4, "CNY"),
        ("(Unit: KRW 100 million)", 1e8, "KRW"),
        ("(In billions of won)", 1e9, "KRW"),
        ("RMB'000", 1e3, "CNY"),
        ("Rmb mn", 1e6, "CNY"),
        ("HK$'000", 1e3, "HKD"),
        ("US$m", 1e6, "USD"),
        ("A$m", 1e6, "AUD"),
        ("RM'000", 1e3, "MYR"),
        ("CHF bn", 1e9, "CHF"),
        ("Mrd. EUR", 1e9, "EUR"),
        ("TNOK", 1e3, "NOK"),
        ("PLN '000", 1e3, "PLN"),
        ("(In thousands of Canadian dollars)", 1e3, "CAD"),
        ("(In millions of Brazilian reais)", 1e6, "BRL"),
        ("Amounts in MSEK unless otherwise stated", 1e6, "SEK"),
    ],
)
@pytest.mark.parametrize("layout", ["{}\n| 2024 | 2023", "{} | 2024 | 2023"])
def test_scales_of_other_countries(layout, note, scale, currency):
    assert money(f"{layout.format(note)}\nRevenue | 640 | 598", "640") == (640 * scale, currency)


@pytest.mark.parametrize(
    "table",
    [
        "| 2024 MSEK | 2023 MSEK\nRevenue | 640 | 598",
        "| 2024 | 2023\n| SEKm | SEKm\nRevenue | 640 | 598",
        "| 2024 | 2023\nRevenue, MSEK | 640 | 598",
        "| 2024 | 2023\nRevenue (SEK m) | 640 | 598",
        "| Unit | 2024 | 2023\nRevenue | MSEK | 640 | 598",
    ],
)
def test_a_scale_in_a_head_or_a_label(table):
    assert money(table, "640") == (640e6, "SEK")


@pytest.mark.parametrize("line", ["We borrowed MSEK 120.", "Term loan ($100 million)", "$1,000"])
def test_an_amount_is_no_scale(line):
    assert money(f"{line}\n| 2024 | 2023\nRevenue | 640 | 598", "640")[0] == 640


@pytest.mark.parametrize(
    ("heads", "own"),
    [
        (("(In millions)", "RMB", "RMB", "US$"), "CNY"),
        (("(In millions of Renminbi)", "RMB", "RMB", "US$ (Note 2)"), "CNY"),
        (("", "NT$ million", "NT$ million", "US$ million"), "TWD"),
        (("", "Millions of yen", "<", "Millions of U.S. dollars"), "JPY"),
    ],
)
def test_a_currency_belongs_to_its_column(heads, own):
    text = TRANSLATED.format(*heads)
    assert (money(text, "584"), money(text, "80")) == ((584e6, own), (80e6, "USD"))
    assert {fact.currency for fact in in_currency(report_of(text)).facts} == {own}


def test_a_question_gets_the_reports_own_currency_unless_it_names_the_other():
    report = Document(report_of(RENMINBI))
    own, dollars = report.ask("Net income in 2024?"), report.ask("Net income in 2024 in USD?")
    assert [(a.value, a.currency) for a in (own, dollars)] == [(584e6, "CNY"), (80e6, "USD")]
    assert report.ask("Total revenues in 2023 in US dollars?").value is None


def test_no_calculation_mixes_two_currencies():
    with pytest.raises(InputError, match="different currencies"):
        Document(report_of(RENMINBI)).calculate("subtract(t0r3c3, t0r3c1)")


def test_a_currency_belongs_to_its_row():
    text = "(In millions)\n| 2024\nRevenue (EUR) | 640\nRevenue (USD) | 692\nBond | £ 75"
    assert each(text, "currency") == {"640": "EUR", "692": "USD", "£ 75": "GBP"}


def test_amounts_listed_by_the_currency_they_are_owed_in_keep_that_of_the_table():
    across = "(In millions of euros)\n| USD | GBP | Other\nLoans | 640 | 75 | 12"
    down = "(In millions of euros)\n| 2024\nUSD | 640\nLoans in GBP | 75"
    assert {*each(across, "currency").values(), *each(down, "currency").values()} == {"EUR"}


@pytest.mark.parametrize(
    ("words", "printed", "currency"),
    [
        ("All amounts are in Canadian dollars.", "$640", "CAD"),
        ("(In thousands of Australian dollars)", "$640", "AUD"),
        ("The results of our subsidiary are reported in Canadian dollars.", "$640", "USD"),
        ("We paid C$5 million for the mill.", "$640", "USD"),
        ("The statements are presented in Renminbi.", "¥640", "CNY"),
    ],
)
def test_a_sign_that_several_currencies_share_is_the_reports_own(words, printed, currency):
    assert money(f"{words}\n| 2024\nRevenue | {printed}", printed)[1] == currency


@pytest.mark.parametrize(
    ("rows", "currency"),
    [
        ("Basic EPS (pence) | 7.25", "GBP"),
        ("Basic EPS (p) | 7.25", "GBP"),
        ("Dividend per share, pence | 7.25", "GBP"),
        ("Dividend (pence per share) | 7.25", "GBP"),
        ("Earnings per share (in pence): |\n  Basic | 7.25", "GBP"),
        ("| Pence\nBasic earnings per share | 7.25", "GBP"),
        ("Basic EPS (US cents) | 7.25", "USD"),
        ("Basic EPS (euro cents) | 7.25", "EUR"),
        ("Basic EPS (¢) | 7.25", "GBP"),
        ("Basic EPS (sen) | 7.25", "GBP"),
        ("Basic EPS | 7.25\nEarnings per share rose to 7.25p.", "GBP"),
    ],
)
def test_hundredths_become_the_main_unit(rows, currency):
    text = f"£m | 2024\nRevenue | 640\n{rows}"
    assert (money(text, "7.25"), money(text, "640")) == ((0.0725, currency), (640e6, "GBP"))


def test_a_note_may_say_that_amounts_per_share_are_in_cents():
    text = "(In € millions, except per share amounts in cents)\nSales | 640\nBasic EPS | 41"
    assert each(text, "value") == {"640": 640e6, "41": 0.41}


def test_a_dividend_that_names_its_pence_is_an_amount():
    text = "£m | 2024\nRevenue | 640\nFinal dividend of 3.5p per share | 12"
    assert money(text, "12") == (12e6, "GBP")


def test_pence_and_cents_in_prose():
    values = each("EPS was 7.25p, the dividend 12c per share and the price 85 euro cents.", "value")
    assert [*values.values()] == [0.0725, 0.12, 0.85]


@pytest.mark.parametrize(
    "printed", ["△42", "▲ 42", "42CR", "42 Cr", "（42）", "<42>", "42−", "－42"]
)
def test_other_marks_for_a_negative(printed):
    assert money(f"(Millions of yen)\n| 2024\nOther | {printed}", printed)[0] == -42e6


def test_triangles_that_point_both_ways_are_arrows():
    text = "| 2024 | Change\nSales | $640 | ▲ 12\nCosts | 75 | ▼ 3"
    assert (money(text, "▲ 12")[0], money(text, "▼ 3")[0]) == (12, -3)


def test_a_ledgers_accounts_are_positive_on_their_own_side():
    text = "| 2024\nSales | 640 CR\nRent expense | 75 DR\nCash | 12 CR"
    assert [*each(text, "value").values()] == [640, 75, -12]
    assert [*each("| 2024\nCash | 12 DR\nStock | 9", "value").values()] == [-12, 9]


def test_cr_after_rupees_is_crore():
    assert money("| 2024\nRevenue | ₹640 Cr", "₹640 Cr") == (640e7, "INR")


def test_dots_part_thousands_where_the_rest_of_the_file_shows_it():
    table = "| 2024 | 2023\nRevenue | 412.600 | 370.400\n"
    assert money(f"TEUR\n{table}", "412.600")[0] == 412.6e6
    assert money(f"€m\n{table}Tax | 850 | 790", "412.600")[0] == 412.6e9
    assert money(f"$m\n{table}", "412.600")[0] == 412.6e6
    with pytest.raises(InputError, match="thousands or decimals"):
        report_of(f"€m\n{table}")


@seed(1)
@given(
    st.sampled_from(["Diluted EPS", "Dividends per share", "Earnings per share: |\n  Basic"]),
    st.integers(1, 999_999),
    st.integers(0, 3),
)
def test_a_per_share_row_takes_no_scale_whatever_its_digits(label, digits, decimals):
    printed = f"{digits / 10**decimals:,.{decimals}f}"
    *_, fact = report_of(f"($ in thousands)\nNet income | 41,570\n{label} | {printed}").facts
    assert (fact.value, fact.unit) == (digits / 10**decimals, "per_share")


@pytest.mark.parametrize(
    "rows",
    [
        "| Yen | <\nCash dividends | 215 | 198",
        "Cash dividends (yen) | 215 | 198",
        "Per share data: |\n  Net income | 215 | 198",
    ],
)
@pytest.mark.parametrize("top", ["(Millions of yen)\n", "| Millions of yen | <\n"])
def test_whole_yen_in_a_table_of_millions(top, rows):
    text = f"{top}| 2024 | 2023\nNet sales | 8,214 | 7,905\n{rows}"
    assert (money(text, "215"), money(text, "8,214")) == ((215, "JPY"), (8214e6, "JPY"))
