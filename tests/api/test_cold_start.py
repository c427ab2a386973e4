import pickle
from dataclasses import FrozenInstanceError, replace
from pathlib import Path

import pytest
from pdfmaker import Put, make_pdf, row

from tieout.api import cold_start
from tieout.errors import InputError
from tieout.helper_process import helping, spare_cores
from tieout.readers import read, read_bytes
from tieout.readers.pdf import page_blocks

EXAMPLE = Path(__file__).parents[2] / "examples/larkspur-10k.html"


def test_a_helper_hands_over_all_that_its_job_yields():
    taken = []
    with helping(taken.append, range, 3) as wait:
        wait()
    assert taken == [0, 1, 2]


def test_a_helper_that_fails_says_nothing(capfd):
    taken = []
    with helping(taken.append, range, "three") as wait:
        wait()
    assert (taken, capfd.readouterr().err) == ([], "")


def test_one_thread_means_no_helper(monkeypatch):
    monkeypatch.setenv("OMP_NUM_THREADS", "1")
    assert spare_cores() == 0


def test_pages_that_a_helper_read_give_the_same_facts():
    pages = [
        [Put("(In millions)", 60, 114), *row(134, "", "2024"), *row(150, "Sales", f"$4,81{n}")]
        for n in range(3)
    ]
    data, done = make_pdf(*pages), {}
    with helping(done.update, page_blocks._numbered_pages, data, range(3, 0, -1)) as wait:
        wait()
    blocks = page_blocks.blocks_of([done[number] for number in (1, 2, 3)], "a.pdf")
    assert blocks == page_blocks.read_pdf(data, "a.pdf")
    assert len(read_bytes(data, "a.pdf").facts) == 3


@pytest.fixture
def helped(monkeypatch):
    monkeypatch.setattr(cold_start, "spare_cores", lambda: 1)
    monkeypatch.setattr(cold_start, "_WORTH_A_HELPER", 0)
    monkeypatch.setattr("tieout.readers.named_reports.read_reports", None)


def test_a_report_that_a_helper_read_is_the_same(helped):
    assert cold_start.open_to_ask([EXAMPLE], None, None, None).facts == read(EXAMPLE).facts


def test_a_helper_passes_on_why_a_file_is_refused(helped, tmp_path):
    (file := tmp_path / "cover.html").write_text("<p>Annual report</p>")
    with pytest.raises(InputError, match="holds no figures"):
        cold_start.open_to_ask([file], None, None, None)


def test_a_fact_is_frozen_and_survives_copying():
    fact = read(EXAMPLE).facts[0]
    assert pickle.loads(pickle.dumps(fact)) == replace(fact) == fact
    with pytest.raises(FrozenInstanceError):
        fact.value = 0
