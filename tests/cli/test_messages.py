"""What reaches the terminal when a name is odd or a write fails."""

import os
import subprocess
import sys
from importlib.metadata import version

import pytest
from fronts import INCOME, TIEOUT
from hypothesis import given
from hypothesis import strategies as st
from typer.testing import CliRunner

from tieout.cli import app
from tieout.errors import showable
from tieout.readers import read_bytes

ODD = "a\x1b]0;title\x07\udce9.csv"
pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="needs its names and limits")


@given(st.text(st.characters()))
def test_any_text_can_be_shown_on_one_line_and_is_escaped_only_once(text):
    shown = showable(text)
    assert len(shown.encode().splitlines()) <= 1
    assert "\x1b" not in shown
    assert showable(shown) == shown


def test_a_reports_name_is_safe_wherever_it_is_shown():
    assert read_bytes(INCOME.read_bytes(), ODD).name == r"a\x1b]0;title\x07\xe9.csv"


@pytest.mark.parametrize("arguments", [["facts", ODD], ["ask", "a", "b", ODD]])
def test_a_names_escape_codes_never_reach_the_terminal(arguments):
    message = subprocess.run([*TIEOUT, *arguments], capture_output=True).stderr
    assert b"title" in message
    assert b"\x1b]" not in message


def test_a_workbook_that_cannot_be_written_gives_one_line_and_leaves_nothing(tmp_path):
    import resource

    (kept := tmp_path / "a.xlsx").write_text("mine")
    done = subprocess.run(
        [*TIEOUT, "ask", INCOME, "Revenue?", "--xlsx", kept, "--overwrite"],
        capture_output=True,
        text=True,
        env=os.environ | {"TMPDIR": str(tmp_path), "PYTHONDONTWRITEBYTECODE": "1"},
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (1000, 1000)),
    )
    (message,) = done.stderr.splitlines()
    assert (done.returncode, "cannot be written" in message) == (1, True)
    assert (list(tmp_path.iterdir()), kept.read_text()) == ([kept], "mine")


def test_the_version_needs_no_command():
    done = subprocess.run([*TIEOUT, "--version"], capture_output=True, text=True, check=True)
    assert done.stdout == f"tieout {version('tieout')}\n"


@pytest.mark.parametrize("group", [[], ["train"], ["eval"]])
def test_no_line_of_a_list_of_commands_is_cut_off(group):
    assert "...\n" not in CliRunner().invoke(app, [*group, "--help"]).stdout.split("Commands:")[1]
