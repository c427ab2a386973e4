"""Plain text, with tables aligned by spaces or ruled with pipes.

Typewritten text is a page on which every character has the same width, so its columns are found
in the same way as a PDF's.
"""

import re
from itertools import groupby

from tieout.errors import InputError
from tieout.readers.blocks import Block, Cell, Grid, Text
from tieout.readers.limits import MAX_TYPED_COLUMNS
from tieout.readers.pdf.page_blocks import lay_out_lines
from tieout.readers.pdf.page_lines import page_lines
from tieout.readers.pdf.phrases import Line, Phrase, is_figure
from tieout.readers.sheets.cell_text import cell_text, indent_of, visible
from tieout.readers.sheets.sheet_regions import sheet_blocks
from tieout.text.period_parser import find_periods

_WIDTH, _HEIGHT = 6.0, 10.0
"""Of a character, in points."""
_SGML = re.compile(r"</?(?:table|caption|s|c|fn|f\d+|page|text|document)>", re.IGNORECASE)
_LEADER = re.compile(r"\.(?: ?\.){2,}|…{2,}|[-_=─━]{3,}")
_RULED = re.compile(r"[-\s|+:=_─━┼├┤┌┐└┘┬┴│]+")
_PHRASE = re.compile(r"\S+(?: \S+)*")
_SENTENCE_GAP = re.compile(r"(?<=[a-z\d%)][.,;:?!])  (?=[A-Za-z])|(?<=[a-z]{2}) {2,3}(?=[a-z]{2})")
_WORD = re.compile(r"(?:\$ )?\S+")
_DATES = re.compile(r"(?:[A-Za-z]{3,9}\.? \d\d?,(?: \d{4})? ?){2,}")
_LONGEST_CROWD = 200
_MARKDOWN = re.compile(r"^#{1,6} |\*\*")
_BAR = re.compile(r"[|│]")


def read_plain(text: str) -> list[Block]:
    """Paragraphs and grids. Also reads the content of an HTML <pre> element."""
    blocks: list[Block] = []
    lines = [_MARKDOWN.sub("", line) for line in visible(text).splitlines()]
    for has_bars, run in groupby(lines, key=_has_bars):
        read = _barred if has_bars else _aligned
        blocks += read(list(run))
    return blocks


def _has_bars(line: str) -> bool:
    return _BAR.search(line) is not None or line.lstrip().startswith(("+-", "+=", "├", "┌", "└"))


def _barred(lines: list[str]) -> list[Block]:
    lines = [line for line in lines if not _RULED.fullmatch(line)]
    if len(lines) < 2:
        return [Text(cell_text(line)) for line in lines]
    rows = [
        [
            Cell(text, column, indent=indent_of(field))
            for column, field in enumerate(_BAR.split(line))
            if (text := cell_text(field))
        ]
        for line in lines
    ]
    return sheet_blocks(rows, sheet=None)


def _aligned(lines: list[str]) -> list[Block]:
    placed: list[Line] = []
    top = 0.0
    for line in lines:
        phrases = _phrases(line, top, order=placed[-1].phrases[-1].last_order + 1 if placed else 0)
        placed += page_lines(phrases, 1) if phrases else []
        # A rule or a tag takes no room, so heads stay close to their columns.
        if phrases or not line.strip():
            top += _HEIGHT
    blocks = lay_out_lines(placed) if placed else []
    for block in blocks:
        block.page = None
        for part in [c for row in block.rows for c in row] if isinstance(block, Grid) else [block]:
            part.page = part.box = None
    return blocks


def _phrases(line: str, top: float, order: int) -> list[Phrase]:
    line = line.replace("\xa0", " ").expandtabs()
    for blank in (_SGML, _LEADER):
        line = blank.sub(lambda match: " " * len(match[0]), line)
    if len(_SENTENCE_GAP.findall(line)) * 2 >= len(_PHRASE.findall(line)) > 1:
        line = " " * (len(line) - len(line.lstrip())) + " ".join(line.split())
    spans = [span for match in _PHRASE.finditer(line) for span in _split_crowded(match)]
    if len(spans) > MAX_TYPED_COLUMNS:
        raise InputError(
            f"A line of text has more than {MAX_TYPED_COLUMNS} columns. Save the table as CSV."
        )
    return [
        Phrase(
            line[start:end],
            *(start * _WIDTH, top, end * _WIDTH, top + _HEIGHT),
            height=_HEIGHT,
            order=index,
            last_order=index,
            figure=is_figure(line[start:end]),
        )
        for index, (start, end) in enumerate(spans, order)
    ]


def _split_crowded(phrase: re.Match[str]) -> list[tuple[int, int]]:
    """In a crowded table a single space parts "$1,250 $1,100", or "June 30, March 31,"."""
    text = phrase[0]
    if " " not in text or len(text) > _LONGEST_CROWD:
        return [phrase.span()]
    words = list(_WORD.finditer(text))
    parts = [(0, len(text))]
    if text.endswith("$") or not is_figure(text):
        if all(word[0] == "$" or is_figure(word[0]) for word in words):
            parts = [word.span() for word in words]
        elif _DATES.fullmatch(text):
            dates = [mention.span for mention in find_periods(text) if mention.day]
            parts = dates if len(dates) > 1 else parts
    return [(phrase.start() + start, phrase.start() + end) for start, end in parts]
