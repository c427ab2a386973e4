"""`tieout serve` as a command."""

import os
import stat
import subprocess
import sys
from importlib.resources import files
from pathlib import Path
from urllib.parse import urlsplit
from urllib.request import url2pathname

import pytest
from fronts import ANNUAL, CALL, INCOME, TIEOUT

from .page_user import expect


@pytest.mark.skipif(sys.platform == "win32", reason="needs echo and file modes")
def test_the_browser_is_opened_with_the_token_on_no_command_line(browser, tmp_path):
    pytest.importorskip("fastapi", reason="needs the extra `web`")
    command = [*TIEOUT, "serve", "--port", "0", ANNUAL, INCOME]
    environment = os.environ | {"BROWSER": "echo", "TMPDIR": str(tmp_path)}
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True, env=environment) as server:
        try:
            address, arguments = (server.stdout.readline().strip() for _ in range(2))
            assert urlsplit(address).path.strip("/") not in arguments
            folder = Path(url2pathname(urlsplit(arguments).path)).parent
            assert stat.S_IMODE(folder.stat().st_mode) == 0o700
            browser.goto(arguments)
            expect(browser.locator(".file")).to_contain_text("2 files")
        finally:
            server.terminate()


def test_the_pages_example_is_the_one_in_the_docs():
    for path in (ANNUAL, CALL, CALL.with_name("larkspur-note.md")):
        assert (files("tieout.web") / "example" / path.name).read_bytes() == path.read_bytes()
