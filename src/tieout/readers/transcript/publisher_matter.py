"""What a publisher prints around the call: page headers, footers, tables and advertisements."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import pairwise

from tieout.readers.transcript import stock_phrases
from tieout.readers.transcript.placed_lines import Line
from tieout.readers.transcript.speaker_labels import is_title, names_a_role, parse_label

_DIGITS = re.compile(r"\d+")
_REPEATS = 3
_LONGEST_ADVERT = 12


def without_furniture(lines: Sequence[Line]) -> list[Line]:
    lines = [
        line
        for line in _without_adverts(lines)
        if not stock_phrases.TABLE_ROW.search(line.text[-80:])
    ]
    shapes = [_DIGITS.sub("0", line.text) for line in lines]
    counts = Counter(shapes)
    marks = [
        bool(stock_phrases.PAGE_MARK.fullmatch(line.text))
        or (counts[shape] >= _REPEATS and _is_header(line))
        for line, shape in zip(lines, shapes, strict=True)
    ]
    # A line of a footer may read like speech or a name, but it always stands by the rest.
    for order in (range(len(lines)), range(len(lines) - 1, -1, -1)):
        beside: Counter[str] = Counter()
        run: list[int] = []
        for previous, number in pairwise(order):
            if (marks[previous] or run[-1:] == [previous]) and counts[shapes[number]] >= _REPEATS:
                beside[shapes[number]] += 1
                run.append(number)
        for number in run:
            marks[number] |= beside[shapes[number]] >= counts[shapes[number]] * 0.75
    return [line for line, mark in zip(lines, marks, strict=True) if not mark]


def _is_header(line: Line) -> bool:
    text = line.text
    return not line.finished and is_title(text) and not (parse_label(text) or names_a_role(text))


def _without_adverts(lines: Sequence[Line]) -> Iterator[Line]:
    resume = 0
    for number, line in enumerate(lines):
        if stock_phrases.ADVERT_START.fullmatch(line.text):
            ahead = enumerate(lines[number : number + _LONGEST_ADVERT], number + 1)
            resume = next(
                (n for n, end in ahead if stock_phrases.ADVERT_END.fullmatch(end.text)), resume
            )
        if number >= resume:
            yield line
