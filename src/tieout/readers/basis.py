"""Whether a number is reported, adjusted, pro forma or guidance, and whether it is a change."""

import re
from collections.abc import Sequence
from functools import lru_cache

from tieout.report.records import Basis

_HINT = re.compile(
    r"gaap|ifrs|adjusted|forma|guidance|outlook|forecast|reported|organic|constant|core|underlying"
    r"|excluding"
)
_BASES: tuple[tuple[Basis, re.Pattern[str]], ...] = (
    (
        "guidance",
        re.compile(
            r"(?<!accounting )(?<!new )(?<!value )(?<!authoritative )\bguidance\b|\boutlook\b"
            r"|\bforecast\b"
        ),
    ),
    ("pro_forma", re.compile(r"\bpro.?forma\b")),
    (
        "adjusted",
        re.compile(
            r"\bnon.?(?:gaap|ifrs)|(?<!risk.)\badjusted\b(?! (?:cost|for|balance|basis))"
            r"|\borganic\b|constant.currency|^(?:core|underlying) (?:e|op|net)|excluding special"
        ),
    ),
    ("reported", re.compile(r"\b(?:gaap|ifrs|reported)\b")),
)
_BRIDGE = re.compile(r"reconcil|gaap (?:to|and)\b")
_CHANGE = re.compile(
    r"\b(?:change|chg|variance|var|growth|increase|decrease|incr?|decr|better|fav(?:orable)?"
    r"|difference)\b"
    r"(?! in [a-z]{3}| of control)(?!\.? and)|\bvs\b|\bversus\b|\b(?:y/y|q/q|yoy|qoq)\b|b/\(w\)"
    r"|[Δδ∆]"
)
_CHANGE_ROW = re.compile(
    r"(?:%|\$|percent(?:age)?|y/y|yoy|year.over.year)?\s?(?:change|growth|increase|decrease)(?: %"
    r"| rate|\s?/?\s?\(decrease\)| (?:from|vs|over) .*)?"
)


@lru_cache(maxsize=1 << 13)
def _named(words: str) -> Basis | None:
    lower = words.lower()
    if not _HINT.search(lower):
        return None
    basis = next((basis for basis, pattern in _BASES if pattern.search(lower)), None)
    return None if basis == "adjusted" and _BRIDGE.search(lower) else basis


@lru_cache(maxsize=1 << 13)
def basis_of(*places: str, default: Basis = "reported") -> Basis:
    """The basis named in the nearest of `places`. Guidance holds wherever it is named."""
    named = [basis for words in places if (basis := _named(words))]
    named.append(default)
    return "guidance" if "guidance" in named else named[0]


def table_basis(title: str, heading: str) -> Basis:
    """Under a heading about non-GAAP measures, the adjusted rows say that they are."""
    general = basis_of(heading)
    return basis_of(
        title if len(title) < 100 else "", default="reported" if general == "adjusted" else general
    )


def without_comparing_banner(heads: Sequence[tuple[str, ...]]) -> Sequence[tuple[str, ...]]:
    """ "Sales vs. prior year" over every column leaves it to the heads below which are changes."""
    shared = set(heads[0]).intersection(*heads[1:]) if heads else set()
    banners = set(filter(is_change_column, shared))
    own = [tuple(part for part in head if part not in banners) for head in heads] if banners else []
    return own if any(is_change_column(" ".join(head)) for head in own) else heads


@lru_cache(maxsize=1 << 12)
def is_change_column(head: str) -> bool:
    return _CHANGE.search(head.lower().replace("inc.", "")) is not None


@lru_cache(maxsize=1 << 13)
def is_change_row(name: str) -> bool:
    return _CHANGE_ROW.fullmatch(name.lower()) is not None
