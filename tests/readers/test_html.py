from pathlib import Path

import pytest

from tieout.errors import InputError
from tieout.readers.blocks import Grid
from tieout.readers.html.markup import read_html
from tieout.readers.interpret import interpret

EXAMPLE = Path(__file__).parents[2] / "examples" / "larkspur-10k.html"
RESOURCES = """
<div style="display:none"><ix:header><ix:resources>
<xbrli:context id="fy"><xbrli:entity><xbrli:segment>
<xbrldi:explicitMember dimension="srt:Axis">us-gaap:ServiceMember</xbrldi:explicitMember>
</xbrli:segment></xbrli:entity><xbrli:period><xbrli:startDate>2023-10-01</xbrli:startDate>
<xbrli:endDate>2024-09-28</xbrli:endDate></xbrli:period></xbrli:context>
<xbrli:unit id="eur"><xbrli:measure>iso4217:EUR</xbrli:measure></xbrli:unit>
</ix:resources></ix:header></div>
"""


def facts_in(html):
    return interpret(read_html(html), "test").facts


def tag(digits, context="fy"):
    return (
        f'<ix:nonFraction name="us-gaap:Receivables" contextRef="{context}" unitRef="eur" '
        f'decimals="-6" scale="6">{digits}</ix:nonFraction>'
    )


def test_a_tag_gives_scale_period_and_concept_but_the_sign_is_as_printed():
    (fact,) = facts_in(f"{RESOURCES}<table><tr><td>Accounts receivable<td>({tag(50)})</table>")
    assert (fact.value, fact.currency, fact.scale_source) == (-50e6, "EUR", "XBRL tag")
    assert (fact.concept, fact.members) == ("us-gaap:Receivables", ("us-gaap:ServiceMember",))
    assert (fact.axes, fact.decimals, fact.tagged_sign) == (("srt:Axis",), -6, 1)
    assert fact.period.describe() == "year to 28 Sep 2024"


def test_a_tag_in_prose_goes_to_its_own_number():
    facts = facts_in(f"{RESOURCES}<p>Our 12 stores were owed €{tag(7)} million.</p>")
    assert [(fact.value, fact.concept) for fact in facts] == [
        (12, None),
        (7e6, "us-gaap:Receivables"),
    ]


def test_a_tag_that_refers_to_nothing_is_ignored():
    (fact,) = facts_in(f"{RESOURCES}<table><tr><td>Fees<td>{tag(50, 'missing')}</table>")
    assert (fact.value, fact.concept) == (50, None)


def test_a_raised_footnote_mark_is_no_part_of_a_number():
    raised = '<span style="position:relative;top:-3pt">2</span>'
    facts = facts_in(f"<table><tr><td>Sales<sup>(1)</sup><td>412<sup>1</sup><td>37{raised}</table>")
    assert [(fact.label, fact.value) for fact in facts] == [("Sales", 412), ("Sales", 37)]


def test_hidden_content_is_not_read_and_takes_no_column():
    html = """<p hidden>$1 million</p><script>a = 2</script><p>Was <del>$3</del></p><table>
    <tr><td><td>2024<td>2023<tr><td>Sales<td style="display: none">4<td>5<td>6</table>"""
    assert [(fact.column, fact.value) for fact in facts_in(html)] == [("2024", 5), ("2023", 6)]


def test_a_cell_that_spans_rows_keeps_its_column():
    html = """<table><tr><td rowspan=2>(In millions)<td colspan=2>Year ended June 30,
    <tr><td>2024<td>2023<tr><td>Sales<td>5<td>6</table>"""
    assert facts_in(html)[1].column == "Year ended June 30, 2023"


@pytest.mark.parametrize(
    "stub",
    [
        "<td>&nbsp;&nbsp;&nbsp;Basic",
        '<td style="padding:0 1pt 0 9pt">Basic',
        '<td><p style="margin-left:2em">Basic',
    ],
)
def test_any_kind_of_indent_puts_a_row_under_its_heading(stub):
    facts = facts_in(f"<table><tr><td>Shares:<tr>{stub}<td>5<tr><td>Dividends<td>6</table>")
    assert [fact.label for fact in facts] == ["Shares > Basic", "Dividends"]


def test_inline_elements_do_not_part_a_number_but_line_breaks_part_words():
    (fact,) = facts_in("<table><tr><td>Net<br>sales<td><b>1,</b><font>250</font>\u200b</table>")
    assert (fact.label, fact.value) == ("Net sales", 1250)


def test_a_table_that_frames_others_is_not_one_itself():
    blocks = read_html("<table><tr><td><p>Results</p><table><tr><td>Sales<td>5</table></table>")
    assert [isinstance(block, Grid) for block in blocks] == [False, True]


def test_typewritten_tables_are_read():
    html = """
<pre>
                 1999      1998
Net sales       1,250     1,100
Net income         90        80
</pre>
"""
    assert [(f.label, f.column, f.value) for f in facts_in(html)][1] == ("Net sales", "1998", 1100)


def test_pages_are_counted_from_breaks_and_their_furniture_is_dropped():
    page = "<p>Sales were ${0} million.</p><p>Larkspur report, sheet {0}</p>"
    html = '<!-- PAGEBREAK --><hr style="page-break-after: always">'.join(
        map(page.format, range(1, 6))
    )
    assert [(f.location.page, f.value) for f in facts_in(html)] == [
        (n, n * 1e6) for n in range(1, 6)
    ]
    assert facts_in(page.format(1))[0].location.page is None


@pytest.mark.parametrize(
    ("html", "cause"),
    [("<span></b>" * 6000, "nests"), ("<table><tr><td colspan=99999>1</table>", "spans")],
    ids=["nesting", "span"],
)
def test_markup_past_a_limit_is_refused(html, cause):
    with pytest.raises(InputError, match=cause):
        read_html(html)


def test_deep_nesting_within_the_limit_is_read():
    assert facts_in("<div>" * 3000 + "We had 42 stores.")[0].value == 42


def test_the_example_report_adds_up():
    facts = facts_in(EXAMPLE.read_text(encoding="utf-8"))
    value = {f.label: f.value for f in facts if f.period.end.year == 2024 and f.column}
    assert (
        value["Revenue > Products"] + value["Revenue > Services"]
        == value["Total revenue"]
        == 412.6e6
    )
    assert value["Total assets"] == value["Total liabilities and stockholders’ equity"]


def by_column(html):
    return [(fact.label, fact.column, fact.value) for fact in facts_in(html)]


YEARS = "<tr><td><td>2024<td>2023"
SALES = "<tr><td>Sales<td>5<td>6"
SHOWN = [("Sales", "2024", 5), ("Sales", "2023", 6)]


@pytest.mark.parametrize(
    "table",
    [
        f"<tbody>{SALES}</tbody><thead>{YEARS}</thead>",
        f"<tfoot>{SALES}</tfoot><tbody>{YEARS}</tbody>",
        f"<thead><tr><td rowspan=65534><td>2024<td>2023<tbody>{SALES}",
        f"<thead><tr><td rowspan=0><td>2024<td>2023<tbody>{SALES}",
        f"{YEARS}<tr><td>Sales<td hidden>4<td>5<td>6",
        f"{YEARS}<tbody hidden><tr><td>Old<td>1<td>2<tbody>{SALES}",
        f"{YEARS}<tbody style='display: none'><tr><td>Old<td>1<td>2<tbody>{SALES}",
        f"{YEARS}<tr style='visibility: collapse'><td>Old<td>1<td>2{SALES}",
        f"<caption hidden>(In millions)</caption>{YEARS}{SALES}",
        "<col><col style='visibility: collapse'><tr><td><td>2025<td>2024<td>2023"
        "<tr><td>Sales<td>4<td>5<td>6",
        "<tr><td colspan='2px'><td>2024<td>2023<tr><td>Sales<td><td>5<td>6",
    ],
)
def test_a_table_is_read_as_a_browser_draws_it(table):
    assert by_column(f"<table>{table}</table>") == SHOWN


def test_a_row_span_of_zero_runs_to_the_end_of_its_group():
    html = """<table><tr><td><td><td>2024<td>2023
    <tr><td rowspan=0>Europe<td>Sales<td>5<td>6<tr><td>Costs<td>3<td>4</table>"""
    assert [found[1:] for found in by_column(html)[2:]] == [("2024", 3), ("2023", 4)]


@pytest.mark.parametrize(
    "css",
    [
        ".old { display: none }",
        "<!-- p, TD.old { display: none } -->",
        "#old { display: none } td.old { display: table-cell }",
        ".old { display: none !important } #old { display: table-cell }",
        "tr + tr > td:nth-child(2) { display: none } a:-made-up { display: none }",
        "@media screen { .old { display: none } } @media print { td { display: none } }",
        "td { display: none } @media (min-width: 768px) { td:not(.old) { display: table-cell } }",
        ".old, td::after { display: none } @media (max-width: 600px) { td { display: none } }",
    ],
)
def test_what_a_style_sheet_hides_is_not_read(css):
    row = "<tr><td>Sales<td id=old class='wide old'>4<td>5<td>6"
    assert by_column(f"<style>{css}</style><table>{YEARS}{row}</table>") == SHOWN


def test_a_class_can_raise_a_footnote_mark():
    row = "<tr><td>Sales<td>5<span class=note>1</span><td>6"
    css = "<style>.note { vertical-align: super }</style>"
    assert by_column(f"{css}<table>{YEARS}{row}</table>") == SHOWN
