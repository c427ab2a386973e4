import json
import shutil
from itertools import islice

import pytest
from fronts import ANNUAL, INCOME, Doomed

import tieout
from tieout import InputError
from tieout.batch import work
from tieout.batch.local import run_locally
from tieout.batch.output import read_rows
from tieout.batch.requests import Request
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
    requests = requests_of(INCOME, INCOME, INCOME)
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
