import json
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer

import pytest

from tieout.errors import InputError
from tieout.training.ppef.finarg1 import Example, read_explanations
from tieout.training.ppef.teacher_endpoint import KEY_VARIABLE, Teacher, collect_explanations

KEY = "key-for-tests"
EXAMPLES = [Example(("Sales rose.",), "premise"), Example(("We lead.",), "claim")]


class StandIn(BaseHTTPRequestHandler):
    """Answers with the server's next planned status, and otherwise explains."""

    def do_POST(self):
        body = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        self.server.seen.append((self.path, self.headers["Authorization"], body))
        prompt = body["messages"][0]["content"]
        label = self.server.label or ("claim" if "Category: Claim" in prompt else "premise")
        message = {"content": f"It argues.\nIn summary, the sentence is a {label}."}
        self.send_response(self.server.statuses.pop(0) if self.server.statuses else 200)
        self.end_headers()
        self.wfile.write(json.dumps({"choices": [{"message": message}], "key": KEY}).encode())

    def log_message(self, *arguments):
        pass


@pytest.fixture
def server(monkeypatch):
    monkeypatch.setenv(KEY_VARIABLE, KEY)
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    with HTTPServer(("127.0.0.1", 0), StandIn) as server:
        server.seen, server.statuses, server.label = [], [], None
        server.teacher = Teacher(f"http://127.0.0.1:{server.server_port}/v1/", "tutor", 0)
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        yield server
        server.shutdown()


def collect(server, tmp_path):
    return collect_explanations(EXAMPLES, server.teacher, tmp_path / "out.jsonl", print)


def test_a_busy_teacher_is_asked_again_with_the_key(server, tmp_path):
    server.statuses = [429, 503]
    assert collect(server, tmp_path) == 0
    assert read_explanations(tmp_path / "out.jsonl")["We lead."].endswith("is a claim.")
    assert [(path, key, body["model"]) for path, key, body in server.seen] == [
        ("/v1/chat/completions", f"Bearer {KEY}", "tutor")
    ] * 4


def test_a_run_that_stopped_in_the_middle_of_a_row_resumes_there(server, tmp_path):
    collect(server, tmp_path)
    whole = (tmp_path / "out.jsonl").read_bytes()
    (tmp_path / "out.jsonl").write_bytes(whole[:-20])
    collect(server, tmp_path)
    assert (tmp_path / "out.jsonl").read_bytes() == whole
    assert len(server.seen) == 3


def test_an_explanation_of_the_wrong_label_is_not_kept(server, tmp_path):
    server.label = "claim"
    assert collect(server, tmp_path) == 1
    assert list(read_explanations(tmp_path / "out.jsonl")) == ["We lead."]


@pytest.mark.parametrize(("status", "requests"), [(401, 1), (500, 5)])
def test_a_failure_names_the_status_and_never_the_key(server, tmp_path, status, requests):
    server.statuses = [status] * 9
    with pytest.raises(InputError, match=f"status {status}") as raised:
        collect(server, tmp_path)
    assert KEY not in str(raised.value)
    assert len(server.seen) == requests


def test_the_key_is_not_sent_in_the_clear_to_another_machine(server, tmp_path, monkeypatch):
    monkeypatch.setattr("tieout.assistant.chat_client._THIS_MACHINE", ())
    with pytest.raises(InputError, match="expose the key"):
        collect(server, tmp_path)
    assert server.seen == []


def test_an_endpoint_must_be_a_web_address(tmp_path):
    with pytest.raises(InputError, match="not a web address"):
        Teacher(tmp_path.as_uri(), "tutor").complete("Why?")
