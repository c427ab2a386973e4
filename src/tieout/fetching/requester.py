"""The name and email address that the SEC asks of every program's user."""

import os
import re
import unicodedata
from contextlib import suppress
from pathlib import Path

from tieout.errors import InputError
from tieout.export.safe_writing import replacing, writing

VARIABLE = "TIEOUT_IDENTITY"
EXAMPLE = "Your Name you@your-firm.com"
_EMAIL = re.compile(r"[\w.%+'-]+@[\w-]+(?:\.[\w-]+)+", re.ASCII)
_LONGEST = 200


def known_identity() -> str | None:
    if given := os.environ.get(VARIABLE):
        return given
    with suppress(OSError):
        return identity_file().read_text("utf-8", "replace").strip() or None
    return None


def remember(identity: str) -> None:
    line, path = user_agent(identity), identity_file()
    with writing(path):
        path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
    with replacing(path) as file:
        file.write(f"{line}\n".encode())


def identity_file() -> Path:
    return Path(os.environ.get("XDG_CONFIG_HOME") or Path.home() / ".config", "tieout", "identity")


def user_agent(identity: str | None) -> str:
    """One line of ASCII, as a header must be: accents are dropped."""
    text = " ".join(unicodedata.normalize("NFKC", identity or "").split())
    email = next(filter(None, (_EMAIL.fullmatch(w.strip("<>(),;")) for w in text.split())), None)
    letters = unicodedata.normalize("NFKD", text).encode("ascii", "ignore").decode()
    line = "".join(filter(str.isprintable, letters))
    if not email or len(line) > _LONGEST or not any(map(str.isalpha, line.replace(email[0], ""))):
        raise InputError(
            "The SEC asks for your name, in Latin letters, and your email address. "
            f'Give them once with --identity "{EXAMPLE}", or set {VARIABLE}.'
        )
    return line
