import pytest
from harbour import quarterly_report
from hypothesis import given, seed
from hypothesis import strategies as st

from tieout.checking.figure_clauses import read_clauses, stated_numbers
from tieout.checking.rounding import allowance
from tieout.checking.stated_figures import FigureReader


@pytest.fixture(scope="module")
def report():
    return quarterly_report()


def read(report, *sentences):
    reader = FigureReader(report, report.period)
    return [reader.read(sentence) for sentence in sentences][-1]


def periods(report, *sentences):
    return [report.calendar.name(each.period) for each in read(report, *sentences)]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Rope sales rose 5% to $90 million.", [("Rope sales", "rose"), ("Rope sales", "")]),
        ("About 55% of our rope is made in Spain.", [("Spain", "")]),
        ("In rope, Marine delivered sales of $9 million.", [("Marine sales", "")]),
        ("Rope was up 7% fueled by exports.", [("Rope", "up")]),
        ("Now to rope, which delivered $9 million.", [("to rope", "")]),
        ("Sales fell 8% on lower prices.", [("Sales", "fell")]),
        ("We grew backlog 10%.", [("backlog", "grew")]),
        (
            "Costs fell on an 11% decrease in fuel prices.",
            [("decrease in fuel prices", "decrease")],
        ),
        ("Europe grew 11% and Asia 18%.", [("Europe", "grew"), ("and Asia", "grew")]),
        ("We had $5 million in cash and debt was $3 million.", [("in cash", ""), ("and debt", "")]),
        ("Sales, which include rope, were $5 million.", [("Sales", "")]),
        ("Sales and profit rose 4% and 9%, respectively.", [("Sales", "rose"), ("profit", "rose")]),
    ],
)
def test_each_figure_has_its_subject_and_its_move(text, expected):
    assert [(each.subject, each.move) for each in read_clauses(text)] == expected


@pytest.mark.parametrize(
    ("text", "stated"),
    [
        ("Sales declined 16 percent.", -0.16),
        ("Margin was 40 basis points lower.", -0.004),
        ("We had a net loss of $3 million.", -3e6),
        ("Sales fell to $90 million.", 90e6),
    ],
)
def test_a_fall_or_a_loss_is_negative(report, text, stated):
    assert read(report, text)[0].stated == pytest.approx(stated)


def test_a_figure_that_is_compared_with_is_of_the_earlier_period(report):
    assert periods(report, "Sales were $9 million, up from $8 million a year ago.") == [
        "Q2 FY2024",
        "Q2 FY2023",
    ]
    assert (
        periods(report, "Sales rose sequentially from $8 million to $9 million.")[0] == "Q1 FY2024"
    )


def test_respectively_shares_out_periods_before_subjects(report):
    text = "Sales and marketing was $9 million and $8 million in 2023 and 2022, respectively."
    assert periods(report, text) == ["FY2023", "FY2022"]
    assert {each.words[0] for each in read(report, text)} == {"Sales and marketing"}


def test_a_period_and_a_segment_hold_for_the_sentences_that_follow(report):
    said = "Turning to the Marine segment.", "First half orders were strong.", "Sales rose 5%."
    assert periods(report, *said) == ["H1 FY2024"]
    assert read(report, *said)[0].query.segment == "the Marine segment"
    assert not read(report, *said[:2], "Moving on to the next page, sales rose 5%.")[
        0
    ].query.segment


def test_a_past_period_holds_under_its_heading_and_just_after_a_sentence_that_opens_with_it(report):
    later = ["It was a hard time."] * 3
    assert periods(report, "Q3 2023 review", *later, "Sales rose 5%.") == ["Q3 FY2023"]
    assert periods(report, "In 2023, costs rose 4%.", "Sales rose 5%.") == ["FY2023"]
    assert periods(report, "In 2023, costs rose 4%.", *later, "Sales rose 5%.") == ["Q2 FY2024"]


@pytest.mark.parametrize(
    ("text", "bases"),
    [
        ("We expect sales of $9 million to $10 million.", ["guidance", "guidance"]),
        ("Sales were $9 million, above the high end of our guidance.", [None]),
        ("GAAP EPS was $1.10 and non-GAAP EPS was $1.30, up 4%.", ["reported", *["adjusted"] * 2]),
    ],
)
def test_each_figure_has_its_own_basis(report, text, bases):
    assert [each.query.basis for each in read(report, text)] == bases


def test_a_slides_number_and_a_length_of_time_are_no_figures():
    assert not stated_numbers("On slide 7 we show the last 12 months.")


def test_the_coupon_that_names_a_bond_is_no_figure():
    said = "We repaid $300 million of the 2.5% senior notes due 2026."
    assert [each.printed for each in stated_numbers(said)] == ["$300 million"]


@pytest.mark.parametrize(
    ("text", "hedge", "within", "beyond"),
    [
        ("$1.9 billion", "", 1.86e9, 1.84e9),
        ("$300 million", "", 305e6, 310e6),
        ("$600 million", "about", 640e6, 660e6),
        ("200%", "over", 2.35, 1.95),
        ("$1 billion", "nearly", 0.9e9, 0.2e9),
        ("230 basis points", "", 0.0238, 0.0241),
    ],
)
def test_a_figure_allows_the_rounding_spoken(text, hedge, within, beyond):
    allowed = allowance(stated_numbers(text)[0], hedge)
    assert allowed.holds(within) and not allowed.holds(beyond)


PIECES = [
    *[
        "sales",
        "and",
        ",",
        "(",
        ")",
        "rose",
        "to",
        "from",
        "of",
        "4%",
        "12",
        "respectively",
        "Q2",
        "between",
        "higher",
        "-",
        ";",
    ]
]
PIECES += ["$5 million", "last year", "we expect", "per share", "excluding", "Turning to"]


@seed(1)
@given(st.lists(st.sampled_from(PIECES), max_size=16).map(" ".join))
def test_every_number_of_any_sentence_is_read_once(report, text):
    assert [each.number.span for each in read(report, text)] == [
        each.span for each in stated_numbers(text)
    ]


def test_what_a_sentence_opens_by_excluding_recasts_the_rest(report):
    charge, costs = read(report, "Excluding a charge of $2 million, we cut costs by $5 million.")
    assert "recast" in costs.cues - charge.cues


def test_a_sentence_with_no_subject_passes_over_an_aside(report):
    said = "Costs were $9 million.", "Excluding a $2 million charge, they fell.", "That is up 4%."
    assert [each.words[0] for each in read(report, *said)] == ["Costs"]


def test_growth_on_last_years_quarter_is_a_quarters(report):
    said = "For the first half, sales rose 9%.", "Rope grew 4% versus the prior year quarter."
    assert [each.period.months for each in read(report, *said)] == [3]
