"""Turn runs of glyphs into phrases, and note the figures that could not be read for sure."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from difflib import get_close_matches
from itertools import groupby, pairwise
from statistics import median

import numpy as np

from tieout.readers.ocr.figure_proofs import is_well_formed, matches_ink
from tieout.readers.ocr.ink_runs import Glyph, Run
from tieout.readers.ocr.lost_commas import mend_commas
from tieout.readers.ocr.page_cleaning import Pixels
from tieout.readers.ocr.recogniser import NARROW, WIDE, Letter, recogniser
from tieout.readers.pdf.phrases import Phrase, is_figure, joined

SURE, LIKELY, LEGIBLE = 0.97, 0.8, 0.6
"""The model's probabilities: to trust one reading, to trust two that agree, and to keep words."""
_HESITANT = 0.4
_ASCENT, _DESCENT = 1.32, 0.32
_BOLD = 1.2
_NARROW_SPACE, _WIDE_SPACE = 0.62, 1.7
_DOLLAR_HEIGHT = 1.17
_SAME_BASELINE = 0.25
_SCALES = ("thousands", "millions", "billions")
_AFTER_IN = re.compile(r"(?i)(?<![a-z])([il1]n) ?([a-z1]{7,10})\b")
_DAY_AND_YEAR = re.compile(r"(?<![\d,.$(])(\d\d?,)(?=(?:19|20)\d\d\b)")
_LIKE_A_DIGIT = re.compile(r"[OoIlSB|][,.]?\d|\d[,.]?[OoIl|](?![a-z])|[\d,.][SB]\d")
_WORD = re.compile(r"[A-Za-z]{2}")
_GOES_ON = re.compile(r"[$€£¥₹(\-−–]+ \S+|\S+ [)%]+|\S*\d[,.] \d\S*|\S*\d [,.]\d\S*")
_AMOUNT = re.compile(r"[$€£¥₹]|\d[,.]\d|\d%")


@dataclass(frozen=True, slots=True)
class _Piece:
    """Words of one run that belong together."""

    text: str
    run: Run
    unclear: tuple[str, ...] = ()


def read_runs(page: Pixels, runs: Sequence[Run]) -> tuple[list[Phrase], list[Phrase]]:
    """The page's phrases row by row, in pixels, and one more for each unclear figure."""
    weights = {run: _weight(page, run) for run in runs}
    usual = median(weights.values())
    phrases: list[Phrase] = []
    unclear: list[Phrase] = []
    for row in _rows(runs):
        start = len(phrases)
        for run in row:
            for piece in _pieces(page, run):
                is_bold = weights[run] > _BOLD * usual and not run.is_dash
                phrase = _phrase(piece, len(phrases), is_bold)
                unclear += [replace(phrase, text=text) for text in piece.unclear]
                if len(phrases) > start and _goes_on(phrases[-1], phrase, run.capital):
                    last = phrases.pop()
                    phrase = joined(last, phrase, f"{last.text} {phrase.text}")
                    phrase.last_order = phrase.order
                phrases.append(phrase)
    unclear += [replace(phrase, text=text) for phrase, text in mend_commas(phrases)]
    return phrases, unclear


def _rows(runs: Sequence[Run]) -> list[list[Run]]:
    rows: list[list[Run]] = []
    for run in sorted(runs, key=lambda run: run.baseline):
        if rows and run.baseline - rows[-1][-1].baseline < _SAME_BASELINE * run.capital:
            rows[-1].append(run)
        else:
            rows.append([run])
    return [sorted(row, key=lambda run: run.glyphs[0].left) for row in rows]


def _weight(page: Pixels, run: Run) -> float:
    """The width of its strokes: their ink over the length of their edges."""
    left, top, right, bottom = run.box
    ink = np.pad(255 - page[top:bottom, left:right].astype(int), 1)
    return float(ink.sum() / max(np.abs(np.diff(ink, axis=1)).sum(), 1) / run.capital)


def _phrase(piece: _Piece, order: int, bold: bool) -> Phrase:
    run = piece.run
    top, bottom = run.baseline - _ASCENT * run.capital, run.baseline + _DESCENT * run.capital
    box = run.box.left, top, run.box.right, bottom
    return Phrase(piece.text, *box, bottom - top, order, order, bold, is_figure(piece.text))


def _goes_on(first: Phrase, second: Phrase, capital: float) -> bool:
    """Justified and typewritten text have spaces as wide as the gap between two column heads."""
    return (
        second.left - first.right < _WIDE_SPACE * capital
        and bool(_WORD.search(first.text))
        and not second.figure
        and (second.text[0].islower() or first.text.split()[-1].islower())
        and bool(_WORD.search(second.text))
    )


def _pieces(page: Pixels, run: Run) -> Iterator[_Piece]:
    if run.is_dash:
        yield _Piece("—", run)
        return
    letters = recogniser().read(page, run, NARROW)
    if not _WORD.search(_text(letters)):
        yield from (_figure(page, *word) for word in _words(letters, run))
        return
    if _least(letters) < _HESITANT:
        letters = recogniser().read(page, run, WIDE)
    if _text(letters) and median(letter.probability for letter in letters) >= LEGIBLE:
        words = [
            _figure(page, word, own, in_prose=True)
            if _AMOUNT.search(_text(word))
            else _Piece(_text(word), own)
            for word, own in _words(letters, run)
        ]
        text = _AFTER_IN.sub(_mended_scale, " ".join(word.text for word in words))
        yield _Piece(text, run, tuple(each for word in words for each in word.unclear))


def _text(letters: Sequence[Letter]) -> str:
    return _DAY_AND_YEAR.sub(r"\1 ", "".join(letter.character for letter in letters).strip())


def _words(letters: list[Letter], run: Run) -> list[tuple[list[Letter], Run]]:
    """Each word with its own glyphs. A figure keeps its parts, even if a space was read in it."""
    is_row = not _WORD.search(_text(letters))
    spaced = groupby(letters, key=lambda letter: letter.character == " ")
    words: list[list[Letter]] = []
    starts: list[int] = []
    for word in (list(group) for is_space, group in spaced if not is_space):
        start = _cut(run.glyphs, words[-1][-1].x, word[0].x) if words else 0
        if words and is_row:
            pair, gap = f"{_text(words[-1])} {_text(word)}", _gap_before(start, run)
            if _GOES_ON.fullmatch(pair) or (gap < _NARROW_SPACE and re.search(r"\d \d", pair)):
                words[-1] += word
                continue
        words.append(word)
        starts.append(start)
    return [
        (word, replace(run, glyphs=run.glyphs[start:end] or run.glyphs))
        for word, (start, end) in zip(words, pairwise([*starts, len(run.glyphs)]), strict=True)
    ]


def _gap_before(at: int, run: Run) -> float:
    is_inner = 0 < at < len(run.glyphs)
    return (run.glyphs[at].left - run.glyphs[at - 1].right) / run.capital if is_inner else 0.0


def _cut(glyphs: Sequence[Glyph], after: float, before: float) -> int:
    """The place of the glyph that follows the widest gap between two points."""
    gaps = [
        (second.left - first.right, at)
        for at, (first, second) in enumerate(pairwise(glyphs), 1)
        if second.left > after and first.right < before
    ]
    return max(gaps)[1] if gaps else sum(glyph.left < after for glyph in glyphs)


def _figure(page: Pixels, letters: list[Letter], run: Run, *, in_prose: bool = False) -> _Piece:
    """A figure that its ink does not bear out, or that the model hesitates on, is read again."""
    first = _text(letters)
    if first == "S" or (first in ("5", "8") and run.box.height > _DOLLAR_HEIGHT * run.capital):
        return _Piece("$", run)
    is_first_proven = _is_proven(first, run, in_prose)
    if not re.search(r"\w", first) or (is_first_proven and _least(letters) >= SURE):
        return _Piece(first, run)
    again = [each for each in recogniser().read(page, run, WIDE) if each.character != " "]
    second = _text(again) or first
    if not re.search(r"\d", second):
        return _Piece(second, run)
    if _is_proven(second, run, in_prose):
        is_contested = second != first and is_first_proven and _least(letters) >= LIKELY
        if not is_contested and _least(again) >= (LIKELY if second == first else SURE):
            return _Piece(second, run)
    return _Piece(second, run, (second,))


def _is_proven(text: str, run: Run, in_prose: bool) -> bool:
    if not is_figure(text):
        bare = text.strip("(),.;:")
        has_digits = any(map(str.isdigit, bare))
        return has_digits and is_well_formed(bare) and not _LIKE_A_DIGIT.search(bare)
    # In a sentence, a bracket may close some words later.
    return is_well_formed(text.strip("()") if in_prose else text) and matches_ink(
        text, run.glyphs, run
    )


def _least(letters: Sequence[Letter]) -> float:
    return min((letter.probability for letter in letters), default=0.0)


def _mended_scale(match: re.Match[str]) -> str:
    """One wrong letter in "in millions" would lose the scale of a whole table."""
    word = match[2].lower().replace("1", "l")
    close = get_close_matches(word, [scale for scale in _SCALES if scale[0] == word[0]], 1, 0.85)
    if not close or close[0] == f"{word}s":
        return match[0]
    before = match[1] if match[1][0] in "iI" else "In"
    return f"{before} {match[2] if match[2].lower() == close[0] else close[0]}"
