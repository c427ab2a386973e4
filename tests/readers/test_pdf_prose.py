import pytest
from pdfmaker import Put, make_pdf, prose

from tieout.readers.pdf import read_pdf
from tieout.readers.pdf.ligatures import plain

OPENING = (
    "Harbor Mills sold more flour than in any year before, and its sales rose to",
    "$410 million as the second mill came into use.",
)


def texts(*pages):
    return [block.text for block in read_pdf(make_pdf(*pages), "a.pdf")]


def test_lines_rejoin_into_paragraphs_under_their_heading():
    page = [
        Put("Results", 60, 80, bold=True),
        *prose(60, 100, *OPENING),
        Put("Costs fell.", 60, 136),
    ]
    blocks = read_pdf(make_pdf(page), "a.pdf")
    assert [(block.text, block.heading, block.page) for block in blocks] == [
        ("Results", True, 1),
        (" ".join(OPENING), False, 1),
        ("Costs fell.", False, 1),
    ]


def test_a_speakers_name_stays_on_a_line_of_its_own():
    assert texts(prose(60, 100, "Ada Quill, CFO", *OPENING)) == [
        "Ada Quill, CFO",
        " ".join(OPENING),
    ]


def test_a_word_split_at_its_hyphen_is_rejoined():
    page = prose(
        60, 100, "The company repaid all of its remaining long-", "term debt in the spring."
    )
    assert texts(page) == ["The company repaid all of its remaining long-term debt in the spring."]


def test_two_columns_are_read_one_after_the_other():
    left = [
        "Flour sales rose in every region that",
        "the company serves, and most of all",
        "in the north, where prices held up.",
    ]
    right = [
        "Costs fell because the price of wheat",
        "was lower than in the year before, and",
        "because the new mill uses less power.",
    ]
    line_by_line = [
        put
        for pair in zip(prose(60, 100, *left), prose(320, 100, *right), strict=True)
        for put in pair
    ]
    assert texts(line_by_line) == [" ".join(left), " ".join(right)]


def test_a_sentence_over_two_pages_goes_to_the_page_of_its_figure():
    blocks = read_pdf(make_pdf([Put(OPENING[0], 60, 700)], [Put(OPENING[1], 60, 60)]), "a.pdf")
    assert [(block.text, block.page) for block in blocks] == [(" ".join(OPENING), 2)]


def test_a_running_head_is_kept_once_and_footers_never():
    bodies = ["Mills were busy.", "Ships were late.", "Wheat was cheap.", "Bread sold well."]
    pages = [
        [
            Put("Harbor Mills", 60, 40),
            Put(body, 60, 100),
            Put(f"{body[:5]} report | {11 + index}", 60, 760),
        ]
        for index, body in enumerate(bodies)
    ]
    assert texts(*pages) == ["Harbor Mills", *bodies]


def test_a_scale_at_the_head_of_every_page_is_kept_each_time():
    pages = [[Put("(in thousands)", 60, 40), Put(f"Note {name}.", 60, 100)] for name in "ABCD"]
    assert texts(*pages).count("(in thousands)") == 4


def test_ligatures_are_spelt_out():
    assert texts([Put("Gross pro\x01t and cash \x02ow", 60, 100)]) == ["Gross profit and cash flow"]


@pytest.mark.parametrize(
    "word",
    [
        "profit",
        "financial",
        "benefit",
        "deficit",
        "flow",
        "reflect",
        "inflation",
        "effective",
        "offset",
        "office",
        "affiliates",
        "difficult",
    ],
)
def test_a_ligature_that_its_font_does_not_name_is_told_from_its_word(word):
    ligature = next(letters for letters in ("ffi", "ff", "fi", "fl") if letters in word)
    assert plain(word.replace(ligature, "\ufffd")) == word


class Ligature(Put):
    """As a browser prints one: a single glyph, marked with the letters that it stands for."""

    def operators(self):
        return f"/Span <</ActualText (fi)>> BDC {super().operators()} EMC"


def test_a_browsers_ligature_stays_in_its_word():
    page = [
        Put("Cash from", 116, 100, "right"),
        Ligature("h", 119, 100),
        Put("nancing", 124.6, 100),
    ]
    assert texts(page) == ["Cash from financing"]


def test_an_unknown_sign_before_a_figure_is_not_dropped():
    assert plain("\ue02d40") == "\ufffd40"


def test_a_footnote_mark_in_prose_does_not_lengthen_a_number():
    page = [
        Put("Earnings per share were $1.25", 200, 100, "right"),
        Put("3", 200, 96, size=6),
        Put("for the year.", 207, 100),
    ]
    assert texts(page) == ["Earnings per share were $1.25 for the year."]


def test_a_word_broken_only_to_fit_the_line_loses_its_hyphen():
    page = prose(
        60, 100, "Operations grew, and the cash from those opera-", "tions paid for the mill."
    )
    assert texts(page) == ["Operations grew, and the cash from those operations paid for the mill."]


def test_columns_with_a_narrow_gutter_stay_apart():
    left, right = (
        ["the sales of the mill rose again"] * 4,
        ["and the costs of the mill fell back"] * 4,
    )
    page = [Put(line, 295, 100 + 12 * index, "right") for index, line in enumerate(left)]
    assert texts([*page, *prose(305, 100, *right)]) == [" ".join(left + right)]
