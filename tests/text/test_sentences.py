import pytest
from hypothesis import given
from hypothesis import strategies as st

from tieout.text.sentences import split_sentences


def sentences(text):
    return [text[start:end] for start, end in split_sentences(text)]


@pytest.mark.parametrize(
    "text",
    [
        "Sales were $4.2 billion, up 3.5% from a year ago.",
        "Mr. Oak and Dr. J. Birch run Larkspur Instruments, Inc. together.",
        "The U.S. Treasury paid on Jan. 5 under order No. 12.",
        "We shipped more... and we shipped it sooner.",
    ],
)
def test_decimals_abbreviations_and_pauses_end_no_sentence(text):
    assert sentences(text) == [text]


@pytest.mark.parametrize(
    "parts",
    [
        ["Demand rose in the U.S.", "We hired to meet it."],
        ['They said "enough."', "Did it help?", "2024 was better."],
        ["sales rose.", "costs fell."],
    ],
)
def test_sentences_are_told_apart(parts):
    assert sentences(" ".join(parts)) == parts


@given(st.text("aB1.?\"' \n"))
def test_sentences_hold_every_visible_character_once_and_in_order(text):
    found = sentences(text)
    assert "".join("".join(found).split()) == "".join(text.split())
    assert all(sentence and sentence == sentence.strip() for sentence in found)
