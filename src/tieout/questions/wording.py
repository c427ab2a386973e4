"""The word lists of wording.toml."""

import tomllib
from collections import defaultdict
from pathlib import Path

from tieout.text.glossary import keywords

_FILE = tomllib.loads(Path(__file__).with_suffix(".toml").read_text(encoding="utf-8"))

SHORTHAND: dict[str, str] = _FILE["shorthand"]
COUNTS: dict[str, int] = _FILE["counts"]
OUTSIDE: list[str] = _FILE["outside"]["prefixes"]
FACTORS: dict[str, float] = _FILE["factors"]


def _roles() -> dict[str, frozenset[str]]:
    roles = defaultdict(set)
    for role, phrases in (_FILE["roles"] | {"factor": "|".join(FACTORS)}).items():
        for phrase in phrases.split("|"):
            roles[phrase.strip()].add(role)
    return {phrase: frozenset(own) for phrase, own in roles.items()}


ROLES = _roles()
"""For each phrase, in lower case with single spaces, the roles that it plays."""


def stems(name: str) -> tuple[str, ...]:
    return keywords(_FILE["stems"][name])


def phrases_of(*roles: str) -> frozenset[str]:
    return frozenset(phrase for phrase, own in ROLES.items() if not own.isdisjoint(roles))
