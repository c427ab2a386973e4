import csv
import io
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tieout.errors import InputError
from tieout.readers import read_bytes

EXAMPLE = (Path(__file__).parents[2] / "examples" / "larkspur-income.csv").read_text()
ROWS = list(csv.reader(io.StringIO(EXAMPLE)))
SALES = {("Revenue", "year to 31 Dec 2024"): 1250, ("Revenue", "year to 31 Dec 2023"): 1100}


def facts(text, name="larkspur.csv"):
    report = read_bytes(text.encode(), name)
    return {(f.label, f.period and f.period.describe()): f.value for f in report.facts}


def saved(rows, **dialect):
    out = io.StringIO()
    csv.writer(out, **dialect).writerows(rows)
    return out.getvalue()


def test_the_example_has_its_scales_signs_and_periods():
    found = facts(EXAMPLE)
    assert len(found) == 42
    assert found["Revenue > Services", "year to 31 Dec 2024"] == 94_200_000
    assert found["Interest expense", "year to 31 Dec 2022"] == -2_950_000
    assert found["Diluted earnings per share", "year to 31 Dec 2023"] == 1.19
    assert found["Gross margin", "year to 31 Dec 2024"] == 0.44


@given(
    st.sampled_from(",;\t|"),
    st.sampled_from(["\n", "\r\n", "\r"]),
    st.sampled_from([csv.QUOTE_MINIMAL, csv.QUOTE_ALL]),
    st.sampled_from(["larkspur.csv", "larkspur.txt"]),
)
def test_the_dialect_does_not_change_the_facts(delimiter, line_end, quoting, name):
    text = saved(ROWS, delimiter=delimiter, lineterminator=line_end, quoting=quoting)
    assert facts(text, name) == facts(EXAMPLE)


@pytest.mark.parametrize(
    "rows",
    [
        [*ROWS[:3], ["Draft"], [], *ROWS[3:]],
        [["Exported:", "3 May 2025"], *ROWS],
        [*ROWS[:2], *ROWS[3:], [], ROWS[2]],
        [["", *row] for row in ROWS],
        [row[::-1] for row in ROWS],
    ],
    ids=["extra title", "export date", "scale below", "empty first column", "labels last"],
)
def test_the_arrangement_does_not_change_the_facts(rows):
    assert facts(saved(rows)) == facts(EXAMPLE)


@pytest.mark.parametrize(
    "text",
    [
        "sep=;\nItem;2024;2023\nRevenue;1.250,00;1.100,00\n",
        'Item, 2024, 2023\nRevenue, "1,250", "1,100"\n',
        "Unnamed: 0,2024-12-31 00:00:00,2023-12-31 00:00:00\nRevenue,1250.0,1100.0\n",
        "year,Revenue\n2024.0,1250.0\n2023.0,1100.0\n",
        ",Jan - Dec 24,Jan - Dec 23\nRevenue,1250,1100\n",
        "Item,45657,45291\nRevenue,1250,1100\n",
        "Item,2024,2023\n\x1b[32mRevenue\x1b[0m\0,１２５０,'1100\n",
        "Date,Revenue\n2024-12-31,1250\n2023-12-31,1100\n",
        "Date,Revenue\n45657,1250\n45291,1100\nTotal,2350\n",
        "ticker,metric,year,value\nLARK,Revenue,2024,1250\nLARK,Revenue,2023,1100\n",
    ],
)
def test_exports_are_read_as_statements(text):
    assert facts(text) == SALES


def test_a_year_and_a_quarter_in_two_columns_are_one_period():
    found = facts("year,quarter,Revenue\n2024,1,300\n2024,2,320\n")
    assert found["Revenue", "3 months to 30 Jun 2024"] == 320


def test_dates_a_quarter_apart_head_quarters_of_flows_but_balances_stay_balances():
    heads = ",2024-06-30,2024-03-31\n"
    assert ("Revenue", "3 months to 30 Jun 2024") in facts(heads + "Revenue,320,300\n")
    assert ("Deferred revenue", "at 30 Jun 2024") in facts(heads + "Deferred revenue,32,30\n")


def test_a_margin_held_as_a_fraction_is_not_divided_again():
    found = facts(",2024,2023\nRevenue,1250,1100\nGross margin,0.44,0.425\n")
    assert found["Gross margin", "year to 31 Dec 2023"] == 0.425


def test_an_empty_cell_is_not_zero():
    assert len(facts(",2024,2023\nRevenue,1250,1100\nRoyalties,,40\n")) == 3


def test_an_unquoted_thousands_comma_is_refused():
    with pytest.raises(InputError, match="more fields in line 2"):
        facts("Item,2024,2023\nRevenue,1,250,1,100\n")


def test_a_quote_left_open_is_refused():
    with pytest.raises(InputError, match="never closed"):
        facts('Item,2024,2023\nRevenue,1250,1100\n"Costs,900,800\nTax,20,10\n')


@pytest.mark.parametrize("last", ["Costs,9", 'Costs,"900","1,2', 'Costs,"1,'])
def test_a_file_that_stops_inside_a_row_of_numbers_is_refused(last):
    with pytest.raises(InputError, match="stops in the middle of line 3"):
        facts(f"Item,2024,2023\nRevenue,1250,1100\n{last}")


@pytest.mark.parametrize("last", ["Costs,900,800", "Costs,900\n", "Costs,900,", "Source: accounts"])
def test_a_whole_last_line_is_read(last):
    assert len(facts(f"Item,2024,2023\nRevenue,1250,1100\n{last}")) >= 2


def test_a_dot_that_may_part_thousands_is_settled_by_the_file_or_refused():
    text = "Item;2024;2023\nRevenue;1.250;1.100\n"
    assert facts(text + "Other income;1,5;2,5\n").items() >= SALES.items()
    with pytest.raises(InputError, match="thousands or decimals"):
        facts(text)


def test_a_day_s_revenue_is_not_that_of_the_year_to_date():
    found = facts("Date,Revenue\n2024-12-29,5\n2024-12-30,6\n2024-12-31,7\n")
    assert found["Revenue", "31 Dec 2024"] == 7
