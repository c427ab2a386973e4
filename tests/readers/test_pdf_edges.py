import pytest
from pdfmaker import HEIGHT, WIDTH, Put, make_pdf, row

from tieout.readers import read_bytes

EDGE = 580


class Clip:
    """Hides whatever is drawn after it, to the right of the edge."""

    def __init__(self, height=HEIGHT):
        self.height = height

    def operators(self):
        return f"0 {HEIGHT - self.height} {EDGE} {self.height} re W n"


def last_column(cells, right, *before, **page):
    """The printed figures of a table's last column, which ends at `right`."""
    rights = (330, 400, right)
    puts = [*before, Put("(in thousands)", 60, 80), *row(100, "", "2024", "2023", rights=rights)]
    for at, (label, cell) in enumerate(zip(("Flour sales", "Bread sales"), cells, strict=True)):
        puts += row(114 + 14 * at, label, "7,100,400", "6,900,300", cell, rights=rights)
    printed = [fact.printed for fact in read_bytes(make_pdf(puts, **page), "a.pdf").facts]
    assert printed.count("7,100,400") == printed.count("6,900,300") == 2
    return [text for text in printed if text not in ("7,100,400", "6,900,300")]


@pytest.mark.parametrize("page", [{}, {"sideways": True}], ids=["upright", "sideways"])
def test_figures_cut_by_the_print_margin_are_left_out_with_a_warning(caplog, page):
    assert last_column(("6,396", "1,7"), EDGE + 3, Clip(), **page) == []
    assert "cut off at the edge on page 1" in caplog.text


def test_figures_cut_by_the_edge_of_the_sheet_are_left_out():
    assert last_column(("6,396", "1,729"), WIDTH + 3) == []


def test_figures_cut_after_a_comma_are_left_out():
    assert last_column(("6,396,", "1,729,"), EDGE, Clip()) == []


@pytest.mark.parametrize(
    ("right", "clip"),
    [
        pytest.param(EDGE + 0.1, Clip(), id="flush with the margin"),
        pytest.param(EDGE + 20, Clip(), id="hidden, but whole in the file"),
        pytest.param(EDGE + 3, Clip(height=140), id="too wide for its cell"),
    ],
)
def test_whole_figures_at_an_edge_are_read(caplog, right, clip):
    assert last_column(("6,396", "1,729"), right, clip) == ["6,396", "1,729"]
    assert not caplog.text


def test_text_outside_the_crop_box_is_not_read():
    rows = [*row(100, "", "2024", "2023"), *row(115, "Sales", "640", "598", "", "777")]
    rows += [*row(130, "Costs", "75", "61", "", "888"), *row(700, "Draft", "999", "111")]
    report = read_bytes(make_pdf(rows, page="/CropBox [0 300 450 792]"), "a.pdf")
    assert [fact.printed for fact in report.facts] == ["640", "598", "75", "61"]
