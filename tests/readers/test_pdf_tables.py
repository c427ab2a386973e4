from itertools import accumulate, pairwise

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from pdfmaker import HEIGHT, Put, make_pdf, prose, row

from tieout.readers import read_bytes
from tieout.readers.blocks import Grid, Text
from tieout.readers.pdf import read_pdf

YEARS = row(112, "", "2024", "2023")
SALES = [*YEARS, *row(126, "Sales", "1,250", "1,100"), *row(140, "Costs", "(700)", "(650)")]


def grids(*pages, **options):
    return [b for b in read_pdf(make_pdf(*pages, **options), "a.pdf") if isinstance(b, Grid)]


def table(*pages, **options):
    """The only table, with each cell written into every column that it spans."""
    (grid,) = grids(*pages, **options)
    width = max(cell.column + cell.span for cells in grid.rows for cell in cells)
    rows = []
    for cells in filter(None, grid.rows):
        rows.append([""] * width)
        for cell in cells:
            rows[-1][cell.column : cell.column + cell.span] = [cell.text] * cell.span
    return rows


def test_a_table_needs_no_rules():
    assert table(SALES) == [
        ["", "2024", "2023"],
        ["Sales", "1,250", "1,100"],
        ["Costs", "(700)", "(650)"],
    ]


def test_a_centred_head_spans_the_columns_beneath_it():
    heads = [Put("Three months", 353, 98, "centre"), Put("Six months", 493, 98, "centre")]
    years = row(112, "", "2024", "2023", "2024", "2023")
    rows = table([*heads, *years, *row(126, "Sales", "5", "4", "9", "8")])
    assert rows[0] == ["", "Three months", "Three months", "Six months", "Six months"]
    assert rows[2] == ["Sales", "5", "4", "9", "8"]


def test_a_short_head_over_the_middle_of_three_years_spans_all_three():
    years = row(112, "", "2024", "2023", "2022")
    page = [Put("June 30,", 389, 96, "centre"), *years, *row(126, "Cash", "51", "42", "33")]
    assert table(page)[0] == ["", "June 30,", "June 30,", "June 30,"]


def test_heads_set_flush_left_span_their_repeating_columns():
    heads = [Put("Europe", 308, 98), Put("Asia", 448, 98)]
    years = row(112, "", "2024", "2023", "2024", "2023")
    rows = table([*heads, *years, *row(126, "Sales", "5", "4", "9", "8")])
    assert rows[0] == ["", "Europe", "Europe", "Asia", "Asia"]


def test_the_first_line_of_a_wrapped_head_keeps_to_its_column():
    page = [*row(100, "", "", "Accumulated"), *row(112, "", "Cost", "charges", "Net")]
    assert table([*page, *row(126, "Patents", "90", "(30)", "60")])[0] == [
        "",
        "",
        "Accumulated",
        "",
    ]


def test_a_wrapped_head_is_one_cell():
    heads = [
        *row(100, "", "Gross"),
        *row(111, "", "amount"),
        *row(100, "", "", "Fair"),
        *row(111, "", "", "value"),
    ]
    assert table([*heads, *row(126, "Bonds", "90", "88")])[0] == ["", "Gross amount", "Fair value"]


def test_the_title_and_its_scale_come_before_the_grid():
    title = [
        Put("Statements of Income", 230, 66, "centre", bold=True),
        Put("(in millions)", 230, 80, "centre"),
    ]
    first, second, grid = read_pdf(make_pdf([*title, *SALES]), "a.pdf")
    assert (first.text, first.heading, second.text) == (
        "Statements of Income",
        True,
        "(in millions)",
    )
    assert isinstance(grid, Grid)


def test_signs_set_apart_join_their_figure():
    loss = [
        Put("Loss per share", 60, 126),
        Put("$", 280, 126),
        Put("(0.09", 330, 126, "right"),
        Put(")", 336, 126),
    ]
    loss += [Put("$", 350, 126), Put("0.12", 400, 126, "right")]
    margin = [
        *row(140, "Margin", "4.1"),
        Put("%", 337, 140),
        *row(140, "", "", "5.2"),
        Put("%", 407, 140),
    ]
    assert table([*YEARS, *loss, *margin])[1:] == [
        ["Loss per share", "$(0.09)", "$0.12"],
        ["Margin", "4.1%", "5.2%"],
    ]


def test_an_empty_cell_does_not_shift_the_figures_after_it():
    assert table([*SALES, *row(154, "Disposals", "", "40")])[-1] == ["Disposals", "", "40"]


@pytest.mark.parametrize("leader", ["." * 60, " ." * 30])
def test_dot_leaders_are_not_part_of_the_label(leader):
    assert table([*YEARS, *row(126, "Sales" + leader, "12", "11")])[1] == ["Sales", "12", "11"]


@pytest.mark.parametrize("figures_at", [154, 160, 166])
def test_a_wrapped_label_is_whole_wherever_its_figures_stand(figures_at):
    label = prose(60, 154, "Purchases of property and", "Equipment")
    assert table([*SALES, *label, *row(figures_at, "", "(80)", "(75)")])[3:] == [
        ["Purchases of property and Equipment", "(80)", "(75)"]
    ]


def test_a_heading_that_fills_the_stub_is_not_joined_to_the_first_of_its_years():
    heading = row(154, "Depreciation and amortization of owned property")
    years = [*row(168, "2024", "30", "20"), *row(182, "2023", "28", "19")]
    assert [cells[0] for cells in table([*SALES, *heading, *years])[-2:]] == ["2024", "2023"]


def test_a_parent_heading_is_not_joined_to_its_first_row():
    page = [*SALES, *row(154, "Operating expenses"), *row(168, "Research", "30", "20", indent=9)]
    parent, child = (cells[0] for cells in grids(page)[0].rows[3:])
    assert (parent.text, child.text) == ("Operating expenses", "Research")
    assert child.indent - parent.indent == pytest.approx(9, abs=1)


def test_a_raised_footnote_mark_is_not_a_digit_of_the_figure():
    page = [
        *YEARS,
        *row(126, "Sales", "1,250"),
        Put("2", 330, 122, size=6),
        *row(126, "", "", "1,100"),
    ]
    assert table(page)[1] == ["Sales", "1,250", "1,100"]


def test_text_printed_over_a_figure_is_not_woven_into_it():
    page = [
        *SALES,
        *row(154, "Index"),
        Put("Level", 292, 152),
        *row(154, "", "20'410.88", "19'800.10"),
    ]
    figures = [cell for cells in table(page) for cell in cells if "'" in cell]
    assert figures == ["20'410.88", "19'800.10"]


def test_a_minus_sign_survives():
    assert table([*YEARS, *row(126, "Other", "-40", "–35")])[1] == ["Other", "-40", "–35"]


@pytest.mark.parametrize("shift", [0, 36])
def test_a_table_goes_on_over_the_page_under_the_same_heads(shift):
    first = [*SALES, Put("7", 306, 760)]
    second = [
        *row(60, "Profit", "550", "450", rights=(330 + shift, 400 + shift), indent=shift),
        Put("8", 306, 760),
    ]
    (grid,) = grids(first, second)
    assert [(c.text, c.column, c.page) for c in grid.rows[-1]] == [
        ("Profit", 0, 2),
        ("550", 1, 2),
        ("450", 2, 2),
    ]


def test_prose_between_two_tables_parts_them():
    sentence = "The table below shows what the company owed to its lenders at the end of each year:"
    debts = [*row(190, "", "2024", "2023"), *row(204, "Loans", "70", "90")]
    blocks = read_pdf(make_pdf([*SALES, Put(sentence, 60, 170), *debts]), "a.pdf")
    assert [type(block) for block in blocks] == [Grid, Text, Grid]


def test_a_table_beside_prose_keeps_to_its_column():
    words = prose(60, 112, *["the mills ran at full speed for most of the year"] * 4)
    beside = [
        put
        for index, cells in enumerate(
            [("", "2024", "2023"), ("Flour", "61", "52"), ("Bran", "14", "13"), ("Oats", "9", "8")]
        )
        for put in row(112 + 12 * index, *cells, rights=(470, 540), indent=270)
    ]
    assert table([*words, *beside])[:2] == [["", "2024", "2023"], ["Flour", "61", "52"]]


@pytest.mark.parametrize("rotate", [0, 90, 180, 270])
@pytest.mark.parametrize("sideways", [False, True])
def test_a_turned_page_reads_like_an_upright_one(rotate, sideways):
    assert table(SALES, rotate=rotate, sideways=sideways) == table(SALES)


def test_a_box_is_where_a_viewer_shows_the_figure():
    def box(**options):
        return grids(SALES, **options)[0].rows[1][1].box

    left, top, right, bottom = box()
    assert right == pytest.approx(330, abs=1)
    assert left < right and top < 126 < bottom
    assert box(sideways=True, rotate=90) == pytest.approx(box(), abs=0.1)
    assert box(rotate=90) == pytest.approx((HEIGHT - bottom, left, HEIGHT - top, right), abs=0.1)


AMOUNTS = st.integers(-999_999, 999_999).map(lambda n: f"{n:,}" if n >= 0 else f"({-n:,})")


@settings(max_examples=40)
@given(st.lists(st.tuples(AMOUNTS, AMOUNTS, AMOUNTS), min_size=1, max_size=6), st.randoms())
def test_every_figure_lands_in_its_cell_in_whatever_order_the_page_is_drawn(body, random):
    page = row(112, "", "2024", "2023", "2022")
    for index, cells in enumerate(body):
        page += row(126 + 14 * index, f"Plant {'ABCDEF'[index]}", *cells)
    random.shuffle(page)
    assert [tuple(cells[1:]) for cells in table(page)[1:]] == body


def test_a_label_goes_on_after_its_footnote_mark():
    label = [
        Put("Adjusted", 100, 126, "right"),
        Put("(3)", 100, 122, size=6),
        Put("income", 110, 126),
    ]
    assert table([*YEARS, *label, *row(126, "", "38", "35")])[1] == ["Adjusted income", "38", "35"]


def test_figures_drawn_a_digit_at_a_time_are_whole():
    digits = [Put(digit, 313 + 5.56 * index, 126) for index, digit in enumerate("361")]
    page = [*digits[:1], *YEARS, digits[2], *row(126, "Proceeds", "", "98"), digits[1]]
    assert table(page)[1] == ["Proceeds", "361", "98"]


def test_a_long_heading_across_the_columns_does_not_end_the_table():
    heading = "EARNINGS PER SHARE ATTRIBUTABLE TO THE OWNERS OF THE PARENT COMPANY"
    rows = table([*SALES, *row(158, heading), *row(172, "Basic", "0.48", "0.17")])
    assert rows[-2:] == [[heading, "", ""], ["Basic", "0.48", "0.17"]]


def test_a_table_keeps_its_indents_when_the_margin_moves():
    second = row(60, "Profit", "550", "450", rights=(366, 436), indent=36)
    first, _, last = (cells[0].indent for cells in grids(SALES, second)[0].rows[1:])
    assert last == pytest.approx(first, abs=4)


PIECES = [
    "Sales",
    "of the year",
    "Total:",
    "2024",
    "$",
    "(",
    ")",
    "%",
    "12",
    "(3)",
    "1,250",
    "—",
    "(in millions)",
    "•",
    "long-",
]
SCATTERED = st.builds(
    Put,
    st.sampled_from(PIECES),
    st.integers(2, 18).map((30).__mul__),
    st.integers(10, 22).map((6).__mul__),
    size=st.sampled_from([6, 10, 10]),
)


@settings(max_examples=150)
@given(st.lists(st.lists(SCATTERED, min_size=1, max_size=25), min_size=1, max_size=2))
def test_any_scatter_of_text_gives_cells_in_order_that_do_not_overlap(pages):
    for grid in grids(*[[Put("Harbor Mills", 60, 30), *page] for page in pages]):
        for cells in grid.rows:
            assert all(cell.text and cell.span > 0 for cell in cells)
            assert all(a.column + a.span <= b.column for a, b in pairwise(cells))


@pytest.mark.parametrize("offset", range(-9, 30, 3))
def test_a_figure_woven_with_a_word_is_read_whole_or_not_at_all(offset):
    def glyphs(text, x, y):
        lefts = accumulate(
            ({"'": 1.9, ".": 2.8, "l": 2.2, "v": 5}.get(c, 5.56) for c in text), initial=x
        )
        return [Put(character, left, y) for character, left in zip(text, lefts, strict=False)]

    page = [
        *SALES,
        *row(154, "Index"),
        *glyphs("Level", 286 + offset, 153),
        *glyphs("20'410.88", 286, 154),
    ]
    facts = read_bytes(make_pdf([*page, *row(154, "", "", "19'800.10")]), "a.pdf").facts
    assert {abs(fact.value) for fact in facts} - {20410.88} == {1250, 1100, 700, 650, 19800.1}


def test_an_introducing_sentence_with_uneven_spaces_is_not_cut_into_heads():
    pieces = [
        Put("The Following Table Shows Our Sales", 72, 98),
        Put("by each of", 318, 98, "right"),
        Put("the markets served:", 420, 98, "right"),
    ]
    assert table([*pieces, *SALES])[0] == ["", "2024", "2023"]
