import csv
import os
import shutil
import signal
import socket
import subprocess
import sys
from importlib.util import find_spec
from pathlib import Path

import pytest
from fronts import ANNUAL, INCOME, TIEOUT, formulas, sheet
from typer.testing import CliRunner

from tieout.batch.output import read_rows
from tieout.cli import app

needs_ray = pytest.mark.skipif(not find_spec("ray"), reason="needs the extra `ray`")


@pytest.fixture
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("reports").mkdir()
    shutil.copy(ANNUAL, "reports/a.html")
    Path("reports/b.pdf").write_text("not a report")
    Path("q.txt").write_text("Services revenue in 2024?\n> and in 2023?\n")
    return tmp_path


def batch(*arguments):
    return CliRunner().invoke(app, ["batch", "q.txt", *arguments])


def test_a_list_over_a_folder_gives_a_company_by_question_grid(folder):
    done = batch("reports", "-o", "a.jsonl", "--xlsx", "g.xlsx", "--csv", "g.csv", "--workers", "1")
    assert done.exit_code == 0
    assert "USD 94,200 thousand  USD 78,650 thousand" in done.stdout
    assert "2 answered, 0 declined, 2 failed" in done.stderr
    good, bad = csv.DictReader(Path("g.csv").read_text("utf-8-sig").splitlines())
    assert (good["Period"], good["and in 2023?"]) == ("FY2024", "78650000")
    assert bad["and in 2023?"] == "error"
    workbook = Path("g.xlsx").read_bytes()
    assert sheet(workbook, "Grid")[0]["Services revenue in 2024?"] == 94_200_000
    assert {"Answers!D2", "Operands!A2"} <= set(formulas(workbook))


def test_a_batchs_own_exports_are_never_read_as_reports(folder):
    options = "reports", "-o", "reports/a.txt", "--workers", "1"
    batch(*options, "--xlsx", "reports/g.xlsx", "--csv", "reports/g.csv")
    assert "2 answered, 0 declined, 2 failed" in batch(*options).stderr
    for name in ("g.xlsx", "g.csv", "a.txt"):
        refused = CliRunner().invoke(app, ["facts", f"reports/{name}"])
        assert "is an export of tieout" in str(refused.exception)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        (["-o", "q.txt", "--overwrite"], "also an input"),
        (["-o", "a.jsonl", "--csv", "kept.csv"], "already exists"),
        (["-o", "nowhere/a.jsonl"], "does not exist"),
        (["-o", "a.jsonl", "--model", "reports"], "no config.json"),
    ],
)
def test_a_batch_that_cannot_end_well_is_refused_before_it_writes(folder, options, message):
    Path("kept.csv").write_text("mine")
    assert message in str(batch("reports", *options).exception)
    assert sorted(path.name for path in folder.iterdir()) == ["kept.csv", "q.txt", "reports"]


def test_a_missing_extra_gives_its_install_command(folder, monkeypatch):
    monkeypatch.setitem(sys.modules, "ray", None)
    assert "pip install '.[ray]'" in str(batch("--ray", "reports", "-o", "a.jsonl").exception)


@pytest.mark.skipif(not hasattr(os, "mkfifo"), reason="needs named pipes")
def test_ctrl_c_is_quiet_and_the_same_command_goes_on(folder):
    os.mkfifo("reports/c.csv")
    command = [*TIEOUT, "batch", "q.txt", "reports", "-o", "a.jsonl", "--workers", "1"]
    run = subprocess.Popen(
        command,
        stderr=subprocess.PIPE,
        text=True,
        start_new_session=True,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    )
    # Opening the pipe waits until the worker has reached it.
    with Path("reports/c.csv").open("w"):
        os.killpg(run.pid, signal.SIGINT)
        messages = run.communicate()[1]
    assert (run.returncode, "Traceback" in messages) == (130, False)
    Path("reports/c.csv").unlink()
    shutil.copy(INCOME, "reports/c.csv")
    assert "Kept 2 answers" in batch("reports", "-o", "a.jsonl", "--workers", "1").stderr
    answers = [row.get("answer") for row in read_rows(Path("a.jsonl"))]
    assert answers == [94_200_000, 78_650_000, None, None, 94_200_000, 78_650_000]


@pytest.fixture
def stopped(folder, monkeypatch):
    """A file that lists what the tripwire stopped, in any process started from here on."""
    (log := folder / "stopped.log").touch()
    monkeypatch.setenv("TRIPWIRE_LOG", str(log))
    monkeypatch.setenv("PYTHONPATH", str(Path(__file__).with_name("tripwire")), prepend=os.pathsep)
    return log


def test_the_tripwire_stops_a_dashboard_before_it_starts(stopped):
    Path("dashboard.py").write_text("open('started', 'w')")
    start = "import subprocess, sys; subprocess.run([sys.executable, 'dashboard.py'])"
    subprocess.run([sys.executable, "-c", start], capture_output=True)
    assert (stopped.read_text(), Path("started").exists()) == ("dashboard.py\n", False)


@needs_ray
def test_ray_stays_on_this_machine_and_matches_the_local_workers_even_when_a_worker_dies(
    folder, monkeypatch, stopped
):
    Path("reports/0.html").write_text(ANNUAL.read_text() + "<!-- fatal -->")
    monkeypatch.setenv("PYTHONPATH", str(Path(__file__).parents[1]), prepend=os.pathsep)
    monkeypatch.setenv("HOME", str(folder))
    doomed = "import fronts, tieout.batch.work as work; work.Settings = fronts.Doomed; "
    command = [*TIEOUT[:2], doomed + TIEOUT[2], "batch", "q.txt", "reports", "--workers", "1"]
    subprocess.run([*command, "-o", "local.jsonl"], check=True)
    subprocess.run([*command, "--ray", "-o", "ray.jsonl"], check=True, timeout=600)
    assert stopped.read_text() == "", "the patch in tieout.batch.cluster no longer takes"
    assert Path("ray.jsonl").read_bytes() == Path("local.jsonl").read_bytes()
    answers = [row.get("answer") for row in read_rows(Path("ray.jsonl"))]
    assert answers == [None, None, 94_200_000, 78_650_000, None, None]


@needs_ray
def test_an_address_without_a_cluster_is_refused_at_once(folder):
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        address = f"127.0.0.1:{closed.getsockname()[1]}"
        done = batch("reports", "--ray", address, "-o", "a.jsonl")
    assert f"No Ray cluster answers at {address}" in str(done.exception)
