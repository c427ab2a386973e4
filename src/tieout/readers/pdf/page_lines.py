"""Put a page's phrases into lines, with "$" and ")" joined to their figure and marks left out."""

import re
from bisect import bisect_left
from itertools import pairwise

from tieout.readers.pdf.phrase_cutting import SPACE
from tieout.readers.pdf.phrases import BULLET, CURRENCY, Line, Phrase, is_figure, joined

SAME_LINE = 0.42
MARK_SIZE = 0.88
MARK_RISE = 0.14
MARK_REACH = 1.0
LONGEST_MARK = 16
TOUCHING = 0.1
OVERLAP = 0.5
WIDEST_SPACE = 1.3
SIGN_WIDTH = 0.7

_MARK = re.compile(r"(?:(?:\(\w{1,3}\)|\[\w{1,2}\]|\d{1,2}\)?|[a-z]|[*†‡§]+|[(),])[, ]*){1,6}")
_OPENER = re.compile(rf"\(? ?{CURRENCY} ?\(?|\(")
_CLOSER = re.compile(r"\)? ?(?:%|bps?|pts?\.?|x)? ?\)?")
_TRAILING_CURRENCY = re.compile(r"(.*[\d)%—–-]|.*\S(?= )) ?([$£¥₹])")
_SENTENCE_GOES_ON = re.compile(r"[a-z]\S*(?: \S+){3}")
# A word printed over a figure, glyph by glyph, is woven into it: "2L0e'4v1e0l .88".
_WOVEN = re.compile(r"(\S{0,12}\d\W?[a-z]\W?\d\S{0,8}[a-z]\S{0,8}) ([.,]?\d\S*)")
_LIST_MARK = re.compile(r"[§Øo]|\(?[a-z]\)|\(\d{1,2}\)|\d{1,2}[.)]")


def page_lines(phrases: list[Phrase], page: int) -> list[Line]:
    """Lines from top to bottom."""
    marks = _raised_marks(phrases)
    for mark, host in marks.items():
        # The words after a mark go on with those before it.
        if not host.figure and mark.left < host.right + MARK_REACH * host.height:
            host.right = max(host.right, mark.right)
    lines = []
    for level in _levels([phrase for phrase in phrases if phrase not in marks]):
        for layer in _without_overlaps(level):
            main = max(layer, key=lambda phrase: len(phrase.text))
            lines.append(Line(_join_neighbours(layer), page, main.top, main.bottom))
    return lines


def _raised_marks(phrases: list[Phrase]) -> dict[Phrase, Phrase]:
    """Footnote marks, small and raised, each with the words or figure that it follows."""
    by_bottom = sorted(phrases, key=lambda phrase: phrase.bottom)
    bottoms = [phrase.bottom for phrase in by_bottom]
    marks: dict[Phrase, Phrase] = {}
    candidates = [p for p in phrases if len(p.text) <= LONGEST_MARK and _MARK.fullmatch(p.text)]
    for mark in sorted(candidates, key=lambda phrase: phrase.left):
        first = bisect_left(bottoms, mark.bottom - MARK_RISE * mark.height)
        near = by_bottom[first : bisect_left(bottoms, mark.bottom + 1.2 * mark.height)]
        near = [p for p in near if MARK_SIZE * p.height > mark.height or p in marks]
        for host in sorted((p for p in near if _follows(mark, p)), key=lambda p: -p.right):
            if host in marks or (mark.text.strip("(), ") and _is_raised(mark, host)):
                marks[mark] = marks.get(host, host)
                break
    return marks


def _follows(mark: Phrase, host: Phrase) -> bool:
    # A bracketed mark may have a narrow column of its own.
    reach = MARK_REACH * (4 if mark.text[0] in "([" else 1)
    return host.left < mark.left < host.right + reach * host.height


def _is_raised(mark: Phrase, host: Phrase) -> bool:
    return (
        mark.height < MARK_SIZE * host.height
        and host.top + MARK_RISE * host.height < mark.bottom < host.bottom - MARK_RISE * host.height
    )


def _levels(phrases: list[Phrase]) -> list[list[Phrase]]:
    levels: list[list[Phrase]] = []
    middle = height = 0.0
    for phrase in sorted(phrases, key=lambda phrase: phrase.top + phrase.bottom):
        if levels and phrase.middle - middle <= SAME_LINE * max(height, phrase.height):
            levels[-1].append(phrase)
            if phrase.height * MARK_SIZE > height:
                middle, height = phrase.middle, phrase.height
        else:
            levels.append([phrase])
            middle, height = phrase.middle, phrase.height
    return levels


def _without_overlaps(level: list[Phrase]) -> list[list[Phrase]]:
    """Text printed over other text gets a line of its own, so that no number is made of both."""
    kept: list[Phrase] = []
    over: list[Phrase] = []
    for phrase in sorted(level, key=lambda phrase: phrase.left):
        if not kept or phrase.left > kept[-1].right - OVERLAP * phrase.height:
            kept.append(phrase)
        elif phrase.text == kept[-1].text:
            continue
        elif phrase.figure and not kept[-1].figure and len(kept) > 1:
            over.append(kept.pop())
            kept.append(phrase)
        elif phrase.figure and phrase.right > kept[-1].right and not kept[-1].figure:
            kept.append(phrase)
        else:
            over.append(phrase)
    return [[phrase] for phrase in over] + [kept]


def _join_neighbours(level: list[Phrase]) -> list[Phrase]:
    if len(level) == 1:
        return level
    level = _split_trailing_currency(level)
    phrases = [level[0]]
    for before, phrase in pairwise(level):
        last = phrases[-1]
        separator = _separator(last, phrase, (phrase.left - before.right) / phrase.height)
        if separator is None and _opens_item(last, phrase, first=len(phrases) == 1):
            separator = " "
        if separator is None:
            phrases.append(phrase)
        else:
            phrases[-1] = both = joined(last, phrase, last.text + separator + phrase.text)
            both.figure = is_figure(both.text)
    for phrase in phrases:
        if not phrase.figure and (woven := _WOVEN.fullmatch(phrase.text)):
            phrase.text = woven[1] + woven[2]
    return phrases


def _split_trailing_currency(level: list[Phrase]) -> list[Phrase]:
    """In a tight table, the next column's "$" stands closer to this figure than to its own."""
    phrases = []
    for phrase, following in pairwise(level):
        match = following.figure and not phrase.figure and _TRAILING_CURRENCY.fullmatch(phrase.text)
        if match and following.text[0] != match[2]:
            phrase.text, phrase.figure = match[1], is_figure(match[1])
            phrase.right -= SIGN_WIDTH * phrase.height
            following.text = match[2] + following.text
        phrases.append(phrase)
    return [*phrases, level[-1]]


def _separator(first: Phrase, second: Phrase, gap: float) -> str | None:
    """What joins two neighbours that belong together, or None if they do not."""
    if second.figure and _OPENER.fullmatch(first.text):
        return ""
    if first.is_amount and gap < 2 and "%" not in first.text and _CLOSER.fullmatch(second.text):
        return " " if second.text[0].isalpha() else ""
    drawn_next = second.order == first.last_order + 1
    if SPACE < gap < WIDEST_SPACE and drawn_next and _SENTENCE_GOES_ON.match(second.text):
        return " "
    if gap > SPACE or gap < -OVERLAP or (first.figure and _OPENER.fullmatch(second.text)):
        return None
    # On a sparse page PDFium may take the text for vertical, and give it a character at a time.
    if gap < TOUCHING:
        return ""
    return None if first.figure and second.figure else " "


def _opens_item(mark: Phrase, words: Phrase, first: bool) -> bool:
    return not words.figure and bool(
        BULLET.fullmatch(mark.text) or (first and _LIST_MARK.fullmatch(mark.text))
    )
