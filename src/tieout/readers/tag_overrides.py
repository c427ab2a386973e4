"""Letting an XBRL tag overrule what was read from the layout."""

from bisect import bisect_right
from collections.abc import Sequence
from dataclasses import replace

from tieout.readers.blocks import Cell, Tag
from tieout.report.records import Fact
from tieout.text.numbers import Number, find_numbers, is_nil, parse_number, scaled


class TaggedText:
    """A text whose numbers are read as their tags' formats say: "1 234,5", "three", "—".

    The number parser is shown plain digits in their place, so that it still finds the signs,
    brackets and scale words around them.
    """

    def __init__(self, text: str, tags: Sequence[Tag], decimal_comma: bool) -> None:
        self.text, self.decimal_comma = text, decimal_comma
        self._placed: list[tuple[int, Tag, bool]] = []
        self._ends: list[int] = []
        parts, end = [], 0
        for tag in tags:
            found = text.find(tag.lead + tag.printed, max(end - len(tag.lead), 0))
            if found < 0:
                continue
            start, last_end = found + len(tag.lead), end
            end = start + len(tag.printed)
            is_whole = not (text[start - 1 : start].isdigit() or text[end : end + 1].isdigit())
            is_masked = is_whole and bool(tag.digits) and (decimal_comma or not tag.is_plain)
            parts += [text[last_end:start], "1" * (end - start) if is_masked else tag.printed]
            self._placed.append((start, tag, is_masked))
            self._ends.append(end)
        self.masked = "".join((*parts, text[end:]))

    def numbers(self, start: int, end: int) -> tuple[list[Number], list[Tag | None]]:
        """Those of a stretch, with spans that count from its start, and the tag of each."""
        numbers = find_numbers(self.masked[start:end], self.decimal_comma)
        if not (self._placed and numbers):
            return numbers, [None] * len(numbers)
        pairs = [self.restored(number, start) for number in numbers]
        return [number for number, _ in pairs], [tag for _, tag in pairs]

    def restored(self, number: Number, offset: int) -> tuple[Number, Tag | None]:
        first, last = offset + number.span[0], offset + number.span[1]
        index = bisect_right(self._ends, first)
        if index == len(self._ends) or self._placed[index][0] >= last:
            return number, None
        _, tag, is_masked = self._placed[index]
        if is_masked and tag.digits:
            size = float(tag.digits)
            number = replace(
                number,
                printed=self.text[first:last],
                number=-size if number.number < 0 and size else size,
                decimals=len(tag.digits.partition(".")[2]),
            )
        return number, tag


def cell_number(cell: Cell, decimal_comma: bool) -> Number | None:
    """The number that is the whole of a cell. As when untagged, a dash is none."""
    tags = cell.tags
    if len(tags) != 1 or (tags[0].is_plain and not decimal_comma) or is_nil(cell.text):
        return parse_number(cell.text, decimal_comma)
    text = TaggedText(cell.text, tags, decimal_comma)
    number = parse_number(text.masked, decimal_comma)
    return number and text.restored(number, 0)[0]


def tagged(fact: Fact, tag: Tag, number: Number) -> Fact:
    """The sign stays as printed, and so does a scale printed next to the number."""
    if tag.nested:
        tag = _most_apt(tag, fact)
    scale = number.scale or tag.scale
    unit = tag.unit or (fact.unit if fact.unit in ("fraction", "ratio", "days", "count") else None)
    if unit == "fraction" and scale == 1 and fact.unit == "fraction" and abs(number.number) > 1:
        scale = fact.scale
    if unit == fact.unit == "count" and scale == 1 and number.number % 1 and fact.scale >= 1e6:
        # Shares come whole, so a tag on 727.9 under "In millions" has left out its scale.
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


def _most_apt(outer: Tag, fact: Fact) -> Tag:
    """Of several tags on one number: that of its column's period, and for the whole company."""
    tags = [outer]
    while nested := tags[-1].nested:
        tags.append(nested)
    return min(
        tags,
        key=lambda tag: (
            not (tag.period and fact.period and tag.period.matches(fact.period)),
            len(tag.members),
        ),
    )
