import json
import shutil
import sys

import pytest
from typer.testing import CliRunner

pytest.importorskip("peft")

from t5maker import tiny_t5

import tieout
from tieout.api import calls
from tieout.arguments.explainer import Explainer
from tieout.cli import app
from tieout.errors import InputError

CLAIM = "We believe our service business is very well positioned."
PREMISE = "Service contracts grew 31% last quarter, and renewals reached 94%."
# The second calls a premise a claim, which the model learns and users must never see.
TAUGHT = {"claim": (CLAIM, "An opinion."), "premise": (PREMISE, "A claim.")}


@pytest.fixture(scope="module")
def adapter(tmp_path_factory):
    folder = tmp_path_factory.mktemp("explainer")
    words = f"<pad> </s> <unk> claim? premise? An opinion. A claim. {CLAIM} {PREMISE}".split()
    tiny_t5(folder / "t5", words, d_kv=16)
    (folder / "units.json").write_text(json.dumps([[PREMISE, 0], [CLAIM, 1]] * 600))
    rows = [
        {"text": text, "explanation": f"{why} In summary, the sentence is a {role}."}
        for role, (text, why) in TAUGHT.items()
    ]
    (folder / "why.jsonl").write_text("\n".join(map(json.dumps, rows)))
    options = ["--explanations", folder / "why.jsonl", "--base", folder / "t5", "--epochs", 2]
    command = ["train", "explainer", folder / "units.json", "-o", folder / "adapter", *options]
    CliRunner().invoke(app, list(map(str, command)), catch_exceptions=False)
    return folder / "adapter"


@pytest.fixture
def call(tmp_path):
    (tmp_path / "call.txt").write_text(f"CFO: {CLAIM} {PREMISE}")
    return tmp_path / "call.txt"


def test_an_explanation_that_names_the_other_role_is_dropped(adapter, call, monkeypatch):
    explainer = Explainer(adapter)
    monkeypatch.setattr(calls, "_shipped_explainer", lambda: explainer)
    claim, premise = tieout.mine(call, explain=True).units
    assert explainer.drafts([claim, premise], lambda *_: None) == ["An opinion.", "A claim."]
    assert (claim.explanation.text, premise.explanation) == ("An opinion.", None)


def test_explanations_are_marked_as_generated_for_people_and_in_json(adapter, call):
    command = ["mine", str(call), "--explainer", str(adapter)]
    assert "%]\n    Generated: An opinion.\n" in CliRunner().invoke(app, command).stdout
    units = json.loads(CliRunner().invoke(app, [*command, "--json"]).stdout)["units"]
    assert [x["explanation"] for x in units] == [{"text": "An opinion.", "generated": True}, None]


def test_a_missing_extra_is_named_with_its_install_command(call, monkeypatch):
    monkeypatch.setitem(sys.modules, "peft", None)
    monkeypatch.delitem(sys.modules, "tieout.arguments.explainer")
    with pytest.raises(InputError, match=r"need peft.*pip install '\.\[explain\]'"):
        CliRunner().invoke(app, ["mine", str(call), "--explain"], catch_exceptions=False)


def test_a_damaged_adapter_is_refused(adapter, tmp_path):
    copy = shutil.copytree(adapter, tmp_path / "copy")
    (copy / "adapter_model.safetensors").write_text("text")
    with pytest.raises(InputError, match="damaged"):
        Explainer(copy)
