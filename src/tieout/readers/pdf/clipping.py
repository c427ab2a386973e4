"""Leave out the numbers that the edge of a page has cut in two.

A browser prints only the characters that fit, so a wide table's "6,396,250" becomes "6,396".
"""

import re

from tieout.readers.pdf.textlayer import TextLayer

OVERHANG = 0.04
"""Text that is set flush with an edge passes it by less."""
WIDEST_CHARACTER = 0.7
NEAR_EDGE = 0.25
"""A sign that stood this close after its number may have been lost as well."""
LEAST_CUT_LINES = 2
LONGEST_ENDING = 60

_LINE_END = re.compile(r"\S(?= ?(?:\r|\Z))")
_DIGIT_AT_LINE_END = re.compile(r"\d[,.]?(?= ?(?:\r|\Z))")
_ROW_ENDING_IN_COMMA = re.compile(r"\d[,.]\d+[ )%$]+\(?\d{1,3}(?:,\d{3})*,\Z")
# The word after a number may be what is left of its scale: "$5 mil".
_LAST_NUMBER = re.compile(r"(?<!\S)[^\s\d]*\d\S*(?: [^\s\d]+)?\Z")


def without_cut_numbers(layer: TextLayer) -> str:
    """The page's text, with spaces in their place."""
    text = layer.text
    ends = (match.end() - 1 for match in _DIGIT_AT_LINE_END.finditer(text))
    edges = [edge for at in ends if (edge := _cutting_edge(layer, at))]
    if len(edges) < LEAST_CUT_LINES:
        return text
    edge, characters = max(edges), list(text)
    for end in _LINE_END.finditer(text):
        _, top, right, bottom = layer.box(end.start())
        cut = _LAST_NUMBER.search(text, max(end.start() - LONGEST_ENDING, 0), end.end())
        if cut and -NEAR_EDGE < (right - edge) / (bottom - top or 1.0) < WIDEST_CHARACTER:
            characters[cut.start() : cut.end()] = " " * len(cut[0])
    return "".join(characters)


def _cutting_edge(layer: TextLayer, at: int) -> float | None:
    """The edge that a line's last character lies across."""
    left, top, right, bottom = layer.box(at)
    # A comma has too little ink to reach the edge, but no row of figures ends in one.
    if layer.text[at] == "," and _ROW_ENDING_IN_COMMA.search(
        layer.text, max(at - LONGEST_ENDING, 0), at + 1
    ):
        return right
    edge = layer.printed_edge(at) or layer.size[0]
    # Where a character lies wholly past the edge, the file has kept what the page does not show.
    return edge if left < edge < right - OVERHANG * (bottom - top) else None
