import pytest
from harbour import YEARS, annual_report, quarterly_report, report, table

import tieout
from tieout.financials.history import combine, restatements

NINE_MONTHS = [f"Nine months ended September 30, {year}" for year in (2024, 2023)]


def harbour(name, cover, heads, *rows):
    return report(
        name, f"<p>Harbour Lamps Inc. {cover}</p>", table("Statements of Income", heads, *rows)
    )


def third_quarter(sign="$"):
    return harbour(
        "q3.html",
        "quarterly report for the quarterly period ended September 30, 2024",
        NINE_MONTHS,
        f"Net sales|{sign}870|{sign}730",
        "Cost of sales|510|450",
        "Research and development|52|47",
        "Operating income|128|85",
        "Net income|92|57",
    )


def year_before():
    return harbour(
        "2023.html",
        "annual report for the fiscal year ended December 31, 2023",
        [*YEARS[1:], "Year ended December 31, 2021"],
        "Net sales|$1,030|$800|$600",
        "Cost of sales|610|560|450",
        "Research and development|64|61|55",
        "Operating income|120|(10)|(30)",
        "Net income|80|(15)|(35)",
    )


def test_the_first_reports_ids_stay_and_all_are_unique():
    first = annual_report()
    both = combine([first, third_quarter()])
    assert [fact.id for fact in both.facts[: len(first.facts)]] == [f.id for f in first.facts]
    assert len({fact.id for fact in both.facts}) == len(both.facts)


def test_every_cell_is_where_its_location_says():
    both = combine([annual_report(), third_quarter()])
    for fact in both.facts:
        place = fact.location
        assert fact.printed == both.tables[place.table].rows[place.row][place.column]


@pytest.mark.parametrize("order", [1, -1])
def test_the_fourth_quarter_is_the_year_less_nine_months(order):
    document = tieout.Document(combine([annual_report(), third_quarter()][::order]))
    answer = document.ask("Net sales in Q4 2024?")
    assert answer.value == 330e6
    assert [fact.location.file for fact in answer.operands] == ["harbour.html", "q3.html"]


def test_the_last_twelve_months_add_this_year_to_the_rest_of_the_last():
    document = tieout.Document(combine([third_quarter(), year_before()]))
    assert document.ask("LTM net income?").value == (92 + 80 - 57) * 1e6


def test_a_trend_runs_across_reports():
    document = tieout.Document(combine([annual_report(), year_before()]))
    assert document.ask("Net sales growth from 2021 to 2024?").value == 1


@pytest.mark.parametrize("order", [1, -1])
def test_the_later_report_wins_a_restatement_and_the_earlier_value_is_kept(order):
    document = tieout.Document(combine([annual_report(), year_before()][::order]))
    answer = document.ask("Net sales in 2023?")
    [restated] = document.restatements(answer)
    assert (answer.value, restated.earlier.value) == (1000e6, 1030e6)
    assert restated.earlier.location.file == "2023.html"


def test_tables_with_the_same_rows_under_other_titles_restate_nothing():
    cover = "<p>Harbour Lamps Inc. annual report for the fiscal year ended December 31, 2023</p>"
    rows = ("Service cost|$70|$80", "Plan amendments|9|5")
    both = combine([annual_report(), report("2023.html", cover, table("Abroad", YEARS[1:], *rows))])
    assert restatements(both, both.facts) == []


def test_another_companys_report_is_refused():
    with pytest.raises(tieout.InputError, match="different companies"):
        combine([annual_report(), quarterly_report()])


def test_another_currency_is_refused():
    with pytest.raises(tieout.InputError, match="one currency"):
        combine([annual_report(), third_quarter("€")])
