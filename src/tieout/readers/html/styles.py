"""What an element's style says about the meaning of its text."""

import re
from dataclasses import dataclass
from functools import lru_cache

from selectolax.lexbor import LexborNode

_POINTS = {
    "pt": 1.0,
    "px": 0.75,
    "em": 10.0,
    "rem": 10.0,
    "in": 72.0,
    "cm": 28.3,
    "mm": 2.83,
    "%": 3.0,
}
_LENGTH = re.compile(r"(-?\d{0,6}\.?\d{1,6})\s*([a-z%]*)")
_NO_SIZE = re.compile(r"0[a-z%]*")
_NO_AREA = re.compile(r"rect\((?:[01](?:px)?[ ,]*){4}\)")
_HEAVY = ("bold", "600", "700", "800", "900")
_BREAKS = ("always", "page")


@dataclass(frozen=True, slots=True)
class Style:
    hidden: bool = False
    removed: bool = False
    """Whether it is hidden and takes no room either."""
    collapsed: bool = False
    blank: bool = False
    """Whether its own text cannot be seen, or is struck out. That of elements in it may show."""
    bold: bool | None = None
    """None where the weight is inherited."""
    stressed: bool = False
    """Italic or underlined."""
    raised: bool = False
    inline: bool = False
    indent: float = 0.0
    breaks_before: bool = False
    breaks_after: bool = False


_REMOVED = Style(hidden=True, removed=True)


def style_of(node: LexborNode) -> Style:
    attributes = node.attributes
    return _REMOVED if "hidden" in attributes else read_style(attributes.get("style") or "")


@lru_cache(maxsize=1 << 12)
def read_style(css: str) -> Style:
    cascade = sorted(css.lower().split(";"), key=lambda rule: "!" in rule)
    pairs = (rule.partition("!")[0].partition(":") for rule in cascade)
    rules = {name.strip(): value.strip() for name, _, value in pairs}
    weight, font = rules.get("font-weight"), rules.get("font", "")
    display = rules.get("display", "")
    shifted = rules.get("position") == "relative" and (
        _points(rules.get("top", "")) < -1 or _points(rules.get("bottom", "")) > 1
    )
    return Style(
        hidden=display.startswith("none") or rules.get("visibility") in ("hidden", "collapse"),
        removed=display.startswith("none"),
        collapsed=rules.get("visibility") == "collapse",
        blank=rules.get("opacity") == "0"
        or rules.get("color") == "transparent"
        or _NO_SIZE.fullmatch(rules.get("font-size", "")) is not None
        or _NO_AREA.match(rules.get("clip", "")) is not None
        or "line-through" in rules.get("text-decoration", ""),
        bold=weight.startswith(_HEAVY) if weight else "bold" in font or None,
        stressed="italic" in rules.get("font-style", font)
        or "underline" in rules.get("text-decoration", ""),
        raised=shifted or rules.get("vertical-align") == "super",
        inline=display in ("inline", "inline-block"),
        indent=_left(rules, "padding")
        + _left(rules, "margin")
        + _points(rules.get("text-indent", "")),
        breaks_before=rules.get("page-break-before", rules.get("break-before")) in _BREAKS,
        breaks_after=rules.get("page-break-after", rules.get("break-after")) in _BREAKS,
    )


def _left(rules: dict[str, str], box: str) -> float:
    if length := rules.get(f"{box}-left"):
        return _points(length)
    sides = rules.get(box, "").split()[:4]
    return _points(sides[(0, 1, 1, 3)[len(sides) - 1]]) if sides else 0.0


def _points(length: str) -> float:
    match = _LENGTH.match(length)
    return float(match[1]) * _POINTS.get(match[2], 1.0) if match else 0.0
