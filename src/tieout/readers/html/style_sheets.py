"""A page's style sheets, written into the `style` of the elements that they select."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any

import tinycss2
from selectolax.lexbor import LexborHTMLParser, LexborNode, SelectolaxError

from tieout.errors import InputError
from tieout.readers.limits import MAX_SELECTORS

_DECISIVE = frozenset({"display", "visibility", "vertical-align"})
"""These change which digits a number has. They are followed under any selector."""
_HELPFUL = frozenset(
    {"font-weight", "font-style", "padding-left", "margin-left", "text-indent", "clip", "opacity"}
)
"""These mark headings, depth and unseen words. They are followed under a plain class only."""
_SCREEN_PIXELS = 1280
_EMBEDDED = re.compile(r"base64,[\w+/=\s]*")
_PLAIN_CLASS = re.compile(r"([a-z][a-z\d]*)?\.([\w-]+)", re.IGNORECASE)
_NO_ELEMENT = re.compile(r"::|:(?:before|after|first-l|hover|focus|active|target|checked)")
_QUERY_TERM = re.compile(r"\([^()]*\)|[\w-]+")
_WIDTH = re.compile(r"\(\s*(min|max)-width\s*:\s*(\d{1,5}(?:\.\d+)?)(px|r?em)\s*\)")


@dataclass(frozen=True, slots=True, order=True)
class _Rule:
    """Rules sort as they cascade: the last one wins."""

    specificity: tuple[int, int, int]
    position: int
    selector: str
    classes: tuple[str, ...]
    declarations: str


def apply_style_sheets(page: LexborHTMLParser) -> None:
    sheets = (
        _EMBEDDED.sub("", style.text())
        for style in page.css("style")
        if _is_for_screens(style.attributes.get("media") or "")
    )
    parsed = [rule for sheet in sheets for rule in tinycss2.parse_stylesheet(sheet, True, True)]
    matched: dict[int, tuple[LexborNode, list[_Rule]]] = {}
    for rule, node in _matches(page, list(_rules(parsed))):
        matched.setdefault(node.mem_id, (node, []))[1].append(rule)
    for node, rules in matched.values():
        cascade = (rule.declarations for rule in sorted(rules))
        node.attrs["style"] = ";".join((*cascade, node.attributes.get("style") or ""))


def _matches(page: LexborHTMLParser, rules: list[_Rule]) -> Iterator[tuple[_Rule, LexborNode]]:
    """Plain classes, of which there may be thousands, are looked up and cost no search."""
    by_class = defaultdict(list)
    for node in page.css("[class]") if rules else ():
        for name in (node.attributes["class"] or "").split():
            by_class[name].append(node)
    searches = 0
    for rule in rules:
        if plain := _PLAIN_CLASS.fullmatch(rule.selector):
            tag = (plain[1] or "").lower()
            yield from ((rule, n) for n in by_class.get(plain[2], ()) if tag in ("", n.tag))
        elif all(name in by_class for name in rule.classes):
            searches += 1
            if searches > MAX_SELECTORS:
                raise InputError(
                    f"The HTML has over {MAX_SELECTORS:,} style rules that show or hide its parts. "
                    "Open it in a browser and print it to PDF."
                )
            try:
                yield from ((rule, node) for node in page.css(rule.selector))
            except SelectolaxError:
                # Browsers too pass over a selector that they do not know.
                continue


def _rules(sheet: Sequence[Any]) -> Iterator[_Rule]:
    for position, rule in enumerate(_in_force(sheet)):
        declared = {
            each.lower_name: tinycss2.serialize(each.value).strip() + "!important" * each.important
            for each in tinycss2.parse_blocks_contents(rule.content)
            if each.type == "declaration" and each.lower_name in _DECISIVE | _HELPFUL
        }
        for tokens in _selectors(rule.prelude) if declared else ():
            selector = tinycss2.serialize(tokens).strip()
            is_plain = _PLAIN_CLASS.fullmatch(selector)
            kept = ";".join(f"{n}:{v}" for n, v in declared.items() if is_plain or n in _DECISIVE)
            if kept and selector and not _NO_ELEMENT.search(selector):
                specificity, classes = _weighed(tokens)
                yield _Rule(specificity, position, selector, classes, kept)


def _in_force(sheet: Sequence[Any], is_nested: bool = False) -> Iterator[Any]:
    for rule in sheet:
        if rule.type == "qualified-rule":
            yield rule
        elif (
            rule.type == "at-rule"
            and rule.lower_at_keyword == "media"
            and rule.content
            and not is_nested
            and _is_for_screens(tinycss2.serialize(rule.prelude))
        ):
            yield from _in_force(tinycss2.parse_rule_list(rule.content, True, True), True)


def _is_for_screens(media: str) -> bool:
    """Whether a media query holds on a laptop."""
    queries = (_QUERY_TERM.findall(query) for query in media.lower().split(","))
    return any(all(map(_holds, terms)) or terms == ["not", "print"] for terms in queries)


def _holds(term: str) -> bool:
    if width := _WIDTH.fullmatch(term):
        pixels = float(width[2]) * (1 if width[3] == "px" else 16)
        return pixels <= _SCREEN_PIXELS if width[1] == "min" else pixels >= _SCREEN_PIXELS
    return term in ("screen", "all", "only", "and")


def _selectors(prelude: Sequence[Any]) -> list[list[Any]]:
    selectors: list[list[Any]] = [[]]
    for token in prelude:
        if token == ",":
            selectors.append([])
        else:
            selectors[-1].append(token)
    return selectors


def _weighed(tokens: list[Any]) -> tuple[tuple[int, int, int], tuple[str, ...]]:
    """A selector's specificity, and the classes without which it matches nothing."""
    pairs = zip([None, *tokens], tokens, strict=False)
    names = [(before, token.value) for before, token in pairs if token.type == "ident"]
    ids = sum(token.type == "hash" for token in tokens)
    qualifiers = sum(token in (".", ":") or token.type == "[] block" for token in tokens)
    elements = sum(before not in (".", ":") for before, _ in names)
    return (ids, qualifiers, elements), tuple(name for before, name in names if before == ".")
