"""Prose set to the width of the terminal."""

import shutil
import textwrap

from tieout.text.characters import plain

_WIDEST = 110


def wrapped(bullet: str, text: str) -> str:
    """Later lines hang under the first one's words. The bullet takes no colour."""
    return textwrap.fill(
        " ".join(plain(text).split()),
        max(40, min(_WIDEST, shutil.get_terminal_size((_WIDEST, 0)).columns)),
        initial_indent=bullet,
        subsequent_indent=" " * len(bullet),
        break_on_hyphens=False,
    )
