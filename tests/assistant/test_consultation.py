import json
import socket
import time
from pathlib import Path

import pytest
from chat_standin import calls, serving
from fronts import ANNUAL, fact_id, sheet
from hypothesis import given, settings
from hypothesis import strategies as st
from typer.testing import CliRunner

import tieout
from tieout.answering.question import Question
from tieout.assistant.consultation import consult
from tieout.assistant.endpoint import KEY_VARIABLE
from tieout.batch.output import read_rows
from tieout.cli import app

DOCUMENT = tieout.open(ANNUAL)
SERVICES = fact_id(DOCUMENT, "94,200")
OBSCURE = "What did the zorblat bring in?"
DECLINED = tieout.Answer(Question(OBSCURE), None, 0.1, reason="No line is worded like that.")
SEARCH, ANSWER = calls("search_facts", words="services"), calls("answer", programs=[SERVICES])


def consulted(server, **bounds):
    return consult(tieout.Assistant(server.url, "tutor", **bounds), DOCUMENT, DECLINED, ())


def test_only_a_declined_question_is_sent_and_its_answer_is_marked():
    with serving(SEARCH, ANSWER) as server:
        document = tieout.open(ANNUAL, assistant=tieout.Assistant(server.url, "tutor"))
        assert document.ask("Services revenue in 2024?", after=[OBSCURE]).assistant is None
        assert server.seen == []
        answer = document.ask(OBSCURE)
    assert (answer.value, answer.assistant, answer.formula) == (94_200e3, "tutor", "94200e3")
    assert {(each["path"], each["model"]) for each in server.seen} == {
        ("/v1/chat/completions", "tutor")
    }
    assert ANNUAL.name not in json.dumps(server.seen)


def test_the_reports_words_are_sent_as_data_and_the_assistants_are_never_shown():
    with serving(SEARCH, ANSWER | {"content": "It is 7,777."}) as server:
        answer = consulted(server)
    task, _, _, result = server.seen[-1]["messages"]
    assert "Services" not in task["content"]
    assert json.loads(result["content"])["facts"][0]["id"] == SERVICES
    assert "7,777" not in json.dumps(answer.to_dict())


def test_a_model_that_replies_in_words_is_made_to_call_a_tool():
    with serving({"content": "It is 7,777."}, SEARCH, ANSWER) as server:
        assert consulted(server).value == 94_200e3
    assert [each["tool_choice"] for each in server.seen] == ["auto", "required", "required"]


def test_a_refused_program_is_explained_and_may_be_mended():
    with serving(SEARCH, calls("answer", programs=["94200000"]), ANSWER) as server:
        assert consulted(server).value == 94_200e3
    assert "uses no fact" in server.seen[-1]["messages"][-1]["content"]


@pytest.mark.parametrize(
    ("step", "requests"),
    [
        (calls("decline"), 1),
        ({"content": "It is 7,777."}, 2),
        (SEARCH, 8),
        (calls("answer", programs=["7777"]), 8),
        (calls("read_file", path="a.txt"), 8),
        (SEARCH | {"content": "so " * 40_000}, 1),
        (lambda to: to.reply(500), 1),
        (lambda to: to.reply(200, b"<html>"), 1),
        (lambda to: to.reply(200, b"[" * 2_000_000), 1),
    ],
)
def test_any_failure_leaves_the_plain_refusal_within_the_bounds(step, requests):
    with serving(step) as server:
        assert consulted(server) is DECLINED
    assert len(server.seen) == requests


JSON = st.recursive(
    st.none()
    | st.integers()
    | st.floats()
    | st.sampled_from([SERVICES, "exp(9,9999)", "FY24", ""]),
    lambda parts: st.lists(parts, max_size=2),
    max_leaves=3,
)


@settings(max_examples=40)
@given(
    st.sampled_from(["search_facts", "calculate", "answer"]),
    JSON | st.dictionaries(st.sampled_from(["words", "period", "offset", "program"]), JSON),
)
def test_any_arguments_get_a_result_or_an_error(name, arguments):
    odd = {"tool_calls": [None, {"function": {"name": name, "arguments": arguments}}]}
    with serving(odd, calls("decline")) as server:
        assert consulted(server) is DECLINED
    assert server.seen[1]["messages"][-1]["role"] == "tool"


def test_a_reply_that_trickles_is_given_up(caplog):
    def trickle(to):
        to.reply(200)
        for _ in range(100):
            to.wfile.write(b" ")
            time.sleep(0.02)

    with serving(trickle) as server:
        assert consulted(server, seconds=0.2) is DECLINED
    assert "took too long" in caplog.text


def test_a_server_that_is_down_is_named_as_the_cause(caplog):
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        assistant = tieout.Assistant(f"http://127.0.0.1:{closed.getsockname()[1]}/v1", "tutor")
        assert consult(assistant, DOCUMENT, DECLINED, ()) is DECLINED
    assert "could not be reached" in caplog.text


@pytest.mark.parametrize("status", [301, 302, 307])
def test_neither_a_redirect_nor_a_proxy_gets_the_key_or_the_report(status, monkeypatch):
    monkeypatch.setenv(KEY_VARIABLE, "key-for-tests")
    with serving(ANSWER) as other, serving(lambda to: to.reply(status, Location=other.url)) as own:
        monkeypatch.setenv("http_proxy", other.url.removesuffix("/v1"))
        monkeypatch.setenv("no_proxy", "")
        assert consulted(own) is DECLINED
    assert ([each["key"] for each in own.seen], other.seen) == (["Bearer key-for-tests"], [])


@pytest.mark.parametrize("url", ["localhost:11434", "file:///v1", "http://me:pw@localhost/v1"])
def test_an_unusable_address_is_refused_before_any_question(url):
    with pytest.raises(tieout.InputError, match="The endpoint"):
        tieout.Assistant(url, "tutor")


def test_the_command_says_what_is_sent_and_whose_answer_it_is():
    with serving(SEARCH, ANSWER) as server:
        options = "--assistant", server.url, "--assistant-model", "tutor"
        done = CliRunner().invoke(app, ["ask", str(ANNUAL), OBSCURE, *options])
        assert CliRunner().invoke(app, ["ask", str(ANNUAL), OBSCURE, *options[:2]]).exit_code == 2
    assert f"go to tutor at 127.0.0.1:{server.server_port}" in done.stderr
    assert done.stdout.startswith("USD 94,200 thousand")
    assert "chosen by the assistant tutor" in done.stdout
    assert "confidence" not in done.stdout


def test_a_batch_gives_the_assistant_only_what_it_had_declined(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("q.txt").write_text(f"Services revenue in 2024?\n{OBSCURE}\n")
    command = ["batch", "q.txt", str(ANNUAL), "-o", "a.jsonl", "--workers", "1"]
    assert "1 answered, 1 declined" in CliRunner().invoke(app, command).stderr
    with serving(SEARCH, ANSWER) as server:
        options = "--assistant", server.url, "--assistant-model", "tutor", "--xlsx", "a.xlsx"
        done = CliRunner().invoke(app, [*command, *options])
    assert "Kept 1 answers" in done.stderr
    assert "2 answered (1 by the assistant)" in done.stderr
    assert [row["assistant"] for row in read_rows(Path("a.jsonl"))] == [None, "tutor"]
    assert sheet(Path("a.xlsx").read_bytes(), "Grid")[0][f"{OBSCURE} (note)"] == "assistant"
    assert "by the assistant tutor" in str(CliRunner().invoke(app, command).exception)
