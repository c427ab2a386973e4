"""Rejoin lines of prose into paragraphs, and mark the headings."""

import re
from collections.abc import Iterator
from itertools import pairwise

from tieout.readers.blocks import Text
from tieout.readers.pdf.phrases import BULLET, Line, box_around, join_words

PARAGRAPH_GAP = 0.4
"""More space than usual between lines, by this much, starts a paragraph."""
DOUBLE_SPACED = 1.3
LARGER_TYPE = 1.15
LONGEST_HEADING = 200
SHORTEST_FULL_LINE = 25

_ITEM = re.compile(rf"{BULLET.pattern}|\(\w\) [A-Z]")
_SENTENCE_END = re.compile(r"[.:?!][\"”’)]*$")
_SENTENCE_BREAK = re.compile(r"(?<=[a-z\d)%][.?!]) (?=[A-Z])")
_DIGIT = re.compile(r"\d")


def paragraphs(lines: list[Line], body_height: float, usual_gap: float) -> list[Text]:
    texts: list[Text] = []
    above: Line | None = None
    for group in _groups(lines, usual_gap):
        text = _text(group, body_height)
        if above and above.page != text.page and _runs_on(above, group[0]):
            _mend_sentence(texts[-1], text)
        texts.append(text)
        above = group[-1]
    return [text for text in texts if text.text]


def _groups(lines: list[Line], usual_gap: float) -> Iterator[list[Line]]:
    group, right = lines[:1], lines[0].right
    for above, line in pairwise(lines):
        right = max(right, line.right)
        gap = above.gap_to(line)
        if gap is None:
            together = above.page == line.page and _runs_on(above, line)
            right = line.right
        else:
            close = gap < usual_gap + PARAGRAPH_GAP or (
                gap < DOUBLE_SPACED and _runs_on(above, line)
            )
            together = close and _wraps(above, line, right)
        if together:
            group.append(line)
        else:
            yield group
            group, right = [line], line.right
    yield group


def _is_bold(line: Line) -> bool:
    return all(phrase.bold for phrase in line.phrases)


def _is_long(line: Line) -> bool:
    return len(line.text) > 2 * SHORTEST_FULL_LINE


def _wraps(above: Line, line: Line, right: float) -> bool:
    """Whether a line ended only because the next word did not fit."""
    text = line.text
    if _ITEM.match(text) or max(above.height, line.height) > LARGER_TYPE * min(
        above.height, line.height
    ):
        return False
    if text[0].islower() and (_is_bold(line) or not _is_bold(above) or _is_long(above)):
        return True
    is_title = _is_bold(above) or above.text.isupper()
    shortest = SHORTEST_FULL_LINE * (3 if is_title else 1)
    if _is_bold(above) != _is_bold(line) or len(above.text) < shortest:
        return False
    centred = (
        abs(above.left + above.right - line.left - line.right) < 2 < abs(above.left - line.left)
    )
    needed = (line.right - line.left) * (len(text.split(" ", 1)[0]) + 2) / len(text)
    return not centred and above.right + needed + line.height > right


def _runs_on(above: Line, line: Line) -> bool:
    """Whether a sentence goes on in the next column or on the next page."""
    return (
        not (_SENTENCE_END.search(above.text) or _ITEM.match(line.text))
        and not (_is_bold(above) or _is_bold(line))
        and (line.text[0].islower() or _is_long(above))
    )


def _mend_sentence(before: Text, after: Text) -> None:
    """Give a sentence that straddles two pages to the one where its first figure stands."""
    *earlier, opening = _SENTENCE_BREAK.split(before.text)
    ending, *later = _SENTENCE_BREAK.split(after.text)
    sentence = join_words(opening, ending)
    if _DIGIT.search(opening):
        earlier.append(sentence)
    else:
        later.insert(0, sentence)
    before.text, after.text = " ".join(earlier), " ".join(later)


def _text(lines: list[Line], body_height: float) -> Text:
    parts = [lines[0].text]
    for line in lines[1:]:
        parts[-1:] = join_words(parts[-1], line.text).rsplit(" ", 1)
    words = " ".join(parts)
    phrases = [phrase for line in lines for phrase in line.phrases]
    short = len(words) <= LONGEST_HEADING
    major = all(_is_bold(line) or line.height > LARGER_TYPE * body_height for line in lines)
    minor = short and not major and all(phrase.italic for phrase in phrases)
    return Text(
        words,
        heading=(short and major) or minor,
        page=lines[0].page,
        box=box_around(phrases),
        minor=minor,
    )
