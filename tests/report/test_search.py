from contextlib import suppress

from hypothesis import example, given
from hypothesis import strategies as st

from tieout import InputError
from tieout.readers import read_bytes
from tieout.report.search import one_period, search

REPORT = read_bytes(
    b"USD millions,FY2024,FY2023\nU.S. revenue,912,830\nUK revenue,120,110\nOwner's pay,5,4\n",
    "a.csv",
)
PIECES = ["s", "S.", "'s", "ies", "Q4", "FY", "2024", "0000", "9999", "-", "/", ",", ".", " ", "31"]
TYPED = st.text() | st.lists(st.sampled_from(PIECES)).map("".join)


@given(TYPED)
@example("U.S. revenue")
def test_any_words_find_some_of_the_facts_or_none(words):
    assert set(search(REPORT, words)) <= set(REPORT.facts)


@given(TYPED)
def test_any_period_narrows_the_search_or_is_refused_with_a_message(text):
    with suppress(InputError):
        assert set(search(REPORT, "", one_period(text, REPORT))) <= set(REPORT.facts)


def test_initials_are_found_with_or_without_their_stops():
    for words in ("U.S. revenue", "US revenue"):
        assert [fact.printed for fact in search(REPORT, words)] == ["912", "830"]
