from datetime import date
from itertools import permutations

import pytest
from ledgers import GLOSSARY, amount, filing, financials, table, years

import tieout
from tieout.financials import MixedBases
from tieout.financials.history import combine, in_one_currency
from tieout.program.execute import execute
from tieout.program.formula import formula
from tieout.program.language import Call, Figure, flatten
from tieout.readers import read_bytes
from tieout.text.period import Period

Q4 = Period(date(2024, 10, 1), date(2024, 12, 31))


def year(number):
    return Period(date(number, 1, 1), date(number, 12, 31))


def annual(number, rows, form="10-K", *prose):
    cover = f"Thornbury Glass Inc. Form {form} for the fiscal year ended December 31, {number}"
    heads = years(number, number - 1)
    statement = table("Consolidated Statements of Income", heads, rows)
    return filing(*prose, statement, name=f"{form[-1]}{number}.html", cover=cover)


def nine_months(rows):
    heads = [f"Nine months ended September 30, {number}" for number in (2024, 2023)]
    cover = "Thornbury Glass Inc. Form 10-Q for the quarterly period ended September 30, 2024"
    return filing(table("Statements of Income", heads, rows), name="q3.html", cover=cover)


def test_an_amendment_wins_in_whatever_order_it_is_given():
    original = annual(2023, "Revenue|8,840|8,000\nNet income|790|600")
    amended = annual(2023, "Revenue|8,530|8,000\nNet income|620|600", "10-K/A")
    for reports in permutations([original, amended]):
        assert amount(financials(*reports), "revenue") == 8530e6


def test_a_renamed_line_is_joined_where_its_figures_show_it():
    old = annual(2023, "Revenue|8,840|8,000\nKiln upkeep|1,317|1,204\nNet income|790|600")
    new = annual(2024, "Revenue|9,100|8,840\nFurnace costs|1,402|1,317\nNet income|815|790")
    lines = financials(old, new).statements["income"]
    assert [(line.leaf, len(line.facts)) for line in lines][1:] == [
        ("Furnace costs", 3),
        ("Net income", 3),
    ]


def test_a_line_that_was_dropped_keeps_its_place():
    old = annual(2023, "Revenue|8,840|8,000\nFlood repairs|—|211\nNet income|790|600")
    new = annual(2024, "Revenue|9,100|8,840\nNet income|815|790")
    labels = [line.leaf for line in financials(new, old).statements["income"]]
    assert labels == ["Revenue", "Flood repairs", "Net income"]


@pytest.mark.parametrize(("now", "spelled"), [("$1.25", "4 / 4"), ("$50.00", "4 * 10")])
def test_earnings_per_share_from_before_a_split_are_visibly_adjusted(now, spelled):
    old = annual(2023, "Revenue|4,700|4,100\nNet income|500|400\nDiluted EPS|$5.00|$4.00")
    new = annual(2024, f"Revenue|5,200|4,700\nNet income|600|500\nDiluted EPS|{now}|{now}")
    found = financials(old, new)
    adjusted = flatten(found.amount(found.item("eps"), year(2022)))
    assert formula(adjusted) == spelled
    assert found.on_one_basis(adjusted) == adjusted
    assert found.on_one_basis(flatten(Figure(adjusted.facts[0]))) == adjusted


def test_a_split_is_found_from_the_share_counts_where_no_period_is_shared():
    shares = "Revenue|{}|{}\nNet income|{}|{}\nDiluted EPS|{}|{}\nDiluted shares|{}|{}"
    old = nine_months(shares.format(3800, 3400, 440, 370, "$4.40", "$3.70", 100, 100))
    said = "<p>In November we effected a three-for-one stock split.</p>"
    new = annual(
        2024, shares.format(5200, 4700, 600, 500, "$2.01", "$1.67", 298, 300), "10-K", said
    )
    found = financials(old, new)
    nine = Period(date(2024, 1, 1), date(2024, 9, 30))
    assert amount(found, "diluted_shares", nine) == 300e6
    assert amount(found, "eps", Q4) is None


def test_no_quarter_is_derived_across_a_disposal_except_for_the_bottom_line():
    sold = "Revenue|3,900|3,600\nIncome from discontinued operations|90|80\nNet income|390|340"
    found = financials(annual(2024, sold), nine_months("Revenue|3,150|2,950\nNet income|285|250"))
    with pytest.raises(MixedBases, match="recast"):
        found.checked_amount(found.item("revenue"), Q4)
    assert amount(found, "net_income", Q4) == 105e6


def test_no_growth_is_taken_from_a_year_that_the_recast_did_not_reach():
    old = annual(2023, "Revenue|8,840|8,000\nNet income|790|600")
    found = financials(old, annual(2024, "Revenue|6,100|5,720\nNet income|815|790"))

    def ratio(key):
        ends = tuple(found.amount(found.item(key), year(each)) for each in (2024, 2022))
        return execute(found.on_one_basis(flatten(Call("divide", ends))))

    assert ratio("net_income") == 815 / 600
    with pytest.raises(MixedBases):
        ratio("revenue")


def test_a_cost_keeps_one_sign_when_the_filings_print_it_differently():
    old = annual(2023, "Revenue|8,840|8,000\nCost of sales|(5,110)|(4,720)\nNet income|790|600")
    found = financials(
        old, annual(2024, "Revenue|9,100|8,840\nCost of sales|5,300|5,110\nNet income|815|790")
    )
    [row] = [row for row in found.grid("income").rows if row.key == "cost_of_revenue"]
    assert [each.value for each in row.values.values()] == [4720e6, 5110e6, 5300e6]


def test_unnamed_files_are_joined_only_if_they_look_like_one_company():
    def sheet(number, revenue):
        text = f"USD,{number}\nRevenue,{revenue}\nNet income,{revenue // 10}\n"
        return read_bytes(text.encode(), f"{number}.csv")

    assert len(financials(sheet(2023, 1000), sheet(2024, 1200)).item("revenue").facts) == 2
    with pytest.raises(tieout.InputError, match="no name or figure ties them"):
        financials(sheet(2023, 100_000), sheet(2024, 1200))


def test_a_split_is_no_difference_in_the_comparatives():
    def rows(sales, eps, shares):
        per_share = f"Diluted earnings per share|{eps}\nDiluted shares|{shares}"
        return f"Revenue|{sales}\nNet income|792|792\n{per_share}"

    before = annual(2023, rows("8,840|8,000", "$7.92|$7.92", "100|100"))
    after = annual(2024, rows("9,310|8,840", "$1.98|$1.98", "400|400"))
    assert not tieout.Document(combine([before, after])).foot().differences


def test_several_filings_are_joined_anew_in_the_currency_of_a_translation():
    def translated(number, sales):
        heads = [
            f"{head} {unit}"
            for head, unit in zip(years(number, number), ("RMB", "US$"), strict=True)
        ]
        statement = table("Statements of Income", heads, f"Revenue|{sales}\nNet income|714|102")
        return filing(statement, name=f"{number}.html")

    both = combine([translated(2023, "8,400|1,200"), translated(2024, "9,100|1,300")])
    found = financials(in_one_currency(both, "USD", GLOSSARY))
    assert [amount(found, "revenue", year(n)) for n in (2023, 2024)] == [1200e6, 1300e6]


def test_a_row_is_not_restated_by_its_namesake_under_another_heading():
    def note(number, heading, rows):
        rows = f"Translation|311|311\nPensions|452|452\nTax|173|173\n{heading}:\n  Change|{rows}"
        notes = table("Other reserves", years(number, number - 1), rows)
        return annual(number, "Revenue|8,840|8,840\nNet income|790|790", "10-K", notes)

    both = combine([note(2023, "Hedges", "1,217|1,104"), note(2024, "Securities", "2,655|2,431")])
    assert not both.restated
