from fronts import CALL
from typer.testing import CliRunner

import tieout
from tieout.arguments.digest import digest
from tieout.cli import app


def shown(*arguments):
    return " ".join(CliRunner().invoke(app, ["mine", *map(str, arguments)]).stdout.split())


def test_the_digest_gives_the_guidance_first_and_then_claims_by_topic():
    text = shown(CALL)
    assert "1 item of guidance" in text
    places = ["capital expenditures USD 25 million", "Revenue and demand", "Gross margin was 44%"]
    assert sorted(places, key=text.index) == places


def test_each_point_has_a_figure_and_none_is_said_twice():
    points = [point for own in digest(tieout.mine(CALL)).values() for point in own]
    figured = [(point.evidence or point.unit).text for point in points]
    assert len(set(figured)) == len(figured) > 4
    assert all("%" in text or "$" in text for text in figured)


def test_all_keeps_what_the_digest_leaves_out():
    assert "one water utility" not in shown(CALL)
    assert "one water utility" in shown(CALL, "--all")
    assert "“We expect capital expenditures of about $25 million in 2025.”" in shown(CALL, "--all")
