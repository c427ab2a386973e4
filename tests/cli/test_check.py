import json
import zipfile
from pathlib import Path

import draftmaker
import pytest
from typer.testing import CliRunner

from tieout.cli import app

EXAMPLES = Path(__file__).parents[2] / "examples"
REPORT, INCOME = EXAMPLES / "larkspur-10k.html", EXAMPLES / "larkspur-income.csv"


def run(*arguments):
    return CliRunner().invoke(app, list(map(str, arguments)))


@pytest.fixture
def call(tmp_path):
    text = (EXAMPLES / "larkspur-call.txt").read_text().replace("rose 34%", "rose 43%")
    (tmp_path / "call.txt").write_text(text)
    return tmp_path / "call.txt"


def test_json_has_an_entry_for_each_figure(call):
    statements = json.loads(run("check", call, REPORT, "--json").stdout)["statements"]
    [wrong] = [each for each in statements if each["verdict"] == "disagrees"]
    assert call.read_text()[wrong["start"] : wrong["end"]] == wrong["text"]
    assert (wrong["stated"], round(wrong["answer"]["answer"], 3)) == (0.43, 0.344)


def test_people_see_the_disagreement_first_and_then_the_claim_it_spoils(call):
    shown = run("check", call, REPORT, "--claims").stdout
    assert shown.index("(56,410 - 41,970) / 41,970") < shown.index("Claims that rest on figures")
    assert "✗ 43% (34.4%)" in shown


def test_every_figure_is_listed_with_its_verdict_or_its_reason(call):
    shown = " ".join(run("check", call, REPORT).stdout.split())
    for each in json.loads(run("check", call, REPORT, "--json").stdout)["statements"]:
        line = {
            "agrees": f"✓ {each['printed']}: {each['answer']['text']}",
            "disagrees": f"Stated {each['printed']}",
            "not_found": f"? {each['printed']}: {each['answer']['reason']}",
        }
        assert line[each["verdict"]] in shown


def test_strict_fails_on_a_disagreement_only(call):
    assert run("check", call, REPORT).exit_code == 0
    assert run("check", call, REPORT, "--strict", "--json").exit_code == 3
    assert run("check", EXAMPLES / "larkspur-call.txt", REPORT, "--strict").exit_code == 0


def test_a_marked_copy_is_never_written_over_the_draft(tmp_path):
    draft = tmp_path / "note.docx"
    draft.write_bytes(original := draftmaker.word())
    assert run("check", draft, REPORT, "-o", draft, "--overwrite").exit_code == 1
    assert run("check", draft, REPORT, "-o", tmp_path / "copy.docx").exit_code == 0
    assert draft.read_bytes() == original and zipfile.is_zipfile(tmp_path / "copy.docx")


def test_only_a_word_draft_has_a_word_copy(call, tmp_path):
    assert run("check", call, REPORT, "-o", tmp_path / "copy.docx").exit_code == 1
    assert run("check", call, REPORT, "-o", tmp_path / "copy.html").exit_code == 0
    assert [each.name for each in tmp_path.glob("copy.*")] == ["copy.html"]


def test_all_gives_the_reason_for_each_figure_not_found(call):
    shown = run("check", call, REPORT, "--all").stdout
    assert "Stated  93%" in shown and "Report  No answer. " in shown


def test_a_note_cannot_send_escapes_to_the_terminal(tmp_path):
    (tmp_path / "note.txt").write_text("Net income was $48 million \x1b[2J\x07.")
    shown = run("check", tmp_path / "note.txt", REPORT).stdout
    assert "$48 million" in shown and "\x1b" not in shown


def test_a_workbook_is_replaced_only_when_asked(call, tmp_path):
    book = tmp_path / "out.xlsx"
    book.write_text("mine")
    assert run("check", call, REPORT, "--json", "--xlsx", book).exit_code == 1
    assert book.read_text() == "mine"
    run("check", call, REPORT, "--json", "--xlsx", book, "--overwrite")
    assert zipfile.is_zipfile(book)


def test_ask_names_each_operands_file_and_shows_a_restatement(tmp_path):
    draft = tmp_path / "release.csv"
    draft.write_text(INCOME.read_text().replace("48,300", "48,900"))
    shown = run("ask", draft, "R&D in 2024?", "--with", REPORT).stdout
    assert "larkspur-10k.html, page 3" in shown
    assert "restated: 48,300 was 48,900 in release.csv" in shown
