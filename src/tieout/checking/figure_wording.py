"""The word lists and patterns of figure_words.toml."""

import re
import tomllib
from functools import lru_cache
from pathlib import Path

from tieout.text.glossary import keywords

_FILE = tomllib.loads(Path(__file__).with_name("figure_words.toml").read_text(encoding="utf-8"))

WORDS: dict[str, frozenset[str]] = {
    name: frozenset(words.split()) for name, words in _FILE["words"].items()
}
SAYS: dict[str, re.Pattern[str]] = {
    name: re.compile(re.sub(r"\n\s*", "", pattern), re.IGNORECASE)
    for name, pattern in _FILE["patterns"].items()
}
_UNITED = re.compile(r"\bU(?:nited |\.)([SK])(?:tates|ingdom|\.)")
_IDLE = frozenset(
    keywords(" ".join(WORDS["idle"] | WORDS["move_nouns"] | {"increased", "higher", "lower"}))
)


@lru_cache(maxsize=1 << 14)
def naming_words(text: str) -> frozenset[str]:
    """The stems that tell one line from another."""
    text = _UNITED.sub(r"U\1", text)
    return frozenset(word for word in keywords(text) if not word[0].isdigit()) - _IDLE
