import pytest
from hypothesis import given
from hypothesis import strategies as st

from tieout.checking.figure_periods import read_timings
from tieout.checking.number_clauses import read_assertions
from tieout.checking.number_gaps import stated_numbers
from tieout.checking.rounding import allowance
from tieout.text.fiscal_calendar import FiscalCalendar
from tieout.text.numbers import find_numbers

CALENDAR = FiscalCalendar()
Q2 = CALENDAR.quarter(2024, 2)


def read(text):
    return read_assertions(text, lambda left, right: (left, right) == ("research", "development"))


def said(text):
    return [(each.subject.lower(), bool(each.move), each.stated) for each in read(text)]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Rope sales declined 16 percent to $311 million.", [(True, -0.16), (False, 311e6)]),
        ("Rope sales of $1.9 billion were up five percent.", [(False, 1.9e9), (True, 0.05)]),
        ("We saw a 4% decrease in rope sales.", [(True, -0.04)]),
        ("We delivered 4% rope sales growth.", [(True, 0.04)]),
        ("We grew rope sales by a strong 7%.", [(True, 0.07)]),
        ("Rope sales were 3% lower than a year ago.", [(True, -0.03)]),
        ("Rope sales rose $5 million, or 3%.", [(True, 5e6), (True, 0.03)]),
        ("Rope sales, our best measure of demand, grew 2%.", [(True, 0.02)]),
        ("Rope sales $120 million, down 23%.", [(False, 120e6), (True, -0.23)]),
        ("We generated $40 million in rope sales.", [(False, 40e6)]),
        ("Rope sales came down 3%.", [(True, -0.03)]),
        ("Rope sales are now about $9 million.", [(False, 9e6)]),
        ("Rope sales were up a stunning 15%.", [(True, 0.15)]),
        ("Uh, rope sales in the quarter were, uh, about $9 million.", [(False, 9e6)]),
        ("We saw a 4% rise in rope sales to about $9 million.", [(True, 0.04), (False, 9e6)]),
    ],
)
def test_a_subject_is_found_wherever_the_sentence_puts_it(text, expected):
    assert said(text) == [("rope sales", *each) for each in expected]


def test_each_clause_has_its_own_subject():
    assert said("Net income was $9 million and research and development rose 4%.") == [
        ("net income", False, 9e6),
        ("research and development", True, 0.04),
    ]


@pytest.mark.parametrize(
    ("text", "subjects"),
    [
        ("Return on invested capital was 21%.", ["return on invested capital"]),
        ("Income before taxes rose 9%.", ["income before taxes"]),
        ("We earned $12 million, or 26 cents per share.", ["net income", "net income"]),
        ("We earned $1.06 per diluted share.", ["earnings"]),
        ("We bought back $3 million of stock.", ["share repurchases"]),
        ("Profit was $9 million, representing a 29% gross margin.", ["profit", "gross margin"]),
    ],
)
def test_the_idioms_of_a_call_name_their_measure(text, subjects):
    assert [subject for subject, _, _ in said(text)] == subjects


def test_a_cost_that_improved_went_down():
    assert said("Fuel expense improved 5%.") == [("fuel expense", True, -0.05)]


def test_a_share_knows_its_whole():
    [share] = read("Operating expenses were about 19.9% of sales.")
    assert (share.subject, share.whole) == ("Operating expenses", "sales")


def test_cents_after_millions_are_per_share():
    assert [each.unit for each in read("Net income was $12 million, or $0.26.")] == [
        "money",
        "per_share",
    ]


def test_both_ends_of_a_range_allow_all_of_it():
    low, high = read("Exports were 20 to 25 percent of revenue.")
    assert low.allowed.holds(0.24) and high.allowed.holds(0.21)
    assert not high.allowed.holds(0.27)


def test_a_rise_to_a_level_is_not_a_range():
    rise, level = read("Debt rose $5 million to $90 million.")
    assert rise.move and not level.move and not level.allowed.holds(50e6)


def test_the_digits_of_a_name_or_a_length_of_time_are_not_figures():
    assert stated_numbers("We launched the Harbour 360 lamp over 18 months.") == []


@pytest.mark.parametrize(
    ("spoken", "hedge", "inside", "outside"),
    [
        ("$1.9 billion", "", 1.876e9, 1.84e9),
        ("$3.15", "", 3.15, 3.16),
        ("16%", "", 0.157, 0.154),
        ("$600 million", "about", 585e6, 520e6),
        ("200%", "over", 2.06, 1.95),
        ("9,700", "nearly", 9689, 9750),
        ("30%", "under", 0.29, 0.31),
        ("230 basis points", "", 0.0234, 0.0241),
    ],
)
def test_spoken_rounding_and_hedges_are_honoured(spoken, hedge, inside, outside):
    allowed = allowance(find_numbers(spoken)[0], hedge)
    assert allowed.holds(inside) and not allowed.holds(outside)


def test_an_understatement_is_no_contradiction():
    assert not allowance(find_numbers("$1 billion")[0], "over").excludes(1.9e9)


@given(st.floats(1, 999), st.integers(0, 2), st.sampled_from(["", "about"]))
def test_a_figure_always_allows_the_value_it_was_rounded_from(size, decimals, hedge):
    [number] = find_numbers(f"${size:.{decimals}f} million")
    assert allowance(number, hedge).holds(size * 1e6)


def timings(text):
    return read_timings(text, read(text), CALENDAR, Q2)


def test_each_change_has_its_own_comparison():
    found = timings("Sales of $5 million were up 3% sequentially and up 9% year over year.")
    assert [each.base for each in found] == [None, 3, 12]


def test_a_figure_in_line_with_last_year_is_this_years():
    [found] = timings("The tax rate was 24%, in line with the prior year.")
    assert found.period is None


def test_through_a_quarter_is_the_year_to_date():
    [found] = timings("Through the second quarter we paid $4 million in dividends.")
    assert found.period == CALENDAR.year_to_date(Q2.end)


def test_a_comparative_takes_the_date_after_its_aside():
    text = "Loans were $4 million at June 30, 2024, compared to $3 million, or 2% of assets, at "
    assert timings(text + "March 31, 2024.")[1].base.end == CALENDAR.quarter(2024, 1).end


WORDS = "sales up down of to from or and , 5% $3 million 40 Q2 last year respectively per share was"


@given(st.lists(st.sampled_from(WORDS.split()), max_size=14).map(" ".join))
def test_any_jumble_gives_one_assertion_and_one_timing_for_each_number(text):
    assert len(read(text)) == len(timings(text)) == len(stated_numbers(text))
