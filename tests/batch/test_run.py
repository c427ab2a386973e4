import json
import shutil
from itertools import islice
from pathlib import Path

import pytest
from fronts import ANNUAL, INCOME, Doomed

import tieout
from tieout import InputError
from tieout.batch import work
from tieout.batch.local import run_locally
from tieout.batch.output import read_rows
from tieout.batch.requests import Request, cross
from tieout.batch.run import run_batch
from tieout.batch.work import Settings, answer_job

QUESTION = "What was net income in 2024?"


def requests_of(*paths):
    return [Request(at, str(path), QUESTION, (), str(path)) for at, path in enumerate(paths)]


def here(jobs, settings):
    for job in jobs:
        yield from answer_job(job, settings)


@pytest.fixture(scope="module")
def settings():
    return Settings.stamped()


@pytest.fixture
def output(tmp_path):
    return tmp_path / "answers.jsonl"


def test_rows_hold_what_ask_gives_in_the_order_asked_and_each_report_is_read_once(
    output, settings, monkeypatch
):
    loaded, load = [], work.load
    monkeypatch.setattr(work, "load", lambda path: loaded.append(path) or load(path))
    run_batch(requests_of(INCOME, "missing.pdf", INCOME), output, settings, here)
    rows = list(read_rows(output))
    assert [row["id"] for row in rows] == [0, 1, 2]
    assert "does not exist" in rows[1]["error"]
    assert rows[2].items() >= tieout.open(INCOME).ask(QUESTION).to_dict().items()
    assert loaded == [str(INCOME), "missing.pdf"]


def test_a_run_cut_off_anywhere_resumes_to_the_same_file(output, settings):
    requests = requests_of(*(shutil.copy(INCOME, output.with_name(f"{n}.csv")) for n in "abc"))
    run_batch(requests, output, settings, here)
    whole = output.read_bytes()
    line = whole.index(b"\n")
    for length, left in {0: 3, 3: 3, line - 1: 3, line: 2, line + 50: 2, len(whole): 0}.items():
        asked = []

        def counting(jobs, settings, asked=asked):
            asked.extend(request for job in jobs for request in job)
            return here(jobs, settings)

        output.write_bytes(whole[:length])
        run_batch(requests, output, settings, counting)
        assert (output.read_bytes(), len(asked)) == (whole, left)


def test_failed_rows_are_asked_again(output, settings):
    requests = requests_of(INCOME, INCOME)
    run_batch(requests, output, settings, lambda *job: (row for row in islice(here(*job), 1)))
    assert ["error" in row for row in read_rows(output)] == [False, True]
    run_batch(requests, output, settings, here)
    assert ["error" in row for row in read_rows(output)] == [False, False]


@pytest.mark.parametrize("content", ["my notes", '{"id": 1}', '{"id": 1, "error": "x"}\n'])
def test_another_file_is_replaced_only_on_request(output, settings, content):
    output.write_text(content)
    with pytest.raises(InputError, match="--overwrite"):
        run_batch(requests_of(INCOME), output, settings, here)
    assert output.read_text() == content
    run_batch(requests_of(INCOME), output, settings, here, overwrite=True)
    assert json.loads(output.read_text())["id"] == 0


def test_answers_to_other_questions_or_from_a_changed_report_are_not_reused(output, settings):
    report = output.with_name("income.csv")
    shutil.copy(INCOME, report)
    run_batch(requests_of(report), output, settings, here)
    with pytest.raises(InputError, match="not answers to these questions"):
        run_batch(requests_of(ANNUAL), output, settings, here)
    report.write_text(INCOME.read_text().replace("94,200", "95,200"))
    with pytest.raises(InputError, match="answers from another"):
        run_batch(requests_of(report), output, settings, here)


def test_a_dead_worker_costs_only_its_own_report(output):
    fatal = output.with_name("fatal.html")
    fatal.write_text(ANNUAL.read_text() + "<!-- fatal -->")
    requests = requests_of(fatal, INCOME, fatal)
    run_batch(requests, output, Doomed.stamped(), lambda *job: run_locally(*job, workers=1))
    rows = list(read_rows(output))
    assert ["worker stopped" in row.get("error", "") for row in rows] == [True, False, True]
    assert rows[1]["answer"] > 0


def test_a_question_may_be_inserted_and_the_folder_named_another_way(output, settings, monkeypatch):
    monkeypatch.chdir(output.parent)
    shutil.copy(INCOME, "a.csv")
    questions = Path("q.txt")
    questions.write_text("1. Net income in 2024?")
    run_batch(cross(questions, [Path("a.csv")]), output, settings, here)
    questions.write_text("1. Services revenue in 2024?\n2. Net income in 2024?")
    requests = cross(questions, [output.with_name("a.csv")])
    assert run_batch(requests, output, settings, here) == 1
    resumed = output.read_bytes()
    run_batch(requests, output, settings, here, overwrite=True)
    assert resumed == output.read_bytes()


def test_two_companies_files_of_one_name_keep_their_own_answers(output, settings):
    reports = [output.parent / name / "income.csv" for name in "ab"]
    for report, services in zip(reports, ("94,200", "95,200"), strict=True):
        report.parent.mkdir()
        report.write_text(INCOME.read_text().replace("94,200", services))
    (questions := output.with_name("q.txt")).write_text("Services revenue in 2024?")
    run_batch(cross(questions, reports), output, settings, here)
    assert run_batch(cross(questions, reports[::-1]), output, settings, here) == 2
    assert [row["answer"] for row in read_rows(output)] == [95_200_000, 94_200_000]


def test_the_first_versions_answers_resume_but_a_misread_number_is_asked_again(output, settings):
    report, questions = output.with_name("a.csv"), output.with_name("q.txt")
    report.write_bytes(
        b'USD thousands,FY2024,FY2023\nRevenue,"9,120","8,300"\nNet income,"1,250","1,100"\n'
    )
    lines = "Revenue in 2024?", "Q2. Net income in 2024?"
    questions.write_text("\n".join(lines))
    stored = (
        Request(f"a.csv#{at}", "a.csv", line).row(answer=7, fingerprint="e74dce2459dd0f7f")
        for at, line in enumerate(lines, 1)
    )
    output.write_text("".join(json.dumps(row) + "\n" for row in stored))
    assert run_batch(cross(questions, [report]), output, settings, here) == 1
    assert [row["answer"] for row in read_rows(output)] == [7, 1_250_000]
