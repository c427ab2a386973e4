import io
from datetime import date

import pytest
import xlsxwriter

from tieout.errors import InputError
from tieout.readers import read_bytes
from tieout.readers.sheets import workbook

HEADS = ["", "FY2024", "FY2023"]
COVER = [
    ["Cover - USD ($)", "12 Months Ended"],
    ["", "Jun. 30, 2024"],
    ["Document Type", "10-K"],
    ["Document Period End Date", "Jun. 30, 2024"],
    ["Entity Registrant Name", "Larkspur Instruments Inc."],
    ["Entity Central Index Key", "0000000001"],
]


def book(*sheets, edit=None):
    """A cell is a value, or a value and its number format."""
    out = io.BytesIO()
    with xlsxwriter.Workbook(out) as made:
        for rows in sheets:
            sheet = made.add_worksheet()
            for row, cells in enumerate(rows):
                for column, cell in enumerate(cells):
                    value, code = cell if isinstance(cell, tuple) else (cell, "General")
                    sheet.write(row, column, value, made.add_format({"num_format": code}))
        if edit:
            edit(sheet)
    return read_bytes(out.getvalue(), "larkspur.xlsx")


def facts(report):
    return {(fact.label, report.calendar.name(fact.period)): fact.value for fact in report.facts}


def test_a_percentage_is_read_from_the_cell_s_format():
    rows = [["(in thousands)"], HEADS, ["Revenue", 1250, 1100], ["Growth (%)", (0.136, "0%")]]
    found = facts(book(rows))
    assert (found["Revenue", "FY2024"], found["Growth (%)", "FY2024"]) == (1_250_000, 0.136)


def test_a_format_that_shows_thousands_is_not_scaled_twice():
    rows = [["(in thousands)"], HEADS, ["Revenue", (1_250_400, "#,##0,"), (1_100_000, "#,##0,")]]
    assert facts(book(rows))["Revenue", "FY2024"] == 1_250_400


def test_a_date_cell_shown_as_a_month_means_the_month_s_end():
    heads = ["", (date(2024, 6, 1), "mmm-yy"), (date(2023, 12, 31), "yyyy-mm-dd")]
    found = facts(book([heads, ["Cash", 52, 48]]))
    assert found == {("Cash", "at 30 Jun 2024"): 52, ("Cash", "at 31 Dec 2023"): 48}


def test_a_currency_format_gives_the_currency_and_a_locale_does_not():
    rows = [HEADS, ["Revenue", (1250, "[$€-407]#,##0"), (1100, "[$-407]#,##0")]]
    assert [fact.printed for fact in book(rows).facts] == ["€1,250", "1,100"]


def test_decimal_commas_typed_as_text_leave_true_numbers_alone():
    rows = [HEADS, ["Revenue", (1250, "#,##0"), (1100, "#,##0")], ["EPS", "1,66", "1,19"]]
    found = facts(book(rows))
    assert (found["Revenue", "FY2024"], found["EPS", "FY2024"]) == (1250, 1.66)


def test_a_merged_head_covers_its_columns():
    def merge(sheet):
        sheet.merge_range("B1:C1", "Three months ended June 30,")
        sheet.merge_range("D1:E1", "Six months ended June 30,")

    report = book([[], ["", 2024, 2023, 2024, 2023], ["Sales", 5, 4, 9, 8]], edit=merge)
    assert facts(report)["Sales", "H1 FY2023"] == 8


def test_tables_below_and_beside_one_another_keep_their_own_heads():
    rows = [
        ["(in thousands)"],
        [*HEADS, "", "", "Q1 2025"],
        ["Revenue", 1250, 1100, "", "Net sales", 340],
        [],
        ["Debt (in millions)"],
        ["", "Dec 31, 2024"],
        ["Term loan", 12],
    ]
    found = facts(book(rows))
    assert found["Revenue", "FY2023"] == 1_100_000
    assert found["Term loan", "at 31 Dec 2024"] == 12_000_000
    assert found["Net sales", "Q1 FY2025"] == 340_000


def test_hidden_sheets_are_left_out():
    report = book([HEADS, ["Sales", 5, 4]], [HEADS, ["Draft", 7, 6]], edit=lambda s: s.hide())
    assert {fact.location.sheet for fact in report.facts} == {"Sheet1"}


def test_edgar_scales_amounts_and_shares_apart_on_each_sheet():
    def sheet(corner, *rows):
        return [[corner, "12 Months Ended"], ["", "Jun. 30, 2024"], *rows]

    report = book(
        COVER,
        sheet(
            "Statements of Operations - USD ($) $ in Thousands",
            ["Revenue", (1250, '"$ "#,##0')],
            ["Diluted shares (in shares)", 25_000_000],
        ),
        sheet(
            "Equity (Details) - USD ($) shares in Thousands",
            ["Fees paid", (4200, '"$ "#,##0')],
            ["Options granted | shares", 76],
        ),
        sheet(
            "Segments (Details) - USD ($) $ in Millions",
            ["Segment Reporting [Line Items]"],
            ["Orders", 9],
            ["Europe [Member]"],
            ["Segment Reporting [Line Items]"],
            ["Orders", 4],
        ),
    )
    assert report.company == "Larkspur Instruments Inc."
    assert [fact.value for fact in report.facts] == [1_250_000, 25e6, 4200, 76_000, 9e6, 4e6]
    assert facts(report)["Europe > Orders", "FY2024"] == 4e6


def test_an_edgar_column_with_no_length_over_it_is_a_balance():
    rows = [
        ["Debt (Details) - USD ($) $ in Millions", "12 Months Ended"],
        ["", "Jun. 30, 2024", "Jun. 30, 2023"],
        ["Interest paid", 3],
        ["Term loan", "", 12],
    ]
    found = facts(book(COVER, rows))
    assert found == {("Interest paid", "FY2024"): 3e6, ("Term loan", "at 30 Jun 2023"): 12e6}


def test_a_stray_cell_far_from_the_table_is_refused_before_it_fills_memory():
    with pytest.raises(InputError, match="stray cells"):
        book([HEADS, ["Sales", 5, 4]], edit=lambda sheet: sheet.write("XFD1048576", 1))


def test_a_workbook_that_unpacks_past_the_limit_is_refused(monkeypatch):
    monkeypatch.setattr(workbook, "MAX_WORKBOOK_BYTES", 1000)
    with pytest.raises(InputError, match="unpacked, is over the limit"):
        book([HEADS, ["Sales", 5, 4]])


@pytest.mark.parametrize(
    ("value", "code", "meant", "currency"),
    [
        (345.2, '$#,##0.0"M"', 345.2e6, "USD"),
        (345_200_000, '[>=1000000]0.0,,"M";0.0,"k"', 345.2e6, None),
        (345_200, '[>=1000000]0.0,,"M";0.0,"k"', 345_200, None),
        (345, "[$$-1009]#,##0", 345, "CAD"),
        (-345, "#,##0_);[Red](#,##0)", -345, None),
        (25, '0" bps"', 0.0025, None),
    ],
)
def test_a_format_s_letters_sections_and_locale_count(value, code, meant, currency):
    (fact,) = book([HEADS, ["Result", (value, code)]]).facts
    assert (fact.value, fact.currency) == (meant, currency)


def test_hidden_cells_and_formulas_never_calculated_are_no_facts():
    def hide(sheet):
        sheet.set_column("C:C", None, None, {"hidden": True})
        sheet.set_row(2, None, None, {"hidden": True})

    rows = [HEADS, ["Sales", 5, 4], ["Draft", 7, 6], ["Profit", "=B2-B3", "=C2-C3"]]
    assert facts(book(rows, edit=hide)) == {("Sales", "FY2024"): 5}
