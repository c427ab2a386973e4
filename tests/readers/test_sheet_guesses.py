import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tieout.readers import read_bytes

HEADS = ",2024,2023\n"
SCALED = "Income statement\n(in thousands)\n,2024,2023\nRevenue,1257,1104\nNet income,131,118\n\n"


def first(text, label, column="2024"):
    facts = read_bytes(text.encode(), "larkspur.csv").facts
    found = (f for f in facts if f.label == label and column in f.column)
    return next(((fact.value, fact.unit) for fact in found), None)


@pytest.mark.parametrize(
    ("rows", "value"),
    [
        ("Revenue,5000,4000\nPre-tax income,50,30\nNet income,40,24\nNet margin,0.8,0.6", 0.008),
        ("Revenue,5000,4000\nNet income,4000,2400\nNet margin,0.8,0.6", 0.8),
        ("Revenue,5000,4000\nGross margin,31.5,30.2\nNet margin,0.8,0.6", 0.008),
        ("Sales,500,400\nCOGS,280,230\nGross margin,0.44,0.425\nNet margin,0.1,0.2", 0.1),
        ("Revenue,5000,4000\nNet margin (%),0.8,0.6", 0.008),
        ("Revenue,5000,4000\nNet margin,0.8,1.2%", 0.008),
        ("Revenue,5000,4000\nNet margin,0.14,12%", 0.14),
        ("Revenue,5000,4000\nNet income,-7500,-2000\nNet margin,-1.5,-0.5", -1.5),
    ],
)  # fmt: skip
def test_the_table_settles_whether_a_margin_is_a_fraction(rows, value):
    text = f"{HEADS}{rows}\n"
    label = "Net margin (%)" if "(%)" in rows else "Net margin"
    assert first(text, label) == (pytest.approx(value), "fraction")


@pytest.mark.parametrize("label", ["Net margin", "Gross margin %", "Interest rate"])
def test_a_rate_that_nothing_settles_is_no_percentage(label):
    assert first(f"{HEADS}Revenue,5000,4000\n{label},0.8,0.6\n", label) == (0.8, None)


def test_growth_of_more_than_one_may_be_a_fraction():
    text = ",2024,2023,2022\nRevenue,3250,1300,1000\nRevenue growth,1.5,0.3,\n"
    assert first(text, "Revenue growth") == (1.5, "fraction")


@pytest.mark.parametrize("head", ["% change", "YoY", "Growth"])
@pytest.mark.parametrize(
    ("rows", "value"),
    [
        ("Revenue,1250,1100,0.136\nCosts,900,1000,-0.1", 0.136),
        ("Revenue,1008,1000,0.8\nCosts,995,1000,-0.5", 0.008),
    ],
)
def test_a_column_of_changes_is_checked_against_its_periods(head, rows, value):
    text = f"(in thousands)\n,2024,2023,{head}\n{rows}\n"
    assert first(text, "Revenue", head) == (pytest.approx(value), "fraction")


def test_the_change_in_a_margin_is_held_as_the_margin_is():
    rows = "Revenue,1250,1100,150\nGross profit,550,470,80\nGross margin,0.44,0.427,0.013"
    assert first(f",2024,2023,Change\n{rows}\n", "Gross margin", "Change") == (0.013, "fraction")


def test_changes_with_nothing_to_check_them_by_are_no_percentages():
    text = ",2024,% change\nRevenue,1250,0.136\nCosts,900,-0.1\n"
    assert first(text, "Revenue", "change") == (0.136, None)


@settings(derandomize=True, max_examples=40, deadline=None)
@given(st.integers(3000, 90_000), st.floats(0.002, 0.9), st.sampled_from([1, 100]))
def test_a_margin_is_its_profit_over_revenue_however_it_is_held(revenue, margin, times):
    profit = round(revenue * margin, 1)
    text = f",2024\nRevenue,{revenue}\nNet income,{profit}\nNet margin,{margin * times:.4f}\n"
    assert first(text, "Net margin")[0] == pytest.approx(margin, abs=1e-4)


@pytest.mark.parametrize(
    "later",
    [
        "Balance sheet\n,2024,2023\nNorth,700,600\nTotal assets,2900,2500",
        "Regions\n,2024,2023\nNorth,700,600\nSouth,557,504",
    ],
)
def test_a_scale_reaches_a_later_statement_or_a_table_that_ties(later):
    assert first(f"{SCALED}{later}\n", "North")[0] == 700_000


@pytest.mark.parametrize("scaled", [SCALED, SCALED.replace("(in thousands)\n", "USD thousands")])
def test_a_later_table_that_may_be_in_any_scale_gives_no_amounts(scaled):
    text = f"{scaled}Board\n,2024,2023\nChair,$950,$900\nSecretary,$420,$400\n"
    assert first(text, "Revenue")[0] == 1_257_000
    assert first(text, "Chair") is None


def test_a_later_table_keeps_its_counts():
    text = f"{SCALED}Staff\n,2024,2023\nNumber of employees,95,90\n"
    assert first(text, "Number of employees") == (95, "count")
