"""What a swap may and may not do."""

import pytest
from fronts import ANNUAL, fact_id
from hypothesis import given
from hypothesis import strategies as st

from tieout.errors import InputError
from tieout.web.conversation import Turn, Version
from tieout.web.desk import Desk


def history_of(*contents):
    desk = Desk()
    first, *others = (desk.open(each, f"{at}.csv") for at, each in enumerate(contents))
    desk.join(first, others)
    return desk.company(first).history


def growth(history, later, earlier):
    new, old = (fact_id(history.document, printed) for printed in (later, earlier))
    answer = history.document.calculate(f"divide(subtract({new}, {old}), {old})")
    return Turn(history, [Version.of(answer)])


@pytest.fixture(scope="module")
def annual():
    desk = Desk()
    return desk.company(desk.open(ANNUAL.read_bytes(), ANNUAL.name)).history


@given(st.lists(st.tuples(st.integers(0, 1), st.integers(0, 200)), max_size=6))
def test_a_swap_changes_one_operand_or_nothing_and_undoing_restores_the_answer(annual, swaps):
    turn = growth(annual, "94,200", "78,650")
    first, expected = turn.answer, list(turn.answer.operands)
    for place, number in swaps:
        fact = annual.report.facts[number]
        try:
            turn.swap(place, fact.id)
            expected[place] = fact
        except InputError:
            assert fact.unit != "money" or fact.value == 0
        assert turn.answer.value == pytest.approx(expected[0].value / expected[1].value - 1)
        assert {each.unit for each in turn.answer.operands} <= {"money", None}
    for _ in swaps:
        turn.undo()
    assert turn.answer == first


def test_a_swap_into_another_currency_is_refused():
    history = history_of(
        b"Item,2024,2023\nRevenue,$910,$820\nOrders,\xe2\x82\xac640,\xe2\x82\xac580"
    )
    with pytest.raises(InputError, match="different currencies"):
        growth(history, "910", "820").swap(0, fact_id(history.document, "€640"))


def test_a_swap_across_a_share_split_is_refused():
    def filing(year, incomes, shares):
        eps = (f"{income / count:.2f}" for income, count in zip(incomes, shares, strict=True))
        rows = {
            "": (f"Year ended 31 Dec {year}", f"Year ended 31 Dec {year - 1}"),
            "Revenue": (income * 9 for income in incomes),
            "Operating income": (income * 2 for income in incomes),
            "Net income": incomes,
            "Diluted earnings per share": eps,
            "Diluted weighted average shares": shares,
        }
        lines = (",".join([label, *map(str, cells)]) for label, cells in rows.items())
        title = "Quillon Foods Inc.\nConsolidated Statements of Operations\n(USD in thousands)"
        return "\n".join([title, *lines]).encode()

    history = history_of(
        filing(2023, (8000, 6000), (1000, 1000)), filing(2024, (10000, 8000), (4000, 4000))
    )
    with pytest.raises(InputError, match="share split"):
        growth(history, "2.50", "2.00").swap(1, fact_id(history.document, "6.00"))
