import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tieout.guidance.ranges import find_ranges


def ends(text):
    return [(each.low, each.high) for each in find_ranges(text)]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("between $995 million and $1 billion", [(995e6, 1e9)]),
        ("$4.1 to $4.3 billion", [(4.1e9, 4.3e9)]),
        ("about $3.6, $3.7 billion", [(3.6e9, 3.7e9)]),
        ("in a range of $400 million, $500 million", [(4e8, 5e8)]),
        ("$5 billion, plus or minus 2%", [(4.9e9, 5.1e9)]),
        ("$1.20 +/- $0.10", [(1.1, 1.3)]),
        ("50%, plus or minus 50 basis points", [(0.495, 0.505)]),
        ("60% and 62%, respectively, plus or minus 1 point", [(0.59, 0.61), (0.61, 0.63)]),
        ("approximately 24.5%", [(0.245, 0.245)]),
        ("at least $2 billion", [(2e9, None)]),
        ("growth of 5% or more", [(0.05, None)]),
        ("up to $500 million", [(None, 5e8)]),
        ("to decline 2% to 4%", [(-0.04, -0.02)]),
        ("down 2% to up 1%", [(-0.02, 0.01)]),
        ("flat to up 1%", [(0, 0.01)]),
        ("down 3% to flat", [(-0.03, 0)]),
        ("to fall by at least 10%", [(None, -0.1)]),
        ("a loss of $0.20 to $0.12", [(-0.2, -0.12)]),
        ("a $50 million currency headwind", [(-5e7, -5e7)]),
        ("to open five to 10 stores", [(5, 10)]),
        ("to rise between eight and 10%", [(0.08, 0.1)]),
        ("between a 2% decrease and a 3% increase", [(-0.02, 0.03)]),
        ("at or above $12 billion", [(12e9, None)]),
        ("20 basis points of natural deleverage", [(-0.002, -0.002)]),
        ("to grow from 3 to 5%", [(0.03, 0.05)]),
        ("raising our guidance from $4.00 to $4.20", [(4, 4), (4.2, 4.2)]),
        ("raising it by 25 cents to $10.85", [(0.25, 0.25), (10.85, 10.85)]),
        ("back beyond 70%", [(0.7, None)]),
        ("$10 billion in revenue and beyond", [(10e9, None)]),
        ("a headwind from currency next year of about $65 million", [(-65e6, -65e6)]),
        ("a headwind of $0.04 in the spring and $0.09 for the year", [(-0.04,) * 2, (-0.09,) * 2]),
        ("down 2% in Europe and 3% growth in Asia", [(-0.02, -0.02), (0.03, 0.03)]),
        ("over the next 18 months in fiscal year 26", []),
    ],
)
def test_the_ways_of_saying_a_range(text, expected):
    assert ends(text) == expected


@settings(derandomize=True, deadline=None)
@given(
    st.integers(100, 900),
    st.integers(1, 90),
    st.sampled_from(
        ["${} million to ${} million", "between ${} and ${} million", "${}-${} million"]
    ),
)
def test_a_range_has_the_same_ends_however_it_is_written(low, width, form):
    assert ends(f"We expect {form.format(low, low + width)}.") == [(low * 1e6, (low + width) * 1e6)]
