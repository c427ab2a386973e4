from readers.grids import each

from tieout.readers.blocks import Cell, Grid
from tieout.readers.interpret import interpret


def labels(rows):
    return each("| 2024\n" + rows, "label")


def test_a_heading_reaches_to_the_total_that_names_it_whatever_the_indents():
    found = labels("Assets |\nCash | 5\nSecurities |\n Bonds | 6\nLoans | 7\nTotal assets | 18")
    assert (found["6"], found["7"]) == ("Assets > Securities > Bonds", "Assets > Loans")


def test_a_subtotal_stays_under_the_heading_that_goes_on():
    found = labels("Revenues |\nCars | 5\nTotal car revenues | 6\nParts | 7\nTotal revenues | 13")
    assert (found["6"], found["13"]) == ("Revenues > Total car revenues", "Total revenues")


def test_a_section_of_cash_flows_outlasts_the_headings_within_it():
    rows = "Operating activities: |\nNet income | 5\nAdjustments: |\nDepreciation | 6\n"
    found = labels(rows + "Net cash from operating activities | 11")
    assert found["6"] == "Operating activities > Adjustments > Depreciation"


def test_total_liabilities_is_not_one_of_the_long_term_ones():
    rows = "Liabilities and equity |\nCurrent liabilities: |\n Payables | 4\n"
    found = labels(rows + "Long-term liabilities: |\n Debt | 5\n Total liabilities | 9")
    assert found["9"] == "Liabilities and equity > Total liabilities"


def test_share_capital_keeps_its_name_over_several_lines():
    rows = "Common stock (no par value, |\nIssued at |\nJune 30: ten shares) | 5"
    assert labels(rows)["5"].startswith("Common stock (no par value, Issued at June 30")


def test_amounts_on_two_lines_beside_a_wrapped_label_are_one_row():
    text = """| Notes | 2024 | 2023
Revenue | 4 | 91 | 92
Tax | 5 | 93 | 94
Share of profit | | | 95
of associates | 14 | 96 |"""
    found = each(text, "label")
    assert found["95"] == found["96"] == "Share of profit of associates"


def test_a_bold_heading_with_a_scale_covers_the_rows_after_a_subtotal():
    rows = [("Contract", 5), ("Prepaid", 6), ("Total mobile", 11), ("Broadband", 4)]
    grid = [[Cell("2024", 1)], [Cell("Net additions (000):", 0, bold=True)]]
    grid += [[Cell(name, 0), Cell(str(number), 1)] for name, number in rows]
    last = interpret([Grid(grid)], "test").facts[-1]
    assert (last.label, last.value) == ("Net additions (000) > Broadband", 4000)
