import pytest
from ledgers import INCOME, amount, filing, financials, of, table, years

LAYOUTS = {
    "rows": table(
        "Segment information",
        years(2024, 2023),
        """
Net sales:
  Marine | 5,215 | 4,904
  Aviation | 4,660 | 4,371
  Eliminations | (115) | (115)
Total net sales | 9,760 | 9,160
Operating income:
  Marine | 1,034 | 912
  Aviation | 696 | 603
Total operating income | 1,730 | 1,515
""",
    ),
    "columns": table(
        "Segment results for the year ended December 31, 2024",
        ["Marine", "Aviation", "Eliminations", "Consolidated"],
        "Net sales | $5,215 | $4,660 | $(115) | $9,760\nOperating income | 1,034 | 696 | 0 | 1,730",
    ),
    "headings": table(
        "Segment information",
        years(2024, 2023),
        """
Marine:
  Net sales | 5,215 | 4,904
  Operating income | 1,034 | 912
Aviation:
  Net sales | 4,660 | 4,371
  Operating income | 696 | 603
""",
    ),
}


@pytest.mark.parametrize("layout", LAYOUTS)
def test_a_segments_line_is_the_segments_and_never_the_companys(layout):
    found = of(LAYOUTS[layout], INCOME)
    assert amount(found, "operating_income", segment="Marine") == 1034e6
    assert amount(found, "revenue", segment="aviation") == 4660e6
    assert amount(found, "operating_income") == 1730e6
    [sales] = [b for b in found.breakdowns if b.measure == "revenue" and "segment" in b.axes]
    assert [part.segment for part in sales.parts] == ["Marine", "Aviation"]


def test_segments_alone_give_no_figure_for_the_company():
    assert of(LAYOUTS["headings"]).item("operating_income") is None


def test_a_segments_own_table_is_known_by_its_heading():
    own = table("Marine", years(2024, 2023), "Net sales|5,215|4,904\nGross profit|2,011|1,860")
    found = of(own, INCOME, LAYOUTS["rows"])
    assert amount(found, "gross_profit", segment="Marine") == 2011e6


def test_subtotals_give_a_coarse_breakdown_and_a_fine_one():
    rows = """
United States | 4,105 | 3,880
Canada | 1,230 | 1,145
Total North America | 5,335 | 5,025
Europe | 4,425 | 4,135
Total | 9,760 | 9,160
"""
    found = of(INCOME, table("By country", years(2024, 2023), rows))
    names = [[part.segment for part in b.parts] for b in found.breakdowns if "region" in b.axes]
    assert names == [["North America", "Europe"], ["United States", "Canada", "Europe"]]


def test_the_costs_of_two_pension_plans_are_no_breakdown_of_the_cost_of_services():
    plans = table("Plans in 2024", ["Pensions", "Health"], "Service cost|$12|$5\nInterest cost|4|3")
    assert {each.measure for each in of(INCOME, plans).breakdowns} == {"revenue"}


def test_a_list_of_products_runs_on_over_the_page():
    def product(name, home, abroad):
        rows = (("United States", home), ("International", abroad), ("Total", home + abroad))
        return f"{name}:\n" + "".join(f"  {label}|{value:,}\n" for label, value in rows)

    pages = (
        product("Clearview", 3115, 1204) + product("Sunshield", 1873, 642),
        product("Flaskline", 2011, 915) + "Total revenues|9,760",
    )
    found = of(INCOME, *(table("Revenues by product", years(2024), rows) for rows in pages))
    assert amount(found, "revenue", segment="Clearview") == 4319e6
    assert amount(found, "revenue", segment="Sunshield International") == 642e6
    assert found.item("revenue", "International") is None


def test_each_column_of_segments_comes_from_one_filing():
    def annual(year, sales, rows):
        heads, cover = years(year, year - 1), f"Form 10-K for the year ended December 31, {year}"
        income = table("Statements of Income", heads, f"Net sales|{sales}\nNet income|512|512")
        segments = table("Segment sales", heads, f"{rows}\nTotal net sales|{sales}")
        return filing(income, segments, name=f"{year}.html", cover=cover)

    old = "Marine|4,904|4,512\nAviation|3,371|3,109\nRail|1,000|907\nIntersegment|(115)|(102)"
    new = "Marine|5,215|4,904\nAviation|4,660|4,371\nEliminations|(115)|(115)"
    found = financials(annual(2023, "9,160|8,426", old), annual(2024, "9,760|9,160", new))
    grid = found.grid("segments")
    *parts, total = grid.rows[1:]
    assert len(grid.periods) == 3
    for period in grid.periods:
        shown = (row.values[period].value for row in parts if period in row.values)
        assert sum(shown) == total.values[period].value
