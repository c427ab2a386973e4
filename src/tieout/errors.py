"""The one error that users are meant to see."""

import unicodedata


class InputError(Exception):
    """Something the user gave cannot be used. The message is one line: cause, then remedy."""

    def __str__(self) -> str:
        return showable(super().__str__())


class NoFiguresError(InputError):
    """A file that was read in full, and holds no figure."""


def showable(text: str) -> str:
    """With escapes for what a terminal would obey, and for a name's bytes that are not UTF-8."""
    return "".join(map(_shown, text))


def _shown(character: str) -> str:
    if character.isprintable() or unicodedata.category(character) == "Zs":
        return character
    # Python holds each such byte of a name as one of these code points.
    if "\udc80" <= character <= "\udcff":
        return f"\\x{ord(character) - 0xDC00:x}"
    return character.encode("unicode_escape").decode()
