"""Lines that remember their place in the file, and the sentences made of them."""

import re
from bisect import bisect_right
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import accumulate

from tieout.report.transcript import MARKUP, Utterance
from tieout.text.sentences import split_sentences, trim

# Text copied from a web page has no-break spaces.
_SPACE = re.compile(r"[^\S ]")
_LINE = re.compile(r"([^\r\n\f]*)(?:\r\n|[\r\n\f]|\Z)")
_RULER = re.compile(rf"[-=_.*~—–\s{MARKUP}]*")
_VISIBLE = re.compile(f"[^{MARKUP}]+")
_FINISHED = re.compile(r"[.?!…\]][\"'”’)]*$")


@dataclass(frozen=True, slots=True)
class Piece:
    """Text that stands for `start:end` of the file. An escape there is longer than its text."""

    text: str
    start: int
    end: int


@dataclass(frozen=True, slots=True)
class Line:
    text: str
    start: int
    after_gap: bool = False
    """Whether a blank line or a ruler comes before it."""

    @property
    def finished(self) -> bool:
        return bool(_FINISHED.search(self.text.rstrip(MARKUP)[-8:]))

    def tail(self, skipped: int) -> "Line":
        return Line(self.text[skipped:], self.start + skipped)


def split_lines(text: str) -> list[Line]:
    lines, after_gap = [], True
    for match in _LINE.finditer(text):
        start, end = trim(text, *match.span(1))
        is_gap = bool(_RULER.fullmatch(text, start, end))
        if not is_gap:
            lines.append(Line(text[start:end], start, after_gap))
        after_gap = is_gap
    return lines


def is_hard_wrapped(lines: Sequence[Line]) -> bool:
    """Whether lines end at a margin, as in text saved from a PDF, and not with their paragraphs."""
    long = [line for line in lines if len(line.text) > 50]
    return sum(not line.finished for line in long) > len(long) / 3


def paragraphs_of(lines: Sequence[Line], wrapped: bool) -> tuple[tuple[Utterance, ...], ...]:
    groups: list[list[Piece]] = []
    for number, line in enumerate(lines):
        if number and _continues(lines[number - 1], line, wrapped):
            groups[-1].append(Piece(" ", groups[-1][-1].end, line.start))
        else:
            groups.append([])
        runs = _VISIBLE.finditer(line.text)
        groups[-1] += (Piece(x[0], line.start + x.start(), line.start + x.end()) for x in runs)
    return tuple(filter(None, map(sentences_of, groups)))


def _continues(previous: Line, line: Line, wrapped: bool) -> bool:
    if wrapped:
        return not (previous.finished and line.after_gap)
    return not previous.finished and not line.text[:1].isupper()


def sentences_of(pieces: Sequence[Piece]) -> tuple[Utterance, ...]:
    """The sentences of the pieces' joined text, placed in the file."""
    text = "".join(piece.text for piece in pieces)
    firsts = list(accumulate((len(piece.text) for piece in pieces), initial=0))

    def place(index: int) -> tuple[int, int]:
        number = bisect_right(firsts, index) - 1
        piece, inside = pieces[number], index - firsts[number]
        is_last = inside == len(piece.text) - 1
        return piece.start + inside, piece.end if is_last else piece.start + inside + 1

    return tuple(
        Utterance(place(start)[0], place(end - 1)[1], _SPACE.sub(" ", text[start:end]))
        for start, end in split_sentences(text)
    )
