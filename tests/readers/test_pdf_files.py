import io
from concurrent.futures import ThreadPoolExecutor

import pytest
from pdfmaker import HEIGHT, WIDTH, Picture, Put, make_pdf

from tieout.errors import InputError
from tieout.readers.limits import MAX_PAGES
from tieout.readers.pdf import page_size, read_pdf, render_page

PAGE = [Put("Harbor Mills sold flour.", 60, 100)]
GARBLED = [Put("\x03\x04\x05 \x06\x07\x08 12 \x03\x04\x05\x06", 60, 100)]
JUMBLED = [Put('!"#$% &"\'( 12 )*+,#! -.&/ 0!"#1 +&*#"2', 60, 100 + 12 * line) for line in range(5)]
HASH = f"<{'ab' * 32}>"
LOCK = f"/Encrypt << /Filter /Standard /V 1 /R 2 /P -4 /O {HASH} /U {HASH} >> /ID [<01> <01>]"

pytestmark = pytest.mark.usefixtures("without_ocr")


@pytest.mark.parametrize(
    ("data", "message"),
    [
        pytest.param(make_pdf([Picture()]), "no text layer.*the extra `ocr`", id="scan"),
        pytest.param(make_pdf([Picture(), *PAGE]), "no text layer", id="stamped scan"),
        pytest.param(make_pdf(JUMBLED), "garbled text layer", id="jumbled"),
        pytest.param(make_pdf(GARBLED), "garbled text layer.*`ocr`", id="garbled"),
        pytest.param(make_pdf(PAGE, trailer=LOCK), "encrypted. Save a copy", id="encrypted"),
        pytest.param(make_pdf(PAGE, PAGE)[:-200], "cut short", id="cut short"),
        pytest.param(b"%PDF-1.4\nnothing\n%%EOF", "damaged", id="damaged"),
        pytest.param(make_pdf(*[[]] * (MAX_PAGES + 1)), "the limit is 3,000", id="too long"),
    ],
)
def test_an_unreadable_file_is_refused_with_its_cause(data, message):
    with pytest.raises(InputError, match=f"a.pdf .*{message}"):
        read_pdf(data, "a.pdf")


def test_a_garbled_page_among_sound_ones_gives_no_text_and_a_warning(caplog):
    blocks = read_pdf(make_pdf(PAGE, GARBLED, [Put("Costs fell.", 60, 100)]), "a.pdf")
    assert [block.page for block in blocks] == [1, 3]
    assert "page 2" in caplog.text


@pytest.mark.parametrize(("place", "is_told"), [(0, False), (7, True)])
def test_a_lone_picture_is_named_in_a_warning_unless_it_is_the_cover(caplog, place, is_told):
    pages = [[Put(f"We sold seed {'a' * n} all year.", 60, 300)] for n in range(20)]
    pages.insert(place, [Picture()])
    read_pdf(make_pdf(*pages), "a.pdf")
    assert (f"no text layer on page {place + 1}" in caplog.text) == is_told


def test_threads_can_read_at_once():
    data = make_pdf(PAGE)
    with ThreadPoolExecutor(4) as pool:
        results = list(pool.map(read_pdf, [data] * 16, ["a.pdf"] * 16))
    assert results == [read_pdf(data, "a.pdf")] * 16


def test_a_page_renders_as_a_png_of_its_own_shape():
    images = pytest.importorskip("PIL.Image", reason="needs the extra `web`")
    picture = images.open(io.BytesIO(render_page(make_pdf(PAGE), 1)), formats=["PNG"])
    assert picture.width / picture.height == pytest.approx(WIDTH / HEIGHT, abs=0.01)
    assert len(picture.getcolors()) > 2


def test_the_size_of_a_turned_page_is_as_shown():
    assert page_size(make_pdf(PAGE, rotate=90), 1) == (HEIGHT, WIDTH)


@pytest.mark.parametrize("page", [0, 2])
def test_a_page_that_is_not_there_is_refused(page):
    with pytest.raises(InputError, match="from 1 to 1"):
        render_page(make_pdf(PAGE), page)
