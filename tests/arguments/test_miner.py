import json

import pytest
from typer.testing import CliRunner

import tieout
from tieout.arguments.miner import passages
from tieout.cli import app
from tieout.readers.transcript import parse_transcript

CLAIM = "We believe our service business is very well positioned."
PREMISE = "Service contracts grew 31% last quarter, and renewals reached 94%."
CALL = f"""Operator: Our first question comes from Harbor Securities.
Analyst: I think your sensors are the best in the market. How is service doing?
Chief Financial Officer: Thanks for the question. {CLAIM} {PREMISE}
Chief Executive Officer: We are confident\x1b that we will be a [b]leader[/b] in this market.
"""


@pytest.fixture
def call(tmp_path):
    (tmp_path / "call.txt").write_text(CALL)
    return tmp_path / "call.txt"


def test_a_statistic_supports_the_opinion_before_it(call):
    found = tieout.mine(call)
    claim = found.claims[0]
    ((premise, link),) = found.evidence(claim)
    assert (claim.text, claim.type, claim.speaker) == (CLAIM, "opinion", "Chief Financial Officer")
    assert (premise.text, premise.type, link.relation) == (PREMISE, "statistic", "support")
    assert all(CALL[unit.start : unit.end] == unit.text for unit in found.units)


def test_a_claim_that_gives_its_own_reason_is_supported_by_it():
    text = f"CFO: {CLAIM[:-1]}, because renewals are strong. {PREMISE}"
    found = tieout.mine(parse_transcript(text, "call.txt"))
    (claim,) = found.claims
    evidence = [premise.text for premise, _ in found.evidence(claim)]
    assert (claim.text, evidence) == (CLAIM[:-1], ["because renewals are strong.", PREMISE])


def test_analysts_the_operator_and_courtesies_make_no_claims(call):
    assert min(unit.start for unit in tieout.mine(call).units) == CALL.index(CLAIM)


def test_a_long_speech_is_read_in_passages_that_leave_nothing_out():
    (turn,) = parse_transcript("CFO: " + "Sales rose again. " * 100, "call.txt").turns
    assert [len(passage) for passage in passages(turn)] == [25] * 4


def test_the_legal_notice_is_not_mined():
    text = "CFO: We will make forward-looking statements. Actual results may differ. They may."
    assert tieout.mine(parse_transcript(text, "call.txt")).units == ()


def test_people_see_evidence_beneath_its_claim_and_speech_as_plain_text(call):
    output = CliRunner().invoke(app, ["mine", str(call), "--all"], color=True).stdout
    assert f"  • {CLAIM} [opinion" in output
    assert f"      + {PREMISE} [statistic" in output
    assert "[b]leader[/b]" in output
    assert "forward-looking, no evidence" in " ".join(output.split())
    assert "confident that" in output


def test_a_bad_file_among_good_ones_is_reported_and_the_rest_are_mined(call, tmp_path):
    (tmp_path / "empty.txt").touch()
    result = CliRunner().invoke(app, ["mine", str(tmp_path / "empty.txt"), str(call), "--json"])
    assert result.exit_code == 1
    assert "empty.txt is empty" in result.stderr
    assert json.loads(result.stdout) == tieout.mine(call).to_dict() | {"file": str(call)}


def test_a_graph_is_written_in_place_of_the_outline(call):
    result = CliRunner().invoke(app, ["mine", str(call), "--graph", "mermaid"])
    assert result.stdout.startswith("flowchart")
    assert "f1u2 --> f1u1" in result.stdout
