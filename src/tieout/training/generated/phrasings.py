"""The wording templates, and drawing from them."""

import re
import tomllib
from collections.abc import Sequence
from functools import cache
from pathlib import Path
from random import Random
from typing import Any

WORDING: dict[str, Any] = tomllib.loads(Path(__file__).with_suffix(".toml").read_text("utf-8"))

_CHOICE = re.compile(r"\[([^\[\]]*)\]")
_TIDYING = (
    (re.compile(r"\s+"), " "),
    (re.compile(r"\b(?:the|their|for) (?=(?:in|for) the )"), ""),
    (re.compile(r"\b(?:the|their) (?=the |this |a year)|(?<='s )the "), ""),
    (re.compile(r"(?:\s?[,:]|\s-)*\s?([,?.])(?=\s|$)"), r"\1"),
    (re.compile(r"^[\s,:]+|[\s,:-]+$"), ""),
)


@cache
def pattern(table: str, name: str) -> re.Pattern[str]:
    return re.compile(WORDING[table][name])


def draw_form(draw: Random, templates: Sequence[str]) -> str:
    """One of the templates, with its choices made and its fields still open."""
    text, found = draw.choice(templates), 1
    while found:
        text, found = _CHOICE.subn(lambda match: draw.choice(match[1].split("|")), text)
    return text


def tidy(text: str) -> str:
    """Close the gaps that empty fields leave."""
    for gap, filling in _TIDYING:
        text = gap.sub(filling, text)
    return text
