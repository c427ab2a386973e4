"""What can be the name of a segment, a region or a product, and when two names are the same."""

import re
from collections.abc import Sequence
from functools import lru_cache

from tieout.financials.line_items import LineItem
from tieout.financials.wording_rules import label_of, word_list
from tieout.text.glossary import keywords

_LONGEST_NAME = 9
_CAMEL = re.compile(r"(?<=[a-z])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z])")
_TAGGED_AXES = ("BusinessSegmentsAxis", "GeographicalAxis", "ProductOrServiceAxis", "SegmentsAxis")
_MARK = re.compile(r"\(\w?\w?\)|:")
# What a head such as "At and for the year ended December 31, 2024" leaves once it is undated.
_LEFT_OF_A_DATE = re.compile(r"^(?:(?:as of|at|and|or|for the|for)\s+)+", re.IGNORECASE)


@lru_cache(maxsize=1 << 13)
def as_name(text: str) -> str | None:
    """The words without "Total" before them and "revenue" after, if they can name a part."""
    words = _MARK.sub(" ", _LEFT_OF_A_DATE.sub("", text)).split()
    around = word_list("parts", "around") | word_list("columns", "whole")
    while words and set(keywords(words[-1])) <= around:
        words.pop()
    while words and keywords(words[0]) in (("total",), ("segment",)):
        words.pop(0)
    # A head may repeat the one that spans it: "Marine Marine North".
    words = words[1:] if words[1:2] == words[:1] else words
    name = " ".join(words).strip(" ,-–—")
    stems = label_of(name).words
    if len(words) > _LONGEST_NAME or not plain_name(name) or stems <= {"reportabl", "combined"}:
        return None
    what, _, by = name.partition(" by ")
    is_an_axis = not plain_name(what) and plain_name(by) & (
        word_list("parts", "headings") | word_list("parts", "other_axes")
    )
    is_barred = stems & word_list("parts", "never") and not is_reconciling(name)
    return None if is_barred or is_an_axis else name


def plain_name(text: str | None) -> frozenset[str]:
    return label_of(text or "").core - word_list("parts", "around")


def with_name(name: str, segment: str | None) -> str:
    """A line that is already confined to a segment keeps that, after the further name."""
    own = segment or ""
    if plain_name(name) <= plain_name(own):
        return own
    return name if plain_name(own) <= plain_name(name) else f"{name} {own}"


def is_reconciling(name: str) -> bool:
    """Not "Corporate banking", which is a business."""
    reconciling = word_list("parts", "reconciling")
    return not reconciling.isdisjoint(keywords(name)) and (
        "corporat" not in keywords(name)
        or plain_name(name) <= reconciling | word_list("parts", "corporate")
    )


def are_regions(names: Sequence[str]) -> bool:
    """Whether most are, leaving "Other" aside."""
    named = [name for name in names if not plain_name(name) <= {"all", "other"}]
    places = word_list("regions", "words")
    return 2 * sum(not places.isdisjoint(keywords(name)) for name in named) > len(named)


def tagged_name(line: LineItem) -> str | None:
    members = zip(line.first.axes, line.first.members, strict=True)
    names = [member.rpartition(":")[2] for axis, member in members if axis.endswith(_TAGGED_AXES)]
    spelled = (
        _CAMEL.sub(" ", name.removesuffix("Member").removesuffix("Segment")) for name in names
    )
    return " ".join(spelled) or None
