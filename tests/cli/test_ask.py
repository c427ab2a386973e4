import json
import os
import subprocess
import sys
from pathlib import Path

import pages
import pytest
from typer.testing import CliRunner

from tieout.cli import app

REPORT = str(Path(__file__).parents[2] / "examples/larkspur-10k.html")
GROWTH = "Services revenue growth in FY24?"


def run(*arguments, typed=None):
    return CliRunner().invoke(app, [*map(str, arguments)], input=typed, catch_exceptions=False)


def in_process(*arguments):
    command = [sys.executable, "-c", "from tieout.cli import main; main()", *map(str, arguments)]
    return subprocess.run(command, capture_output=True, text=True, env=os.environ)


def test_an_answer_shows_its_value_formula_and_cells():
    first, new, old = run("ask", REPORT, GROWTH).stdout.splitlines()[:3]
    assert first == "19.8%   (94,200 - 78,650) / 78,650"
    assert all(
        part in new for part in ("94,200", "Services", "31 Dec 2024", "USD thousands", "table")
    )
    assert all(part in old for part in ("78,650", "31 Dec 2023"))


def test_the_json_formula_evaluates_to_the_answer():
    reply = json.loads(run("ask", REPORT, GROWTH, "--json").stdout)
    assert eval(reply["formula"]) == reply["answer"] == pytest.approx(94_200 / 78_650 - 1)
    assert [fact["value"] for fact in reply["operands"]] == [94_200e3, 78_650e3]
    assert (reply["unit"], reply["reason"]) == ("fraction", None)


def test_declining_is_not_an_error():
    done = run("ask", REPORT, "What was revenue in 2015?")
    assert done.exit_code == 0
    assert done.stdout.startswith("No answer.")


def test_a_follow_up_leans_on_the_earlier_question():
    done = run("ask", REPORT, "and a year earlier?", "--after", "Services revenue", "--json")
    assert json.loads(done.stdout)["answer"] == 78_650e3


def test_the_prompt_holds_a_conversation():
    done = run("ask", REPORT, "--json", typed="Services revenue\n\nand a year earlier?\nquit\nx\n")
    assert [json.loads(line)["answer"] for line in done.stdout.splitlines()] == [94_200e3, 78_650e3]


@pytest.mark.parametrize("content", [None, b"", bytes(range(256)), b"<p>No figures here.</p>"])
def test_an_unusable_file_gets_one_line_and_status_one(tmp_path, content):
    if content is not None:
        (tmp_path / "report.html").write_bytes(content)
    done = in_process("ask", tmp_path / "report.html", GROWTH)
    assert (done.returncode, done.stdout, done.stderr.count("\n")) == (1, "", 1)
    assert "report.html" in done.stderr


def test_answering_never_imports_torch():
    code = f"import sys, tieout; tieout.open({REPORT!r}).ask({GROWTH!r}); print(*sys.modules)"
    loaded = subprocess.run(
        [sys.executable, "-c", code], capture_output=True, text=True, check=True
    )
    assert not {"torch", "transformers", "lightgbm"} & set(loaded.stdout.split())


def test_answering_leaves_no_telemetry_or_other_trace_in_the_home_folder(tmp_path, monkeypatch):
    # ONNX Runtime also keeps quiet where it sees the marks of a CI service, so none is passed on.
    monkeypatch.setattr(os, "environ", {"HOME": str(tmp_path), "PATH": os.environ["PATH"]})
    assert in_process("ask", REPORT, GROWTH).returncode == 0
    assert not list(tmp_path.iterdir())


def test_eval_writes_official_predictions_and_scores_them(tmp_path):
    data = pages.write(tmp_path / "dev.json", pages.convfinqa(2))
    done = run("eval", "convfinqa", data, "--predictions", tmp_path / "out.json", "--json")
    predicted = json.loads((tmp_path / "out.json").read_text())
    assert [each["id"] for each in predicted[:2]] == ["page-0_0", "page-0_1"]
    assert predicted[0]["predicted"] == [pages.page(0)["table"][1][1][2:], "EOF"]
    assert json.loads(done.stdout)["execution"] == 100


def test_eval_without_labels_only_predicts(tmp_path):
    blind = [each | {"qa": {"question": each["qa"]["question"]}} for each in pages.finqa(2)]
    data = pages.write(tmp_path / "blind.json", blind)
    assert run("eval", "finqa", data, "--predictions", tmp_path / "out.json").stdout == ""
    assert json.loads((tmp_path / "out.json").read_text())[1]["predicted"][0] == "subtract("


def test_eval_keeps_a_file_that_is_in_the_way(tmp_path):
    data, other = (pages.write(tmp_path / name, pages.finqa(1)) for name in ("a.json", "b.json"))
    done = in_process("eval", "finqa", data, "--predictions", other)
    assert (done.returncode, other.read_text()) == (1, data.read_text())


def test_a_batch_never_writes_over_a_report_in_its_folder(tmp_path):
    report = tmp_path / "income.csv"
    report.write_text(",2024\nRevenue,5\n")
    (tmp_path / "q.txt").write_text("Revenue?")
    outputs = "-o", tmp_path / "a.jsonl", "--csv", report, "--overwrite"
    done = in_process("batch", tmp_path / "q.txt", tmp_path, *outputs)
    assert "is also an input" in done.stderr
    assert report.read_text() == ",2024\nRevenue,5\n"


def test_a_terminal_that_lacks_a_character_still_gets_the_answer(monkeypatch):
    monkeypatch.setenv("PYTHONIOENCODING", "ascii")
    assert in_process("ask", REPORT, "Total revenue in the Field segment …").returncode == 0
