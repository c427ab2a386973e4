from hypothesis import given, settings
from hypothesis import strategies as st
from readers.grids import each, facts_of, report_of

from tieout.readers.blocks import Cell, Grid, Text
from tieout.readers.interpret import interpret


def labels(text):
    return list(each(text, "label").values())


def test_signs_and_brackets_in_cells_of_their_own_join_their_number():
    report = report_of("""
| 2024 | < | < | 2023 | < |
Net loss per share, diluted | $ | (0.09 | ) | $ | 0.31 |
Margin | | (4.5 | )% | | 2.5 | %
""")
    assert [fact.value for fact in report.facts] == [-0.09, 0.31, -0.045, 0.025]
    assert report.tables[0].rows[:2] == (
        ("", "2024", "2023"),
        ("Net loss per share, diluted", "$(0.09)", "$0.31"),
    )


def test_a_year_does_not_take_the_percent_sign_of_the_next_head():
    assert each("| 2024 | % | 2023 | %\nSales | 80 | 61.5 | 70 | 60.2", "value")["60.2"] == 0.602


def test_a_spanning_head_stands_over_each_of_its_columns():
    text = "| Three months | < | Six months | <\n| 2024 | 2023 | 2024 | 2023\nSales | 5 | 4 | 9 | 8"
    assert each(text, "column")["8"] == "Six months 2023"


def test_a_head_that_lost_its_span_is_spread_over_repeating_columns():
    text = "| | Europe | | Asia\n| 2024 | 2023 | 2024 | 2023\nSales | 5 | 4 | 9 | 8"
    assert [*each(text, "column").values()] == [
        "Europe 2024",
        "Europe 2023",
        "Asia 2024",
        "Asia 2023",
    ]


def test_a_banner_part_way_down_replaces_only_the_period():
    text = """
| Three months ended June 30, 2024 | <
| Retail | Trade
Sales | 5 | 4
| Three months ended June 30, 2023 | <
Sales | 3 | 2
"""
    assert each(text, "column")["2"] == "Three months ended June 30, 2023 Trade"


def test_a_table_that_goes_on_without_heads_keeps_those_before():
    first = Grid([[Cell("2024", 1), Cell("2023", 2)], [Cell("A", 0), Cell("5", 1), Cell("4", 2)]])
    second = Grid([[Cell("B", 0), Cell("3", 1), Cell("2", 2)]])
    last = interpret([Text("(In millions)"), first, second], "test").facts[-1]
    assert (last.column, last.value) == ("2023", 2e6)


def test_a_note_column_and_a_column_of_years_hold_no_facts():
    text = "| Note | Maturity | Amount\nBonds | 14 | 2031 | 500\nLoans | 15 | 2027 | 1,200"
    assert [*facts_of(text)] == ["500", "1,200"]


def test_an_empty_cell_is_not_zero_and_a_dash_is_nil_only_beside_another_period():
    assert each("| 2024 | 2023 | 2022\nImpairment | 40 | — |", "value") == {"40": 40, "—": 0}
    assert [*facts_of("| Level 1 | Level 2\nBonds | — | 40")] == ["40"]


def test_a_grid_of_bullets_is_prose():
    report = report_of("• | Sales rose to $5 million.\n• | We opened 42 stores.")
    assert report.tables == ()
    assert [sentence.text for sentence in report.sentences][1] == "We opened 42 stores."


def test_amounts_may_stand_before_their_labels_but_numbered_notes_are_prose():
    assert labels("$ 1,064 | Last year\n125 | Lower costs") == ["Last year", "Lower costs"]
    assert report_of("(1) | Before tax.\n(2) | Includes $5 million of fees.").tables == ()


def test_a_table_of_contents_is_not_a_table():
    assert report_of("Item 1. | Business | 3\nItem 1B. | Comments | 17").facts == ()


def test_a_lower_case_table_with_no_heads_keeps_every_row():
    report = report_of("2009 net revenue | $ 536.7\nvolume/weather | 18.9\nother | -0.3")
    assert report.tables[0].header_rows == 0
    assert [(fact.location.row, fact.value) for fact in report.facts] == [
        (0, 536.7),
        (1, 18.9),
        (2, -0.3),
    ]


def test_a_group_ends_at_its_total():
    assert labels(
        "Net sales: |\nProducts | 60\nServices | 40\nTotal net sales | 100\nRent | 7"
    ) == [
        "Net sales > Products",
        "Net sales > Services",
        "Total net sales",
        "Rent",
    ]


def test_a_group_ends_where_the_indent_does():
    assert labels("Per share: |\n  Basic | 1.10\nDividends paid | 7")[1] == "Dividends paid"


def test_a_subtotal_does_not_end_the_group_whose_total_follows():
    text = "Revenue: |\nCars | 5\nVans | 6\nTotal vehicles | 11\nRepairs | 2\nTotal revenue | 13"
    assert each(text, "label")["2"] == "Revenue > Repairs"


def test_a_row_that_sums_a_flat_group_ends_it():
    text = "Revenues |\nGoods | 600\nFees | 400\nNet revenues | 1,000\nWages | 300"
    assert each(text, "label")["300"] == "Wages"


def test_an_unlabelled_total_takes_its_headings_name():
    assert labels("Inventories: |\nRaw | 4\nFinished | 5\n| 9")[2] == "Inventories > Total"


def test_rows_without_a_heading_are_named_by_the_total_they_add_up_to():
    assert labels("Phones | 600\nCases | 400\nTotal net sales | 1,000")[0] == "Net sales > Phones"
    assert labels("Phones | 600\nCases | 100\nTotal net sales | 1,000")[0] == "Phones"


def test_a_cash_flow_total_ends_every_group_of_its_section():
    text = """
Operating activities: |
  Changes in working capital: |
    Inventories | (4)
    Net cash provided by operating activities | 50
"""
    assert labels(text)[1] == "Net cash provided by operating activities"


def test_a_name_on_only_the_first_of_several_rows_covers_them_all():
    text = "Europe | Retail | 5\n| Trade | 6\nAsia | Retail | 7\n| Trade | 8"
    assert labels(text) == ["Europe > Retail", "Europe > Trade", "Asia > Retail", "Asia > Trade"]


def test_a_wrapped_label_is_joined_and_loses_its_footnote_mark():
    assert labels("Income before provision for |\nincome taxes (1) | 50") == [
        "Income before provision for income taxes"
    ]


def test_a_percentage_line_belongs_to_the_row_above():
    assert labels("Research | 50\nPercentage of sales | 8%")[1] == "Research > Percentage of sales"


def test_commitments_and_contingencies_is_not_a_heading():
    assert (
        labels("Debt | 5\nCommitments and contingencies |\nTotal equity | 9")[1] == "Total equity"
    )


def test_the_title_is_the_statements_name_and_not_its_company_or_scale():
    text = "# Note 3. Segments\n# Europe\nSales were as follows:\nSales | 5\n"
    text += "Larkspur, Inc.\nCONSOLIDATED BALANCE SHEETS\n(In millions)\nCash | 6"
    first, second = report_of(text).tables
    assert (first.title, first.section) == ("Sales were as follows:", "Note 3. Segments > Europe")
    assert second.title == "CONSOLIDATED BALANCE SHEETS"


CELLS = ["", "", "Total", "Sales:", "2024", "$", ")", "%", "(5", "7.25", "—", "June 30,", "Change"]
CELLS += ["Balance at January 1, 2023", "(in millions)", "Thereafter", "net of $5 and $6", "1 - 2%"]


@settings(max_examples=300)
@given(st.lists(st.lists(st.sampled_from(CELLS), min_size=2, max_size=5), min_size=1, max_size=7))
def test_every_fact_of_any_grid_points_at_the_cell_that_prints_it(rows):
    report = report_of("\n".join("|".join(row) for row in rows))
    assert len({fact.id for fact in report.facts}) == len(report.facts)
    for fact in report.facts:
        place = fact.location
        if place.table is not None:
            assert fact.printed in report.tables[place.table].rows[place.row][place.column]


def test_halves_printed_side_by_side_keep_their_own_labels():
    text = "State | Mills | State | Mills\nIowa | 5 | Texas | 23\nMaine | 1 | Utah | 2"
    assert each(text, "label") == {"5": "Iowa", "1": "Maine", "23": "Texas", "2": "Utah"}


def test_a_label_halfway_down_a_cell_of_two_lines_names_its_range():
    text = "| $67.0 to $70.0 billion\nSales |\n| (previously $66.0 to $71.0 billion)\nTax | 15.0%"
    assert each(text, "label") == {
        "$67.0": "Sales > low",
        "$70.0 billion": "Sales > high",
        "15.0%": "Tax",
    }


def test_under_a_pro_forma_title_a_head_that_says_so_sets_its_column_apart():
    text = "# Pro Forma Results\n| 2024 | Pro Forma 2023\nSales | 9 | 8"
    assert each(text, "basis") == {"9": "reported", "8": "pro_forma"}
