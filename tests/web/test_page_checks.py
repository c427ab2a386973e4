"""Checking calls and drafts, in real Chromium."""

import io

import docx
from fronts import sheet

from .page_user import EARLIER, NOTE, REPORT, SPOKEN, STRANGER, expect

DRAFT = (
    "draft.md",
    b"""# Larkspur review

Total revenue was **$412.6 million** in 2024. Net income was $45.1 million in 2024.

| USD thousands | 2024 | 2021 |
|---|---|---|
| Total revenue | 412,600 | 301,500 |
| Gross profit | 181,550 | 121,300 |

Q: What of cash?
A: It grew.
""",
)


def test_a_call_shows_its_verdicts_guidance_and_arguments(user):
    page = user.start(SPOKEN, REPORT)
    user.check()
    page.locator(".stated.agrees", has_text="$1.66").click()
    expect(user.marked).to_contain_text("1.66")
    assert "agrees" in {line["Verdict"] for line in sheet(user.download("Excel"), "Answers")}
    user.button("Guidance").click()
    page.locator(".guided", has_text="USD 25 million").click()
    expect(page.locator(".transcript [aria-current]")).to_contain_text("We expect capital")
    user.button("Arguments").click()
    expect(page.locator(".argument li").first).to_be_visible()


def test_a_draft_is_marked_against_several_files_filtered_and_downloaded(user):
    page = user.start(DRAFT, REPORT, EARLIER)
    user.check()
    expect(page.locator(".transcript h2")).to_have_text("Larkspur review")
    expect(page.locator(".transcript p .agrees")).to_have_text("$412.6 million")
    expect(page.locator(".written .agrees")).to_contain_text(["412,600", "301,500"])
    rows = page.locator(".statement:visible")
    user.button("✕ Disagrees 1").click()
    expect(rows).to_contain_text(["$45.1 million"])
    expect(rows).to_have_count(1)
    page.locator(".written .stated", has_text="301,500").click()
    expect(user.marked).to_have_text("301500")
    assert "The report gives USD 41,570" in user.download("Marked-up copy").decode()


def test_a_word_draft_comes_back_with_comments(user):
    draft, content = docx.Document(), io.BytesIO()
    draft.add_paragraph(NOTE[1].decode())
    draft.save(content)
    user.start(("note.docx", content.getvalue()), REPORT)
    user.check()
    comments = docx.Document(io.BytesIO(user.download("Marked-up copy"))).comments
    assert sum("Agrees" in comment.text for comment in comments) == 2


def test_the_picker_suggests_the_company_and_verdicts_keep_to_theirs(user):
    page = user.start(NOTE, STRANGER, REPORT)
    picker = page.get_by_label("Company to check against")
    expect(picker.locator("option:checked")).to_contain_text("Larkspur")
    user.check()
    picker.select_option(index=0)
    expect(user.button("Check")).to_be_visible()
    expect(page.locator(".stated, .statement")).to_have_count(0)
    picker.select_option(index=1)
    expect(page.locator(".stated.agrees")).to_have_count(2)


def test_a_check_outlives_its_report(user):
    page = user.start(NOTE, REPORT)
    user.check()
    page.locator(".close").last.click()
    expect(page.locator("option:checked")).to_contain_text("(closed)")
    page.reload()
    page.locator(".stated.agrees").first.click()
    expect(user.marked).to_contain_text("412")


def test_a_check_that_ends_while_another_file_is_shown_appears(user):
    page = user.start(NOTE, REPORT)
    with user.slowly("**/checks/*"):
        user.button("Check").click()
        user.go_to("Larkspur")
        user.go_to("note.md")
        expect(user.button("Checking…")).to_be_disabled()
    expect(page.locator(".stated.agrees")).to_have_count(2)


def test_verdicts_are_whole_and_work_by_keyboard(user):
    user.page.set_viewport_size({"width": 1000, "height": 800})
    page = user.start(SPOKEN, REPORT)
    user.check()
    is_whole = "all => all.every((each) => each.scrollWidth <= each.clientWidth)"
    assert page.locator(".statement .label").evaluate_all(is_whole)
    page.keyboard.press("f")
    page.keyboard.insert_text("1.66")
    expect(page.locator(".statement:visible")).to_have_count(1)
    for key in ("ArrowDown", "Enter", "Tab"):
        page.keyboard.press(key)
    expect(page.locator(".evidence .fact").first).to_be_focused()
    page.keyboard.press("/")
    expect(page.get_by_label("Question", exact=True)).to_be_focused()
