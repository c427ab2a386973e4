"""Opening the page in the user's browser."""

import os
import sys
import tempfile
import threading
import webbrowser
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

_SCREEN_VARIABLES = ("DISPLAY", "WAYLAND_DISPLAY", "BROWSER")


@contextmanager
def opened_in_browser(address: str) -> Iterator[None]:
    """Other accounts can see a command's arguments, so the browser is given a private file."""
    with tempfile.TemporaryDirectory(prefix="tieout-") as folder:
        page = Path(folder, "open.html")
        page.write_text(f'<!doctype html><meta http-equiv="refresh" content="0; url={address}">')
        # Without a screen, a text browser would take over the terminal.
        if sys.platform in ("darwin", "win32") or any(map(os.environ.get, _SCREEN_VARIABLES)):
            threading.Thread(target=webbrowser.open, args=[page.as_uri()], daemon=True).start()
        yield
