import pytest
from readers.grids import periods


@pytest.mark.parametrize("corner", ["USD", "EUR", "$", "£", "Rs.", "Item | USD"])
def test_a_currency_in_the_corner_leaves_the_newest_year_a_head(corner):
    gap = " |" * corner.count("|")
    found = periods(f"{corner} | 2024 | 2023\nRevenue{gap} | 1,200 | 1,100")
    assert found == {"1,200": "year to 31 Dec 2024", "1,100": "year to 31 Dec 2023"}


def test_an_amount_that_looks_like_a_year_keeps_its_sign():
    assert "$2019" in periods("| | 2024 | | 2023\nRevenue | $ | 2019 | $ | 2018")
