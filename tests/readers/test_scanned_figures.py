import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

pytest.importorskip("cv2", reason="needs the extra `ocr`")

from tieout.readers.ocr.figure_proofs import is_well_formed, matches_ink
from tieout.readers.ocr.ink_runs import Glyph, Run
from tieout.readers.ocr.lost_commas import mend_commas
from tieout.readers.pdf.phrases import Phrase, is_figure

# Width, top and bottom, on a baseline at 30 with capitals of 20.
SHAPES = {",": (4, 27, 35), ".": (4, 26, 30), "-": (8, 21, 24), "(": (6, 9, 35), ")": (6, 9, 35)}


def reads_as(printed, read):
    shapes = [SHAPES.get(character, (13, 10, 30)) for character in printed]
    glyphs = tuple(Glyph(16 * at, t, 16 * at + w, b) for at, (w, t, b) in enumerate(shapes))
    return is_well_formed(read) and matches_ink(read, glyphs, Run(glyphs, 30, 20))


@settings(derandomize=True, max_examples=60)
@given(st.integers(10, 10**9), st.sampled_from(["{:,}", "({:,})", "-{:,}", "{:,}.25"]), st.data())
def test_a_figure_that_loses_any_character_no_longer_fits_its_ink(number, form, data):
    printed = form.format(number)
    lost = data.draw(st.integers(0, len(printed) - 1))
    assert reads_as(printed, printed)
    assert not reads_as(printed, printed[:lost] + printed[lost + 1 :])


@pytest.mark.parametrize(
    ("printed", "read"), [("1,234", "1.234"), ("1.234", "1,234"), ("(87)", "87"), ("(87)", "187)")]
)
def test_a_slip_that_changes_the_sign_or_the_scale_is_caught(printed, read):
    assert not reads_as(printed, read)


def page(*rows):
    return [
        Phrase(text, 100 * x, 12 * y, 100 * x + 50, 12 * y + 10, 10, 0, 0, figure=is_figure(text))
        for y, cells in enumerate(rows)
        for x, text in enumerate(cells)
    ]


def test_a_point_among_thousands_commas_is_a_comma():
    phrases = page(["Sales", "8.140", "8,803"], ["Costs", "5,002"], ["Profit", "3,138"])
    assert mend_commas(phrases) == []
    assert phrases[1].text == "8,140"


def test_three_decimals_are_in_doubt_unless_the_row_is_per_share():
    phrases = page(["Sales", "8.140"], ["Dividends per share", "1.025"])
    assert [figure for _, figure in mend_commas(phrases)] == ["8.140"]


def test_a_page_that_groups_thousands_by_points_throughout_is_believed():
    assert mend_commas(page(*[["Sales", f"8.1{n}0"] for n in range(10)])) == []
