import pytest
from readers.grids import each, facts_of, report_of

from tieout.readers.tables.scale_notes import scale_note


@pytest.mark.parametrize(
    ("text", "amounts", "shares"),
    [
        ("(In millions, except per share amounts)", 1e6, None),
        ("(in thousands, except share and per share data)", 1e3, 1),
        ("(In millions, except shares, which are reflected in thousands)", 1e6, 1e3),
        ("(Dollars and shares in millions)", 1e6, 1e6),
        ("(shares in thousands)", None, 1e3),
        ("Millions of dollars", 1e6, None),
        ("$000s", 1e3, None),
        ("All figures in USD ‘000", 1e3, None),
        ("Freight Revenues Millions", 1e6, None),
        ("(Shares and dollars in thousands)", 1e3, 1e3),
        ("(share amounts in thousands)", None, 1e3),
        ("€m", 1e6, None),
        ("In ₹ crore", 1e7, None),
    ],
)
def test_a_note_gives_the_scale_of_amounts_and_of_shares(text, amounts, shares):
    note = scale_note(text)
    assert (note.amounts, note.shares) == (amounts, shares)


@pytest.mark.parametrize("text", ["sold in millions of homes", "a $5 million loan", "Other (b)"])
def test_other_words_give_no_scale(text):
    assert scale_note(text) is None


def test_the_captions_scale_is_applied_and_cited():
    (fact,) = facts_of("(in thousands)\nRevenue | 1,250").values()
    assert (fact.value, fact.scale_source) == (1_250_000, "(in thousands)")


def test_per_share_rows_ignore_the_table_scale():
    text = """
(In thousands, except share and per share data)
Net loss | $ (3,600)
Weighted shares, diluted | 40,000,000
Net loss per share, diluted | $ (0.09)
"""
    assert [*each(text, "value").values()] == [-3.6e6, 40e6, -0.09]
    assert [*each(text, "unit").values()] == ["money", "count", "per_share"]


def test_amounts_under_a_per_share_heading_are_still_scaled():
    text = "(In millions)\nBasic earnings per share: |\nNet income | $ 912\nBasic | $ 1.25"
    assert each(text, "value") == {"$ 912": 912e6, "$ 1.25": 1.25}


def test_a_note_about_dollars_does_not_scale_option_counts():
    text = "(Dollars in thousands)\n| Number of options | Value\nGranted | 60,000 | $ 410"
    assert each(text, "value") == {"60,000": 60_000, "$ 410": 410_000}


def test_the_percent_sign_on_a_columns_first_number_holds_below_it():
    text = "(In millions)\nStatutory rate | 21.0%\nEffect of: |\nState taxes | (1.3)"
    assert each(text, "value")["(1.3)"] == -0.013


def test_one_percentage_does_not_make_the_rows_below_it_percentages():
    text = "(In millions)\nSales | $ 90.0\nMargin | 45.0%\nWages | 12.5"
    assert each(text, "value")["12.5"] == 12.5e6


def test_days_ratios_and_headcount_are_not_scaled():
    text = """
(In millions)
Sales | $ 900
Days sales outstanding | 48
Current ratio | 1.8
Employees | 310
"""
    assert [(fact.value, fact.unit) for fact in facts_of(text).values()][1:] == [
        (48, "days"),
        (1.8, "ratio"),
        (310, "count"),
    ]


def test_things_are_counted_one_by_one_beside_amounts():
    across = "(Dollars in thousands)\n| Homes | Value\nWest | 573 | $ 296,476"
    down = "(In millions)\nSales | $ 900\nStores in operation: |\n  Europe | 133"
    assert (each(across, "value")["573"], each(down, "value")["133"]) == (573, 133)


def test_a_row_named_for_things_is_money_in_a_table_of_sales():
    text = "Sales by channel were as follows (in millions):\nOnline | $ 90\nStores | 133"
    assert each(text, "value")["133"] == 133e6


def test_a_table_of_nothing_but_counts_takes_its_scale():
    (fact,) = facts_of("The number of people served was (in thousands):\nGroup | 8,035").values()
    assert (fact.value, fact.unit) == (8_035_000, "count")


def test_a_count_of_people_ignores_the_scale_of_the_costs_above_it():
    text = "(In millions)\nStaff costs | $ 90\nStaff at year-end | 2,150"
    assert each(text, "value") == {"$ 90": 90e6, "2,150": 2150}


def test_a_row_that_the_note_excepts_by_name_is_not_scaled():
    text = "(In thousands, except operating data)\nSales | $ 90\nOperating data: |\nOrders | 21"
    assert each(text, "value") == {"$ 90": 90_000, "21": 21}


def test_both_ends_of_a_range_take_the_scale_of_their_row():
    text = "(In billions)\nSales | $2.46 - $2.52\nEPS | $0.96 - $1.01\nCosts | $67 to $70 million"
    assert [*each(text, "value").values()] == [2.46e9, 2.52e9, 0.96, 1.01, 67e6, 70e6]
    assert each(text, "label")["$2.52"] == "Sales > high"


def test_a_scale_at_the_head_of_the_notes_carries_to_their_tables():
    text = """
# Notes to Financial Statements
(Tabular amounts in millions)
# Note 4. Debt
Loans | $ 75
"""
    assert each(text, "value") == {"$ 75": 75e6}


def test_a_carried_scale_spares_the_value_of_100_dollars_invested():
    text = """
All amounts are in millions.
We make shoes.
# Stock Performance Graph
| 2023 | 2024
Index | $ 100 | $ 131
"""
    assert each(text, "value")["$ 131"] == 131


def test_the_statements_scale_carries_on_but_not_to_the_pay_of_officers():
    text = "# Balance Sheets\n(In thousands)\nCash | $ 80\nSo it is.\n# Loans\nFarms | $ 51\n"
    text += "# Item 11. Pay\nChair | $ 925,000"
    assert [*each(text, "value").values()] == [80_000, 51_000, 925_000]


def test_the_statements_scale_outlasts_a_note_table_in_another():
    text = "Tabular amounts are in billions.\n# Balance Sheets\n(In millions)\nCash | $ 80\n"
    text += "# Options\n(In thousands)\nGranted | 12\n# Debt\nLoans | $ 51"
    assert each(text, "value")["$ 51"] == 51e6


def test_a_few_references_to_notes_are_not_decimal_commas():
    rows = "".join(f"Loans | | {n},250\n" for n in range(1, 20))
    assert each(f"| Note | Amount\nCash | 4,5 | 80\n{rows}", "value")["1,250"] == 1250


def test_one_tables_scale_does_not_leak_into_the_next_section():
    assert (
        each("(In thousands)\nSales | $ 80\n# Audit Fees\nFees | $ 58,000", "value")["$ 58,000"]
        == 58_000
    )


def test_a_subheading_leaves_a_statements_caption_standing():
    report = report_of("# Balance Sheets\n(In thousands)\n# ASSETS\nCash | 80")
    assert (report.tables[0].title, report.facts[0].value) == ("Balance Sheets", 80_000)


def test_a_table_with_no_scale_takes_that_of_the_same_figures_elsewhere():
    text = """
# Summary
Sales | $40,925
Profit | $12,063
# Results
(In thousands)
Sales | 40,925
Profit | 12,063
"""
    assert each(text, "value")["$40,925"] == 40_925_000


def test_a_footnote_and_a_label_use_their_tables_scale():
    text = """
(In millions)
| 2024 | 2023
Receivables, net of $25 and $30 | $ 400 | $ 380
(1) Includes $12 of fees.
"""
    facts = facts_of(text)
    assert (facts["$30"].value, facts["$30"].period.end.year, facts["$12"].value) == (
        30e6,
        2023,
        12e6,
    )


def test_decimal_commas_settle_the_numbers_that_could_be_read_both_ways():
    assert [*each("Revenue | 1.320,50\nEPS | 7,04\nCosts | 1.100", "value").values()] == [
        1320.5,
        7.04,
        1100,
    ]


def test_the_currency_comes_from_a_sign_or_the_note():
    assert each("(In millions of euros)\nSales | 80", "currency") == {"80": "EUR"}
    assert each("Sales | £80\nCosts | 50", "currency")["50"] == "GBP"


def test_the_basis_is_named_by_the_row_the_column_or_the_title():
    text = """
# Reconciliation of GAAP to Non-GAAP Results
| Actual | Pro forma
Income | 5 | 6
Adjusted EBITDA | 7 |
# Outlook
Sales | 8
"""
    assert [*each(text, "basis").values()] == ["reported", "pro_forma", "adjusted", "guidance"]


def test_a_rows_own_scale_stands_under_a_title_about_earnings_per_share():
    text = """
Our outlook for revenue and earnings per share is in the table below.
Measure | Fiscal 2025
Revenue (million) | $1,350 - $1,450
Diluted EPS | $2.15 - $2.27
"""
    found = each(text, "value")
    assert (found["$1,350"], found["$2.27"]) == (1350e6, 2.27)


def test_a_scale_word_that_wrapped_belongs_to_the_amount_above_it():
    text = """
| Q3 2025 | Fiscal 2025
Revenue | $4.10 - $4.12 | $16.5
| Billion | Billion
Growth | 9% | 8%
"""
    facts = report_of(text).facts
    assert [fact.value for fact in facts] == pytest.approx([4.1e9, 4.12e9, 16.5e9, 0.09, 0.08])
    assert facts[-1].column == "Fiscal 2025"
