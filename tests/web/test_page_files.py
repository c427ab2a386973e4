"""Opening, joining and closing files, and the pictures of PDFs, in real Chromium."""

import io
import random

import pytest
from pdfmaker import WIDTH

from tieout.readers.ocr.extra import model_path
from tieout.readers.pdf import render_page

from .page_user import EARLIER, NOTE, REPORT, SPOKEN, STRANGER, expect, statement_pdf


def test_the_empty_page_offers_the_example_company(user):
    page = user.start()
    user.button("Try the example company").click()
    expect(page.locator(".file")).to_contain_text(["Larkspur Instruments", "Call", "Draft"])
    user.go_to("larkspur-note.md")
    user.check()
    expect(page.locator(".stated.disagrees")).to_have_text(["$45.1 million"])


def test_an_address_without_the_token_shows_no_files(user):
    page = user.start(REPORT)
    bare = user.address.rsplit("/", 2)[0]
    other = page.context.browser.new_page()
    assert other.goto(f"{bare}/api/files").status == 403
    assert "Larkspur" not in other.content()
    other.close()


def test_a_companys_files_open_as_one_history_and_a_strangers_apart(user):
    page = user.start(REPORT)
    first = user.ask("Goodwill in 2024?")
    expect(first).to_be_visible()
    user.upload(STRANGER, EARLIER)
    expect(page.locator(".file")).to_contain_text(["2 files", "Quillon"])
    expect(user.ask("Total revenue in 2021?").locator(".value")).to_contain_text("301,500")
    expect(page.locator(".source header")).to_contain_text("larkspur-2022.csv")
    user.button("Files").click()
    user.button("Join").click()
    expect(user.alert).to_contain_text("different companies")
    user.button("Open on its own").first.click()
    expect(page.locator(".file")).to_have_count(3)
    page.locator(".file").first.click()
    expect(page.locator(".file").first).to_have_attribute("aria-current", "true")
    user.button("Questions").click()
    first.locator(".fact").click()
    expect(user.marked).to_have_text("48,500")


def test_a_double_click_closes_one_file_and_it_reopens_with_its_answers(user):
    page = user.start(REPORT, STRANGER, NOTE)
    answer = user.ask("Goodwill in 2024?")
    expect(answer).to_be_visible()
    page.locator(".close").first.hover()
    for count in (1, 2):
        page.mouse.down(click_count=count)
        page.mouse.up(click_count=count)
        expect(page.locator(".reopen")).to_have_count(1)
    page.reload()
    page.locator(".reopen", has_text="Larkspur").click()
    expect(answer.locator(".value")).to_contain_text("48,500")
    expect(page.locator(".file")).to_have_count(3)


def test_prose_is_switched_between_a_report_and_a_text_to_check(user):
    page = user.start(REPORT)
    user.upload(("note.txt", NOTE[1]))
    user.button("Check its figures").click()
    user.check()
    expect(page.locator(".stated.agrees")).to_have_count(2)
    user.button("Read as a report").click()
    expect(page.get_by_label("Question", exact=True)).to_be_visible()


def test_a_call_without_speaker_names_opens_as_a_call(user):
    lines = SPOKEN[1].decode().splitlines()[3:]
    unnamed = " ".join(line.rpartition(": ")[2] for line in lines)
    unnamed += " Sales rose, 5%, as we said they would, in every one of the regions we serve." * 15
    page = user.start()
    user.upload(("heard.txt", unnamed.encode()), by="Open files")
    expect(page.locator(".file")).to_contain_text("Call")


def test_a_recording_gets_a_plain_message_and_holds_up_no_other_file(user):
    page = user.start()
    user.upload(("call.mp3", b"ID3\4\0\0" + random.Random(0).randbytes(4000)), STRANGER)
    expect(user.alert).to_contain_text("call.mp3 is a recording. Give its transcript")
    expect(page.locator(".file")).to_contain_text("Quillon")


def test_one_of_a_thing_is_singular(user):
    page = user.start(("one.csv", b"Item,2024\nRevenue,5120"))
    assert page.locator(".file").inner_text().endswith("1 figure")


@pytest.mark.parametrize("width", [390, 900])
def test_a_narrow_screen_keeps_file_names_and_shows_the_source_on_request(user, width):
    user.page.set_viewport_size({"width": width, "height": 800})
    page = user.start(REPORT, STRANGER, NOTE, ("again.md", NOTE[1] + b" "))
    for name in page.locator(".file span:first-child").all():
        assert name.evaluate("name => name.scrollWidth <= name.clientWidth")
    user.ask("Goodwill in 2024?").locator(".fact").click()
    expect(user.marked).to_be_in_viewport()
    assert page.evaluate("document.documentElement.scrollWidth") == width


def test_a_pdfs_figures_are_boxed_in_tables_and_prose_and_zoom_keeps_the_labels(user):
    page = user.start(("statement.pdf", statement_pdf()))
    picture = page.get_by_alt_text("Page 1")
    expect(user.marked).to_have_attribute("aria-label", "Revenue: $9,120")
    expect(picture).to_have_js_property("naturalHeight", 1600)
    mark, paper = user.marked.bounding_box(), picture.bounding_box()
    right = (mark["x"] + mark["width"] - paper["x"]) / paper["width"]
    assert right == pytest.approx(330 / WIDTH, abs=0.015)
    user.button("Zoom").click()
    page.get_by_label("Revenue: $8,300", exact=True).click()
    expect(page.locator(".row-label span").first).to_have_text("Revenue")
    expect(page.locator(".row-label span").first).to_be_in_viewport(ratio=0.9)
    user.button("Fit").click()
    user.find("backlog").press("Enter")
    expect(page.locator(".details")).to_contain_text("7,400,000")
    mark = user.marked.bounding_box()
    assert mark["width"] < paper["width"] / 8
    assert mark["height"] < paper["height"] / 40


@pytest.mark.skipif(not model_path(), reason="needs the extra `ocr`")
def test_a_pdf_of_pictures_alone_is_read_and_says_so(user):
    from PIL import Image

    scan = io.BytesIO()
    picture = Image.open(io.BytesIO(render_page(statement_pdf(), 1))).convert("L")
    picture.save(scan, "PDF", resolution=1600 / 11, quality=95)
    page = user.start()
    user.upload(("scan.pdf", scan.getvalue()))
    answer = user.ask("Gross profit in 2024?")
    expect(answer.locator(".value")).to_contain_text("4,020")
    expect(answer.locator(".fact")).to_contain_text("OCR")
    expect(user.marked).to_have_attribute("aria-label", "Gross profit: 4,020")
    expect(page.get_by_alt_text("Page 1")).to_have_js_property("naturalHeight", 1600)
