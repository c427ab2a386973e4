"""The word lists of outlook_words.toml, and where a sentence uses them."""

import re
import tomllib
from functools import cache
from pathlib import Path
from typing import NamedTuple

from tieout.text.number_words import one_of
from tieout.text.period_mentions import lower


class Cue(NamedTuple):
    kind: str
    start: int
    end: int


@cache
def word_lists(table: str) -> dict[str, frozenset[str]]:
    content = tomllib.loads(Path(__file__).with_name("outlook_words.toml").read_text("utf-8"))
    return {
        kind: frozenset(" ".join(phrase.split()) for phrase in phrases.split(","))
        for kind, phrases in content[table].items()
    }


def find_cues(text: str, table: str = "cues") -> list[Cue]:
    """In order. Where two phrases start together, the longer one counts."""
    kinds, pattern = _finder(table)
    found = pattern.finditer(lower(text).replace("’", "'"))
    return [Cue(kinds[match[0]], *match.span()) for match in found]


@cache
def _finder(table: str) -> tuple[dict[str, str], re.Pattern[str]]:
    kinds = {phrase: kind for kind, phrases in word_lists(table).items() for phrase in phrases}
    return kinds, re.compile(rf"\b{one_of(kinds)}")
