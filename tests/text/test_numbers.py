import pytest
from hypothesis import given
from hypothesis import strategies as st

from tieout.text.numbers import find_numbers, is_nil, parse_number, shows_decimal_comma


@pytest.mark.parametrize(
    ("text", "value"),
    [
        ("1,250", 1250),
        ("$ (1,577)", -1577),
        ("($0.09)", -0.09),
        ("(0.09", -0.09),
        ("−40", -40),
        ("40-", -40),
        ("+3", 3),
        (".75", 0.75),
        ("12.9%", 0.129),
        ("(1.5)%", -0.015),
        ("(1.5%)", -0.015),
        ("30 bps", 0.003),
        ("$1.1 billion", 1.1e9),
        ("2.5x", 2.5),
        ("12.5p", 0.125),
        ("1.320,50", 1320.5),
        ("7,04", 7.04),
        ("0,125", 0.125),
        ("1 320,5 €", 1320.5),
        ("20'410.88", 20410.88),
        ("1,23,456", 123456),
        ("1.5E+06", 1.5e6),
        ("412 (1)", 412),
        ("412(a)(b)", 412),
        ("(412)*", -412),
    ],
)
def test_a_cell_is_read_as_printed(text, value):
    assert parse_number(text).value == value


@pytest.mark.parametrize(
    "text", ["", "—", "n/a", "12/31/2024", "2L0e'v4e1l0.88", "1,2,3", "3 - 5", "10-K", "1.2.3"]
)
def test_other_cells_hold_no_number(text):
    assert parse_number(text) is None


def test_the_convention_settles_only_digits_that_read_both_ways():
    assert parse_number("1.320", decimal_comma=True).value == 1320
    assert parse_number("1.320").value == 1.32
    assert parse_number("1.32", decimal_comma=True).value == 1.32
    assert [shows_decimal_comma(text) for text in ("7,04", "7.04", "7,040")] == [True, False, None]


def test_a_dash_is_nil_and_an_empty_cell_is_not():
    assert all(map(is_nil, ("—", "$ –", "-", "—%")))
    assert not any(map(is_nil, ("", "-5", "n/a")))


@pytest.mark.parametrize(
    ("text", "values"),
    [
        ("Sales rose 16 percent to $1.9 billion in 2024.", [0.16, 1.9e9]),
        ("about 5bn, or €40m", [5e9, 40e6]),
        ("up 120 basis points", [0.012]),
        ("a loss of $(0.09) a share, or (3.5)%", [-0.09, -0.035]),
        ("Europe (12%) and Asia ($4 million)", [0.12, 4e6]),
        ("$1.2 to $1.5 billion", [1.2e9, 1.5e9]),
        ("growth of 5-6%", [0.05, 0.06]),
        ("from $900 to $1.5 billion", [900, 1.5e9]),
        ("42 stores, leased for 2.5 years", [42, 2.5]),
        ("$.50 a share, or 50 cents", [0.5, 0.5]),
        ("it cost $ 2015", [2015]),
        ("On December 31, 2024 and 5 May 2023 (12/31/24, 2024-12-31)", []),
        ("See Note 12, Item 7A of Form 10-K, ASU 2016-02 and the 401(k) plan (1).", []),
        ("COVID-19 hit Q3 of FY24, 2Q18 and the 13 weeks ended in the 3rd quarter", []),
    ],
)
def test_prose_gives_its_quantities_and_not_its_dates_or_references(text, values):
    assert [number.value for number in find_numbers(text)] == values


def test_a_number_in_prose_knows_its_place_and_marks():
    text = "Debt (about £2.50 billion) fell."
    (number,) = find_numbers(text)
    assert text[slice(*number.span)] == number.printed == "£2.50 billion"
    assert (number.currency, number.unit, number.decimals) == ("GBP", "money", 2)


def test_speech_may_spell_its_numbers():
    assert [n.value for n in find_numbers("one of two billion dollars", spelled=True)] == [2e9]


def test_speech_may_count_in_halves():
    said = "one and a half to two and a half percent, over two and a half years"
    assert [n.value for n in find_numbers(said, spelled=True)] == [0.015, 0.025]


def test_speech_may_spell_its_decimals():
    [number] = find_numbers("up to seventeen point zero seven billion", spelled=True)
    assert (number.value, number.decimals) == (17.07e9, 2)


@given(st.integers(-(10**12), 10**12), st.sampled_from([",.", ".,", " ,", "'."]))
def test_any_amount_survives_any_way_of_writing_it(cents, marks):
    digits = f"{abs(cents) / 100:,.2f}".translate(str.maketrans(",.", marks))
    assert parse_number(f"({digits})" if cents < 0 else digits).value == cents / 100


@given(st.text("0123456789 ,.$()%-mxe+k'", max_size=30))
def test_spans_are_in_order_and_hold_what_was_printed(text):
    parse_number(text)
    numbers = find_numbers(text)
    assert all(text[slice(*number.span)] == number.printed for number in numbers)
    assert [n.span for n in numbers] == sorted(n.span for n in numbers)


@pytest.mark.parametrize("text", ["$1,250,\ufffd00", "1,2\ufffd4", "$\ufffd5 million", "1.5\ufffd"])
def test_a_number_with_an_unreadable_character_is_no_number(text):
    assert [number.printed for number in find_numbers(f"{text} and 12%")] == ["12%"]


@pytest.mark.parametrize(
    ("text", "value"),
    [
        ("up twenty-five percent", 0.25),
        ("up thirty percent", 0.3),
        ("one hundred and fifty basis points", 0.015),
    ],
)
def test_a_number_of_several_words_is_read_whole(text, value):
    assert [number.value for number in find_numbers(text, spelled=True)] == [value]
