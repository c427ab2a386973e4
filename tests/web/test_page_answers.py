"""Asking, searching and changing answers, in real Chromium."""

from dataclasses import replace

import pytest
from fronts import fact_id, formulas, sheet

import tieout

from .page_user import REPORT, expect

GROWTH = "Services revenue growth in 2024?"


def swap(user, answer, old, words):
    answer.get_by_role("button", name=f"Swap {old}").first.click()
    user.find(words).press("Enter")


def test_upload_ask_click_an_operand_reload_and_export(user):
    page = user.start()
    user.upload(REPORT)
    growth = user.ask(GROWTH)
    expect(growth.locator(".result")).to_contain_text("19.8%(94,200 − 78,650) ÷ 78,650")
    growth.locator(".fact").last.click()
    expect(user.marked).to_have_text("78,650")
    page.reload()
    content = user.download("Export to Excel")
    assert sheet(content, "Answers")[0]["Answer"] == pytest.approx(94_200 / 78_650 - 1)
    assert len(formulas(content)) == 1


def test_a_conversation_changes_subject_and_says_how_each_turn_was_read(user):
    user.start(REPORT)
    expect(user.ask(GROWTH).locator(".value")).to_have_text("19.8%")
    earlier = user.ask("and in 2023?")
    expect(earlier.locator(".value")).to_have_text("17.6%")
    expect(earlier.locator(".reading")).to_contain_text("services", ignore_case=True)
    expect(user.ask("Free cash flow in 2024?").locator(".value")).to_contain_text("39,520")
    readings = [line["Read as"] for line in sheet(user.download("Export to Excel"), "Answers")]
    assert ["growth" in each.lower() for each in readings] == [True, True, False]


def test_a_question_sent_while_one_is_pending_waits_its_turn(user):
    page = user.start(REPORT)
    with user.slowly("**/turns"):
        user.ask("Services revenue in 2024?")
        second = user.ask("and in 2023?")
        expect(page.locator(".pending")).to_have_count(2)
    expect(second.locator(".value")).to_contain_text("78,650")


def test_enter_takes_the_first_result_of_the_words_just_typed(user):
    page = user.start(REPORT)
    answer = user.ask(GROWTH)
    answer.get_by_role("button", name="Swap 78,650").click()
    user.find("goodwill")
    expect(page.locator(".results .fact").first).to_contain_text("48,500")
    with user.slowly("**/search?*"):
        user.find("66,900").press("Enter")
    expect(answer.locator(".formula")).to_have_text("(94,200 − 66,900) ÷ 66,900")


def test_a_swap_that_mixes_units_in_a_ratio_is_refused(user):
    user.start(REPORT)
    answer = user.ask("Operating margin in 2024?")
    for words, kind in (("22.0%", "a percentage"), ("1.66", "an amount per share")):
        swap(user, answer, "", words)
        expect(user.alert).to_contain_text(f"is {kind}, and")
    (line,) = sheet(user.download("Export to Excel"), "Answers")
    assert line["Answer"] == pytest.approx(56_410 / 412_600)


def test_operands_stay_apart_when_they_are_one_figure_and_each_swap_is_undone(user):
    user.start(REPORT)
    answer = user.ask(GROWTH)
    swap(user, answer, "94,200", "78,650")
    expect(answer.locator(".value")).to_have_text("0%")
    swap(user, answer, "78,650", "66,900")
    expect(answer.locator(".formula")).to_have_text("(66,900 − 78,650) ÷ 78,650")
    (line,) = sheet(user.download("Export to Excel"), "Answers")
    assert "swapped by hand: 94,200 for 66,900" in line["Note"]
    for value in ("0%", "19.8%"):
        user.button("Undo").click()
        expect(answer.locator(".value")).to_have_text(value)
    expect(answer.get_by_text("Edited")).to_have_count(0)


def test_an_operand_is_swapped_by_keyboard_alone(user):
    page = user.start(REPORT)
    answer = user.ask(GROWTH)
    answer.get_by_role("button", name="Swap 94,200").press("Enter")
    page.keyboard.insert_text("318,400")
    expect(page.locator(".results .fact").first).to_contain_text("318,400")
    page.keyboard.press("ArrowDown")
    page.keyboard.press("Enter")
    expect(answer.locator(".value")).to_have_text(f"{318_400 / 78_650 - 1:.1%}")
    user.marked.filter(has_text="318,400").press("ArrowRight")
    expect(page.locator(":focus")).to_have_text("$291,750")
    page.keyboard.press("/")
    expect(page.get_by_label("Question", exact=True)).to_be_focused()


def test_search_takes_jargon_periods_and_digits_as_a_user_types_them(user):
    page = user.start(("raw.csv", b"Item,2024,2023\nRevenue,96773000000.0,81462000000.0"), REPORT)
    first = page.locator(".results .fact").first
    user.find("96,773")
    expect(first).to_contain_text("96773000000")
    user.go_to("Larkspur")
    for words, printed in (("EPS", "$1.6"), ("capex", "21,800"), ("net sales FY23", "370,400")):
        user.find(words)
        expect(first).to_contain_text(printed)


def test_the_nearest_figure_of_a_declined_question_can_be_taken(user, monkeypatch):
    ask = tieout.Document.ask

    def unsure(document, question, **options):
        answer = ask(document, question, **options)
        return replace(answer, value=None, program=None, reason="Unsure.", nearest=answer.operands)

    monkeypatch.setattr(tieout.Document, "ask", unsure)
    user.start(REPORT)
    answer = user.ask("Goodwill in 2024?")
    user.button("Use 48,500").click()
    expect(answer.locator(".value")).to_have_text("USD 48,500 thousand")
    (line,) = sheet(user.download("Export to Excel"), "Answers")
    assert (line["Answer"], line["Note"]) == (48_500_000, "this figure was chosen by hand")
    user.button("Undo").click()
    user.button("Pick the figure yourself").click()
    user.find("38,500").press("Enter")
    expect(answer.locator(".value")).to_have_text("USD 38,500 thousand")


def test_an_alternative_is_taken_with_a_click(user, monkeypatch):
    ask = tieout.Document.ask

    def torn(document, question, **options):
        answer = ask(document, question, **options)
        other = document.calculate(f"lookup({fact_id(document, '42,400')})")
        return replace(answer, alternatives=(replace(other, question=answer.question),))

    monkeypatch.setattr(tieout.Document, "ask", torn)
    user.start(REPORT)
    answer = user.ask("Services revenue in 2024?")
    answer.locator(".alternative", has_text="Cost of revenue › Services").click()
    expect(answer.locator(".value")).to_have_text("USD 42,400 thousand")
    expect(user.marked).to_have_text("42,400")


def test_a_gap_is_in_points_and_an_average_is_rounded(user):
    user.start(REPORT)
    gap = user.ask("By how many points did gross margin change in 2024?")
    expect(gap.locator(".value")).to_contain_text("points")
    average = user.ask("Average total revenue in 2022, 2023 and 2024?")
    expect(average.locator(".value")).to_have_text("USD 370,666.7 thousand")


def test_a_series_and_a_breakdown_have_a_chart_and_a_table(user):
    user.start(REPORT)
    series = user.ask("Net income by year?")
    expect(series.locator(".chart .amount")).to_have_text(["17,530", "30,020", "41,570"])
    first, _, last = (bar.bounding_box()["height"] for bar in series.locator(".fill").all())
    assert first / last == pytest.approx(17_530 / 41_570, abs=0.02)
    series.locator(".item").first.click()
    expect(user.marked).to_have_text("$17,530")
    regions = user.ask("Revenue by region in 2024?")
    expect(regions.locator(".item .fill")).to_have_count(3)
    regions.locator(".item", has_text="Europe").click()
    expect(user.marked).to_have_text("111,400")
    ranking = user.ask("Which region had the highest revenue in 2024?")
    expect(ranking.locator(".value")).to_contain_text("Americas")
    expect(ranking.locator(".item")).to_contain_text(["Americas", "Europe", "Asia Pacific"])


def test_a_quote_is_shown_in_its_paragraph(user):
    cause = b"Services revenue grew 20% in 2024, driven by more"
    page = user.start(
        (REPORT[0], REPORT[1].replace(b"Services revenue grew 20% in 2024, as more", cause))
    )
    answer = user.ask("Why did services revenue grow in 2024?")
    expect(answer.locator(".quote").first).to_contain_text("monitoring contracts")
    expect(user.marked).to_contain_text("monitoring contracts")
    expect(page.locator(".source blockquote")).to_contain_text("Total revenue increased 11%")


def test_a_reports_markup_is_shown_as_text_and_never_runs(user):
    markup = "<img src=x onerror=document.title=1>"
    report = REPORT[1].decode().replace(">Services<", f">Services {markup.replace('<', '&lt;')}<")
    page = user.start((f"{markup}.html", f"{report}<script>document.title=1</script>".encode()))
    expect(page.locator(".source table")).to_contain_text(markup)
    expect(user.ask(markup)).to_be_visible()
    user.button("Statements").click()
    expect(page.locator(".statement-sheet")).to_contain_text(markup)
    expect(page.locator("main img, main script")).to_have_count(0)
    assert page.title().endswith("tieout")


def test_the_page_says_what_an_assistant_is_sent(user, server):
    user.desk.assistant = tieout.Assistant(f"{server[1]}v1", "tiny")
    expect(user.start().locator("#privacy")).to_contain_text("go to tiny at 127.0.0.1")
