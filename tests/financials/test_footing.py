import random

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from marlow import ANNUAL, YEARS, report, table

from tieout import Document, InputError
from tieout.financials.history import combine
from tieout.readers import read_bytes

TWO_DATES = "| December 31, 2024 | December 31, 2023"
TWO_YEARS = "| Year ended December 31, 2024 | Year ended December 31, 2023"
COVER = "<p>Annual report for the fiscal year ended December 31, 2024</p>"
SEEDED = settings(max_examples=40)


def foot(*parts):
    return Document(report(COVER, *parts)).foot()


def differences(*parts):
    return [(d.kind, d.fact.printed, d.expected / d.fact.scale) for d in foot(*parts).differences]


def income(sales="14,527", years=TWO_YEARS):
    return table(
        "Consolidated Statements of Income",
        years,
        f"Net sales | ${sales} | $13,206",
        "Cost of sales | 8,953 | 8,301",
        "Gross profit | 5,574 | 4,905",
        "Operating expenses | 3,733 | 3,462",
        "Net income | $1,841 | $1,443",
    )


def balance_sheet(cash="1,316", assets="7,433", both="7,433"):
    return table(
        "Consolidated Balance Sheets",
        TWO_DATES,
        f"Cash and cash equivalents | ${cash} | $962",
        "Property, plant and equipment, net | 6,117 | 5,834",
        f"Total assets | ${assets} | $6,796",
        "Total liabilities | $4,802 | $4,841",
        "Total shareholders' equity | 2,631 | 1,955",
        f"Total liabilities and shareholders' equity | ${both} | $6,796",
    )


def cash_flows(what="Cash and cash equivalents"):
    return table(
        "Consolidated Statements of Cash Flows",
        TWO_YEARS,
        "Net cash provided by operating activities | $2,417 | $2,073",
        "Net cash used in investing activities | (914) | (706)",
        "Net cash used in financing activities | (1,149) | (1,183)",
        f"Net increase in {what.lower()} | 354 | 184",
        f"{what} at beginning of year | 962 | 778",
        f"{what} at end of year | $1,316 | $962",
    )


def test_a_sound_report_has_no_difference_and_says_how_much_was_tested():
    footing = foot(income(), balance_sheet(), cash_flows())
    coverage = footing.coverage()
    assert not footing.differences
    assert (coverage["balance"].checks, coverage["cash"].checks) == (2, 5)
    assert coverage["all"].figures == footing.figures_in_tables == 34


def test_an_excerpt_that_leaves_out_lines_has_no_difference():
    assert not Document(ANNUAL).foot().differences


@pytest.mark.parametrize(("total", "differs"), [("3,704", False), ("3,705", True)])
def test_each_figure_may_be_off_by_half_its_last_digit(total, differs):
    rows = ("Pumps | 1,234", "Valves | 1,357", "Seals | 1,111", f"Total | {total}")
    assert bool(differences(table("Backlog", "| 2024", *rows))) == differs


def test_the_other_years_show_the_terms_of_a_total_that_fails():
    assert differences(income(sales="15,164")) == [("sum", "5,574", 6211)]


def test_a_figure_that_lost_its_brackets_is_named():
    rows = ("Cost | 9,127 | 8,318", "Depreciation | 3,652 | (2,749)", "Total | 5,475 | 5,569")
    (difference,) = foot(table("Plant", TWO_DATES, *rows)).differences
    assert (difference.suspect.value, difference.suspect.reasons) == (
        -3652e6,
        ("its sign is turned",),
    )


def test_a_lone_column_is_footed_from_its_layout():
    rows = ("2025 | $1,217", "2026 | 1,173", "Thereafter | 4,731", "Total | $7,268")
    assert differences(table("Maturities", "| Amount", *rows)) == [("sum", "$7,268", 7121)]


def test_an_average_beside_a_sum_is_not_expected_to_add_up():
    rows = ("Vested | 1,217 | $31.20", "Unvested | 4,731 | $44.75", "Total | 5,948 | $41.98")
    assert not differences(table("Options", "| Number | Weighted average price", *rows))


def test_the_cell_that_fails_down_and_across_is_the_likeliest():
    footing = foot(
        table(
            "Sales by region",
            "| Pumps | Valves | Total",
            "Americas | 4,127 | 2,318 | 6,445",
            "Europe | 3,652 | 1,794 | 5,401",
            "Asia | 1,873 | 936 | 2,809",
            "Total | 9,652 | 5,003 | 14,655",
        )
    )
    assert {each.kind for each in footing.differences} == {"sum", "cross_sum"}
    (suspect,) = {each.suspect for each in footing.differences}
    assert (suspect.fact.printed, suspect.value) == ("1,794", 1749e6)
    assert "two digits are swapped" in suspect.reasons


def test_no_cell_is_blamed_where_nothing_sets_one_apart():
    (difference,) = foot(income(sales="15,164")).differences
    assert difference.suspect is None


def test_the_balance_sheets_sides_must_agree_even_where_each_adds_up():
    assert differences(balance_sheet(cash="1,358", assets="7,475")) == [("balance", "$7,475", 7433)]


def test_closing_cash_must_be_the_balance_sheets():
    sheet = balance_sheet(cash="1,358").replace("6,117", "6,075")
    assert differences(sheet, cash_flows()) == [("cash", "$1,316", 1358)]


def test_opening_cash_may_stand_at_the_top_of_the_statement():
    flows = table(
        "Consolidated Statements of Cash Flows",
        TWO_YEARS,
        "Cash and cash equivalents, beginning balances | $962 | $778",
        "Net cash provided by operating activities | 1,268 | 890",
        "Net cash used in investing activities | (914) | (706)",
        "Increase in cash and cash equivalents | 354 | 184",
        "Cash and cash equivalents, ending balances | $1,316 | $962",
    )
    assert foot(balance_sheet(), flows).coverage()["cash"][:2] == (5, 0)


def test_closing_cash_may_take_in_restricted_cash():
    sheet = balance_sheet(cash="1,274").replace(
        "<tr><td>Property", "<tr><td>Restricted cash</td><td>42</td><td>—</td></tr><tr><td>Property"
    )
    footing = foot(sheet, cash_flows("Cash and restricted cash"))
    assert not footing.differences
    assert "1274e6 + 42e6" in [check.formula for check in footing.checks]


def test_a_figure_printed_differently_in_two_tables_is_found():
    summary = table("Highlights", TWO_YEARS, "Net sales | $14,257 | $13,206", "Staff | 43 | 41")
    (difference,) = foot(summary, income()).differences
    assert (difference.kind, difference.suspect.fact.printed) == ("printing", "$14,257")


def test_a_segments_sales_are_no_printing_of_the_companys():
    segment = table("Marine", TWO_YEARS, "Net sales | $5,251 | $4,596", "Staff | 43 | 41")
    assert not differences(income(), segment)


@pytest.mark.parametrize(
    ("words", "verdicts"),
    [
        ("Net sales were $14.5 billion in 2024.", ["ties"]),
        ("Net sales were $14,572 million in 2024.", ["differs"]),
        ("Net sales were $15.3 billion in 2024 and $13.2 billion in 2023.", ["differs", "ties"]),
        ("In Europe, net sales were $3,652 million in 2024.", []),
    ],
)
def test_prose_is_tied_to_the_statements(words, verdicts):
    checks = foot(income(), f"<p>{words}</p>").checks
    assert [check.verdict for check in checks if check.kind == "prose"] == verdicts


def filing(name, company, year, statement):
    cover = f"<h1>{company}</h1>{COVER.replace('2024', str(year))}"
    return read_bytes(f"<html><body>{cover}{statement}</body></html>".encode(), name)


@pytest.mark.parametrize("order", [1, -1])
def test_the_latest_filings_comparatives_are_set_against_the_earlier_one(order):
    rows = ("Net sales | $13,260 | $12,004", "Net income | $1,443 | $1,187")
    heads = TWO_YEARS.replace("2023", "2022").replace("2024", "2023")
    old = table("Consolidated Statements of Income", heads, *rows)
    reports = [
        filing("new.html", "Marlow Pumps Inc.", 2024, income()),
        filing("old.html", "Marlow Pumps Inc.", 2023, old),
    ]
    footing = Document(combine(reports[::order])).foot()
    (difference,) = footing.differences
    assert (footing.report.name, footing.earlier) == ("new.html", ("old.html",))
    assert (difference.kind, difference.expected) == ("comparative", 13260e6)
    assert footing.coverage()["comparative"].checks == 2


def test_a_comparative_ties_with_the_two_lines_that_were_merged_into_it():
    title, heads = "Consolidated Statements of Income", TWO_YEARS
    ends = ("Net sales | $14,115 | $13,260", "Net income | $1,602 | $1,443")
    new = table(title, heads, ends[0], "Other costs | 431 | 342", ends[1])
    heads = heads.replace("2023", "2022").replace("2024", "2023")
    rows = ("Net sales | $13,260 | $12,004", "Rent | 20 | 16", "Other costs | 322 | 261")
    old = table(title, heads, *rows, "Net income | $1,443 | $1,187")
    reports = [
        filing(f"{y}.html", "Marlow Pumps Inc.", y, x) for y, x in ((2024, new), (2023, old))
    ]
    checks = Document(combine(reports)).foot().checks
    [merged] = [each for each in checks if each.fact.printed == "342"]
    assert (merged.verdict, merged.formula) == ("ties", "322e6 + 20e6")


def test_a_notes_row_that_took_over_its_totals_name_is_compared_by_its_figures():
    def note(heads, other, total, figures):
        names = ("Interest income", "Interest expense", "Currency gains", other, total)
        return table("Other income", heads, *map(" | ".join, zip(names, figures, strict=True)))

    shared = ("444", "(61)", "17", "189", "589")
    later = [f"{a} | {b}" for a, b in zip(("592", "(62)", "9", "236", "775"), shared, strict=True)]
    first = [f"{a} | {b}" for a, b in zip(shared, ("187", "(65)", "4", "59", "185"), strict=True)]
    heads = TWO_YEARS.replace("2023", "2022").replace("2024", "2023")
    new = note(TWO_YEARS, "Other income, net", "Total other income, net", later)
    old = note(heads, "Sundry", "Other income, net", first)
    reports = [
        filing(f"{y}.html", "Marlow Pumps Inc.", y, x) for y, x in ((2024, new), (2023, old))
    ]
    footing = Document(combine(reports)).foot()
    assert (footing.coverage()["comparative"].checks, footing.differences) == (5, ())


def test_another_companys_filing_is_refused():
    other = table("Consolidated Statements of Income", TWO_YEARS, "Net sales | $871 | $702")
    ours = filing("a.html", "Marlow Pumps Inc.", 2024, income())
    with pytest.raises(InputError, match="different companies"):
        combine([ours, filing("b.html", "Harbour Foods Inc.", 2024, other)])


@st.composite
def statements(draw):
    """Labelled rows that foot, in groups under a grand total, and the chance that made them."""
    chance, width = random.Random(draw(st.integers(0, 10**6))), draw(st.integers(1, 3))
    rows, totals = [], []
    for group in ("plant", "office", "fleet")[: draw(st.integers(2, 3))]:
        names = ("Wages", "Rent", "Power", "Repairs", "Insurance")[: draw(st.integers(2, 5))]
        lines = [(name, [chance.randint(1000, 90_000) for _ in range(width)]) for name in names]
        totals.append([sum(column) for column in zip(*(row for _, row in lines), strict=True)])
        rows += [(f"{group.title()}:", []), *lines, (f"Total {group} costs", totals[-1])]
    return [*rows, ("Total costs", list(map(sum, zip(*totals, strict=True))))], chance


def footed(rows):
    heads = "|".join(YEARS.split("|")[: len(rows[-1][1]) + 1])
    lines = ("|".join([name, *(f"{each:,}" for each in row)]) for name, row in rows)
    return foot(table("Costs", heads, *lines))


@SEEDED
@given(statements())
def test_a_statement_that_foots_has_no_difference_and_is_tested_in_full(made):
    footing = footed(made[0])
    assert not footing.differences
    assert footing.coverage()["all"].figures == footing.figures_in_tables


@SEEDED
@given(statements())
def test_any_one_mistyped_cell_is_caught(made):
    rows, chance = made
    at = chance.choice([at for at, (_, row) in enumerate(rows) if row])
    row = rows[at][1]
    column = chance.randrange(len(row))
    digits = list(str(row[column]))
    # A slip in the last digit may be within rounding.
    place = chance.randrange(len(digits) - 1)
    digits[place] = chance.choice([each for each in "123456789" if each != digits[place]])
    row[column] = int("".join(digits))
    cited = {fact.number for each in footed(rows).differences for fact in each.figures}
    assert row[column] in cited
