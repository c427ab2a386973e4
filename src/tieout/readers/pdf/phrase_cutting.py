"""Cut a page's text into phrases, asking for as few boxes as will do."""

import re
from collections.abc import Iterator
from itertools import pairwise

from tieout.readers.pdf.ligatures import LINE_END_HYPHEN, plain
from tieout.readers.pdf.phrases import CURRENCY, Phrase, is_figure
from tieout.readers.pdf.textlayer import TextLayer

SPACE = 0.33
"""No ordinary space between words is wider."""
STRETCHED_SPACE = 0.95
"""Nor is a space in justified or typewritten text wider than this."""
SAME_BASELINE = 0.17
LINE_SAMPLE = 40
WIDEST_PROSE = 0.5
WIDEST_WORD = 1.1
NARROWEST_WORD = 0.17
"""Mean widths of a character. Beyond them a stretch of text hides a gap or an overlap."""

# PDFium marks a hyphen at the end of a line and leaves out the line break.
_LINE = re.compile(rf"[^\r\n{LINE_END_HYPHEN}]+{LINE_END_HYPHEN}?")
_LEADER = re.compile(r"[.…_=-](?:(?<=\.)(?: ?\.){2,}|(?<=…)[… .]*…|__+|==+|---+)")
_WORD = re.compile(r"\S+")
_WORDS_OR_NUMBER = re.compile(r"[^\d\s]+(?: [^\d\s]+)*(?!\S)|\S+")
_LOWER_CASE_WORD = re.compile(r" [a-z]")
_LETTER_BY_DIGIT = re.compile(r"[A-Za-z]\d|\d[A-Za-z]")
_LIGATURE = re.compile(r"ff?[fil]")
_ORDINAL = re.compile(r"\d\s*(?:st|nd|rd|th)\b")
_FIGURE_END = re.compile(r"[\d)%—–-]")
_FIGURE_START = re.compile(rf"[\d(—–-]|{CURRENCY}")

Stretch = tuple[int, int, float, float, float, float]
"""Start and end in the page's text, then left, top, right and bottom."""


def page_phrases(layer: TextLayer, text: str) -> list[Phrase]:
    """In drawing order. `text` is the layer's, with spaces for whatever is to be left out."""
    text = _LEADER.sub(lambda leader: " " * len(leader[0]), text)
    lines = list(_LINE.finditer(text))
    prose_pattern = _WORD if _hides_gutter(layer, text, lines) else _WORDS_OR_NUMBER
    phrases: list[Phrase] = []
    for line in lines:
        pattern, space = _WORD, SPACE
        if _reads_as_prose(line[0]):
            pattern, space = prose_pattern, STRETCHED_SPACE
        stretches = _measure(layer, text, pattern, *line.span())
        if layer.is_cropped and not all(layer.shows(each[2:]) for each in stretches):
            words_of_line = _measure(layer, text, _WORD, *line.span())
            stretches = [each for each in words_of_line if layer.shows(each[2:])]
        for start, end, left, top, right, bottom in _join_spaced(layer, text, stretches, space):
            words, height = plain(" ".join(text[start:end].split())).strip(), bottom - top
            if words and height > 0:
                phrase = Phrase(words, left, top, right, bottom, height, len(phrases), len(phrases))
                phrase.figure = is_figure(words)
                phrase.bold, phrase.italic = layer.style(start, end - 1)
                phrases.append(phrase)
    return phrases


def _hides_gutter(layer: TextLayer, text: str, lines: list[re.Match[str]]) -> bool:
    """Whether two columns of prose are drawn line by line, as the longest line would show."""
    longest = max(lines, key=lambda line: len(line[0]), default=None)
    if longest is None or not _reads_as_prose(longest[0]):
        return False
    words = _measure(layer, text, _WORD, *longest.span())[1:]
    return len(list(_join_spaced(layer, text, words, STRETCHED_SPACE))) > 1


def _reads_as_prose(line: str) -> bool:
    spaces = line.count(" ")
    return (
        spaces >= 7
        and 2 * len(_LOWER_CASE_WORD.findall(line)) > spaces
        and not _FIGURE_END.match(line.rstrip()[-1:])
    )


def _measure(
    layer: TextLayer, text: str, pattern: re.Pattern[str], begin: int, stop: int
) -> list[Stretch]:
    """Place each match by its two ends, and look closer where they do not fit together."""
    stretches: list[Stretch] = []
    box = layer.box
    for match in pattern.finditer(text, begin, stop):
        start, end = match.span()
        left, top, right, bottom = box(start)
        if end - start > 1:
            _, last_top, right, last_bottom = box(end - 1)
            height, word = bottom - top, match[0]
            width, several = (right - left) / (end - start), " " in word
            if (
                abs(last_bottom - bottom) > SAME_BASELINE * height
                or abs(last_top - top) > 2 * SAME_BASELINE * height
                or width > (WIDEST_PROSE if several else WIDEST_WORD) * height
                or width < NARROWEST_WORD * height
                or (not several and not word.isalpha() and _LETTER_BY_DIGIT.search(word))
            ):
                stretches += (
                    _measure(layer, text, _WORD, start, end)
                    if several
                    else _characters(layer, start, end)
                )
                continue
        stretches.append((start, end, left, top, right, bottom))
    return stretches


def _characters(layer: TextLayer, start: int, end: int) -> list[Stretch]:
    """Single characters, without those that run up a margin."""
    boxes = {at: layer.box(at) for at in range(start, end) if layer.is_upright(at)}
    # A browser's ligature is boxed by its ink, and would pass for a raised footnote mark.
    for ligature in _LIGATURE.finditer(layer.text, start, end):
        beside = ligature.start() - 1 if ligature.start() > start else ligature.end()
        if beside in boxes and layer.text[beside].isalpha():
            for at in boxes.keys() & range(*ligature.span()):
                boxes[at] = boxes[at][0], boxes[beside][1], boxes[at][2], boxes[beside][3]
    return [(at, at + 1, *box) for at, box in boxes.items()]


def _join_spaced(
    layer: TextLayer, text: str, stretches: list[Stretch], space: float
) -> Iterator[Stretch]:
    """Join the stretches that stand on one baseline with no more than a space between them."""
    if not stretches:
        return
    start, end, left, top, right, bottom = stretches[0]
    for following in stretches[1:]:
        next_start, next_end, next_left, _, next_right, next_bottom = following
        height = bottom - top or 1.0
        gap = (next_left - right) / height
        # The characters of a ligature share one box.
        ligature = next_start == end and next_right == right
        level = abs(next_bottom - bottom) <= SAME_BASELINE * height
        if (level or _is_ordinal_ending(text, end, next_start)) and (
            ligature
            or -SPACE < gap <= space
            or (
                0 < gap <= STRETCHED_SPACE
                and _is_stretched_space(layer, text, stretches, end, next_start, next_left - right)
            )
        ):
            end, right = next_end, next_right
        else:
            yield start, end, left, top, right, bottom
            start, end, left, top, right, bottom = following
    yield start, end, left, top, right, bottom


def _is_ordinal_ending(text: str, end: int, start: int) -> bool:
    """The "st" of "1st" is raised like a footnote mark, but is part of its word."""
    return _ORDINAL.search(text, max(start - 3, 0), start + 3) is not None and start - end <= 2


def _is_stretched_space(
    layer: TextLayer, text: str, stretches: list[Stretch], end: int, start: int, width: float
) -> bool:
    if _FIGURE_END.match(text, end - 1) and _FIGURE_START.match(text, start):
        return False
    if layer.is_typed(end):
        return True
    # A justified line has equal spaces, and those before its small words are surely spaces.
    alike = [
        second
        for first, second in pairwise(stretches[:LINE_SAMPLE])
        if text[second[0]].islower() and abs(second[2] - first[4] - width) < 1
    ]
    return len(alike) >= 2
