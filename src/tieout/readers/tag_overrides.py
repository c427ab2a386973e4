"""Letting an XBRL tag overrule what was read from the layout."""

from collections.abc import Sequence

from tieout.readers.blocks import Tag
from tieout.report.records import Fact
from tieout.text.numbers import Number, digits_of, scaled

_LOOK_AHEAD = 4


def pair_tags(numbers: Sequence[Number], tags: list[Tag]) -> list[Tag | None]:
    """The tag of each number, by digits and order. `tags` is a stack, with the next on top."""
    paired: list[Tag | None] = []
    for number in numbers:
        digits = digits_of(number.printed) if tags and number.scale != 1 else ""
        near = reversed(range(max(len(tags) - _LOOK_AHEAD, 0), len(tags)))
        index = next((i for i in near if digits_of(tags[i].printed) == digits), None)
        paired.append(None if index is None else tags[index])
        del tags[len(tags) if index is None else index :]
    return paired


def tagged(fact: Fact, tag: Tag, number: Number) -> Fact:
    """The sign stays as printed, and so does a scale printed next to the number."""
    scale = number.scale or tag.scale
    unit = tag.unit or (fact.unit if fact.unit in ("fraction", "ratio", "days", "count") else None)
    if unit == "fraction" and scale == 1 and fact.unit == "fraction" and abs(number.number) > 1:
        scale = fact.scale
    return Fact(
        fact.id,
        fact.printed,
        scaled(number.number, scale),
        scale,
        number.unit if number.unit in ("fraction", "days") else unit,
        tag.currency,
        fact.label,
        fact.column,
        tag.period or fact.period,
        fact.location,
        "reported" if fact.basis == "guidance" else fact.basis,
        fact.scale_source if scale == fact.scale and fact.scale_source else "XBRL tag",
        fact.is_change,
        tag.concept,
        tag.members,
        axes=tag.axes,
        decimals=tag.decimals,
        tagged_sign=tag.sign,
    )
