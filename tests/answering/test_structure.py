import pytest
from hypothesis import given
from hypothesis import strategies as st

from tieout.answering.ratio_sides import sides_of
from tieout.answering.totals import total_places


def test_subtotals_are_terms_of_the_grand_total():
    assert total_places([10, 20, 30, 4, 7, 11, 41]) == {0: 2, 1: 2, 3: 5, 4: 5, 2: 6, 5: 6}


def test_a_repeated_number_is_not_a_total():
    assert total_places([250, 250, 90]) == {}


@given(st.lists(st.integers(1, 300), min_size=2, max_size=12, unique=True))
def test_every_term_of_a_column_reaches_its_total(terms):
    falling = sorted(terms, reverse=True)
    assert total_places([*falling, sum(falling)]) == dict.fromkeys(range(len(terms)), len(terms))


@pytest.mark.parametrize(
    "question",
    [
        "Leases as a percentage of total debt",
        "what was the ratio of leases to debt?",
        "What share of total debt is leases?",
        "leases was what percent of debt",
        "what was the percent of the leases to the total debt",
        "were leases higher than debt?",
    ],
)
def test_the_numerator_is_found_wherever_the_question_puts_it(question):
    first, second = sides_of(question)
    assert "leases" in first
    assert "debt" in second
    assert "debt" not in first


def test_a_plain_question_has_no_sides():
    assert sides_of("revenue growth between 2023 and 2024") == ("", "")
