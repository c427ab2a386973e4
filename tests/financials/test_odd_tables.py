import contextlib

from hypothesis import given, settings
from hypothesis import strategies as st
from ledgers import BALANCE, CASH_FLOW, INCOME, dates, filing, financials, of, table, years

from tieout.errors import InputError
from tieout.export.statements_workbook import statements_workbook

TITLES = ["Statements of Income", "Balance Sheets", "Statements of Cash Flows", "Segment results"]
HEADS = [*years(2024, 2023), *dates(2024, 2023), "Three months ended March 31, 2024", "Europe", ""]
LABELS = """|Total|Revenue|Total revenues|Total income|Cost of sales|Cost of services|Gross profit
|Operating income|Net interest income|Total noninterest income|Taxes|Current tax|Deferred tax
|Net income|Noncontrolling interests|Net income attributable to owners|Diluted|Earnings per share
|Cash|Total current assets|Property and equipment|Accumulated depreciation|Total assets|Net assets
|Borrowings|Total liabilities|Total equity|Purchases of equipment|Purchases of plant|Europe|Glass
|Eliminations|Net cash from operating activities|Net cash from investing activities|Amortization
|Discontinued operations""".replace("\n", "").split("|")
# So few values make most rows add up to each other by chance, and in circles.
CELLS = ["", "—", "0", "1,110", "2,220", "(1,110)", "3,330", "$1.11", "12%"]


@st.composite
def tables(draw):
    heads = draw(st.lists(st.sampled_from(HEADS), min_size=1, max_size=3))
    cells = st.lists(st.sampled_from(CELLS), min_size=len(heads), max_size=len(heads))
    row = st.tuples(st.sampled_from(["", "  "]), st.sampled_from(LABELS), cells)
    rows = draw(st.lists(row, min_size=4, max_size=16))
    lines = (f"{indent}{label}|{'|'.join(figures)}" for indent, label, figures in rows)
    return table(draw(st.sampled_from(TITLES)), heads, "\n".join(lines))


@settings(max_examples=40, deadline=None, derandomize=True)
@given(
    st.lists(st.lists(tables(), min_size=1, max_size=3), min_size=1, max_size=2),
    st.sampled_from([None, "year", "quarter"]),
    st.booleans(),
)
def test_any_tables_give_a_workbook_or_one_clear_line(files, by, standard):
    with contextlib.suppress(InputError):
        found = financials(*(filing(*own, name=f"{at}.html") for at, own in enumerate(files)))
        assert all(line not in found.totals_of(line) for line in found.items)
        assert statements_workbook(found, found.grids(by=by, standard=standard)).startswith(b"PK")


def test_a_mistyped_total_moves_no_key():
    def keys(text):
        return {line.key: line.leaf for line in of(text).items if line.key}

    clean = INCOME + BALANCE + CASH_FLOW
    for total in ("9,760", "1,256", "2,019", "$7,450", "3,558", "3,773", "3,892", "1,641"):
        assert keys(clean.replace(total, f"{total[:-3]}999", 1)) == keys(clean), total


def test_hundreds_of_rows_that_each_total_the_last_are_no_trouble():
    rows = "Revenue|1,110\n" + "Total|1,110\n" * 1200 + "Net income|1,110"
    found = of(table("Statements of Income", years(2024), rows))
    assert statements_workbook(found, found.grids()).startswith(b"PK")
