import pytest
from ledgers import dates, filing, table

import tieout


def ask(title, rows, *questions):
    report = tieout.Document(filing(table(title, dates(2024), rows, "(in millions)")))
    return report.ask(*questions)


def test_a_product_that_is_printed_only_by_region_is_the_sum_of_its_regions():
    rows = "Zelvor — U.S.|$308\nZelvor — Europe|21\nOmbrix — U.S.|140\nOmbrix — Europe|75"
    assert ask("Product sales", rows, "Zelvor sales").value == 329e6


def test_an_opening_and_a_closing_balance_are_not_added():
    rows = "Reserve - beginning|$308\nCharges|40\nReserve - end|321"
    assert ask("Warranties", rows, "Reserve").value != 629e6


def test_outside_a_region_is_never_that_region():
    rows = "North America|$720\nEurope|190\nAsia|90\nTotal revenue|$1,000"
    answer = ask("Revenue by region", rows, "Revenue outside North America")
    assert answer.value == 280e6


def test_a_total_that_lists_its_parts_is_their_sum():
    rows = "Research and development|$40\nSales and marketing|25\nGeneral and administrative|11"
    assert ask("Expenses", rows, "Total overhead: S&M and G&A").value == 36e6


def test_an_outflow_that_is_taken_off_is_taken_at_its_size():
    rows = "Cash provided by operating activities|$900\nCash used in investing activities|(310)"
    question = "Cash provided by operating activities less cash used in investing activities"
    assert ask("Cash flows", rows, question).value == pytest.approx(590e6)
