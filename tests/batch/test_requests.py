import json

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tieout import InputError
from tieout.batch.requests import cross, read_requests

GOOD = '{"id": 7, "file": "a.html", "question": "Revenue?"}'
JSON = st.recursive(st.none() | st.integers() | st.text(max_size=5), st.lists, max_leaves=3)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_a_bad_line_costs_only_itself(tmp_path, encoding):
    lines = [GOOD, "", "{broken", '{"id": "x", "file": "a.html"}', GOOD[:-1] + ', "history": "?"}']
    (tmp_path / "q.jsonl").write_bytes("\r\n".join(lines).encode(encoding))
    requests = read_requests(tmp_path / "q.jsonl")
    assert [request.id for request in requests] == [7, "line 3", "x", 7]
    problems = [request.problem and request.problem[:6] for request in requests]
    assert problems == [None, "Line 3", "Line 4", "Line 5"]


@settings(max_examples=40)
@given(st.dictionaries(st.sampled_from(["id", "file", "question", "history"]), JSON))
def test_a_row_always_has_the_key_of_its_request(tmp_path_factory, fields):
    path = tmp_path_factory.getbasetemp() / "any.jsonl"
    path.write_text(json.dumps(fields))
    (request,) = read_requests(path)
    assert json.loads(request.key) == list(json.loads(json.dumps(request.row())).values())


def test_a_report_is_also_looked_for_beside_the_questions(tmp_path):
    (tmp_path / "a.html").touch()
    (tmp_path / "q.jsonl").write_text(GOOD)
    assert read_requests(tmp_path / "q.jsonl")[0].path == str(tmp_path / "a.html")


def test_a_plain_list_needs_reports(tmp_path):
    (tmp_path / "q.txt").write_text("Revenue?")
    with pytest.raises(InputError, match="name the reports"):
        read_requests(tmp_path / "q.txt")


def test_a_marked_line_follows_the_question_above(tmp_path):
    (tmp_path / "q.txt").write_text("# Sales\nRevenue?\n> and 2023?\n> growth?\nEPS?\n")
    requests = cross(tmp_path / "q.txt", [tmp_path / "a.pdf"])
    assert [(*each.history, each.question) for each in requests][2:] == [
        ("Revenue?", "and 2023?", "growth?"),
        ("EPS?",),
    ]


@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\r"])
def test_any_line_end_parts_the_questions(tmp_path, line_end):
    (tmp_path / "q.txt").write_bytes(f"Revenue?{line_end}Margin?".encode())
    assert [each.question for each in cross(tmp_path / "q.txt", [tmp_path])] == [
        "Revenue?",
        "Margin?",
    ]
