"""Statements and footing, in real Chromium."""

from fronts import formulas

from .page_user import EARLIER, REPORT, expect, statement


def line(page, label):
    return page.locator(".statement-sheet tr", has=page.get_by_text(label, exact=True))


def test_statements_span_the_files_and_a_cell_shows_its_source_and_a_row_its_chart(user):
    page = user.start(REPORT, EARLIER)
    user.button("Statements").click()
    revenue = line(page, "Total revenue")
    expect(revenue.locator("td")).to_have_text(["301,500", "329,000", "370,400", "412,600"])
    revenue.get_by_text("Total revenue").press("Enter")
    expect(page.locator(".inspector .period")).to_have_text([f"FY{y}" for y in range(2021, 2025)])
    for key in ("ArrowRight", "Enter"):
        page.keyboard.press(key)
    expect(user.marked).to_have_text("301500")
    user.button("Cash flow").click()
    expect(line(page, "Dividends paid").locator("td").last).to_have_text("(7,880)")
    assert formulas(user.download("Export to Excel"))


def test_a_derived_quarter_shows_its_sum(user):
    heads = "Year ended 31 Dec 2024,Nine months ended 30 Sep 2024"
    lines = "Revenue,9000,6500", "Cost of revenue,5000,3700", "Gross profit,4000,2800"
    page = user.start(statement("q.csv", "Quillon Foods Inc.", heads, *lines, "Net income,900,610"))
    user.button("Statements").click()
    user.button("Quarters").click()
    line(page, "Revenue").get_by_text("2,500").click()
    expect(page.locator(".inspector .formula")).to_have_text("9,000 − 6,500")
    expect(page.locator(".key")).to_contain_text("* derived")


def test_a_report_without_statements_says_so(user):
    page = user.start(("staff.csv", b"Office,2024,2023\nLeeds,120,110\nYork,45,40"))
    user.button("Statements").click()
    expect(page.locator(".statement-sheet")).to_contain_text("has no income statement")


def test_footing_puts_differences_first_and_ticks_the_tables(user):
    page = user.start((REPORT[0], REPORT[1].replace(b"125,140", b"125,410")))
    user.button("Footing").click()
    first = page.locator(".scroller > :is(article, ul)").first
    expect(first).to_contain_text("Printed 125,410, expected 125,140: a gap of 270")
    expect(user.marked).to_have_attribute("data-tick", "differs")
    expect(page.locator(".source [data-tick=ties]", has_text="412,600")).to_be_visible()
    assert formulas(user.download("Export to Excel"))
    user.button("Statements").click()
    wrong = line(page, "Total operating expenses").locator("[data-tick=differs]")
    expect(wrong).to_have_text("125,410")
