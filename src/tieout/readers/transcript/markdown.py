"""Markdown, and tables typed in plain text, read in place so that offsets stay the file's own."""

import re
from collections.abc import Iterator
from dataclasses import replace

from tieout.readers.blocks import Block, Cell, Grid, Text
from tieout.readers.plain_text import read_plain
from tieout.readers.transcript.written_tables import Span, holds_figures, placed
from tieout.report.transcript import MARKUP

_RULE = r"[ \t]*\|?(?:[ \t]*:?-+:?[ \t]*\|)+(?:[ \t]*:?-+:?)?[ \t]*\r?"
_TABLE = re.compile(rf"^[^\n|]*\|.*\n{_RULE}$(?:\n[^\n|]*\|.*)*", re.MULTILINE)
_IS_RULE = re.compile(_RULE)
_CELL = re.compile(r"(?:\\\||[^|\r\n])*")
_HEADING = re.compile(r"^#{1,6} +\S.*", re.MULTILINE)
_SIGNS = re.compile(r"^#{1,6} \S|\*\*\S|\]\(\S", re.MULTILINE)
_PAIRED = re.compile(r"(?<![\w*\\])(\*{1,3}|_{1,3}|`)(?=[^\s*_])(.{1,300}?)(?<=[^\s*_])\1(?![*_])")
_LINK = re.compile(r"(!?\[)[^\[\]\n]*(\]\([^()\s]*(?:\([^()\s]*\))?[^()\n]*\))")
_UNSEEN = re.compile(
    r"\[\^[\w-]+\]:?|<!--[^<>]*-->|</?(?:b|i|u|em|strong|mark)>|<sup>[^<]*</sup>|~~[^~\n]+~~"
    r"|\\(?=[$%*_|#~.()-])|^\[[^\]\n^]+\]: \S+|^>+",
    re.MULTILINE,
)
_COLUMNS = re.compile(r"\S(?: {2,}|\t)[$€£(-]*\d")
_PARAGRAPH = re.compile(r"\S.*(?:\n[ \t]*\S.*)*")


def without_markup(text: str) -> str:
    """The same length, with emphasis, links' addresses and struck words as `MARKUP`."""
    if not _SIGNS.search(text):
        return text
    text = _UNSEEN.sub(lambda match: MARKUP * len(match[0]), text)
    text = _LINK.sub(lambda match: _hidden(match, len(match[1]), len(match[2])), text)
    return _PAIRED.sub(lambda match: _hidden(match, len(match[1]), len(match[1])), text)


def _hidden(match: re.Match[str], first: int, last: int) -> str:
    return MARKUP * first + match[0][first:-last] + MARKUP * last


def headings_in(text: str) -> list[Span]:
    return [match.span() for match in _HEADING.finditer(text)]


def blocks_in(text: str) -> list[Block]:
    """Paragraphs, and grids whose cells are placed in the text. Empty if it has no table."""
    blocks: list[Block] = []
    read = 0
    for table in _TABLE.finditer(text) if "|" in text else ():
        grid = Grid(list(_rows(table)))
        if holds_figures(grid):
            blocks += [*_paragraphs(text[read : table.start()]), grid]
            read = table.end()
    if blocks:
        return [*blocks, *_paragraphs(text[read:])]
    return list(_aligned(text)) if _COLUMNS.search(text) else []


def _paragraphs(text: str) -> Iterator[Text]:
    for match in _PARAGRAPH.finditer(text.replace(MARKUP, "")):
        yield Text(" ".join(match[0].lstrip("#").split()), heading=match[0].startswith("#"))


def _rows(table: re.Match[str]) -> Iterator[list[Cell]]:
    at = table.start()
    for line in table[0].split("\n"):
        if not _IS_RULE.fullmatch(line):
            yield list(_cells(line, at))
        at += len(line) + 1


def _cells(line: str, offset: int) -> Iterator[Cell]:
    at = line.index("|") + 1 if line.lstrip().startswith("|") else 0
    column = 0
    while at < len(line) and (match := _CELL.match(line, at)):
        written = match[0].strip(f" \t{MARKUP}")
        if written:
            cell = Cell(written, column, bold=match[0].lstrip().startswith(MARKUP * 2))
            start = offset + at + match[0].index(written)
            yield replace(placed(cell, start), text=written.replace(MARKUP, ""))
        at, column = match.end() + 1, column + 1


def _aligned(text: str) -> Iterator[Block]:
    """Tables that are set out with spaces or tabs."""
    at = 0
    for block in read_plain(text):
        if isinstance(block, Text):
            at = max(at, text.find(block.text[-20:], at))
            yield block
        elif holds_figures(block):
            rows = []
            for row in block.rows:
                cells = []
                for cell in row:
                    if found := re.compile(r"\s*".join(map(re.escape, cell.text.split()))).search(
                        text, at
                    ):
                        cells.append(replace(cell, box=(*found.span(), 0, 0)))
                        at = found.end()
                rows.append(cells)
            yield Grid(rows)
