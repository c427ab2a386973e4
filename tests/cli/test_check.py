import json
import zipfile
from pathlib import Path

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
    shown = run("check", call, REPORT).stdout
    assert shown.index("(56,410 - 41,970) / 41,970") < shown.index("Claims that rest on figures")
    assert "✗ 43% (34.4%)" in shown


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
