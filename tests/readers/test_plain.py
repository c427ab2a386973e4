import pytest

from tieout.errors import InputError
from tieout.readers import read_bytes

TYPED = """\
     Net sales rose to $1.3 million in the second quarter of 1999.  Orders
were steady.

                          STATEMENTS OF OPERATIONS
                   (In thousands, except per share data)
<TABLE>
<CAPTION>
                                  Three Months Ended       Six Months Ended
                                       June 30,                June 30,
                                  ------------------      ------------------
                                    1999       1998         1999       1998
                                  -------    -------      -------    -------
<S>                               <C>        <C>          <C>        <C>
Net sales ......................  $ 1,250    $ 1,100      $ 2,400    $ 2,150
Selling, general and
  administrative ...............      410        395          800        770
Other expense ..................      (12)                    (20)        (5)
                                  -------    -------      -------    -------
Net income per share ...........  $   .25    $   .21      $   .47    $   .40
                                  =======    =======      =======    =======
</TABLE>
"""
BARRED = """\
## Results (in millions)

| Item | FY24 | FY23 |
|:-----|-----:|-----:|
| **Revenue** | 1,250 | 1,100 |
| Royalties | | 40 |
"""


def facts(text):
    report = read_bytes(text.encode(), "larkspur.txt")
    return {(fact.label, report.calendar.name(fact.period)): fact.value for fact in report.facts}


def test_typed_heads_span_their_columns():
    found = facts(TYPED)
    assert found["Net sales", "H1 FY1998"] == 2_150_000
    assert found["Net income per share", "Q2 FY1999"] == 0.25


def test_a_wrapped_label_is_joined():
    assert facts(TYPED)["Selling, general and administrative", "Q2 FY1998"] == 395_000


def test_a_gap_in_a_typed_row_does_not_move_the_numbers_after_it():
    found = facts(TYPED)
    assert found["Other expense", "H1 FY1999"] == -20_000
    assert ("Other expense", "Q2 FY1998") not in found


def test_typed_prose_is_read_too():
    assert 1_300_000 in [fact.value for fact in read_bytes(TYPED.encode(), "a.txt").facts]


def test_a_table_ruled_with_pipes_keeps_its_columns():
    assert facts(BARRED) == {
        ("Revenue", "FY2024"): 1250e6,
        ("Revenue", "FY2023"): 1100e6,
        ("Royalties", "FY2023"): 40e6,
    }


def test_dates_and_amounts_parted_by_one_space_are_separate_columns():
    found = facts(
        "(in thousands)\n\n"
        "                    June 30, 2024 March 31, 2024\n"
        "Cash               $        1,250 $        1,100\n"
        "Inventory                     410            395\n"
    )
    assert found["Cash", "at 31 Mar 2024"] == 1_100_000
    assert found["Inventory", "at 30 Jun 2024"] == 410_000


def test_a_line_of_hundreds_of_columns_is_refused():
    with pytest.raises(InputError, match="Save the table as CSV"):
        facts("12   " * 300)


def test_the_comma_of_an_amount_after_words_does_not_make_a_csv():
    report = read_bytes(b"Revenue: $5,000\nDebt was 1,250,000 dollars.\n", "a.txt")
    assert [fact.value for fact in report.facts] == [5_000, 1_250_000]
