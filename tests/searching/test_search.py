from contextlib import suppress

import pytest
from harbour import YEARS, annual_report, report, table
from hypothesis import example, given
from hypothesis import strategies as st

from tieout import Document, InputError
from tieout.readers import read_bytes

SHEET = Document(
    read_bytes(
        "USD millions,FY2024,FY2023\nU.S. revenue,912,830\nUK revenue,120,110\nOwner's pay,5,4\n"
        'Backlog,"4,312",2024\n売上高,77,66\nLevel 3 assets,300,310\n'.encode(),
        "a.csv",
    )
)
HARBOUR = Document(annual_report())
PIECES = ["s", "S.", "'s", "ies", "Q4", "FY", "2024", "0000", "9999", "-", "/", ",", ".", " ", "31"]
PIECES += ["%", "billion", "$", "last 99 years", " to ", "e+99", "capex", "売"]
TYPED = st.text() | st.lists(st.sampled_from(PIECES)).map("".join)


def printed(facts):
    return [fact.printed.strip("$") for fact in facts]


@given(TYPED)
@example("U.S. revenue")
@example("0." + "0" * 400 + "1 billion")
def test_any_words_find_some_of_the_facts_or_none(words):
    found = SHEET.search(words)
    assert {*found.facts, *found.near} <= set(SHEET.facts)


@given(TYPED)
def test_any_period_narrows_the_search_or_is_refused_with_a_message(text):
    with suppress(InputError):
        assert set(SHEET.search(period=text).facts) <= set(SHEET.facts)


@pytest.mark.parametrize(
    ("words", "expected"),
    [
        ("U.S. revenue", ["912", "830"]),
        ("US revenue", ["912", "830"]),
        ("UK sales FY23", ["110"]),
        ("4.3 billion", ["4,312"]),
        ("4312000000", ["4,312"]),
        ("$4.4bn", []),
        ("backlog 2024", ["4,312", "2024"]),
        ("level 3", ["300", "310"]),
        ("売上", ["77", "66"]),
    ],
)
def test_words_periods_and_values_are_found_however_they_are_written(words, expected):
    assert printed(SHEET.search(words).facts) == expected


def test_digits_in_millions_find_a_figure_in_full_units():
    export = Document(read_bytes(b",2023-12-31\nTotal Revenue,96773000000.0\nTax,96.0\n", "a.csv"))
    assert printed(export.search("96,773").facts) == ["96773000000.0"]


def test_jargon_finds_the_reports_own_wording():
    assert printed(HARBOUR.search("capex 2022 to 2024").facts) == ["(70)", "(55)", "(48)"]
    assert printed(HARBOUR.search("R&D last year").facts) == ["70"]


def test_the_companys_own_line_comes_before_an_earlier_one_of_that_name():
    segment = table("Baltic segment", YEARS, "Revenue|$300|$240|$190", "Profit|30|20|10")
    rows = "Net sales|$1,200|$1,000|$800", "Cost of sales|700|610|560", "Net income|130|80|(15)"
    document = Document(report("a.html", segment, table("Statements of Income", YEARS, *rows)))
    assert printed(document.search("revenue FY24").facts) == ["1,200", "300"]


def test_a_page_says_how_many_more_there_are():
    whole, page = HARBOUR.search("cost"), HARBOUR.search("cost", limit=2, offset=3)
    assert (page.facts, page.total, page.more) == (whole.facts[3:5], whole.total, whole.total - 5)
    assert whole.more == 0


@pytest.mark.parametrize(
    ("words", "nearest"),
    [("divdends", "(30)"), ("FCF FY23", "150"), ("net income 2015", "130"), ("payout", "(30)")],
)
def test_a_search_that_finds_nothing_offers_what_comes_near(words, nearest):
    found = HARBOUR.search(words)
    assert found.facts == ()
    assert nearest in printed(found.near[:3])
