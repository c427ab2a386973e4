import io

import numpy as np
import pytest
from pdfmaker import Picture, Put, make_pdf, row

import tieout
from tieout.errors import InputError
from tieout.export.citations import place_of
from tieout.readers import read_bytes
from tieout.readers.ocr.extra import model_path
from tieout.readers.pdf.render import grey_page

if not model_path():
    pytest.skip("needs the extra `ocr`", allow_module_level=True)

from PIL import Image, ImageOps

PAGE = [
    Put("Statements of Income", 60, 100, bold=True),
    Put("(In millions)", 60, 114),
    *row(134, "", "2024", "2023"),
    *row(150, "Net sales", "$4,812", "$4,377"),
    *row(164, "Cost of sales", "(2,905)", "(2,716)"),
    *row(178, "Impairment", "—", "-38"),
    *row(192, "Gross profit", "1,907", "1,623"),
]
PRINTED = read_bytes(make_pdf(PAGE), "a.pdf")
PICTURE = Image.fromarray(grey_page(make_pdf(PAGE), 1, 2200)[0])


def saved(picture, kind, **options):
    file = io.BytesIO()
    picture.save(file, kind, **options)
    return file.getvalue()


def figures(report):
    return [(f.label, f.value, f.period, f.doubt) for f in report.facts]


def test_a_skewed_scan_gives_the_facts_of_the_printed_page_each_marked_and_in_its_place():
    skewed = PICTURE.rotate(1.5, Image.Resampling.BICUBIC, fillcolor=255, center=(850, 450))
    report = read_bytes(saved(skewed, "PDF", resolution=200), "a.pdf")
    assert figures(report) == figures(PRINTED)
    sales = report.facts[0]
    assert sales.to_dict()["recognised"] and place_of(sales) == "page 1, table 0, OCR"
    assert sales.location.box == pytest.approx(PRINTED.facts[0].location.box, abs=4)
    assert "recognised" not in PRINTED.facts[0].to_dict()


def test_a_tiff_may_have_blank_pages_and_sideways_ones():
    sideways = PICTURE.transpose(Image.Transpose.ROTATE_90)
    blank = Image.new("L", (200, 300), 255)
    report = read_bytes(saved(blank, "TIFF", save_all=True, append_images=[sideways]), "a.tif")
    assert figures(report) == figures(PRINTED)
    assert {fact.location.page for fact in report.facts} == {2}


def test_white_heads_on_a_dark_band_date_their_columns():
    picture, band = PICTURE.copy(), (150, 338, 1150, 384)
    picture.paste(ImageOps.invert(picture.crop(band)), band)
    assert figures(read_bytes(saved(picture, "PNG"), "a.png")) == figures(PRINTED)


def test_only_the_garbled_page_of_a_file_is_recognised(monkeypatch):
    monkeypatch.setattr(
        "tieout.readers.pdf.page_blocks.grey_page",
        lambda data, page, size: grey_page(make_pdf(PAGE), 1, size),
    )
    garbled = [Put("\x03\x04\x05 \x06\x07\x08", 60, 100)]
    report = read_bytes(make_pdf([Put("We sold $75 of seed.", 60, 300)], garbled), "a.pdf")
    assert {(f.location.page, f.recognised) for f in report.facts} == {(1, False), (2, True)}


def test_among_pages_of_text_a_statement_is_recognised_and_a_photograph_is_not(monkeypatch):
    photograph = make_pdf([Picture()])
    asked = []

    def picture_of(data, page, size):
        asked.append((page, size))
        return grey_page(photograph if page == 1 else make_pdf(PAGE), 1, size)

    monkeypatch.setattr("tieout.readers.pdf.page_blocks.grey_page", picture_of)
    text = [[Put(f"We sold seed {'a' * n} all year.", 60, 300)] for n in range(20)]
    report = read_bytes(make_pdf([Picture()], *text, [Picture()]), "a.pdf")
    assert figures(report) == figures(PRINTED)
    assert [page for page, size in asked if size > 2000] == [22]


@pytest.mark.parametrize("grain", [0.8, 1.5])
def test_the_texture_of_a_photograph_is_not_small_print(grain):
    import cv2

    from tieout.readers.ocr.small_print import has_small_print

    noise = cv2.GaussianBlur(np.random.default_rng(0).normal(size=(1100, 850)), (0, 0), grain)
    assert not has_small_print((150 + 15 * noise / noise.std()).astype(np.uint8), 0)


def test_a_lone_page_of_print_that_cannot_be_recognised_is_named(monkeypatch, caplog):
    monkeypatch.setattr(
        "tieout.readers.pdf.page_blocks.grey_page",
        lambda data, page, size: grey_page(make_pdf(PAGE), 1, size),
    )
    monkeypatch.setattr("tieout.readers.ocr.scanned_pages.recognise", lambda *picture: None)
    text = [[Put(f"We sold {n} bags of {'a' * n} seed.", 60, 300 + n)] for n in range(20)]
    read_bytes(make_pdf(*text, [Picture()]), "a.pdf")
    assert "no legible print on page 21" in caplog.text


def test_a_blotted_figure_is_not_given_as_an_answer():
    picture = PICTURE.copy()
    picture.paste(0, (868, 437, 892, 458))
    report = tieout.Document(read_bytes(saved(picture, "PNG"), "a.png")).report
    sound = {fact.value for fact in report.facts if not fact.doubt}
    assert sound < {fact.value for fact in PRINTED.facts}


@pytest.mark.parametrize(
    ("data", "message"),
    [
        pytest.param(make_pdf([Picture()]), "shows no legible print", id="no print"),
        pytest.param(make_pdf(*[[Picture()]] * 601), "600 scanned pages", id="too long"),
        pytest.param(saved(Image.new("1", (9000, 9000)), "PNG"), "million pixels", id="too large"),
        pytest.param(saved(PICTURE, "PNG")[:5000], "cut short", id="cut short"),
    ],
)
def test_an_unusable_scan_is_refused_with_its_cause(data, message):
    with pytest.raises(InputError, match=message):
        read_bytes(data, "a")


def test_a_bracket_that_closes_later_in_a_sentence_raises_no_doubt():
    page = make_pdf([Put("Net sales rose 7% (13% in constant currencies).", 60, 100)])
    report = read_bytes(saved(Image.fromarray(grey_page(page, 1, 2200)[0]), "JPEG"), "a.jpg")
    assert [(fact.value, fact.doubt) for fact in report.facts] == [(0.07, None), (0.13, None)]
