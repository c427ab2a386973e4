from dataclasses import replace

import pytest
from edgar_standin import (
    IDENTITY,
    NO_SUCH_PATH,
    RATE_BLOCK,
    REVENUE,
    UNAVAILABLE,
    UNDECLARED,
    Company,
    Filed,
    Reply,
    annual_report,
    serving,
    wrenfield,
)
from hypothesis import example, given
from hypothesis import strategies as st
from typer.testing import CliRunner

import tieout
from tieout import InputError
from tieout.cli import app
from tieout.fetching import edgar_client
from tieout.fetching.requester import user_agent

PAUSE_SECONDS = edgar_client.PAUSE_SECONDS
ASHBY = Company(
    "ASH-B",
    9_900_002,
    [
        Filed("10-K/A", "2023-12-31", "2025-05-02"),
        Filed("10-K/A", "2024-12-31", "2025-04-28"),
        Filed("10-K", "2024-12-31", "2025-02-25"),
        Filed("10-K", "2023-12-31", "2024-02-27"),
        Filed("10-K405", "1999-12-31", "2000-03-20", document=""),
    ],
)


@pytest.fixture(autouse=True)
def edgar(monkeypatch, tmp_path, tmp_path_factory):
    """Every test reaches the stand-in only, and starts in an empty folder."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("XDG_CONFIG_HOME", str(tmp_path_factory.mktemp("settings")))
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    monkeypatch.setattr(edgar_client, "PAUSE_SECONDS", 0)
    with serving(wrenfield(), ASHBY) as server:
        for name, value in server.environment.items():
            monkeypatch.setenv(name, value)
        yield server


def saved(folder):
    return sorted(path.name for path in folder.rglob("*") if path.is_file())


def command(*arguments):
    return CliRunner().invoke(app, ["fetch", *arguments])


def test_three_years_are_fetched_into_a_folder_that_can_be_asked(edgar, tmp_path):
    done = command("wren", "--last", "3", "-o", "filings")
    assert done.stdout.split() == [
        f"filings/WREN/WREN-10-K-{year}-12-31.html" for year in (2022, 2023, 2024)
    ]
    assert (tmp_path / done.stdout.split()[0]).read_text() == annual_report(2022)
    assert {agent for _, agent in edgar.requests} == {IDENTITY}
    document = tieout.open("filings/WREN")
    for year in (2021, 2024):
        assert document.ask(f"Revenue in {year}?").value == REVENUE[year] * 1000


def test_only_what_is_missing_is_downloaded(edgar):
    (latest,) = tieout.fetch("WREN")
    assert not any("submissions-" in path for path, _ in edgar.requests)
    latest.write_text("annotated")
    assert "1 saved, 1 already there" in command("WREN", "--last", "2").stderr
    assert latest.read_text() == "annotated"
    assert sum("/Archives/" in path for path, _ in edgar.requests) == 2


def test_a_release_is_the_earnings_exhibit_of_an_8k_about_results():
    quarter, release = tieout.fetch("WREN", form=["Release", "10q"])
    assert (quarter.name, release.name) == (
        "WREN-10-Q-2024-09-30.html",
        "WREN-release-2025-02-06.html",
    )
    assert "$91.3 million" in release.read_text()


@pytest.mark.parametrize("ticker", ["ASH.B", "ash-b", "ASH/B", "$ASH B"])
def test_an_amendment_comes_with_its_period_and_does_not_count_as_one(ticker):
    assert [path.name for path in tieout.fetch(ticker)] == [
        "ASH-B-10-K-2024-12-31.html",
        "ASH-B-10-K-2024-12-31-amended-2025-04-28.html",
    ]


def test_a_cik_serves_for_a_ticker_and_an_early_filing_is_saved_whole():
    assert tieout.fetch("0009900002", last=9)[0].name == "0009900002-10-K-1999-12-31.txt"


def test_what_edgar_lacks_is_reported_after_the_rest_is_saved(edgar, tmp_path):
    edgar.replies[edgar.paths("000000/main.htm")[0]] = NO_SUCH_PATH
    with pytest.raises(InputError) as raised:
        tieout.fetch("NOPE", "9900404", "WREN", form=["10-K", "20-F"], last=3)
    for cause in ("no such ticker", "CIK 9900404", "10-K filed on 2023-02-23", "no 20-F"):
        assert cause in str(raised.value)
    assert saved(tmp_path) == ["WREN-10-K-2023-12-31.html", "WREN-10-K-2024-12-31.html"]


@pytest.mark.parametrize(
    ("reply", "message"),
    [
        (RATE_BLOCK, "Wait ten minutes"),
        (replace(RATE_BLOCK, status=403), "Wait ten minutes"),
        (replace(RATE_BLOCK, status=200), "Wait ten minutes"),
        (Reply(b"", 429, {"Server": "any"}), "Wait ten minutes"),
        (Reply(b"", 429), "Wait ten minutes"),
        (UNDECLARED, "did not accept your name"),
        (UNAVAILABLE, "Try again later"),
        (Reply(b"<html><p>Reven", headers={"Content-Length": 999}), "cut short"),
        (Reply(b""), "is empty"),
    ],
)
def test_a_block_or_a_broken_reply_stops_all_requests_with_one_line(
    edgar, tmp_path, reply, message
):
    failing = edgar.paths("24000002/main.htm")[0]
    edgar.replies[failing] = reply
    with pytest.raises(InputError, match=message):
        tieout.fetch("WREN", "ASH.B", last=3)
    assert [path for path, _ in edgar.requests].index(failing) == len(edgar.requests) - 1
    assert saved(tmp_path) == ["WREN-10-K-2022-12-31.html"]


def test_the_users_address_follows_no_redirect_to_another_host(edgar):
    with serving() as other:
        moved = Reply(b"", 302, {"Location": f"{other.address}/files/company_tickers.json"})
        edgar.replies["/files/company_tickers.json"] = moved
        with pytest.raises(InputError, match="status 302"):
            tieout.fetch("WREN")
    assert other.requests == []


@pytest.mark.parametrize(
    "fault",
    [{"document": "../../x.htm"}, {"document": "x.exe"}, {"period": "../../x"}, {"filed": "/../x"}],
)
def test_a_name_in_a_reply_chooses_no_path(tmp_path, fault):
    company = Company("ODD", 7, [replace(Filed("10-K", "2024-12-31", "2025-02-01"), **fault)])
    with serving(company) as odd, pytest.raises(InputError, match="ODD: "):
        tieout.fetch("ODD", folder="a/b/c", address=odd.address)
    assert saved(tmp_path) == []


def test_requests_are_at_most_half_as_frequent_as_the_sec_allows(edgar, monkeypatch):
    pauses = []
    monkeypatch.setattr(edgar_client, "PAUSE_SECONDS", PAUSE_SECONDS)
    monkeypatch.setattr(edgar_client.time, "sleep", pauses.append)
    tieout.fetch("WREN", last=3)
    assert len(pauses) == len(edgar.requests)
    assert min(pauses) >= 2 / 10


def test_no_request_is_made_until_the_user_says_who_they_are_once(edgar, monkeypatch):
    monkeypatch.delenv("TIEOUT_IDENTITY")
    for arguments in ([], ["--identity", "Robin"], ["--identity", "robin@analysts.test"]):
        assert "--identity" in str(command("WREN", *arguments).exception)
    assert edgar.requests == []
    command("WREN", "--identity", "Zoë Tester <zoe@analysts.test>")
    assert command("ASH.B").exit_code == 0
    assert {agent for _, agent in edgar.requests} == {"Zoe Tester <zoe@analysts.test>"}


@given(st.text(max_size=10))
@example("\r\nCookie: a")
def test_an_identity_stays_one_line_of_a_header(name):
    agent = user_agent(f"Robin {name} robin@analysts.test")
    assert agent.isascii()
    assert agent.isprintable()


@pytest.mark.parametrize("arguments", [["../WREN"], ["WREN", "--form", "S-1"]])
def test_a_bad_ticker_or_form_is_refused_before_any_request(edgar, arguments):
    assert isinstance(command(*arguments).exception, InputError)
    assert edgar.requests == []
