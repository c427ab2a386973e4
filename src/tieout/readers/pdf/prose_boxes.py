"""Where on its page a number in prose stands. Reading keeps only the box of its paragraph."""

from collections.abc import Iterable, Sequence
from functools import cache

from tieout.readers.pdf.opening import open_document
from tieout.readers.pdf.textlayer import TextLayer, turn_box
from tieout.report.records import Box, Fact, Sentence

_REACHES = (40, 12, 4, 0)
"""How many characters on each side must match too. Ligatures and hyphens spoil a long match."""


def prose_boxes(
    data: bytes, page: int, facts: Iterable[Fact], sentences: Sequence[Sentence]
) -> dict[str, Box]:
    """By the fact's id, for those that stand in only one place. Pages count from 1."""
    prose = [fact for fact in facts if fact.location.sentence is not None]
    characters = _characters(data, page) if prose else []

    @cache
    def within(paragraph: Box) -> list[tuple[str, Box]]:
        return [each for each in characters if _holds(paragraph, each[1])]

    boxes = {}
    for fact in prose:
        place = fact.location
        if place.box and place.span and place.sentence is not None:
            text, (start, end) = sentences[place.sentence].text, place.span
            before, figure, after = map(_squeezed, (text[:start], text[start:end], text[end:]))
            if box := _find(before, figure, after, within(place.box)):
                boxes[fact.id] = box
    return boxes


def _characters(data: bytes, page: int) -> list[tuple[str, Box]]:
    with open_document(data, "The PDF") as document:
        layer = TextLayer(document[page - 1])
        return [
            (character, turn_box(layer.box(at), layer.size, layer.turns_to_shown))
            for at, character in enumerate(layer.text)
            if not character.isspace()
        ]


def _find(before: str, figure: str, after: str, characters: list[tuple[str, Box]]) -> Box | None:
    text = "".join(character for character, _ in characters)
    for reach in _REACHES:
        lead = before[max(len(before) - reach, 0) :]
        if text.count(wanted := lead + figure + after[:reach]) == 1:
            start = text.find(wanted) + len(lead)
            boxes = [box for _, box in characters[start : start + len(figure)]]
            # "$4.2 million" may break across lines, and then its first line stands for it.
            line = [box for box in boxes if box[1] < (boxes[0][1] + boxes[0][3]) / 2]
            lefts, tops, rights, bottoms = zip(*(line or boxes), strict=True)
            return min(lefts), min(tops), max(rights), max(bottoms)
    return None


def _holds(outer: Box, inner: Box) -> bool:
    x, y = (inner[0] + inner[2]) / 2, (inner[1] + inner[3]) / 2
    return outer[0] <= x <= outer[2] and outer[1] <= y <= outer[3]


def _squeezed(text: str) -> str:
    return "".join(text.split())
