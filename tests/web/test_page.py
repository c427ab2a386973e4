"""The page in real Chromium, against `tieout serve`."""

import shutil
import subprocess
from pathlib import Path

import pytest
from fronts import ANNUAL, CALL, TIEOUT, formulas, sheet
from pdfmaker import WIDTH, make_pdf, prose, row

pytest.importorskip("fastapi", reason="needs the extra `web`")
playwright = pytest.importorskip("playwright.sync_api", reason="needs the extra `dev`")
expect = playwright.expect

CHROMIUM = next(filter(None, map(shutil.which, ("chromium", "chromium-browser"))), None)
PATIENCE_MILLISECONDS = 45_000
pytestmark = pytest.mark.skipif(not CHROMIUM, reason="needs chromium on the PATH")


@pytest.fixture(scope="module")
def address():
    with subprocess.Popen([*TIEOUT, "serve", "--port", "0"], stdout=subprocess.PIPE) as server:
        yield server.stdout.readline().decode().strip()
        server.terminate()


@pytest.fixture(scope="module")
def tab():
    expect.set_options(timeout=PATIENCE_MILLISECONDS)
    with playwright.sync_playwright() as driver:
        tab = driver.chromium.launch(executable_path=CHROMIUM).new_page()
        tab.set_default_timeout(PATIENCE_MILLISECONDS)
        yield tab


@pytest.fixture
def page(tab, address):
    """An empty desk. Afterwards: no script failed, and nothing was asked of another address."""
    for file in tab.request.get(f"{address}api/files").json()["files"]:
        tab.request.delete(f"{address}api/files/{file['id']}")
    failures, requests = [], []
    tab.on("pageerror", lambda error: failures.append(error))
    tab.on("request", lambda request: requests.append(request.url))
    tab.goto(address)
    yield tab
    assert failures == []
    assert all(url.startswith((address, "blob:")) for url in requests)


def upload(page, name, content, kind="report"):
    with page.expect_file_chooser() as chooser:
        page.locator(f"nav [data-open={kind}]").click()
    chooser.value.set_files({"name": name, "mimeType": "text/plain", "buffer": content})


def ask(page, question):
    expect(page.get_by_label("Question", exact=True)).to_be_focused()
    page.keyboard.insert_text(question)
    page.keyboard.press("Enter")
    return page.locator("article", has=page.get_by_role("heading", name=question, exact=True))


def test_upload_ask_follow_up_click_an_operand_and_export(page):
    upload(page, ANNUAL.name, ANNUAL.read_bytes())
    growth = ask(page, "Services revenue growth in 2024?")
    expect(growth.locator(".result")).to_contain_text("19.8%(94,200 − 78,650) ÷ 78,650")
    expect(ask(page, "Services revenue in 2024?").locator(".value")).to_contain_text("94,200")
    expect(ask(page, "and in 2023?").locator(".value")).to_contain_text("78,650")
    growth.locator(".fact").first.click()
    expect(page.locator("td [aria-current]")).to_have_text("94,200")
    page.reload()
    with page.expect_download() as download:
        page.get_by_role("button", name="Export to Excel").click()
    content = Path(download.value.path()).read_bytes()
    assert [line["Answer"] for line in sheet(content, "Answers")][1:] == [94_200_000, 78_650_000]
    assert len(formulas(content)) == 3


def test_an_operand_is_swapped_by_keyboard_alone(page):
    upload(page, ANNUAL.name, ANNUAL.read_bytes())
    answer = ask(page, "Services revenue growth in 2024?")
    answer.get_by_role("button", name="Swap 94,200").press("Enter")
    page.keyboard.insert_text("412,600")
    expect(page.locator(".results .fact").first).to_contain_text("412,600")
    page.keyboard.press("ArrowDown")
    page.keyboard.press("Enter")
    expect(answer.locator(".value")).to_have_text(f"{412_600 / 78_650 - 1:.1%}")
    answer.get_by_role("button", name="Undo swaps").press("Enter")
    expect(answer.locator(".value")).to_have_text("19.8%")
    page.locator("td [aria-current]", has_text="94,200").press("ArrowRight")
    expect(page.locator(":focus")).to_have_text("78,650")
    page.keyboard.press("/")
    expect(page.get_by_label("Question", exact=True)).to_be_focused()


def test_a_pdfs_figure_is_boxed_on_the_picture_of_its_page(page):
    heading = prose(60, 60, "Statements of Operations", "(in thousands)")
    lines = [("", "2024", "2023"), ("Revenue", "$9,120", "$8,300"), ("Costs", "5,100", "4,900")]
    table = [put for at, line in enumerate(lines) for put in row(110 + 14 * at, *line)]
    upload(page, "statement.pdf", make_pdf([*heading, *table]))
    box, picture = page.locator(".box[aria-current]"), page.get_by_alt_text("Page 1")
    expect(box).to_have_attribute("aria-label", "Revenue: $9,120")
    expect(picture).to_have_js_property("naturalHeight", 1600)
    mark, paper = box.bounding_box(), picture.bounding_box()
    right = (mark["x"] + mark["width"] - paper["x"]) / paper["width"]
    assert right == pytest.approx(330 / WIDTH, abs=0.015)


def test_a_call_shows_its_arguments_and_verdicts(page):
    upload(page, ANNUAL.name, ANNUAL.read_bytes())
    expect(page.locator("table")).to_be_visible()
    upload(page, CALL.name, CALL.read_bytes(), "call")
    expect(page.locator(".argument li").first).to_be_visible()
    page.get_by_role("button", name="Check", exact=True).click()
    page.locator(".stated.agrees", has_text="$1.66").click()
    expect(page.locator(".evidence td [aria-current]")).to_contain_text("1.66")


def test_a_reports_markup_is_shown_as_text_and_never_runs(page):
    markup = "<img src=x onerror=document.title=1>"
    label = markup.replace("<", "&lt;")
    report = ANNUAL.read_text().replace(">Services<", f">Services {label}<")
    upload(page, f"{markup}.html", f"{report}<script>document.title=1</script>".encode())
    expect(page.locator("table")).to_contain_text(markup)
    expect(ask(page, markup)).to_be_visible()
    expect(page.locator("main img, main script")).to_have_count(0)
    assert page.title().endswith("tieout")


def test_a_file_that_cannot_be_read_gives_a_plain_message(page):
    upload(page, "note.rtf", b"{\\rtf1 Sales}")
    expect(page.get_by_role("alert")).to_contain_text("note.rtf is rich text. Save it")
