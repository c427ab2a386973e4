import re
from concurrent.futures import ThreadPoolExecutor

import pytest
from fronts import ANNUAL, CALL, INCOME, fact_id
from hypothesis import given
from hypothesis import strategies as st

pytest.importorskip("fastapi", reason="needs the extra `web`")

from fastapi.testclient import TestClient
from starlette.requests import ClientDisconnect

from tieout.export.figure_marks import carried
from tieout.web import guard
from tieout.web.app import ROUTERS, create_app
from tieout.web.desk import Desk

OWN = "http://127.0.0.1:8765"
TOKEN = guard.new_token()


@pytest.fixture
def desk():
    return Desk()


@pytest.fixture
def client(desk):
    return TestClient(create_app(desk, TOKEN), base_url=f"{OWN}/{TOKEN}")


def upload(client, content, name):
    return client.post("/api/files", params={"name": name}, content=content)


@pytest.mark.parametrize(
    "headers",
    [
        {"Host": "other.test:8765"},
        {"Host": "localhost.other.test"},
        {"Origin": "http://other.test"},
        {"Origin": "http://127.0.0.1:9000"},
        {"Origin": "null"},
        {"Sec-Fetch-Site": "same-site"},
    ],
)
def test_other_sites_and_host_names_are_refused(client, desk, headers):
    assert client.get("/api/files", headers={"Origin": OWN}).status_code == 200
    assert client.get("/api/files", headers=headers).status_code == 403
    reply = client.post("/api/files?name=a.csv", content=INCOME.read_bytes(), headers=headers)
    assert (reply.status_code, desk.entries) == (403, {})


@pytest.mark.parametrize("start", ["", "/", f"/{TOKEN[:-1]}", f"/{TOKEN}0", "/é", f"/x/{TOKEN}"])
def test_no_route_answers_without_the_token(client, desk, start):
    file = desk.open(INCOME.read_bytes(), INCOME.name)
    routes = [
        (method, route.path)
        for each in ROUTERS
        for route in each.routes
        for method in route.methods
    ]
    for method, path in [*routes, ("GET", "/"), ("GET", "/main.js")]:
        filled = re.sub(r"{\w+}", "0", path.replace("{entry_id}", file))
        reply = client.request(method, f"{OWN}{start}{filled}")
        assert (reply.status_code, TOKEN in reply.text) == (403, False)
    assert list(desk.entries) == [file]


def test_the_token_is_put_in_no_cookie_and_sent_to_no_other_site(client):
    reply = client.get(f"{OWN}/{TOKEN}")
    assert (reply.status_code, reply.url) == (200, f"{OWN}/{TOKEN}/")
    assert not client.cookies
    assert reply.headers["Referrer-Policy"] == "same-origin"


def test_requests_cannot_name_files_on_disk(client):
    assert "is empty" in upload(client, b"", str(ANNUAL)).json()["error"]
    for path in ("/app.py", "/..%2Fapp.py", "/?name=../static/main.js", "/api/files/README.md"):
        assert client.get(path).status_code in (400, 404)


def test_uploads_and_questions_have_a_stated_limit(client, monkeypatch):
    monkeypatch.setattr(guard, "MAX_UPLOAD_BYTES", 1_000_000)
    assert "up to 1 MB" in upload(client, b"1" * 1_000_001, "a.csv").json()["error"]
    assert upload(client, iter([b"1"]), "a.csv").status_code == 411
    assert client.post("/api/files/a/turns", json={"question": "?" * 70_000}).status_code == 413


def test_a_dropped_file_is_told_to_be_a_report_or_a_call(client):
    for path in (ANNUAL, CALL, INCOME):
        upload(client, path.read_bytes(), path.name)
    upload(client, b"Revenue was $5 million in 2024. Costs were $3 million.", "release.txt")
    kinds = [file["kind"] for file in client.get("/api/files").json()["files"]]
    assert kinds == ["report", "call", "report", "report"]


def test_a_long_table_is_shown_around_the_figure(client, desk):
    lines = "".join(f"Product {number} sales,{number + 5000},7\n" for number in range(600))
    file = desk.open(f"Item,2024,2023\n{lines}".encode(), "long.csv")
    history = desk.company(file).history
    fact = fact_id(history.document, "5300")
    table = client.get(f"/api/histories/{history.id}/facts/{fact}").json()["table"]
    assert table["is_partial"]
    assert table["rows"][0][1]["text"] == "2024"
    assert {"text": "5300", "facts": [fact]} in [row[1] for row in table["rows"]]


def test_a_file_is_not_opened_twice_and_a_draft_joins_no_history(desk):
    note = b"Larkspur Instruments, Inc.\n\nRevenue was $5 million in 2024. Costs were $3 million."
    files = [(ANNUAL.read_bytes(), "a.html"), (ANNUAL.read_bytes(), "b.html"), (note, "note.txt")]
    desk.gather([desk.open(*file) for file in files])
    assert [len(company.history.files) for company in desk.companies] == [1, 1]


@given(st.lists(st.sampled_from(["5%", "15%", "$5 million", "up"]), min_size=1), st.data())
def test_a_figure_keeps_its_place_in_a_copy_with_other_spacing(words, data):
    at = data.draw(st.integers(0, len(words) - 1))
    spaced = [word.replace(" ", "\n  ") for word in words]

    def span(parts, gap):
        start = sum(len(part + gap) for part in parts[:at])
        return start, start + len(parts[at])

    assert carried(span(spaced, "  "), "  ".join(spaced), " ".join(words)) == span(words, " ")


def test_an_upload_that_is_broken_off_is_no_crash(client, desk, monkeypatch):
    async def gone(request):
        raise ClientDisconnect

    monkeypatch.setattr("starlette.requests.Request.body", gone)
    assert upload(client, b"Sales", "a.txt").status_code == 400
    assert not desk.entries


def test_questions_asked_at_once_each_get_their_own_answer(client, desk):
    report = desk.open(INCOME.read_bytes(), INCOME.name)
    expected = {"Services revenue in 2024?": 94_200_000, "Services revenue in 2023?": 78_650_000}

    def ask(question):
        return client.post(f"/api/files/{report}/turns", json={"question": question}).json()

    with ThreadPoolExecutor(8) as pool:
        turns = list(pool.map(ask, [*expected] * 4))
    assert [turn["answer"] for turn in turns] == [*expected.values()] * 4
    assert sorted(turn["number"] for turn in turns) == list(range(8))
